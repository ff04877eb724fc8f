"""A run of a pipeline or a conversation, and what its totals leave out. What is not recorded is None."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar, get_args

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.output.units import UNKNOWN, duration
from skillgraph.runs.conversation import Activity, Conversation
from skillgraph.wording import listing, shorten

StepOutcome = Literal[
    "succeeded", "failed", "rejected", "running", "waiting", "skipped", "defaulted", "pending", "not_taken"
]
RunOutcome = Literal["succeeded", "degraded", "failed", "rejected", "running", "not_started"]
_Number = TypeVar("_Number", int, float)
Total = Literal["tokens", "cost", "retries"]

# Steps of these types only steer the run: they take no time to speak of and cost nothing.
CONTROL_TYPES = frozenset({"condition", "switch", "for-each", "while-loop", "evaluate"})


def seconds_between(start: datetime | None, end: datetime | None) -> float | None:
    """The time from `start` to `end`, if both are known. Whole seconds stay whole."""
    if start is None or end is None:
        return None
    seconds = round((end - start).total_seconds(), 3)
    return int(seconds) if seconds.is_integer() else seconds


def known_sum(values: Iterable[_Number | None]) -> _Number | None:
    """The sum of the values that are known, without floating-point error, or None if none is."""
    known = [value for value in values if value is not None]
    return round(sum(known[1:], known[0]), 8) if known else None


class Timing(NamedTuple):
    """A step's time: as recorded, the most that it can have been, or how long it had run at the last save."""

    seconds: float
    kind: Literal["exact", "at_most", "so_far"]


@dataclass(frozen=True, kw_only=True, slots=True)
class RunStep:
    """What happened to one step. Times and cost are those of its last attempt in its last pass.

    `retries` counts failed attempts, as the orchestrator does. `cost` is in yuan. `detail` says what a
    control step decided. `output` is JSON text, and is kept only on request.
    """

    id: str
    label: str
    type: str
    outcome: StepOutcome
    depends_on: tuple[str, ...] = ()
    parent: str | None = None
    start: datetime | None = None
    end: datetime | None = None
    timeout: float | None = None
    retries: int = 0
    attempts: int = 0
    attempts_allowed: int | None = None
    passes: int = 0
    tokens: int | None = None
    cost: float | None = None
    model: str | None = None
    estimated: bool = False
    error: str | None = None
    detail: str | None = None
    bad_expression: bool = False
    hit_limit: bool = False
    reclaimed: bool = False
    resumed: bool = False
    simulated: bool = False
    sub_run: "Run | None" = field(default=None, repr=False)
    output: str | None = field(default=None, repr=False)
    # In a conversation, what this step stands for.
    activity: Activity | None = field(default=None, repr=False, compare=False)

    @property
    def seconds(self) -> float | None:
        """How long it took, if both its start and its end were recorded."""
        return seconds_between(self.start, self.end)

    @property
    def finished(self) -> bool:
        """Whether it ran and has stopped, well or badly."""
        return self.outcome not in ("running", "waiting", "pending", "not_taken")

    @property
    def is_task(self) -> bool:
        """Whether a model does it. The orchestrator hands out any type that it does not know as a task."""
        return self.type not in CONTROL_TYPES and self.type not in ("approval", "pipeline")

    @property
    def retried(self) -> bool:
        """Whether an earlier attempt was overwritten."""
        return self.attempts > 1 or self.resumed or self.reclaimed


