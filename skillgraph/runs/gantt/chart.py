"""The Gantt chart of a run or a plan, apart from any notation. Times are seconds from its start."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Literal, NamedTuple

from skillgraph.flows.plan import Plan
from skillgraph.output.units import duration, moment
from skillgraph.runs.assess import Assessment, assess
from skillgraph.runs.order import dependency_order
from skillgraph.runs.run import Run, RunStep, Timing, timing_text
from skillgraph.runs.words import KIND_LOOKS, Look, look_of, remarks, repeats, verdict
from skillgraph.wording import shorten

# `active` and `unended` are open bars: the step still runs, or it stopped at a time that was not recorded.
# Their `end` is only the latest moment that the file allows. `end_only` is a step with no recorded start.
# An `estimate` is a skill whose end the transcript does not give.
Mark = Literal["bar", "instant", "active", "unended", "end_only", "estimate"]

PLANNED = Look("", "planned", "plain")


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
    # Where a row stands for several steps, the bar of each. They are drawn in place of its own.
    pieces: tuple["Row", ...] = ()

    @property
    def bars(self) -> tuple["Row", ...]:
        return self.pieces or (self,) * bool(self.mark)

    @property
    def is_trouble(self) -> bool:
        return self.look.tone in ("red", "yellow", "blue") and self.look not in KIND_LOOKS.values()


class Fold(NamedTuple):
    """A pause of some `seconds` that the axis leaves out."""

    at: float
    seconds: float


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
    folds: tuple[Fold, ...] = ()
    # A longer chart is split into sections.
    most_rows_whole: int = 40


class _Rows(NamedTuple):
    rows: list[Row]
    dependencies: list[Dependency]


def run_chart(assessment: Assessment) -> Chart:
    """A run's steps on the time since its creation, with each sub-pipeline's run under its step."""
    run = assessment.run
    times = [_alike(time, run) for time in _times(run)]
    origin, last = (min(times), max(times)) if times else (datetime.min, datetime.min)
    made = _Rows([], [])
    _add_run(made, assessment, run, origin, (last - origin).total_seconds(), 0)
    notes = []
    if any(step.passes > 1 or step.attempts > 1 for step in run.steps):
        notes.append("A step that ran more than once has a bar for its last time only.")
    if times:
        notes.insert(0, f"Time counts from {moment(origin)}.")
    return Chart(
        title=run.name,
        subtitle=verdict(assessment),
        rows=tuple(made.rows),
        dependencies=tuple(made.dependencies),
        length=(last - origin).total_seconds(),
        notes=tuple(notes),
    )


def plan_chart(plan: Plan) -> Chart:
    """The schedule of a pipeline whose every step takes all of its timeout."""
    ids = dependency_order({step.id: plan.waits_for[step.id] for step in plan.flow.steps})
    critical = set(plan.critical_path)
    rows = []
    for step in (plan.flow.steps_by_id[each] for each in ids):
        start, end, slack = plan.slots[step.id]
        spare = f", {duration(slack)} to spare" if slack else ""
        rows.append(
            Row(
                id=step.id,
                label=step.label,
                look=PLANNED,
                mark="bar" if end > start else "instant",
                start=start,
                end=end,
                figure=duration(end - start),
                critical=step.id in critical,
                tooltip=f"{step.label}: planned from {duration(start)} to {duration(end)}{spare}",
            )
        )
    index = {each: number for number, each in enumerate(ids)}
    return Chart(
        title=f"{plan.flow.name}: planned schedule",
        subtitle=f"Planned, not a run: {duration(plan.seconds)} if every step takes all of its timeout.",
        rows=tuple(rows),
        dependencies=tuple(_links(plan.waits_for, index, plan.critical_path)),
        length=plan.seconds or 0,
        notes=plan.caveats,
    )


def _times(run: Run) -> Iterator[datetime]:
    yield from filter(None, (run.created, run.updated))
    for step in run.steps:
        yield from filter(None, (step.start, step.end))
        if step.sub_run:
            yield from _times(step.sub_run)


def _alike(time: datetime, run: Run) -> datetime:
    """A time by the clock of the top run, since a sub-pipeline's file may spell its times another way."""
    zone = run.created and run.created.tzinfo
    return (time.astimezone(zone) if zone and time.tzinfo else time).replace(tzinfo=None)


def _add_run(
    made: _Rows, assessment: Assessment, top: Run, origin: datetime, last: float, depth: int
) -> None:
    run = assessment.run

    def offset(time: datetime | None) -> float | None:
        return None if time is None else (_alike(time, top) - origin).total_seconds()

    path = assessment.critical_path if run is top else ()
    critical = set(path)
    index: dict[str, int] = {}
    for step in assessment.steps:
        start, end = offset(step.start), offset(step.end)
        mark = _mark(step)
        if mark in ("active", "unended"):
            end = offset(run.latest_ends[step.id]) if step.id in run.latest_ends else last
        start = end if start is None else start
        look = look_of(step, step.id in assessment.blocked)
        level = depth + (step.parent is not None)
        index[step.id] = len(made.rows)
        made.rows.append(
            Row(
                id=step.id,
                label=step.label,
                look=look,
                depth=level,
                mark=mark,
                start=start or 0,
                end=max(start or 0, end or 0),
                figure=_figure(run.timing(step)) or "unknown" * step.finished,
                repeats=", ".join(repeats(step)),
                critical=step.id in critical,
                tooltip=_tooltip(step, look, run.timing(step)),
            )
        )
        if step.sub_run:
            _add_run(made, assess(step.sub_run), top, origin, last, level + 1)
    made.dependencies.extend(_links({step.id: step.depends_on for step in run.steps}, index, path))


def _mark(step: RunStep) -> Mark | None:
    if step.start is None:
        return "end_only" if step.end else None
    if step.end is None:
        awaits_retry = step.outcome == "waiting" and step.type != "approval"
        return "unended" if step.finished or awaits_retry else "active"
    return "bar" if step.seconds else "instant"


def _figure(timing: Timing | None) -> str:
    return (
        {"exact": "", "at_most": "≤ ", "so_far": "≥ "}[timing.kind] + duration(timing.seconds)
        if timing
        else ""
    )


def _tooltip(step: RunStep, look: Look, timing: Timing | None) -> str:
    """Without the error, which whoever looks a chart over before passing it on would not see."""
    took = [timing_text(timing)] if timing else []
    return f"{shorten(step.label, 200)}: {', '.join([look.word, *took, *remarks(step)])}"


def _links(
    waits_for: Mapping[str, Sequence[str]], index: Mapping[str, int], path: Sequence[str]
) -> Iterator[Dependency]:
    critical = set(pairwise(path))
    for target, sources in waits_for.items():
        for source in sources:
            yield Dependency(index[source], index[target], (source, target) in critical)
