"""A picture for a page's viewer, which pans and zooms on a screen and prints in pieces that can be read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from skillgraph.render.picture.layout import Layout, lay_out
from skillgraph.render.picture.model import Picture
from skillgraph.render.picture.svg import MARGIN, inline_svg, svg_size, window_svg

# What both A4 and Letter hold under a heading, in pixels.
_PAGE_WIDTH, _PAGE_HEIGHT = 690, 860
# Labels are then 6 points high.
_SMALLEST_PRINT = 0.62
_LARGEST_PIECES = 0.8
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
    fits_page = min(_PAGE_WIDTH / width, _PAGE_HEIGHT / height) >= _SMALLEST_PRINT
    return View(
        svg=Markup(svg),
        width=width,
        is_large=width > _SMALL_WIDTH or height > _SMALL_HEIGHT,
        open_on=index,
        pieces=[] if fits_page else list(_pieces(picture, layout, width, height)),
    )


def _pieces(picture: Picture, layout: Layout, width: int, height: int) -> Iterator[tuple[str, Markup]]:
    boxes = layout.boxes.values()
    scale = min(_LARGEST_PIECES, max(_SMALLEST_PRINT, _PAGE_WIDTH / width))
    across = _cuts(width, _PAGE_WIDTH / scale, [(box.x + MARGIN, box.width) for box in boxes])
    down = _cuts(height, _PAGE_HEIGHT / scale, [(box.y + MARGIN, box.height) for box in boxes])
    for row, (top, bottom) in enumerate(pairwise(down), 1):
        for column, (left, right) in enumerate(pairwise(across), 1):
            places = [f"row {row} of {len(down) - 1}"] * (len(down) > 2)
            places += [f"column {column} of {len(across) - 1}"] * (len(across) > 2)
            svg = window_svg(picture, layout, (left, top, right, bottom), scale)
            yield f"Diagram, {', '.join(places)}", Markup(svg)


def _cuts(length: int, page: float, boxes: Sequence[tuple[float, float]]) -> list[int]:
    """Where to cut one side into pages: late in each page, and through the fewest boxes."""
    most, cuts = round(page), [0]
    while length - cuts[-1] > most:
        places = range(cuts[-1] + most, cuts[-1] + most // 2, -4)
        cuts.append(
            min(places, key=lambda place: sum(-8 < place - start < size + 8 for start, size in boxes))
        )
    return [*cuts, length]
