"""A picture as SVG. Graphviz only says where things go; the drawing is ours, so that CSS can theme it."""

import html
import math
import re
from functools import cache

from skillgraph.output.picture import shapes
from skillgraph.output.picture.layout import Layout, Point, Rect, Route, lay_out
from skillgraph.output.picture.model import DARK, LIGHT, Arrow, Box, Colours, Group, Picture, Tone
from skillgraph.output.picture.shapes import GROUP_SIZE, LABEL_SIZE, SMALL_SIZE, text_width, wrap
from skillgraph.wording import one_line

MARGIN = 12
_NOTE_SIZE, _NOTE_LEADING = 12, 18

_LIGHT_PAPER = "--ink:#1b1f29;--faint-ink:#565e6e;--paper:#fff;--frame:#f6f7f9;--frame-line:#d9dde4"
_DARK_PAPER = "--ink:#e6e9f0;--faint-ink:#aab2c2;--paper:#12141a;--frame:#171a22;--frame-line:#313746"

_RULES = f"""
.picture{{font-family:system-ui,-apple-system,"Segoe UI",Roboto,"Noto Sans",Arial,sans-serif;\
--fill:var(--plain-fill);--line:var(--plain-line)}}
.picture text{{fill:var(--ink);font-size:{LABEL_SIZE}px;text-anchor:middle}}
.picture .small{{fill:var(--faint-ink);font-size:{SMALL_SIZE}px}}
.picture .note{{fill:var(--faint-ink);font-size:{SMALL_SIZE + 1}px;text-anchor:start}}
.picture .paper{{fill:var(--paper)}}
.picture .shape{{fill:var(--fill);stroke:var(--line);stroke-width:1.2}}
.picture .dot .shape,.picture .head{{fill:var(--line)}}
.picture .group rect{{fill:var(--frame);stroke:var(--frame-line)}}
.picture .group text{{fill:var(--faint-ink);font-size:{GROUP_SIZE}px;font-weight:600;text-anchor:start}}
.picture .group text{{paint-order:stroke;stroke:var(--frame);stroke-width:6px;stroke-linejoin:round}}
.picture .line{{fill:none;stroke:var(--line);stroke-width:1.2}}
.picture .thick .line{{stroke-width:2.8}}
.picture .dashed .line,.picture .dashed .shape{{stroke-dasharray:6 4}}
.picture .dotted .line{{stroke-dasharray:.1 4.5;stroke-linecap:round;stroke-width:1.8}}
.picture .arrow text{{paint-order:stroke;stroke:var(--paper);stroke-width:3px;stroke-linejoin:round}}
.picture .hit{{fill:none;stroke:transparent;stroke-width:12}}
.picture a:hover .shape,.picture a:focus-visible .shape{{stroke:var(--accent-line);stroke-width:2}}
"""


def to_svg(picture: Picture) -> str:
    """A file of its own, with its styles and background."""
    backdrop = f'<style>{portable_css()}</style><rect class="paper" width="100%" height="100%"/>'
    return _svg(picture, lay_out(picture), backdrop, indexed=False) + "\n"


def inline_svg(picture: Picture, layout: Layout | None = None, *, indexed: bool = False) -> str:
    """An element for a page that includes `picture_css()`.

    With `indexed`, boxes and arrows carry their index in the picture and arrows are easy to hit, for scripts.
    """
    return _svg(picture, layout or lay_out(picture), "", indexed)


def svg_size(picture: Picture, layout: Layout) -> tuple[int, int]:
    """The width and height of a picture, with its margins and notes."""
    _, notes_width, notes_height = _notes(picture, layout)
    width, height = math.ceil(max(layout.width, notes_width)), math.ceil(layout.height + notes_height)
    return width + 2 * MARGIN, height + 2 * MARGIN


def window_svg(picture: Picture, layout: Layout, window: tuple[int, int, int, int], scale: float) -> str:
    """The part of an inline picture between these left, top, right and bottom edges, for paper."""
    left, top, right, bottom = window
    drawing = _drawing(picture, layout, indexed=False)
    width, height = right - left, bottom - top
    return (
        f'<svg class="picture" width="{width * scale:.0f}" height="{height * scale:.0f}" '
        f'viewBox="{left} {top} {width} {height}">{drawing}</svg>'
    )


def escape(text: str) -> str:
    """Text that is safe in an SVG element or attribute."""
    return html.escape(one_line(text))


def _svg(picture: Picture, layout: Layout, backdrop: str, indexed: bool) -> str:
    width, height = svg_size(picture, layout)
    role = "group" if any(box.href for box in picture.boxes) else "img"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="{role}" aria-label="{escape(picture.title)}">{backdrop}'
        f"{_drawing(picture, layout, indexed)}</svg>"
    )


def _drawing(picture: Picture, layout: Layout, indexed: bool) -> str:
    # A frame is drawn before the smaller ones inside it.
    groups = [group for group in picture.groups if group.id in layout.groups]
    groups.sort(key=lambda group: -layout.groups[group.id].width)
    drawn = [
        *(_frame(layout.groups[group.id]) for group in groups),
        *(_arrow(a, layout.routes[i], i if indexed else None) for i, a in enumerate(picture.arrows)),
        # Over the arrows, which often enter a frame through its title.
        *(_group_title(group, layout.groups[group.id]) for group in groups),
        *(_box(b, layout.boxes[b.id], i if indexed else None) for i, b in enumerate(picture.boxes)),
        *_notes(picture, layout)[0],
    ]
    return f'<g transform="translate({MARGIN} {MARGIN})">\n' + "\n".join(drawn) + "\n</g>"


