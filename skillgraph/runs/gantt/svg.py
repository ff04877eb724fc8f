"""A chart as an SVG file of its own."""

import re

from skillgraph.output.picture.labels import text_width, wrap
from skillgraph.output.picture.model import LIGHT
from skillgraph.output.picture.style import picture_css
from skillgraph.output.picture.svg import escape
from skillgraph.output.templates import asset_text
from skillgraph.runs.gantt import panes
from skillgraph.runs.gantt.chart import Chart
from skillgraph.runs.gantt.names import NameFitter
from skillgraph.runs.gantt.sections import Section, sections_of

_WIDTH = 1000
_MARGIN = 20
_INNER = _WIDTH - 2 * _MARGIN


def gantt_svg(chart: Chart) -> str:
    """The chart with its title, legend and notes. A long one starts with an overview."""
    left = panes.names_width(chart) + 8
    width = _INNER - left - panes.FIGURES - 4
    sections, section_notes = sections_of(chart)
    drawn, y = _lines(wrap(chart.title, _INNER, 19), "heading", 0, 24)
    subtitle, y = _lines(wrap(chart.subtitle, _INNER), "note", y, 20)
    legend, y = _legend(chart, y + 12)
    drawn += subtitle + legend
    if len(sections) > 1:
        whole = panes.Scale(chart.length or 1, width)
        drawn += f'<text class="note" y="{y + 16:g}">All {len(chart.rows):,} steps</text>'
        drawn += _moved(left, y, panes.axis(whole) + _moved(0, panes.AXIS, panes.overview(chart, whole)))
        y += panes.AXIS + panes.OVERVIEW + 12
    fitter = NameFitter(row.label for row in chart.rows)
    for section in sections:
        drawn += _moved(0, y + panes.AXIS, _section(chart, section, left, width, fitter))
        y += panes.AXIS + len(section.rows) * panes.ROW + 8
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
    scale = panes.Scale(section.length, width, section.start)
    stripes = "".join(
        f'<rect class="stripe" x="-6" y="{index * panes.ROW}" width="{_INNER + 12}" height="{panes.ROW}"/>'
        for index in range(0, len(section.rows), 2)
    )
    drawn = [
        stripes,
        panes.names(section, left - 8, fitter),
        _moved(left, -panes.AXIS, panes.axis(scale)),
        _moved(left, 0, panes.plot(chart, section, scale)),
        _moved(_INNER - panes.FIGURES, 0, panes.figures(section)),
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
