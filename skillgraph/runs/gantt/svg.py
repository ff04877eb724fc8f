"""A Gantt chart as SVG: a whole file, or its panes (names, plot, figures, axis, overview and legend).

A file places them side by side in pixels. A page gives each its own element and places times in percent,
so that the plot narrows with the window while the text keeps its size.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skillgraph.output.picture.model import LIGHT
from skillgraph.output.picture.shapes import text_width, wrap
from skillgraph.output.picture.svg import escape, picture_css
from skillgraph.output.templates import asset_text
from skillgraph.output.units import duration
from skillgraph.runs.gantt.chart import Chart, Dependency, Mark, Row
from skillgraph.runs.gantt.layout import NameFitter, Section, sections_of, ticks

ROW = 26
AXIS = 24
OVERVIEW = 120
FIGURES = 176
_INDENT = 14
_WIDEST_NAMES = 300
# On a narrow page run.css gives names 136 pixels, and text of 11 pixels in place of 13.
_NARROW_NAMES, _NARROW_TEXT = 136, 11 / 13

_DIAMOND = '<path class="bar" d="M0 -7L7 0L0 7L-7 0Z"/>'
_CHEVRON = '<path class="tip" d="M0 -7L6 0L0 7"/>'
_CAP = '<path class="cap" d="M0 -7.5V7.5"/>'
_NOTCH = '<path class="notch" d="M-4 -5H4L0 2Z"/>'
_END_ONLY = '<path class="bar" d="M0 -7V7L-9 0Z"/>'
_MEANINGS: dict[Mark, str] = {
    "instant": "instant",
    "active": "not ended at the last update",
    "unended": "ended at an unrecorded time",
    "end_only": "end, with no recorded start",
    "estimate": "its end is an estimate",
}

_WIDTH = 1000
_MARGIN = 20
_INNER = _WIDTH - 2 * _MARGIN


@dataclass(frozen=True)
class Scale:
    """Where times fall across a plot: in pixels if it has a `width`, else in percent."""

    length: float
    width: float | None = None
    start: float = 0

    def x(self, seconds: float) -> str:
        """A time's position. One outside the axis is at its edge."""
        return self.span(self.start, seconds)

    def span(self, start: float, end: float) -> str:
        """The width of what lies on the axis between two times."""
        share = max(0, min(end, self.start + self.length) - max(start, self.start)) / self.length
        return f"{share * 100:.3f}%" if self.width is None else f"{share * self.width:.2f}"

    def place(self, seconds: float, y: float, shape: str) -> str:
        """A shape of fixed size, centred on a time."""
        if self.width is None:
            return f'<svg x="{self.x(seconds)}" y="{y:g}">{shape}</svg>'
        return f'<g transform="translate({self.x(seconds)} {y:g})">{shape}</g>'


def names_width(chart: Chart) -> int:
    """Room for the longest name, within reason."""
    widest = max((_name_x(row) + text_width(row.label[:80]) * 1.06 for row in chart.rows), default=0)
    return round(min(_WIDEST_NAMES, max(90, widest + 14)))


def names(section: Section, width: int, fitter: NameFitter, *, for_page: bool = False) -> str:
    """Each row's symbol and name. A page also gets a shorter name, for when it is narrow."""
    drawn = []
    for row, y in _placed(section):
        x = _name_x(row)
        name = fitter.fit(row.label, width - x - 12)
        brief = (
            fitter.fit(row.label, (min(width, _NARROW_NAMES) - x - 10) / _NARROW_TEXT) if for_page else name
        )
        forms = {"": name} if brief == name else {" in-full": name, " in-brief": brief}
        style = "name critical" if row.critical else "name" if row.mark else "name faint"
        symbol = f'<text class="symbol" x="{x - 12}" y="{y + 4.5:g}">{row.look.symbol}</text>'
        drawn.append(
            f'<g class="{row.look.tone}"><title>{escape(row.tooltip)}</title>{symbol * bool(row.look.symbol)}'
            + "".join(
                f'<text class="{style}{form}" x="{x}" y="{y + 4.5:g}">{escape(text)}</text>'
                for form, text in forms.items()
            )
            + "</g>"
        )
    return "\n".join(drawn)


