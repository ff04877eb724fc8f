"""A long chart in sections, each with its own stretch of the time axis.

On one axis, a thousand steps are each a sliver. All sections share one scale, so bars still compare.
"""

import math
from typing import NamedTuple

from skillgraph.runs.gantt.axis import tick_interval
from skillgraph.runs.gantt.chart import Chart, Dependency, Row

_MOST_ROWS_WHOLE = 40
_ROWS_IN_SECTION = 25
# More lines than this hide the bars.
_MOST_DEPENDENCIES = 80


class Section(NamedTuple):
    """The `rows` from index `first` on, over `length` seconds from `start`, and the lines that touch them."""

    first: int
    rows: tuple[Row, ...]
    start: float
    length: float
    dependencies: list[Dependency]


def sections_of(chart: Chart) -> tuple[list[Section], list[str]]:
    """A chart's sections, which is one unless it is long, and notes on how to read them."""
    size = len(chart.rows) if len(chart.rows) <= _MOST_ROWS_WHOLE else _ROWS_IN_SECTION
    parts = [chart.rows[first : first + size] for first in range(0, len(chart.rows), size)]
    starts, length = _windows(parts, chart.length)
    touching: list[list[Dependency]] = [[] for _ in parts]
    for link in chart.dependencies:
        if chart.rows[link.source].mark and chart.rows[link.target].mark:
            for number in {link.source // size, link.target // size}:
                touching[number].append(link)
    drawn = [links if len(links) <= _MOST_DEPENDENCIES else _latest(links, chart) for links in touching]
    notes = []
    if length < chart.length:
        notes.append("Each section shows its own stretch of time, all to one scale.")
    if drawn != touching:
        notes.append("Where lines would crowd, only each step's last dependency to end is drawn.")
    sections = [Section(n * size, rows, starts[n], length, drawn[n]) for n, rows in enumerate(parts)]
    return sections, notes


def _windows(parts: list[tuple[Row, ...]], whole: float) -> tuple[list[float], float]:
    """Where each part's axis starts, and the length that they share."""
    spans = []
    for rows in parts:
        marked = [row for row in rows if row.mark]
        # An open bar has no length of its own, so it may run off the edge.
        ends = (row.end if row.mark == "bar" else row.start for row in marked)
        spans.append((min((row.start for row in marked), default=0), max(ends, default=0)))
    widest = max(end - start for start, end in spans)
    if len(parts) == 1 or not 0 < widest < whole / 2:
        return [0] * len(parts), whole or 1
    interval = tick_interval(widest)
    starts = [math.floor(start / interval) * interval for start, _ in spans]
    return starts, max(end - start for start, (_, end) in zip(starts, spans, strict=True))


def _latest(links: list[Dependency], chart: Chart) -> list[Dependency]:
    ranked = sorted(links, key=lambda link: (link.critical, chart.rows[link.source].end))
    return list({link.target: link for link in ranked}.values())
