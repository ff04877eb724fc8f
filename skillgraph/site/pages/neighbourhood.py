"""The small diagram on a skill's page: what comes before, the skill, and what comes after."""

from typing import NamedTuple

from markupsafe import Markup

from skillgraph.model.reference import Confidence
from skillgraph.render.graph_picture import STROKES
from skillgraph.render.picture.layout import Layout, Rect
from skillgraph.render.picture.layout.layered import curve
from skillgraph.render.picture.model import Arrow, Box, Picture
from skillgraph.render.picture.shapes import measure_box
from skillgraph.render.picture.svg import inline_svg
from skillgraph.site.pages.page import fitted

_MOST_A_SIDE = 7
_COLUMN_GAP, _ROW_GAP = 56, 8


class Neighbour(NamedTuple):
    """`kit` is set for a skill of another kit."""

    name: str
    url: str
    kit: str | None
    confidence: Confidence


def neighbourhood_svg(name: str, before: list[Neighbour], after: list[Neighbour], top: str) -> Markup:
    """Three columns need no layout engine, which matters when there are ten thousand pages."""
    left, right = _column("before", before, top), _column("after", after, top)
    arrows = [
        Arrow(box.id, "self", stroke=STROKES[each.confidence])
        for box, each in zip(left, before, strict=False)
    ]
    arrows += [
        Arrow("self", box.id, stroke=STROKES[each.confidence])
        for box, each in zip(right, after, strict=False)
    ]
    columns = [column for column in (left, [Box("self", name, tone="accent")], right) if column]

    sizes = {box.id: measure_box(box) for column in columns for box in column}
    heights = [sum(sizes[box.id].height + _ROW_GAP for box in column) - _ROW_GAP for column in columns]
    layout = Layout(-_COLUMN_GAP, max(heights))
    for column, height in zip(columns, heights, strict=True):
        x, y = layout.width + _COLUMN_GAP, (layout.height - height) / 2
        width = max(sizes[box.id].width for box in column)
        for box in column:
            layout.boxes[box.id] = Rect(x, y, width, sizes[box.id].height)
            y += sizes[box.id].height + _ROW_GAP
        layout.width = x + width
    for index, arrow in enumerate(arrows):
        layout.routes[index] = curve(layout.boxes[arrow.source], layout.boxes[arrow.target], down=False)
    boxes = tuple(box for column in columns for box in column)
    return fitted(inline_svg(Picture(f"What comes before and after {name}", boxes, tuple(arrows)), layout))


def _column(side: str, neighbours: list[Neighbour], top: str) -> list[Box]:
    shown = neighbours if len(neighbours) <= _MOST_A_SIDE else neighbours[: _MOST_A_SIDE - 1]
    boxes = [
        Box(f"{side} {index}", each.name, details=(f"in {each.kit}",) * bool(each.kit), href=top + each.url)
        for index, each in enumerate(shown)
    ]
    rest = len(neighbours) - len(shown)
    return boxes + [Box(side, f"{rest:,} more", dashed=True)] * bool(rest)