def figures(section: Section) -> str:
    """Each row's duration and outcome."""
    return "\n".join(
        (f'<text class="figure" x="90" y="{y + 4:g}">{row.figure}</text>' if row.figure else "")
        + f'<text class="word" x="100" y="{y + 4:g}">{row.look.word}</text>'
        for row, y in _placed(section)
    )


def axis(scale: Scale) -> str:
    """The labels of the ticks. A narrow page keeps only every second or fourth."""
    marks = ticks(scale.length, scale.start)
    drawn = ""
    for number, (time, label) in enumerate(marks):
        rank = (
            " minor" if number % 2 and len(marks) > 3 else " medium" if number % 4 and len(marks) > 5 else ""
        )
        drawn += f'<text class="tick{rank}" x="{scale.x(time)}" y="16">{label}</text>'
    return drawn


def plot(chart: Chart, section: Section, scale: Scale) -> str:
    """A section's grid, its dependencies, and the bars over them."""
    links = sorted(section.dependencies, key=lambda link: link.critical)
    lines = dict.fromkeys(_dependency(link, chart.rows, section, scale) for link in links)
    bars = (_bar(bar, y, scale) for row, y in _placed(section) for bar in row.bars)
    height = len(section.rows) * ROW
    return "\n".join([_grid(scale, height), *_folds(chart, scale, height), *lines, *bars])


def overview(chart: Chart, scale: Scale) -> str:
    """All bars squeezed into one strip, with what went wrong drawn large."""
    drawn = [_grid(scale, OVERVIEW)]
    for index, row in sorted(enumerate(chart.rows), key=lambda pair: pair[1].is_trouble):
        y = round(6 + index / len(chart.rows) * (OVERVIEW - 12), 1)
        if row.mark and row.is_trouble:
            symbol = f'<text class="symbol halo" y="4.5">{row.look.symbol}</text>'
            drawn.append(f'<g class="{row.look.tone}">{scale.place(row.start, y, symbol)}</g>')
        elif row.mark:
            tone = "accent" if row.critical else row.look.tone
            ends = f'x1="{scale.x(row.start)}" x2="{scale.x(row.end)}" y1="{y}" y2="{y}"'
            drawn.append(f'<g class="{tone}"><line class="thread" {ends}/></g>')
    return "".join(drawn)


def legend(chart: Chart) -> Iterator[tuple[str, str]]:
    """A swatch of 34 by 18 pixels and its meaning, for everything that this chart draws."""
    scale = Scale(34, 34)
    rows = [each for row in chart.rows for each in (row, *row.pieces)]
    for look in dict.fromkeys(row.look for row in rows):
        has_bar = any(row.mark for row in rows if row.look == look)
        bar = '<rect class="bar" x="18" y="3" width="14" height="12" rx="2"/>' * has_bar
        symbol = f'<text class="symbol" x="{8 if has_bar else 25}" y="13.5">{look.symbol}</text>'
        yield f'<g class="{look.tone}">{symbol}{bar}</g>', look.word
    for mark, meaning in _MEANINGS.items():
        if row := next((row for row in rows if row.mark == mark), None):
            start, end = {"instant": (25, 25), "end_only": (30, 30)}.get(mark, (3, 27))
            yield (
                _bar(Row(id="", label="", look=row.look, mark=mark, start=start, end=end), 9, scale),
                meaning,
            )
    if chart.folds:
        yield scale.place(25, 10, _NOTCH), "idle time, left out"
    if any(row.critical and row.mark for row in chart.rows):
        yield '<line class="link critical" x1="8" x2="32" y1="9" y2="9"/>', "critical path"
    if any(chart.rows[link.target].mark and not link.critical for link in chart.dependencies):
        yield '<path class="link" d="M12 2V12H32"/>', "waits for"


def _folds(chart: Chart, scale: Scale, height: float) -> Iterator[str]:
    for at, seconds in chart.folds:
        if scale.start <= at <= scale.start + scale.length:
            line = f'<line class="fold" x1="{scale.x(at)}" x2="{scale.x(at)}" y1="0" y2="{height:g}"/>'
            yield f"<g><title>{duration(seconds)} idle</title>{line}{scale.place(at, 0, _NOTCH)}</g>"


