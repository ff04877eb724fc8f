"""A picture for a page's viewer, which pans and zooms on a screen and prints in pieces that can be read."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from markupsafe import Markup

from skillgraph.output.picture.layout import Layout, Point, Rect, lay_out
from skillgraph.output.picture.model import Box, Picture
from skillgraph.output.picture.svg import MARGIN, inline_svg, svg_size, window_svg

# What both A4 and Letter hold, in pixels, and the height that is left under a page's title.
_PAGE_WIDTH, _PAGE_HEIGHT, _UNDER_THE_TITLE = 690, 860, 600
# Labels are then 6 points high.
_SMALLEST_PRINT = 0.62
_LARGEST_PIECES = 0.8
# An arrow that spans more pieces is printed only in those of its ends, so that a page's size stays linear.
_MOST_PIECES_OF_ARROW = 12
# How far an arrow's label or head can reach from its line.
_LABEL_REACH, _HEAD_REACH = 120, 6
# A picture within this fits a phone with no panning.
_SMALL_WIDTH, _SMALL_HEIGHT = 400, 560


class View(NamedTuple):
    """`open_on` is the index of a box. `pieces` have labels, and are there only if one page is too small."""

    svg: Markup
    width: int
    is_large: bool
    open_on: int | None
    pieces: list[tuple[str, Markup]]


def view_of(picture: Picture, open_on: str | None = None) -> View:
    """A picture that opens on the box with this id, or else on its start.

    One that is too wide for a page is turned on its side, if that helps.
    """
    layout = lay_out(picture)
    if layout.width * _SMALLEST_PRINT > _PAGE_WIDTH and picture.direction == "down":
        turned = replace(picture, direction="right")
        if (other := lay_out(turned)).width * _SMALLEST_PRINT <= _PAGE_WIDTH:
            picture, layout = turned, other
    width, height = svg_size(picture, layout)
    index = next((number for number, box in enumerate(picture.boxes) if box.id == open_on), None)
    svg = inline_svg(picture, layout, indexed=True)
    svg = svg.replace("<svg ", f'<svg data-direction="{picture.direction}" ', 1)
    fits_page = min(_PAGE_WIDTH / width, _UNDER_THE_TITLE / height) >= _SMALLEST_PRINT
    return View(
        svg=Markup(svg),
        width=width,
        is_large=width > _SMALL_WIDTH or height > _SMALL_HEIGHT,
        open_on=index,
        pieces=[] if fits_page else list(_pieces(picture, layout, width, height)),
    )


class _Grid(NamedTuple):
    """The edges of the pieces."""

    across: list[int]
    down: list[int]

    def under(self, points: Sequence[Point], reach: float = _HEAD_REACH) -> tuple[range, range]:
        """The rows and columns that the rectangle around some points of the layout touches."""

        def touched(cuts: list[int], places: Sequence[float]) -> range:
            first = bisect_right(cuts, min(places) + MARGIN - reach) - 1
            return range(max(first, 0), min(bisect_left(cuts, max(places) + MARGIN + reach), len(cuts) - 1))

        return touched(self.down, [y for _, y in points]), touched(self.across, [x for x, _ in points])


def _corners(place: Rect) -> list[Point]:
    return [(place.x, place.y), (place.x + place.width, place.y + place.height)]


def _pieces(picture: Picture, layout: Layout, width: int, height: int) -> Iterator[tuple[str, Markup]]:
    """Each holds only what is in it, and one that arrows at most pass through is left out."""
    rects = layout.boxes.values()
    scale = min(_LARGEST_PIECES, max(_SMALLEST_PRINT, _PAGE_WIDTH / width))
    across = _cuts(width, _PAGE_WIDTH / scale, [(box.x + MARGIN, box.width) for box in rects])
    down = _cuts(height, _PAGE_HEIGHT / scale, [(box.y + MARGIN, box.height) for box in rects])
    grid = _Grid(across, down)
    boxes = defaultdict[tuple[int, int], list[Box]](list)
    for box in picture.boxes:
        for cell in product(*grid.under(_corners(layout.boxes[box.id]), 1)):
            boxes[cell].append(replace(box, href=None))
    arrows, is_thinned = _arrows_by_piece(layout, grid)
    frames = [
        (group, grid.under(_corners(layout.groups[group.id])))
        for group in picture.groups
        if group.id in layout.groups
    ]
    has_notes = picture.legend or picture.captions
    notes = product(*grid.under([(0, layout.height), (_PAGE_WIDTH, height)])) if has_notes else ()
    labels = (route.label for route in layout.routes.values() if route.label)
    labelled = (cell for label in labels for cell in product(*grid.under([label])))
    for row, column in sorted({*boxes, *notes, *(() if is_thinned else labelled)}):
        places = [f"row {row + 1} of {len(down) - 1}"] * (len(down) > 2)
        places += [f"column {column + 1} of {len(across) - 1}"] * (len(across) > 2)
        part = replace(
            picture,
            boxes=tuple(boxes[row, column]),
            arrows=tuple(picture.arrows[index] for index in arrows[row, column]),
            groups=tuple(group for group, (rows, columns) in frames if row in rows and column in columns),
        )
        routes = dict(enumerate(layout.routes[index] for index in arrows[row, column]))
        window = across[column], down[row], across[column + 1], down[row + 1]
        svg = window_svg(part, replace(layout, routes=routes), window, scale)
        caveat = ". Long arrows are shown only at their ends" if is_thinned else ""
        yield f"Diagram, {', '.join(places)}{caveat}", Markup(svg)


def _arrows_by_piece(layout: Layout, grid: _Grid) -> tuple[defaultdict[tuple[int, int], list[int]], bool]:
    """The indexes of each piece's arrows, and whether any arrow is missing from a piece that it crosses."""
    arrows, is_thinned = defaultdict[tuple[int, int], list[int]](list), False
    for index, route in sorted(layout.routes.items()):
        spans = [grid.under([*route.points, route.tip])]
        if len(spans[0][0]) * len(spans[0][1]) > _MOST_PIECES_OF_ARROW:
            spans, is_thinned = [grid.under([end]) for end in (route.points[0], route.tip)], True
        elif route.label:
            spans.append(grid.under([route.label], _LABEL_REACH))
        for cell in {cell for span in spans for cell in product(*span)}:
            arrows[cell].append(index)
    return arrows, is_thinned


def _cuts(length: int, page: float, boxes: Sequence[tuple[float, float]]) -> list[int]:
    """Where to cut one side into pages: late in each page, and through the fewest boxes."""
    starts, ends = sorted(start - 8 for start, _ in boxes), sorted(start + size + 8 for start, size in boxes)
    most, cuts = round(page), [0]
    while length - cuts[-1] > most:
        places = range(cuts[-1] + most, cuts[-1] + most // 2, -4)
        cuts.append(min(places, key=lambda place: bisect_left(starts, place) - bisect_right(ends, place)))
    return [*cuts, length]
