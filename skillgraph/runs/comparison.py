"""Runs of one pipeline, side by side."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from skillgraph.model.finding import Finding
from skillgraph.runs.run import Run, RunOutcome, Total

# `wall` is creation to last update. `span` is the first timed step's start to the last one's end.
Measure = Literal["wall", "span"]
Source = Literal["state", "history", "snapshots"]
# The history file says only `completed`, which can hide a fallback or even a rejection.
RecordOutcome = RunOutcome | Literal["completed"]
# Why a run's time or cost changed. docs/runs.md says what each means.
Cause = Literal[
    "new",
    "gone",
    "branch",
    "items",
    "unreached",
    "repeated",
    "slower",
    "faster",
    "bounded",
    "costlier",
    "cheaper",
    "waiting",
    "overlap",
    "unrecorded",
]


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """What is left of one run: all of it in a state, less in the history file or in snapshots.

    `when` is the run's start; a history entry knows only its end. `skipped` is a history entry's count of
    skipped steps, in which untaken branches are included. `incomplete` names the totals that are lower
    bounds. `step_ends` comes from snapshots.
    """

    id: str
    name: str
    path: str
    source: Source
    when: datetime | None = None
    updated: datetime | None = None
    outcome: RecordOutcome | None = None
    wall: float | None = None
    span: float | None = None
    skipped: int | None = None
    retries: int | None = None
    tokens: int | None = None
    cost: float | None = None
    estimated: bool = False
    step_seconds: Mapping[str, float] = field(default_factory=dict, repr=False)
    run: Run | None = field(default=None, repr=False)
    incomplete: tuple[Total, ...] = ()
    step_ends: Mapping[str, datetime] = field(default_factory=dict, repr=False)

    def seconds(self, measure: Measure) -> float | None:
        """Its time by one measure."""
        return self.wall if measure == "wall" else self.span


@dataclass(frozen=True, kw_only=True)
class StepChange:
    """A step's time in the previous run and in the newest. None is a step with no time in that run.

    `extra_passes` and `extra_retries` are how many more it had in the newest run, where states say.
    """

    id: str
    label: str
    previous: float | None
    newest: float | None
    critical: bool | None = None
    extra_passes: int = 0
    extra_retries: int = 0

    @property
    def change(self) -> float | None:
        """How many seconds longer it took."""
        return None if self.previous is None or self.newest is None else round(self.newest - self.previous, 3)


@dataclass(frozen=True, kw_only=True)
class ChangePart:
    """What one cause added to the newest run's seconds or yuan.

    `previous` and `newest` are the own figures of its `steps`. Their difference is more than `change` where
    the steps ran beside others.
    """

    cause: Cause
    change: float
    steps: tuple[str, ...] = ()
    previous: float | None = None
    newest: float | None = None


@dataclass(frozen=True, kw_only=True)
class RunSeries:
    """The runs of one pipeline, oldest first, and how the newest differs.

    `median` is over the `median_of` runs before the newest that reached their end, five at most.
    `earlier` counts runs that are older than those in `runs`. `unrecorded_change` is how many more seconds
    of the newest run than of the previous lie outside every step's recorded time. `time_parts` add up to
    `change_seconds` and `cost_parts` to `change_cost`, largest first.
    """

    name: str
    measure: Measure
    runs: tuple[RunRecord, ...]
    earlier: int = 0
    pipeline_path: str | None = None
    change_percent: float | None = None
    median: float | None = None
    median_of: int = 0
    median_change_percent: float | None = None
    unrecorded_change: float | None = None
    step_changes: tuple[StepChange, ...] = ()
    change_seconds: float | None = None
    time_parts: tuple[ChangePart, ...] = ()
    change_cost: float | None = None
    cost_parts: tuple[ChangePart, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The runs of each pipeline, and what went wrong in reading them."""

    pipelines: tuple[RunSeries, ...] = ()
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, kw_only=True)
class FoundRuns(Comparison):
    """All runs under a root. `runs` has one for each state file, newest first.

    `unreadable` has the finding of each file that should hold a run but gave none.
    """

    runs: tuple[Run, ...] = ()
    unreadable: tuple[Finding, ...] = ()

    def series_of(self, pipeline_path: str) -> RunSeries | None:
        """The runs of the pipeline in that file, if it has any."""
        return next((each for each in self.pipelines if each.pipeline_path == pipeline_path), None)
