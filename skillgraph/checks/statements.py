"""Workflow statements that stand outside their section, where they give no edge."""

import re
from collections.abc import Iterator

from skillgraph.model.document import field_at
from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index, IndexedFile
from skillgraph.wording import shorten

_PLACE = ("metadata", "workflow")
_ORDER_KEY = re.compile(
    r"(?:metadata\.)?(?:workflow[._-])?(?:typically[ _-]?)?(?:(?P<follows>follows?)|prece+de?s?)",
    re.IGNORECASE,
)


def stray_statements(index: Index) -> Iterator[Finding]:
    for file in index.files.values():
        skill = file.owner
        if not file.is_bundled and skill.type == "skill":
            yield from _in_frontmatter(skill)
            yield from _in_body(index, file)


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


def _in_body(index: Index, file: IndexedFile) -> Iterator[Finding]:
    for label, line, heading, targets, is_in_section in file.facts.stray_statements:
        if is_in_section:
            if any(index.resolver.resolve(target, file.owner).target for target in targets):
                message = f"The label '{label.capitalize()}' is not read, so it gives no edge."
                advice = "Write 'Typically follows' or 'Typically precedes', or add it under [workflow]."
                yield rules.UNKNOWN_LABEL.at(file.path, line, message, advice, subject=label)
            continue
        # Free prose would give no edge in the section either.
        if all(index.resolver.resolve(target, file.owner).status == "prose" for target in targets):
            continue
        advice = "Put '## Workflow Position' above it"
        if heading:
            advice += f', or add "{shorten(heading, 60)}" to [workflow] headings in skillgraph.toml'
        message = f"'{label.capitalize()}' is outside a workflow section, so it gives no edge."
        yield rules.STRAY_STATEMENT.at(file.path, line, message, f"{advice}.")