def _at(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def _frame(place: Rect) -> str:
    return (
        f'<g class="group" transform="translate({_at(place[:2])})">'
        f'<rect width="{place.width:.1f}" height="{place.height:.1f}" rx="8"/></g>'
    )


def _group_title(group: Group, place: Rect) -> str:
    return (
        f'<g class="group" transform="translate({_at(place[:2])})">'
        f'<text x="12" y="18">{escape(shapes.group_title(group.label)[0])}</text></g>'
    )


def _box(box: Box, place: Rect, index: int | None) -> str:
    classes = " ".join(["box", box.tone] + ["dashed"] * box.dashed + ["dot"] * (box.shape == "dot"))
    attributes = f'class="{classes}" transform="translate({_at(place.centre)})"'
    if index is not None:
        attributes += f' data-box="{index}"'
    inside = f"<title>{escape(box.tooltip)}</title>" if box.tooltip else ""
    inside += shapes.outline(box.shape, place.width, place.height) + _text(shapes.measure_box(box), (0, 0))
    if box.href:
        return f'<a href="{html.escape(box.href)}" aria-label="{escape(box.label)}" {attributes}>{inside}</a>'
    return f"<g {attributes}>{inside}</g>"


def _text(text: shapes.Measured, centre: Point) -> str:
    rows = [(line, shapes.LABEL_LEADING, "") for line in text.lines]
    rows += [(line, shapes.SMALL_LEADING, ' class="small"') for line in text.small_lines]
    y = centre[1] - sum(leading for _, leading, _ in rows) / 2
    drawn = ""
    for line, leading, style in rows:
        y += leading
        drawn += f'<text{style} x="{centre[0]:.0f}" y="{y - leading * 0.25:.1f}">{html.escape(line)}</text>'
    return drawn


def _arrow(arrow: Arrow, route: Route, index: int | None) -> str:
    path = f"M{_at(route.points[0])}C{' '.join(map(_at, route.points[1:]))}"
    drawn = f'<path class="line" d="{path}"/>{_head(route.points[-1], route.tip, arrow.stroke == "thick")}'
    if arrow.label and route.label:
        drawn += _text(shapes.measure_arrow_label(arrow.label), route.label)
    classes = f"arrow {arrow.stroke} {arrow.tone}"
    if index is None:
        return f'<g class="{classes}">{drawn}</g>'
    return f'<g class="{classes}" data-arrow="{index}"><path class="hit" d="{path}"/>{drawn}</g>'


def _head(base: Point, tip: Point, thick: bool) -> str:
    angle = math.atan2(tip[1] - base[1], tip[0] - base[0])
    half = 4.8 if thick else 3.4
    dx, dy = -math.sin(angle) * half, math.cos(angle) * half
    corners = f"{_at((base[0] + dx, base[1] + dy))} {_at((base[0] - dx, base[1] - dy))}"
    return f'<path class="head" d="M{_at(tip)}L{corners}Z"/>'


def _notes(picture: Picture, layout: Layout) -> tuple[list[str], float, float]:
    """The legend and captions under the drawing, and the room they take."""
    room = max(layout.width, 360)
    drawn: list[str] = []
    width, x, y = 0.0, 0.0, layout.height + 8
    for stroke, meaning in picture.legend:
        needed = 44 + text_width(meaning, _NOTE_SIZE)
        if not drawn or x + needed > room:
            x, y = 0, y + _NOTE_LEADING
        drawn.append(
            f'<g class="legend {stroke}"><path class="line" d="M{_at((x, y - 4))}h30"/>'
            f'<text class="note" x="{x + 37:.0f}" y="{y:.0f}">{escape(meaning)}</text></g>'
        )
        width, x = max(width, x + needed), x + needed + 12
    for line in (line for caption in picture.captions for line in wrap(caption, room, _NOTE_SIZE)):
        y += _NOTE_LEADING
        drawn.append(f'<text class="note" x="0" y="{y:.0f}">{html.escape(line)}</text>')
        width = max(width, text_width(line, _NOTE_SIZE))
    return drawn, width, y - layout.height if drawn else 0


@cache
def picture_css() -> str:
    """Follows the system's theme, unless a page's root says `data-theme`. Paper is always light."""
    light, dark = _variables(LIGHT, _LIGHT_PAPER), _variables(DARK, _DARK_PAPER)
    tones = "".join(f".picture .{t}{{--fill:var(--{t}-fill);--line:var(--{t}-line)}}\n" for t in LIGHT)
    return (
        f".picture{{{light}}}\n"
        f"@media screen and (prefers-color-scheme:dark){{.picture{{{dark}}}}}\n"
        f"[data-theme=light] .picture{{{light}}}\n"
        f"@media screen{{[data-theme=dark] .picture{{{dark}}}}}{_RULES}{tones}"
    )


def _variables(tones: dict[Tone, Colours], paper: str) -> str:
    return paper + "".join(f";--{tone}-fill:{c.fill};--{tone}-line:{c.line}" for tone, c in tones.items())


@cache
def portable_css() -> str:
    """For a file on its own: plain colours first, as image editors know no CSS variables."""

    values = dict(re.findall(r"(--[\w-]+):(#\w+)", _variables(LIGHT, _LIGHT_PAPER)))
    values |= {"--fill": LIGHT["plain"].fill, "--line": LIGHT["plain"].line}
    plain = re.sub(r"var\((--[\w-]+)\)", lambda match: values[match[1]], _RULES)
    tones = "".join(
        f".{tone} .shape{{fill:{c.fill};stroke:{c.line}}}"
        f".{tone} .line{{stroke:{c.line}}}.{tone} .head{{fill:{c.line}}}\n"
        for tone, c in LIGHT.items()
    )
    return f"{plain.replace('.picture ', '')}{tones}@supports (color:var(--ink)){{\n{picture_css()}}}\n"