@dataclass(frozen=True, kw_only=True)
class Run:
    """One run. `outcome` comes from its steps; `status` is only what the file claims.

    Its times all have a zone, or none has. `pipeline_path` is set for a run that was found under a root
    together with its pipeline.
    """

    id: str
    name: str
    path: str
    outcome: RunOutcome
    flow: Flow = field(repr=False)
    status: str | None = None
    created: datetime | None = None
    updated: datetime | None = None
    steps: tuple[RunStep, ...] = field(default=(), repr=False)
    pipeline_path: str | None = None
    findings: tuple[Finding, ...] = ()
    # Set if it was read from a transcript.
    conversation: Conversation | None = field(default=None, repr=False, compare=False)

    @property
    def wall_seconds(self) -> float | None:
        """The time from its creation to its last update, idle time included."""
        return seconds_between(self.created, self.updated)

    @property
    def busy_seconds(self) -> float:
        """The time during which at least one step is recorded as running."""
        spans = sorted((step.start, step.end) for step in self.steps if step.start and step.end)
        busy, reached = 0.0, spans[0][0] if spans else datetime.min
        for start, end in spans:
            busy += max(0, (end - max(start, reached)).total_seconds())
            reached = max(reached, end)
        return round(busy, 3)

    @cached_property
    def by_id(self) -> Mapping[str, RunStep]:
        """Its steps by their ids."""
        return {step.id: step for step in self.steps}

    @cached_property
    def latest_ends(self) -> Mapping[str, datetime]:
        """For each step with a start but no end, the last moment at which it can have been running."""
        limits = {
            step.id: [self.updated] if self.updated and self.updated >= step.start else []
            for step in self.steps
            if step.start and not step.end
        }
        # A step has stopped by the time that anything which waits for it starts.
        for later in self.steps:
            for step in (self.by_id[each] for each in later.depends_on if each in limits):
                if step.finished and step.start and later.start and later.start >= step.start:
                    limits[step.id].append(later.start)
        return {step_id: min(times) for step_id, times in limits.items() if times}

    def timing(self, step: RunStep) -> Timing | None:
        """The time of one of its steps, or a bound on it. A step that fails has no recorded end."""
        if step.seconds is not None:
            return Timing(step.seconds, "exact")
        seconds = seconds_between(step.start, self.latest_ends.get(step.id))
        goes_on = step.outcome == "running" or (step.outcome == "waiting" and step.type == "approval")
        return None if seconds is None else Timing(seconds, "so_far" if goes_on else "at_most")

    @property
    def tokens(self) -> int | None:
        """The tokens of all steps that record any."""
        return known_sum(step.tokens for step in self.steps)

    @property
    def cost(self) -> float | None:
        """The cost in yuan of all steps that record one."""
        return known_sum(step.cost for step in self.steps)

    @property
    def estimated(self) -> bool:
        """Whether an estimate is part of `tokens` or `cost`."""
        return any(step.estimated for step in self.steps)

    @property
    def retries(self) -> int:
        """The failed attempts of all steps."""
        return sum(step.retries for step in self.steps)


def timing_text(timing: Timing | None) -> str:
    """`8 s`, `up to 8 s` or `8 s so far`."""
    if timing is None:
        return UNKNOWN
    return {"exact": "{}", "at_most": "up to {}", "so_far": "{} so far"}[timing.kind].format(
        duration(timing.seconds)
    )


def step_names(steps: Sequence[RunStep], most: int = 3) -> str:
    """`'Fetch', 'Load' and 4 more`."""
    quoted = [f"'{shorten(step.label, 60)}'" for step in steps]
    if 1 < len(quoted) <= most:
        return f"{', '.join(quoted[:-1])} and {quoted[-1]}"
    return listing(quoted, most)


def left_out(steps: Sequence[RunStep], total: Total) -> list[str]:
    """What a total over these steps lacks, such as `earlier passes of 'Draft'`."""
    if total == "retries":
        # A new pass and a resume both set the count back to zero.
        looped = [step for step in steps if step.passes > 1 and step.type not in CONTROL_TYPES]
        resumed = [step for step in steps if step.resumed]
        return _named({"earlier passes of {}": looped, "the failures of {} before the resume": resumed})
    recorded = [step for step in steps if getattr(step, total) is not None]
    unrecorded = [step for step in steps if step.is_task and step.attempts and getattr(step, total) is None]
    inner = [step for step in steps if step.sub_run and getattr(step.sub_run, total)]
    return [
        *_named({"{} (nothing recorded)": unrecorded}),
        *_repeats(recorded),
        *_named({"the sub-pipeline of {}": inner}),
    ]


def times_left_out(run: Run) -> list[str]:
    """What a ranking of the steps by time lacks."""
    ran = [step for step in run.steps if step.attempts and step.type not in CONTROL_TYPES]
    untimed = [step for step in ran if run.timing(step) is None]
    return _named({"{} (no time recorded)": untimed}) + _repeats([s for s in ran if run.timing(s)])


def incomplete_totals(steps: Sequence[RunStep]) -> tuple[Total, ...]:
    """The totals over these steps that are only lower bounds."""
    return tuple(total for total in get_args(Total) if left_out(steps, total))


def _repeats(steps: Sequence[RunStep]) -> list[str]:
    return _named(
        {
            "earlier passes of {}": [step for step in steps if step.passes > 1],
            "earlier attempts of {}": [step for step in steps if step.retried],
        }
    )


def _named(phrases: dict[str, list[RunStep]]) -> list[str]:
    return [phrase.format(step_names(steps)) for phrase, steps in phrases.items() if steps]
