"""How a part stands to the others, in lists and a diagram, and what it costs with all that it pulls in."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from skillgraph.graph.picture import STROKES, part_box
from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES
from skillgraph.model.tokens import Cost
from skillgraph.output.picture.layout import Layout, Rect, curve, ranks_of
from skillgraph.output.picture.model import Arrow, Box, Group, Picture, Stroke
from skillgraph.output.picture.shapes import group_title, measure_box
from skillgraph.output.picture.svg import inline_svg
from skillgraph.site.content import Content, grouped
from skillgraph.site.pages.planner import Planner

_MOST_QUOTES, _MOST_INDIRECT = 2, 60

Row = dict[str, Any]

# For each side, the lists of a part's page that it draws, and their titles.
_SIDES = (
    {
        "before": "Before it",
        "needed_by": "Needed by",
        "suggested_by": "Offered by",
        "mentioned_by": "Mentioned by",
    },
    {"after": "After it", "needs": "It needs", "instead": "For another need", "mentions": "It mentions"},
)
_BOXES_A_SIDE = 10
_COLUMN_GAP, _FRAME_GAP, _ROW_GAP, _PADDING, _HEADER = 44, 10, 6, 8, 26
_SELF = "self"


class Connections:
    """The variables of connections.html."""

    def __init__(self, planner: Planner) -> None:
        self._planner, self._content = planner, planner.content
        order = [Arrow(*edge.order) for edge in self._content.whole.edges if edge.kind in WORKFLOW_KINDS]
        self._rank = ranks_of(self._content.nodes, order)

    def of(self, part: Part, top: str) -> dict[str, Any]:
        content = self._content
        outgoing = grouped(content.relations_from[part.id], lambda edge: edge.kind)
        incoming = grouped(content.relations_to[part.id], lambda edge: edge.kind)
        before = self._rows(part, [*outgoing["typically_follows"], *incoming["typically_precedes"]], True)
        after = self._rows(part, [*outgoing["typically_precedes"], *incoming["typically_follows"]], True)
        related = {
            "before": before,
            "after": after,
            "needs": self._rows(part, outgoing["requires"], True),
            "needed_by": self._rows(part, incoming["requires"]),
            "instead": self._rows(part, outgoing["alternative"]),
            "suggested_by": self._rows(part, incoming["alternative"]),
            "mentions": self._rows(part, outgoing["related"]),
            "mentioned_by": self._rows(part, incoming["related"]),
        }
        direct = {edge.target for edge in outgoing["requires"]}
        indirect = content.closures.count(part) - len(direct)
        pulled_in = content.closures.parts(part) if 0 < indirect <= _MOST_INDIRECT else ()
        return {
            **related,
            "indirect": [
                self._planner.card(each, part.kit_id) for each in pulled_in if each.id not in direct
            ],
            "indirect_count": indirect,
            "is_connected": bool(content.relations_from[part.id] or content.relations_to[part.id]),
            "diagram": neighbourhood(content, part, related, top),
            "cost": rounded(content.costs[part.id]),
            "total_cost": rounded(content.closures.cost(part)) if direct else None,
        }

    def _rows(self, part: Part, edges: Iterable[Edge], in_order: bool = False) -> list[Row]:
        """The other ends of some edges, each once, with its evidence. By name, or in the order of work."""
        rows = []
        ends = grouped(edges, lambda edge: edge.target if edge.source == part.id else edge.source)
        for other_id, shared in ends.items():
            other = self._content.nodes[other_id]
            shared.sort(key=lambda edge: CONFIDENCES.index(edge.confidence))
            places = list(dict.fromkeys(location for edge in shared for location in edge.locations))
            quotes = [
                {
                    "text": words,
                    "path": path,
                    "line": line,
                    "url": self._planner.targets.source_url(path, line),
                }
                for path, line, words in places[:_MOST_QUOTES]
            ]
            row = self._planner.card(other, part.kit_id) | {
                "id": other.id,
                "confidence": shared[0].confidence,
                "quotes": quotes,
            }
            # Where the workflow does not decide, the order is that in which the part names them.
            stated = [(p.line, p.quote.find(other.slug)) for p in places if p.path == part.source_path]
            place = (self._rank[other.id], not stated, min(stated, default=(0, 0))) if in_order else ()
            rows.append(((place, other.name.casefold(), other.id), row))
        return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def rounded(cost: Cost) -> Cost:
    """Two figures are all that an estimate has. A small edit then leaves other parts' pages as they are."""
    return Cost(*(round(tokens, 2 - len(str(tokens))) for tokens in cost))


class Frame(NamedTuple):
    """The neighbours of one kind, each with the stroke of its arrow. A box that counts the rest has none."""

    title: str
    boxes: list[tuple[Box, Stroke | None]]


def neighbourhood(
    content: Content, part: Part, lists: Mapping[str, list[dict[str, Any]]], top: str
) -> partial[Markup] | None:
    """The small diagram of what leads to a part and what it leads to, if there is anything to draw."""
    with_prose = content.catalog.config.site.heuristic is not False

    def frames(side: dict[str, str]) -> Iterator[Frame]:
        kept = {
            title: rows
            for name, title in side.items()
            if (rows := [row for row in lists[name] if with_prose or row["confidence"] != "heuristic"])
        }
        # Each kind gets two boxes, and the first kinds the rest.
        spare = _BOXES_A_SIDE - sum(min(2, len(rows)) for rows in kept.values())
        for title, rows in kept.items():
            room = min(len(rows), 2 + spare)
            spare -= max(0, room - 2)
            # What is declared keeps its place when there is no room for all.
            surest = sorted(rows, key=lambda row: row["confidence"] == "heuristic")
            shown = rows if len(rows) <= room else [row for row in rows if row in surest[: room - 1]]
            frame = Frame(title, [(box(title, row), STROKES[row["confidence"]]) for row in shown])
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
        tuple(Group(frame.title, frame.title) for frame in frames),
        legend=(("dotted", "read from prose"),) * any(arrow.stroke == "dotted" for arrow in arrows),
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
