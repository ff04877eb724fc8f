"""Laying out one view. It is the costly step, so a sheet holds nothing that the picture does not show."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from skillgraph.output.picture.layout import Layout, Rect, Route, curve, lay_out, ranks_of
from skillgraph.output.picture.model import Arrow, Box, Group, Picture, Tone
from skillgraph.output.picture.svg import inline_svg
from skillgraph.site.jobs import Output, data_file
from skillgraph.site.map.views import Ends
from skillgraph.site.neighbours import GRADES, STROKES, Grade

# What the map's window holds on a laptop, at the smallest size that can be read.
_WIDTH, _HEIGHT = 990, 1100
_MOST_COLUMNS = 5
# The script shrinks a picture this wide a little further, to show all of it.
_WIDEST_WHOLE = 1080

# Arrows for each box: up to the first, all are drawn, and past it they are thinned to the second.
_WHOLE, _THINNED = 1.4, 1.15
_ALWAYS_WHOLE = 14


class Sheet(NamedTuple):
    """A view to draw. Links are from the site's top, and an arrow has each of its statements' grade.

    `pieces` are sets of boxes to draw apart: an arrow between two appears when its part is chosen.
    An order reads best as one flow, so with `is_flow` they stay joined if that fits the window.
    """

    title: str
    boxes: tuple[Box, ...]
    arrows: dict[Ends, tuple[Grade, ...]]
    pieces: tuple[list[str], ...]
    is_flow: bool
    # The arrows of the main line of work, which are always drawn.
    line: tuple[Ends, ...] = ()


def view_script(address: str, sheet: Sheet) -> Output:
    """The picture, and in its order the ids of its boxes and the facts of its arrows."""
    svg, arrows, drawn = _draw(sheet)
    facts = [
        {"from": ends[0], "to": ends[1], "sources": [*dict.fromkeys(sheet.arrows[ends])], "spare": n >= drawn}
        for n, ends in enumerate(arrows)
    ]
    return data_file(address, {"svg": svg, "boxes": [box.id for box in sheet.boxes], "arrows": facts})


def page_svg(sheet: Sheet, top: str) -> Markup:
    """The picture for a page that may have no script, with its links starting from `top`."""
    boxes = tuple(replace(box, href=f"{top}{box.href}") for box in sheet.boxes)
    return Markup(_draw(sheet._replace(boxes=boxes), with_spares=False)[0])


def _draw(sheet: Sheet, *, with_spares: bool = True) -> tuple[str, list[Ends], int]:
    """The SVG, its arrows, and how many of them, from the first, are drawn at rest."""
    groups = tuple(Group(kit, kit) for kit in dict.fromkeys(box.group for box in sheet.boxes) if kit)

    def arrows_of(all_ends: list[Ends]) -> tuple[Arrow, ...]:
        return tuple(Arrow(*ends, None, STROKES[sheet.arrows[ends][0]], tone_of(ends)) for ends in all_ends)

    def tone_of(ends: Ends) -> Tone:
        return "accent" if ends in sheet.line else "grey" if sheet.arrows[ends][0] == "weak" else "plain"

    for pieces in ((), sheet.pieces) if sheet.is_flow and sheet.pieces else (sheet.pieces,):
        piece_of = {box: number for number, piece in enumerate(pieces) for box in piece}
        within = {ends: each for ends, each in sheet.arrows.items() if len({*map(piece_of.get, ends)}) == 1}
        main = sorted(main_arrows(within, sheet.line))
        picture, layout = _best_layout(Picture(sheet.title, sheet.boxes, arrows_of(main), groups, "right"))
        if layout.width <= _WIDEST_WHOLE:
            break
    spares = sorted(sheet.arrows.keys() - main) if with_spares else []
    for index, (source, target) in enumerate(spares, len(main)):
        layout.routes[index] = _direct_route(layout.boxes[source], layout.boxes[target])
    svg = inline_svg(replace(picture, arrows=arrows_of(main + spares)), layout, indexed=True)
    return svg.replace("<svg ", f'<svg data-direction="{picture.direction}" ', 1), main + spares, len(main)


def _best_layout(across: Picture) -> tuple[Picture, Layout]:
    """The likelier direction, unless that is wider than the window and the other overflows it less."""

    def overflow(layout: Layout) -> float:
        return max(layout.width / _WIDTH, layout.height / _HEIGHT)

    down = replace(across, direction="down")
    ranks = 1 + max(ranks_of([box.id for box in across.boxes], across.arrows).values())
    first, second = (across, down) if ranks <= _MOST_COLUMNS else (down, across)
    layout = lay_out(first, _WIDTH)
    if layout.width <= _WIDTH:
        return first, layout
    return min((first, layout), (second, lay_out(second, _WIDTH)), key=lambda each: overflow(each[1]))


def _direct_route(source: Rect, target: Rect) -> Route:
    """A curve between the sides of two boxes that face each other, whatever lies between them."""
    dx, dy = (far - near for near, far in zip(source.centre, target.centre, strict=True))
    down = abs(dx) < (source.width + target.width) / 2 + 24
    if (dy if down else dx) > 0:
        return curve(source, target, down=down)
    turned = (Rect(-box.x - box.width, -box.y - box.height, *box[2:]) for box in (source, target))
    points, tip, _ = curve(*turned, down=down)
    return Route([(-x, -y) for x, y in points], (-tip[0], -tip[1]))


def main_arrows(arrows: Mapping[Ends, tuple[Grade, ...]], line: Collection[Ends] = ()) -> set[Ends]:
    """The arrows that a dense view draws at rest: enough to hold it together, the best attested first."""
    boxes = {end for ends in arrows for end in ends}
    # A weak arrow is drawn only where a part has no better one.
    held = {end for ends, grades in arrows.items() if grades[0] != "weak" for end in ends}
    arrows = {ends: it for ends, it in arrows.items() if it[0] != "weak" or not held.issuperset(ends)}
    if len(arrows) <= max(_ALWAYS_WHOLE, _WHOLE * len(boxes)):
        return set(arrows)
    ranked = sorted(
        arrows, key=lambda ends: (ends not in line, GRADES.index(arrows[ends][0]), -len(arrows[ends]), ends)
    )
    direct = [*(ends for ends in ranked if ends in line), *_without_shortcuts(ranked)]
    island = {box: {box} for box in boxes}
    kept = set()
    for source, target in direct:
        if island[source] is not island[target]:
            kept.add((source, target))
            joined = island[source] | island[target]
            island |= dict.fromkeys(joined, joined)
    for source, target in direct:
        if len(kept) < _THINNED * len(boxes) and (target, source) not in kept:
            kept.add((source, target))
    return kept


def _without_shortcuts(ranked: list[Ends]) -> list[Ends]:
    """The weakest first, an arrow goes if two others lead the same way."""
    onward = defaultdict(set)
    for source, target in ranked:
        onward[source].add(target)
    for source, target in reversed(ranked):
        if any(target in onward[step] for step in onward[source]):
            onward[source].remove(target)
    return [(source, target) for source, target in ranked if target in onward[source]]
