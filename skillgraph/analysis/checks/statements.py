"""Workflow statements that stand outside their section, where they give no edge."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from skillgraph.analysis.survey import Survey
from skillgraph.model.document import field_at
from skillgraph.model.finding import Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.rules import references as rules
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.statements import misplaced_statements
from skillgraph.wording import shorten

_PLACE = ("metadata", "workflow")
_ORDER_KEY = re.compile(
    r"(?:metadata\.)?(?:workflow[._-])?(?:typically[ _-]?)?(?:(?P<follows>follows?)|prece+de?s?)",
    re.IGNORECASE,
)


def stray_statements(survey: Survey) -> Iterator[Finding]:
    for source in survey.sources:
        skill = source.owners[0]
        if not source.is_bundled and skill.type == "skill":
            yield from _in_frontmatter(skill)
            if _may_have_one(survey, skill):
                yield from _in_skill(survey, skill)


def _in_frontmatter(skill: Part) -> Iterator[Finding]:
    """`follows` and `precedes` at the wrong depth, or misspelt."""
    document = skill.document
    for place in ((), ("workflow",), ("metadata",), _PLACE):
        fields = field_at(document.fields, *place) if place else document.fields
        for key, value in fields.items() if isinstance(fields, dict) else ():
            match = _ORDER_KEY.fullmatch(str(key))
            if match and value and not (place == _PLACE and key in ("follows", "precedes")):
                right = "follows" if match["follows"] else "precedes"
                message = f"'{'.'.join([*place, key])}' is not read, so it gives no edge."
                advice = f"Write '{right}:' under 'workflow:', and that under 'metadata:'."
                yield rules.STRAY_STATEMENT.at(document.path, document.line_of(*place, key), message, advice)


def _may_have_one(survey: Survey, skill: Part) -> bool:
    """Each statement that gave a mention is in its section, so only a spare label needs a closer look."""
    config = survey.catalog.config.workflow
    stated = {
        mention.relation
        for mention, _ in survey.references.of(skill)
        if mention.relation in WORKFLOW_KINDS and mention.confidence == "derived"
    }
    accounted_for = 0 if config.follows or config.precedes else len(stated)
    return skill.document.utf8.lower().count(b"typically") > accounted_for


def _in_skill(survey: Survey, skill: Part) -> Iterator[Finding]:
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
