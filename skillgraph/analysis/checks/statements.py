"""Workflow statements that stand outside their section, where they give no edge."""

from collections.abc import Iterator

from skillgraph.analysis.survey import Survey
from skillgraph.model.catalog import Skill
from skillgraph.model.config import WorkflowConfig
from skillgraph.model.finding import Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.rules import references as rules
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.items import has_no_targets
from skillgraph.read.mentions.statements import statements_in, workflow_labels, workflow_sections

# Labels from the config are left out: words such as `Input:` can mean something else in another section.
_LABELS = workflow_labels(WorkflowConfig())
_HINT = b"typically"


def misplaced_statements(survey: Survey) -> Iterator[Finding]:
    for source in survey.sources:
        skill = source.owners[0]
        if source.is_bundled or not isinstance(skill, Skill):
            continue
        # Each statement that gave a mention is in its section, so only a spare hint needs a closer look.
        stated = {
            mention.relation
            for mention, _ in survey.references.of(skill)
            if mention.relation in WORKFLOW_KINDS and mention.confidence == "derived"
        }
        config = survey.catalog.config.workflow
        accounted_for = 0 if config.follows or config.precedes else len(stated)
        if skill.document.utf8.lower().count(_HINT) > accounted_for:
            yield from _outside_sections(Markdown.of(skill.document), source.path, config)


def _outside_sections(markdown: Markdown, path: str, config: WorkflowConfig) -> Iterator[Finding]:
    lowered = markdown.text.encode("ascii", "replace").lower()  # One byte a character, so offsets hold.
    start = markdown.body_start
    for end, resume in (*workflow_sections(markdown, config), (len(lowered), 0)):
        if lowered.find(_HINT, start, end) >= 0:
            for statement in statements_in(markdown.prose, start, end, _LABELS.__contains__):
                if not has_no_targets(markdown.prose, *statement.spans[0]):
                    label = statement.label.capitalize()
                    message = f"'{label}' is outside a Workflow Position section, so it gives no edge."
                    advice = "Put '## Workflow Position' above it, or add its heading to [workflow] headings."
                    yield rules.STRAY_STATEMENT.at(path, markdown.line_at(statement.start), message, advice)
        start = resume