def _name_x(row: Row) -> int:
    return min(row.depth, 4) * _INDENT + (20 if row.look.symbol else 0)


def _bar(row: Row, y: float, scale: Scale) -> str:
    span = f'x="{scale.x(row.start)}" y="{y - 7:g}" width="{scale.span(row.start, row.end)}" height="14"'
    match row.mark:
        case "bar":
            # A rectangle of no width is not drawn at all, and the line stands in for it.
            x = scale.x(row.start)
            drawn = f'<line class="bar" x1="{x}" x2="{x}" y1="{y - 7:g}" y2="{y + 7:g}"/>' * (
                row.end - row.start < scale.length / 500
            )
            drawn += f'<rect class="bar" {span} rx="2"/>'
        case "instant" | "end_only":
            drawn = scale.place(row.end, y, _DIAMOND if row.mark == "instant" else _END_ONLY)
        case _:
            # Only the top and bottom are outlined, which leaves the end open.
            ends = f'x1="{scale.x(row.start)}" x2="{scale.x(row.end)}"'
            edges = "".join(
                f'<line class="edge {row.mark}" {ends} y1="{at:g}" y2="{at:g}"/>' for at in (y - 7, y + 7)
            )
            drawn = f'<rect class="open" {span}/>{edges}{scale.place(row.start, y, _CAP)}'
            drawn += scale.place(row.end, y, _CHEVRON) if row.mark == "active" else ""
    if row.critical and row.mark == "bar":
        ends = f'x1="{scale.x(row.start)}" x2="{scale.x(row.end)}"'
        drawn += f'<line class="link critical" {ends} y1="{y + 10:g}" y2="{y + 10:g}"/>'
    title = f"<title>{escape(row.tooltip)}</title>" if row.tooltip else ""
    return f'<g class="mark {row.look.tone}">{title}{drawn}{_repeats(row, y, scale)}</g>'


def _repeats(row: Row, y: float, scale: Scale) -> str:
    if not row.repeats:
        return ""
    text = f"↻ {row.repeats}"
    width = round(text_width(text, 11)) + 14
    has_room_after = row.end - scale.start < 0.6 * scale.length
    has_room_before = row.start - scale.start > 0.35 * scale.length
    x = -width - 10 if has_room_before and not has_room_after else 10
    plate = f'<rect class="plate" x="{x}" y="-8" width="{width}" height="16" rx="8"/>'
    label = f'<text class="repeats" x="{x + width / 2:g}" y="4">{text}</text>'
    drawn = f'<g class="in-words">{plate}{label}</g>'
    if scale.width is None:  # For a page too narrow for the words.
        drawn += f'<text class="repeats brief halo" x="{12 if x > 0 else -12}" y="4">↻</text>'
    return scale.place(row.end if has_room_after else row.start, y, drawn)


def _dependency(link: Dependency, rows: Sequence[Row], section: Section, scale: Scale) -> str:
    """Down from the end of one bar, then across to the start of the other. It stops at the section's edge."""
    source, target = rows[link.source], rows[link.target]
    turn = min(source.end, max(source.start, target.start))
    height = len(section.rows) * ROW
    top, y = (
        min(height, max(0, (index - section.first + 0.5) * ROW)) for index in (link.source, link.target)
    )
    x = scale.x(turn)
    drawn = f'<line x1="{x}" x2="{x}" y1="{top:g}" y2="{y:g}"/>' if turn >= scale.start else ""
    if 0 < y < height and scale.x(target.start) != x:
        drawn += f'<line x1="{x}" x2="{scale.x(target.start)}" y1="{y:g}" y2="{y:g}"/>'
    return f'<g class="link{" critical" * link.critical}">{drawn}</g>'


def _grid(scale: Scale, height: float) -> str:
    xs = (scale.x(time) for time, _ in ticks(scale.length, scale.start))
    return "".join(f'<line class="grid" x1="{x}" x2="{x}" y1="0" y2="{height:g}"/>' for x in xs)


def _placed(section: Section) -> Iterator[tuple[Row, float]]:
    return ((row, (index + 0.5) * ROW) for index, row in enumerate(section.rows))


