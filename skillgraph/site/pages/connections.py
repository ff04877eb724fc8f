"""How a part stands to the others, in lists and a diagram, and what it costs with all that it pulls in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from skillgraph.graph.picture import part_box
from skillgraph.model.part import Part
from skillgraph.model.tokens import Cost
from skillgraph.output.picture.layout import Layout, Rect, curve
from skillgraph.output.picture.model import Arrow, Box, Picture, Stroke
from skillgraph.output.picture.model import Group as Outline
from skillgraph.output.picture.shapes import group_title, measure_box
from skillgraph.output.picture.svg import inline_svg
from skillgraph.site.content import Content
from skillgraph.site.neighbours import (
    AFTER,
    ALTERNATIVE_TO,
    BEFORE,
    FROM_PROSE,
    GRADES,
    GROUPS,
    INSTEAD,
    NEEDED_BY,
    NEEDS,
    STROKES,
    Group,
    Tie,
)
from skillgraph.site.pages.planner import Planner

_MOST_QUOTES, _MOST_INDIRECT = 2, 60

Row = dict[str, Any]

# The groups that each side of the diagram draws.
_SIDES = ((BEFORE, NEEDED_BY, ALTERNATIVE_TO), (AFTER, NEEDS, INSTEAD))
# What a neighbour's row says of a second tie. A mere mention adds nothing.
_ALSO = {BEFORE: "also before", AFTER: "also after", NEEDS: "also needed", NEEDED_BY: "also needs it"}
_BOXES_A_SIDE = 6
_COLUMN_GAP, _FRAME_GAP, _ROW_GAP, _PADDING, _HEADER = 44, 10, 6, 8, 26
_SELF = "self"
_LEGEND: tuple[tuple[Stroke, str], ...] = (
    ("dashed", "prose, well supported"),
    ("dotted", "prose, less sure"),
)


def connections_of(planner: Planner, part: Part, top: str) -> dict[str, Any]:
    """The variables of connections.html."""
    content, lists = planner.content, {group: list[Row]() for group in GROUPS}
    for tie, others in content.neighbours.each_once(part):
        lists[tie.group].append(_row(planner, part, tie, [each for each in others if each.group in _ALSO]))
    direct = {edge.target for edge in content.relations_from[part.id] if edge.kind == "requires"}
    needed = content.closures.count(part)
    listed = {row["id"] for rows in lists.values() for row in rows}
    is_few = 0 < needed - len(direct) <= _MOST_INDIRECT
    indirect = [each for each in content.closures.parts(part) if each.id not in listed] if is_few else []
    return {
        "neighbours": {group.title: rows for group, rows in lists.items()},
        "indirect": [planner.card(each, part.kit_id) for each in indirect],
        "indirect_count": len(indirect) if is_few else needed - len(direct),
        "needed_count": needed,
        "is_connected": bool(listed),
        "diagram": neighbourhood(content, part, lists, top),
        "cost": rounded(content.costs[part.id]),
        "total_cost": rounded(content.total_costs.of(part)) if direct else None,
    }


def _row(planner: Planner, part: Part, tie: Tie, others: list[Tie]) -> Row:
    places = [*dict.fromkeys(place for edge in tie.edges for place in edge.locations)][:_MOST_QUOTES]
    places = [*dict.fromkeys([*places, *(each.edges[0].locations[0] for each in others)])]
    return planner.card(tie.other, part.kit_id) | {
        "id": tie.other.id,
        "grade": tie.grade,
        "is_from_prose": tie.grade in FROM_PROSE,
        "also": [_ALSO[each.group] for each in others if each.grade != "weak"],
        "quotes": [
            {"text": words, "path": path, "line": line, "url": planner.targets.source_url(path, line)}
            for path, line, words in places
        ],
    }


def rounded(cost: Cost) -> Cost:
    """Two figures are all that an estimate has. A small edit then leaves other parts' pages as they are."""
    return Cost(*(round(tokens, 2 - len(str(tokens))) for tokens in cost))


class Frame(NamedTuple):
    """The neighbours of one kind, each with the stroke of its arrow. A box that counts the rest has none."""

    title: str
    boxes: list[tuple[Box, Stroke | None]]


