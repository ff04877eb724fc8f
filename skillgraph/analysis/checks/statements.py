"""Workflow statements that stand outside their section, where they give no edge."""

from bisect import bisect_left
from collections.abc import Iterator

from skillgraph.analysis.survey import Survey
from skillgraph.model.catalog import Skill
from skillgraph.model.finding import Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.rules import references as rules
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.statements import misplaced_statements
from skillgraph.wording import shorten


def stray_statements(survey: Survey) -> Iterator[Finding]:
    for source in survey.sources:
        skill = source.owners[0]
        if not source.is_bundled and isinstance(skill, Skill) and _may_have_one(survey, skill):
            yield from _in_skill(survey, skill)


def _may_have_one(survey: Survey, skill: Skill) -> bool:
    """Each statement that gave a mention is in its section, so only a spare label needs a closer look."""
    config = survey.catalog.config.workflow
    stated = {
        mention.relation
        for mention, _ in survey.references.of(skill)
        if mention.relation in WORKFLOW_KINDS and mention.confidence == "derived"
    }
    accounted_for = 0 if config.follows or config.precedes else len(stated)
    return skill.document.utf8.lower().count(b"typically") > accounted_for


def _in_skill(survey: Survey, skill: Skill) -> Iterator[Finding]:
    markdown, path = Markdown.of(skill.document), skill.source_path
    resolve = survey.references.resolver.resolve
    for statement, targets in misplaced_statements(markdown, path, survey.catalog.config.workflow):
        # Free prose would give no edge in the section either.
        if all(resolve(target, skill.kit_id).status == "prose" for target in targets):
            continue
        advice = "Put '## Workflow Position' above it"
        above = bisect_left(markdown.headings, statement.start, key=lambda heading: heading.start)
        if above and (heading := markdown.headings[above - 1]).level > 1:
            advice += f', or add "{shorten(heading.title, 60)}" to [workflow] headings in skillgraph.toml'
        message = f"'{statement.label.capitalize()}' is outside a workflow section, so it gives no edge."
        yield rules.STRAY_STATEMENT.at(path, markdown.line_at(statement.start), message, f"{advice}.")