def gantt_svg(chart: Chart) -> str:
    """The chart with its title, legend and notes. A long one starts with an overview."""
    left = names_width(chart) + 8
    width = _INNER - left - FIGURES - 4
    sections, section_notes = sections_of(chart)
    drawn, y = _lines(wrap(chart.title, _INNER, 19), "heading", 0, 24)
    subtitle, y = _lines(wrap(chart.subtitle, _INNER), "note", y, 20)
    key, y = _placed_legend(chart, y + 12)
    drawn += subtitle + key
    if len(sections) > 1:
        whole = Scale(chart.length or 1, width)
        drawn += f'<text class="note" y="{y + 16:g}">All {len(chart.rows):,} steps</text>'
        drawn += _moved(left, y, axis(whole) + _moved(0, AXIS, overview(chart, whole)))
        y += AXIS + OVERVIEW + 12
    fitter = NameFitter(row.label for row in chart.rows)
    for section in sections:
        drawn += _moved(0, y + AXIS, _section(chart, section, left, width, fitter))
        y += AXIS + len(section.rows) * ROW + 8
    lines = [line for note in (*chart.notes, *section_notes) for line in wrap(note, _INNER, 12)]
    notes, y = _lines(lines, "note", y, 18)
    size = f'width="{_WIDTH}" height="{y + 2 * _MARGIN}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="picture gantt" {size} '
        f'viewBox="0 0 {_WIDTH} {y + 2 * _MARGIN}" role="img" aria-label="{escape(chart.title)}">'
        f'<style>{_portable_css()}</style><rect class="paper" {size}/>\n'
        f"{_moved(_MARGIN, _MARGIN, drawn + notes)}</svg>\n"
    )


def _section(chart: Chart, section: Section, left: int, width: int, fitter: NameFitter) -> str:
    scale = Scale(section.length, width, section.start)
    stripes = "".join(
        f'<rect class="stripe" x="-6" y="{index * ROW}" width="{_INNER + 12}" height="{ROW}"/>'
        for index in range(0, len(section.rows), 2)
    )
    drawn = [
        stripes,
        names(section, left - 8, fitter),
        _moved(left, -AXIS, axis(scale)),
        _moved(left, 0, plot(chart, section, scale)),
        _moved(_INNER - FIGURES, 0, figures(section)),
    ]
    return "\n".join(drawn)


def _moved(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x} {y})">{content}</g>\n'


def _lines(lines: list[str], style: str, y: float, leading: int) -> tuple[str, float]:
    drawn = "".join(
        f'<text class="{style}" y="{y + number * leading - 5}">{escape(line)}</text>\n'
        for number, line in enumerate(lines, 1)
    )
    return drawn, y + len(lines) * leading


def _placed_legend(chart: Chart, y: float) -> tuple[str, float]:
    drawn, x = "", 0
    for swatch, meaning in legend(chart):
        needed = round(40 + text_width(meaning, 12))
        if x + needed > _INNER:
            x, y = 0, y + 22
        drawn += _moved(x, y, f'{swatch}<text class="note" x="39" y="13">{meaning}</text>')
        x += needed + 10
    return drawn, y + 28


def _portable_css() -> str:
    """The chart's rules in plain light colours, as image editors know no CSS variables, and then themed."""
    rules = asset_text("run.css").partition("/* The chart's own rules end here. */")[0].partition("*/")[2]
    # The first value of each variable is its light one.
    light = dict(reversed(re.findall(r"(--[\w-]+):(#\w+)", picture_css())))

    def resolved(rule: str, **more: str) -> str:
        values = light | {f"--{name}": value for name, value in more.items()}
        return re.sub(r"var\((--[\w-]+)\)", lambda match: values[match[1]], rule)

    plain = [".gantt { font-family: system-ui, 'Segoe UI', Roboto, 'Noto Sans', Arial, sans-serif; }"]
    for rule in rules.strip().splitlines():
        plain.append(resolved(rule, **LIGHT["plain"]._asdict()).replace("svg.gantt ", ""))
        if "var(--line)" in rule or "var(--fill)" in rule:
            for tone, colours in LIGHT.items():
                plain.append(resolved(rule, **colours._asdict()).replace("svg.gantt ", f".{tone} "))
    return "\n".join(plain) + f"\n@supports (color:var(--ink)){{\n{picture_css()}{rules}}}\n"
