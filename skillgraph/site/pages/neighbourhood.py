"""The small diagram on a part's page: what leads to it, the part, and what it leads to."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from markupsafe import Markup

from skillgraph.graph.picture import STROKES
from skillgraph.graph.relations_picture import part_box
from skillgraph.model.part import Part
from skillgraph.output.picture.layout import Layout, Rect
from skillgraph.output.picture.layout.layered import curve
from skillgraph.output.picture.model import Arrow, Box, Group, Picture, Stroke
from skillgraph.output.picture.shapes import group_title, measure_box
from skillgraph.output.picture.svg import inline_svg
from skillgraph.site.content import Content
from skillgraph.site.pages.page import Later, fitted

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


class Frame(NamedTuple):
    """The neighbours of one kind, each with the stroke of its arrow. A box that counts the rest has none."""

    title: str
    boxes: list[tuple[Box, Stroke | None]]


def neighbourhood(
    content: Content, part: Part, lists: Mapping[str, list[dict[str, Any]]], top: str
) -> Later | None:
    """The diagram of the rows of a part's connections, if any is to be drawn."""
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
    return Later(_svg, (middle, left, right)) if left or right else None


def _svg(middle: Box, left: list[Frame], right: list[Frame]) -> Markup:
    """Three columns need no layout engine, which matters when there are ten thousand pages."""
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
