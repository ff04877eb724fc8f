"""A chart as an SVG file of its own."""

import re

from skillgraph.render.picture.labels import text_width, wrap
from skillgraph.render.picture.model import LIGHT
from skillgraph.render.picture.style import picture_css
from skillgraph.render.picture.svg import escape
from skillgraph.render.runs.gantt import panes
from skillgraph.render.runs.gantt.chart import Chart
from skillgraph.render.templates import asset_text

_WIDTH = 1000
_MARGIN = 20
_INNER = _WIDTH - 2 * _MARGIN
_AXIS_EVERY = 30


def gantt_svg(chart: Chart) -> str:
    """The chart with its title, legend and notes. A long one repeats its axis."""
    left = panes.names_width(chart) + 8
    scale = panes.Scale(chart.length, _INNER - left - panes.FIGURES - 4)
    drawn, y = _lines(wrap(chart.title, _INNER, 19), "heading", 0, 24)
    subtitle, y = _lines(wrap(chart.subtitle, _INNER), "note", y, 20)
    legend, y = _legend(chart, y + 12)
    drawn += subtitle + legend
    if len(chart.rows) > panes.MANY_ROWS:
        drawn += f'<text class="note" y="{y + panes.AXIS + 16:g}">All {len(chart.rows):,} steps</text>'
        drawn += _moved(left, y, panes.axis(scale)) + _moved(
            left, y + panes.AXIS, panes.overview(chart, scale)
        )
        y += panes.AXIS + panes.OVERVIEW + 12
    rows, height = _rows(chart, left, scale)
    drawn += _moved(0, y + panes.AXIS, rows)
    notes, y = _lines(
        [line for each in chart.notes for line in wrap(each, _INNER, 12)], "note", y + height + 8, 18
    )
    size = f'width="{_WIDTH}" height="{y + 2 * _MARGIN:g}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="picture gantt" {size} '
        f'viewBox="0 0 {_WIDTH} {y + 2 * _MARGIN:g}" role="img" aria-label="{escape(chart.title)}">'
        f'<style>{_portable_css()}</style><rect class="paper" {size}/>\n'
        f"{_moved(_MARGIN, _MARGIN, drawn + notes)}</svg>\n"
    )


def _rows(chart: Chart, left: int, scale: panes.Scale) -> tuple[str, float]:
    every = _AXIS_EVERY if len(chart.rows) > panes.MANY_ROWS else 0
    ys = panes.row_middles(len(chart.rows), every)
    stripes = "".join(
        f'<rect class="stripe" x="-6" y="{y - panes.ROW / 2:g}" width="{_INNER + 12}" height="{panes.ROW}"/>'
        for y in ys[::2]
    )
    plot = ""
    for block in (ys[first : first + (every or len(ys))] for first in range(0, len(ys), every or len(ys))):
        top, bottom = block[0] - panes.ROW / 2, block[-1] + panes.ROW / 2
        plot += panes.axis(scale, top - panes.AXIS) + panes.grid(scale, top, bottom)
    drawn = [
        stripes,
        panes.names(chart, ys, left - 8),
        _moved(left, 0, plot + panes.plot(chart, ys, scale)),
        _moved(_INNER - panes.FIGURES, 0, panes.figures(chart, ys)),
    ]
    return "\n".join(drawn), panes.AXIS + ys[-1] + panes.ROW / 2


def _moved(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{content}</g>\n'


def _lines(lines: list[str], style: str, y: float, leading: int) -> tuple[str, float]:
    drawn = "".join(
        f'<text class="{style}" y="{y + number * leading - 5:g}">{escape(line)}</text>\n'
        for number, line in enumerate(lines, 1)
    )
    return drawn, y + len(lines) * leading


def _legend(chart: Chart, y: float) -> tuple[str, float]:
    drawn, x = "", 0
    for swatch, meaning in panes.legend(chart):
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
