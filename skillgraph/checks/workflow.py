"""Checks of the workflow: statements that give no edge where they stand, and circles."""

import re
from collections.abc import Iterator
from itertools import chain

from skillgraph.graph.circles import circles_of
from skillgraph.graph.edges import edges_from, edges_question, statements_among
from skillgraph.model.document import field_at
from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.wording import listing, shorten

_PLACE = ("metadata", "workflow")
_ORDER_KEY = re.compile(
    r"(?:metadata\.)?(?:workflow[._-])?(?:typically[ _-]?)?(?:(?P<follows>follows?)|prece+de?s?)",
    re.IGNORECASE,
)


def stray_statements(index: Index, file: IndexedFile) -> Iterator[Finding]:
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


def workflow_cycles(index: Index) -> Iterator[Finding]:
    """One finding for each set of skills that all lead to each other. Fix, test, fix is such a set."""
    stated = index.ask(edges_question(heuristic=False, agents=False))
    orders = [(each.source.id, each.kind, each.target.id) for _, each in stated]
    circles = index.memory.value(workflow_cycles, orders, lambda: _circles(index))
    circle_of = {skill.id: number for number, circle in enumerate(circles) for skill in circle}
    within = (
        each
        for each in (
            statements_among(index, [*chain(*circles)], heuristic=False, agents=False) if circles else ()
        )
        if each.source.id in circle_of and circle_of[each.source.id] == circle_of.get(each.target.id)
    )
    first_edges = {circle_of[edge.source]: edge for edge in reversed(edges_from(within))}
    for number, edge in first_edges.items():
        names = sorted(skill.name for skill in circles[number])
        message = f"These skills follow each other in a circle: {listing(names)}."
        yield rules.WORKFLOW_CYCLE.at(edge.locations[0].path, edge.locations[0].line, message)


def _circles(index: Index) -> list[list[Part]]:
    skills = {skill.id: skill for skill in index.catalog.skills}
    stated = statements_among(index, skills.values(), heuristic=False, agents=False)
    circles = circles_of([each.order for each in stated])
    return [[skills[each] for each in circle] for circle in circles if circle[1:]]
