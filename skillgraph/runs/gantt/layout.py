"""Fitting a Gantt chart to its room: the ticks of the axis, the sections of a long one, and shortened names.

On one axis, a thousand steps are each a sliver. All sections share one scale, so bars still compare.
"""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from skillgraph.output.picture.shapes import text_width
from skillgraph.runs.gantt.chart import Chart, Dependency, Row
from skillgraph.wording import shorten

_DAY = 86_400
_INTERVALS = (
    *(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30),
    *(60 * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(3600 * hours for hours in (1, 2, 3, 6, 12)),
    *(_DAY * days for days in (1, 2, 5, 7, 10, 20, 50, 100)),
)
_MOST_INTERVALS = 8

_ROWS_IN_SECTION = 25
# More lines than this hide the bars.
_MOST_DEPENDENCIES = 80

# A word with what follows it, or one character of a script that has no spaces.
_WORD = re.compile(r"[^\s_/.:\u2e80-\uffff-]+[\s_/.:-]*|.")
_LONGEST = 400
# Names on the critical path are bold.
_BOLD = 1.04


def tick_interval(length: float) -> float:
    """The roundest time between ticks on an axis of `length` seconds."""
    # Most files record whole seconds, and finer ticks would promise more than they know.
    finest = 1 if length >= 3 or float(length).is_integer() else 0
    fitting = (each for each in _INTERVALS if each >= finest and length <= each * _MOST_INTERVALS)
    return next(fitting, 0) or _DAY * 10 ** math.ceil(math.log10(length / _DAY / _MOST_INTERVALS))


def ticks(length: float, start: float = 0) -> list[tuple[float, str]]:
    """The time and label of each tick on an axis of `length` seconds from `start`."""
    interval = tick_interval(length)
    numbers = range(math.ceil(start / interval - 1e-9), math.floor((start + length) / interval + 1e-9) + 1)
    return [(time, _label(time)) for time in (round(number * interval, 3) for number in numbers)]


def _label(seconds: float) -> str:
    parts = []
    for unit, name in ((_DAY, "d"), (3600, "h"), (60, "m")):
        whole, seconds = divmod(seconds, unit)
        if whole:
            parts.append(f"{whole:,.0f}{name}")
    if seconds:
        parts.append(f"{seconds:g}s")
    return " ".join(parts) or "0"


class Section(NamedTuple):
    """The `rows` from index `first` on, over `length` seconds from `start`, and the lines that touch them."""

    first: int
    rows: tuple[Row, ...]
    start: float
    length: float
    dependencies: list[Dependency]


def sections_of(chart: Chart) -> tuple[list[Section], list[str]]:
    """A chart's sections, which is one unless it is long, and notes on how to read them."""
    size = len(chart.rows) if len(chart.rows) <= chart.most_rows_whole else _ROWS_IN_SECTION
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
        ends = (row.end if row.mark in ("bar", "estimate") else row.start for row in marked)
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


class NameFitter:
    """Cuts the names of one chart. The words that most of them share go first."""

    def __init__(self, names: Iterable[str]) -> None:
        self._uses = Counter(
            word.strip() for name in set(names) for word in set(_WORD.findall(shorten(name, _LONGEST)))
        )

    def fit(self, name: str, width: float) -> str:
        """A name that is at most `width` pixels wide."""
        name, width = shorten(name, _LONGEST), width / _BOLD
        if text_width(name) <= width:
            return name
        words = _WORD.findall(name)
        uses = [self._uses[word.strip()] for word in words]
        # Of words that are as common, the first in the name goes last. Its rarest words always stay.
        rarest = min(uses)
        shared = (index for index in range(len(words)) if uses[index] > rarest)
        for index in sorted(shared, key=lambda index: (-uses[index], -index)):
            words[index] = "…"
            name = re.sub(r" ?…[… ]*", "…", "".join(words))
            if text_width(name) <= width:
                return name
        # Numbered steps differ at their end.
        tail = name[-6:] if text_width(name[-6:]) < width / 2 else name[-3:]
        widths = list(accumulate(map(text_width, name[:80])))
        return (
            f"{name[: bisect_right(widths, width - text_width('…' + tail))].rstrip(' …')}…{tail.lstrip('…')}"
        )