def neighbourhood(
    content: Content, part: Part, lists: Mapping[Group, list[Row]], top: str
) -> partial[Markup] | None:
    """The small diagram of what leads to a part and what it leads to, if there is anything to draw."""
    drawn = GRADES[:2] if content.catalog.config.site.heuristic is False else GRADES[:-1]

    def frames(side: tuple[Group, ...]) -> Iterator[Frame]:
        kept = {
            group.title: rows
            for group in side
            if (rows := [row for row in lists[group] if row["grade"] in drawn])
        }
        # Each kind gets two boxes, and the first kinds the rest.
        spare = _BOXES_A_SIDE - sum(min(2, len(rows)) for rows in kept.values())
        for title, rows in kept.items():
            room = min(len(rows), 2 + spare)
            spare -= max(0, room - 2)
            shown = rows if len(rows) <= room else rows[: room - 1]
            frame = Frame(title, [(box(title, row), STROKES[row["grade"]]) for row in shown])
            if rest := len(rows) - len(shown):
                frame.boxes.append((Box(title, f"{rest:,} more, listed below", dashed=True), None))
            yield frame

    def box(title: str, row: dict[str, Any]) -> Box:
        plain = part_box(content.nodes[row["id"]], in_kit=False)
        notes = " ".join((*plain.details, *(f"in {row['kit']}",) * bool(row["kit"])))
        return replace(plain, id=f"{title} {plain.id}", details=(notes,) * bool(notes), href=top + row["url"])

    left, right = (list(frames(side)) for side in _SIDES)
    middle = replace(part_box(part, in_kit=False), id=_SELF, tone="accent")
    return partial(_svg, middle, left, right) if left or right else None


def _svg(middle: Box, left: list[Frame], right: list[Frame]) -> Markup:
    """The diagram in three columns, with no layout engine, as there may be ten thousand pages."""
    width, height, _, _ = measure_box(middle)
    columns = [_column(left), Layout(width, height, {_SELF: Rect(0, 0, width, height)}), _column(right)]
    layout, tallest = Layout(), max(column.height for column in columns)
    for column in (each for each in columns if each.boxes):
        layout.include(column, layout.width + _COLUMN_GAP * bool(layout.boxes), (tallest - column.height) / 2)
    arrows = tuple(
        Arrow(*((box.id, _SELF) if side is left else (_SELF, box.id)), stroke=stroke)
        for side in (left, right)
        for frame in side
        for box, stroke in frame.boxes
        if stroke
    )
    for index, arrow in enumerate(arrows):
        layout.routes[index] = curve(layout.boxes[arrow.source], layout.boxes[arrow.target], down=False)
    frames = (*left, *right)
    picture = Picture(
        f"The connections of {middle.label}",
        (middle, *(box for frame in frames for box, _ in frame.boxes)),
        arrows,
        tuple(Outline(frame.title, frame.title) for frame in frames),
        legend=tuple(each for each in _LEGEND if any(arrow.stroke == each[0] for arrow in arrows)),
    )
    return fitted(inline_svg(picture, layout))


def _column(frames: list[Frame]) -> Layout:
    sizes = {box.id: measure_box(box) for frame in frames for box, _ in frame.boxes}
    widths = [*(size.width for size in sizes.values()), *(group_title(frame.title)[1] for frame in frames)]
    width, y = max(widths, default=0), 0.0
    column = Layout(width + 2 * _PADDING)
    for frame in frames:
        start, y = y, y + _HEADER
        for box, _ in frame.boxes:
            column.boxes[box.id] = Rect(_PADDING, y, width, sizes[box.id].height)
            y += sizes[box.id].height + _ROW_GAP
        column.height = y - _ROW_GAP + _PADDING
        column.groups[frame.title] = Rect(0, start, column.width, column.height - start)
        y = column.height + _FRAME_GAP
    return column


def fitted(svg: str) -> Markup:
    """A picture that shrinks to its column, but not so far that its words cannot be read."""
    width = re.match(r'<svg [^>]*?width="(\d+)"', svg)
    least = int(width[1]) * 3 // 4 if width else 0
    return Markup(svg.replace("<svg ", f'<svg style="min-width:{least}px" ', 1))
