"""The runs of each pipeline in order, and what changed in the newest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from statistics import median

from skillgraph.runs.causes import cost_parts, time_parts
from skillgraph.runs.comparison import Measure, RunRecord, RunSeries, StepChange
from skillgraph.runs.order import critical_path
from skillgraph.runs.run import Run, Timing, incomplete_totals, seconds_between

_MEDIAN_OF = 5
REACHED_END = ("succeeded", "degraded", "completed")


def record_of(run: Run) -> RunRecord:
    """A state as one of the runs to compare."""
    timed = [step for step in run.steps if step.seconds is not None]
    first = min((step.start for step in timed if step.start), default=None)
    last = max((step.end for step in timed if step.end), default=None)
    return RunRecord(
        id=run.id,
        name=run.name,
        path=run.path,
        source="state",
        when=run.created or first,
        updated=run.updated or last,
        outcome=run.outcome,
        wall=run.wall_seconds,
        span=seconds_between(first, last),
        retries=run.retries,
        tokens=run.tokens,
        cost=run.cost,
        estimated=run.estimated,
        step_seconds={step.id: step.seconds or 0 for step in timed},
        run=run,
        incomplete=incomplete_totals(run.steps),
    )


def sort_time(time: datetime | None) -> datetime:
    """A time that compares with any other. One without a zone counts as UTC; an unknown one is first."""
    time = time or datetime.min
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def build_series(
    records: Iterable[RunRecord],
    *,
    last: int | None = None,
    pipeline_of: Callable[[RunRecord], str | None] = lambda record: None,
) -> tuple[RunSeries, ...]:
    """One series for each pipeline name and file, with its `last` runs."""
    groups: dict[tuple[str, str], dict[str, list[RunRecord]]] = {}
    for record in records:
        runs = groups.setdefault((record.name, pipeline_of(record) or ""), {})
        runs.setdefault(record.id, []).append(record)
    return tuple(
        _series(name, path or None, [_merged(traces) for traces in groups[name, path].values()], last)
        for name, path in sorted(groups)
    )


def later_saves(runs: Iterable[Run]) -> dict[str, str]:
    """For each state that a later save of the same run outdates, the path of the last save."""
    saves: dict[tuple[str, str, str | None], list[Run]] = {}
    for run in runs:
        saves.setdefault((run.id, run.name, run.pipeline_path), []).append(run)
    later: dict[str, str] = {}
    for alike in (each for each in saves.values() if len(each) > 1):
        progress = {run.path: _progress(record_of(run)) for run in alike}
        last = max(progress, key=progress.__getitem__)
        later |= {path: last for path in progress if progress[path] < progress[last]}
    return later


def _progress(record: RunRecord) -> tuple[datetime, int, bool]:
    # Two saves can fall in the same second.
    finished = sum(step.finished for step in record.run.steps) if record.run else 0
    return sort_time(record.updated), finished, record.outcome != "running"


def _merged(traces: Sequence[RunRecord]) -> RunRecord:
    """One record from all the files about a run. Of two states, the later update wins."""
    state, history, snapshots = (
        max((each for each in traces if each.source == source), key=_progress, default=None)
        for source in ("state", "history", "snapshots")
    )
    # A copy of a state that was taken in mid-run is older news than the history's entry.
    outdated = state and history and state.outcome not in (*REACHED_END, "rejected")
    if state and not (outdated and history and sort_time(history.updated) > sort_time(state.updated)):
        return replace(state, span=history.span) if history and history.span is not None else state
    if history and snapshots:
        return replace(history, step_seconds=snapshots.step_seconds, step_ends=snapshots.step_ends)
    return history or traces[0]


def _series(name: str, pipeline_path: str | None, runs: list[RunRecord], last: int | None) -> RunSeries:
    # Snapshots do not say how a run ended, so a run known only by them is a last resort.
    better_known = [run for run in runs if run.source != "snapshots"]
    runs = sorted(better_known if len(better_known) > 1 else runs, key=_chronology)
    recent = runs[-last:] if last else runs
    measure: Measure = "wall" if all(run.source == "state" for run in recent) else "span"
    series = RunSeries(
        name=name,
        measure=measure,
        runs=tuple(recent),
        earlier=len(runs) - len(recent),
        pipeline_path=pipeline_path,
    )
    if len(recent) < 2:
        return series
    *before, newest = recent
    whole = (run.seconds(measure) for run in before if run.outcome in REACHED_END)
    usual = [seconds for seconds in whole if seconds is not None][-_MEDIAN_OF:]
    middle = median(usual) if usual else None
    return replace(
        series,
        change_percent=_percent(newest.seconds(measure), before[-1].seconds(measure)),
        median=middle,
        median_of=len(usual),
        median_change_percent=_percent(newest.seconds(measure), middle),
        unrecorded_change=_unrecorded_change(before[-1], newest, measure),
        step_changes=_step_changes(before[-1], newest),
        change_seconds=_difference(newest.seconds(measure), before[-1].seconds(measure), 3),
        time_parts=time_parts(before[-1], newest, measure),
        change_cost=_difference(newest.cost, before[-1].cost, 8),
        cost_parts=cost_parts(before[-1].run, newest.run),
    )


def _difference(newest: float | None, previous: float | None, digits: int) -> float | None:
    return None if newest is None or previous is None else round(newest - previous, digits)


def _chronology(run: RunRecord) -> tuple[datetime, datetime, str]:
    return sort_time(run.when or run.updated), sort_time(run.updated), run.id


def _percent(newest: float | None, base: float | None) -> float | None:
    # Adding zero turns a rounded -0.0 into 0.0.
    return round((newest - base) / base * 100, 1) + 0.0 if newest is not None and base else None


def _unrecorded_change(previous: RunRecord, newest: RunRecord, measure: Measure) -> float | None:
    before, after = previous.seconds(measure), newest.seconds(measure)
    if previous.run is None or newest.run is None or before is None or after is None:
        return None
    return round((after - newest.run.busy_seconds) - (before - previous.run.busy_seconds), 3)


def _step_changes(previous: RunRecord, newest: RunRecord) -> tuple[StepChange, ...]:
    """The steps that differ, largest change first."""
    if not previous.step_seconds or not newest.step_seconds:
        return ()
    old, new = (each.run.by_id if each.run else {} for each in (previous, newest))
    critical = set(critical_path(newest.run)) if newest.run else None
    changes = []
    sizes = {}
    for step_id in {**new, **newest.step_seconds, **previous.step_seconds}:
        before, after = old.get(step_id), new.get(step_id)
        change = StepChange(
            id=step_id,
            label=known.label if (known := after or before) else step_id,
            previous=previous.step_seconds.get(step_id),
            newest=newest.step_seconds.get(step_id),
            critical=None if critical is None else step_id in critical,
            extra_passes=max(1, after.passes) - max(1, before.passes) if before and after else 0,
            extra_retries=after.retries - before.retries if before and after else 0,
        )
        was, took = (step_timing(each, step_id) for each in (previous, newest))
        lengths = (was.seconds if was else 0, took.seconds if took else 0)
        # Roughly how many seconds the change is worth, for ranking only.
        sizes[step_id] = abs(lengths[1] - lengths[0]) + abs(change.extra_passes) * (lengths[1] or lengths[0])
        if sizes[step_id] or change.extra_retries:
            changes.append(change)
    return tuple(sorted(changes, key=lambda each: -sizes[each.id]))


def step_timing(record: RunRecord, step_id: str) -> Timing | None:
    """A step's time in one run, or a bound on it."""
    if record.run and step_id in record.run.by_id:
        return record.run.timing(record.run.by_id[step_id])
    return Timing(record.step_seconds[step_id], "exact") if step_id in record.step_seconds else None
