"""What a Gantt chart shows, apart from any notation. Times are seconds from the chart's start."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from skillgraph.runs.report.words import Look

# `active` and `unended` are open bars: the step still runs, or it stopped at a time that was not recorded.
# Their `end` is only the latest moment that the file allows. `end_only` is a step with no recorded start.
Mark = Literal["bar", "instant", "active", "unended", "end_only"]


@dataclass(frozen=True, kw_only=True)
class Row:
    """One step. With no `mark` it has no bar, and `start` and `end` mean nothing."""

    id: str
    label: str
    look: Look
    depth: int = 0
    mark: Mark | None = None
    start: float = 0
    end: float = 0
    figure: str = ""
    repeats: str = ""
    critical: bool = False
    tooltip: str = ""


class Dependency(NamedTuple):
    """The row at index `target` waits for the one at `source`."""

    source: int
    target: int
    critical: bool


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A whole chart. `notes` say what it leaves out."""

    title: str
    subtitle: str
    rows: tuple[Row, ...]
    dependencies: tuple[Dependency, ...]
    length: float
    notes: tuple[str, ...] = ()
