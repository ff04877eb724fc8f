"""Why two runs differ: the change in time and in cost, split into parts that add up to it.

Each moment of a run is counted once, however many steps were running in it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import dropwhile, takewhile
from typing import NamedTuple

from skillgraph.runs.comparison import Cause, ChangePart, Measure, RunRecord
from skillgraph.runs.order import critical_path
from skillgraph.runs.run import CONTROL_TYPES, Run, known_sum

_TIME_DIGITS, _COST_DIGITS = 3, 8


class Span(NamedTuple):
    """Seconds from the start of the measured time."""

    start: float
    end: float


@dataclass
class Timeline:
    """`shares`, `repeats` and `waits` add up to the run's time.

    `shares` is the time for which each step held the run up, last step first. The pause before a step is in
    `repeats` if its earlier attempts or passes lie there, and else in `waits`, where None is the run's end.
    """

    spans: dict[str, Span]
    shares: dict[str, float] = field(default_factory=dict)
    repeats: dict[str, float] = field(default_factory=dict)
    waits: dict[str | None, float] = field(default_factory=dict)

    def seconds(self, step_id: str) -> float | None:
        """A step's own time, or its bound."""
        span = self.spans.get(step_id)
        return span and round(span.end - span.start, 3)

    def pause_before(self, step_id: str) -> float:
        """The time before a step in which no other held the run up."""
        return self.repeats.get(step_id, 0) + self.waits.get(step_id, 0)

    def side_by_side(self) -> set[str]:
        """The steps that ran at the same time as another."""
        found: set[str] = set()
        longest: str | None = None
        for step_id, span in sorted(self.spans.items(), key=lambda item: item[1]):
            if longest is not None and span.start < min(span.end, self.spans[longest].end):
                found |= {step_id, longest}
            if longest is None or span.end > self.spans[longest].end:
                longest = step_id
        return found


def timeline_of(record: RunRecord, measure: Measure) -> Timeline:
    """Walks back along the critical path.

    A step that is off the path, but ends in one of its pauses, takes that much of the pause: the orchestrator
    often hands out independent steps one after another.
    """
    spans, now = _spans(record, measure)
    made = Timeline(spans)
    path = [each for each in critical_path(record.run) if each in spans] if record.run else []
    on_path = set(path)
    others = sorted(
        (each for each in spans if each not in on_path), key=lambda s: (spans[s].end, -spans[s].start)
    )
    following: str | None = None
    while True:
        pause_start = max(0, min(now, spans[path[-1]].end)) if path else 0
        if following is not None and record.run and _follows_its_repeats(record.run, following):
            made.repeats[following], now = now - pause_start, pause_start
        while others and spans[others[-1]].end > now:
            others.pop()
        if others and spans[others[-1]].end > pause_start:
            step_id, earliest = others.pop(), pause_start
        elif path:
            step_id, earliest = path.pop(), 0
        else:
            made.waits[following] = now
            return made
        end = max(0, min(now, spans[step_id].end))
        start = min(end, max(earliest, spans[step_id].start))
        made.waits[following], made.shares[step_id] = now - end, round(end - start, 3)
        following, now = step_id, start


def _follows_its_repeats(run: Run, step_id: str) -> bool:
    """A loop's earlier passes all lie before the last pass of its first step."""
    step = run.by_id[step_id]
    starts_loop = step.passes > 1 and all(run.by_id[each].passes < step.passes for each in step.depends_on)
    return step.retried or starts_loop


def _spans(record: RunRecord, measure: Measure) -> tuple[dict[str, Span], float]:
    """Each step's span, and the length of the measured time."""
    run = record.run
    timed: dict[str, tuple[datetime, datetime]]
    if run:
        timed = {step.id: (step.start, step.end) for step in run.steps if step.start and step.end}
        bounded = {s.id: (s.start, run.latest_ends[s.id]) for s in run.steps if s.id in run.latest_ends}
    else:
        ends = record.step_ends.items()
        timed = {each: (end - timedelta(seconds=record.step_seconds[each]), end) for each, end in ends}
        bounded = {}
    if run and measure == "wall":
        first, last = run.created, run.updated
    else:
        first = min((start for start, _ in timed.values()), default=None)
        last = max((end for _, end in timed.values()), default=None)
    if first is None or last is None:
        return {}, 0

    def offset(time: datetime) -> float:
        return round((time - first).total_seconds(), 3)

    spans = {
        each: Span(offset(start), offset(end)) for each, (start, end) in (timed | bounded).items() if start
    }
    return spans, offset(last)


def time_parts(previous: RunRecord, newest: RunRecord, measure: Measure) -> tuple[ChangePart, ...]:
    """Largest first. Empty if either time is unknown."""
    before, after = previous.seconds(measure), newest.seconds(measure)
    if before is None or after is None:
        return ()
    old, new = timeline_of(previous, measure), timeline_of(newest, measure)
    parts: list[ChangePart] = []
    if all(record.run or record.step_ends for record in (previous, newest)):
        parts += _step_parts(previous.run, newest.run, old, new)
        if _is_fully_timed(previous.run, old) and _is_fully_timed(newest.run, new):
            parts.append(_waiting(old, new))
    parts.append(ChangePart(cause="unrecorded", change=after - before - sum(part.change for part in parts)))
    return _largest_first(_grouped(parts, previous.run, newest.run), _TIME_DIGITS)


def cost_parts(previous: Run | None, newest: Run | None) -> tuple[ChangePart, ...]:
    """Largest first. Empty unless both runs record a cost."""
    if previous is None or newest is None or previous.cost is None or newest.cost is None:
        return ()
    parts = []
    for step_id in {**newest.by_id, **previous.by_id}:
        before, after = (
            run.by_id[step_id].cost if step_id in run.by_id else None for run in (previous, newest)
        )
        change = (after or 0) - (before or 0)
        usual: Cause = "unrecorded" if None in (before, after) else "costlier" if change > 0 else "cheaper"
        cause = _why_in_one_run(step_id, previous, newest) or usual
        parts.append(ChangePart(cause=cause, change=change, steps=(step_id,), previous=before, newest=after))
    return _largest_first(_grouped(parts, previous, newest), _COST_DIGITS)


def _step_parts(previous: Run | None, newest: Run | None, old: Timeline, new: Timeline) -> list[ChangePart]:
    """Each step is charged for the change in how long it held the run up, but never beyond its own change.

    The excess is there when another of several parallel steps has become the last to end. It cancels against
    those steps, so one that went from 8 s to 15 s beside one of 10 s adds 5 s. What is left is `overlap`.
    """
    parallel = old.side_by_side() | new.side_by_side()
    parts, overlap = [], 0.0
    for stretch in _stretches(old, new):
        found, excess = [], 0.0
        for step_id in stretch:
            before, after = old.seconds(step_id), new.seconds(step_id)
            own = (after or 0) - (before or 0)
            held_up = new.shares.get(step_id, 0) - old.shares.get(step_id, 0)
            change = _towards(held_up, own)
            excess += held_up - change
            usual: Cause = "unrecorded" if None in (before, after) else "slower" if own > 0 else "faster"
            if usual != "unrecorded" and any(
                run and step_id in run.latest_ends for run in (previous, newest)
            ):
                usual = "bounded"
            cause = _why_in_one_run(step_id, previous, newest) or usual
            found.append(
                ChangePart(cause=cause, change=change, steps=(step_id,), previous=before, newest=after)
            )
            if step_id in old.repeats or step_id in new.repeats:
                found.append(_repeats(step_id, previous, newest, old, new))
        for part in sorted(found, key=lambda part: abs(part.change)):
            cancelled = _towards(excess, -part.change) if part.steps[0] in parallel else 0
            excess -= cancelled
            parts.append(replace(part, change=part.change + cancelled))
        overlap += excess
    return [*parts, ChangePart(cause="overlap", change=overlap)]


def _towards(value: float, limit: float) -> float:
    """`value`, kept between zero and `limit`."""
    return sorted((0, value, limit))[1]


def _stretches(old: Timeline, new: Timeline) -> Iterable[list[str]]:
    """The steps in groups: alone if both runs waited for all of it, and else with those between two such."""
    firm = {
        each
        for each in new.shares.keys() & old.shares.keys()
        if all(timeline.shares[each] == timeline.seconds(each) for timeline in (old, new))
    }
    place: dict[str, tuple[str | None, bool]] = {}
    for timeline in (new, old):
        last_firm = None
        for step_id in reversed(timeline.shares):
            last_firm = step_id if step_id in firm else last_firm
            place.setdefault(step_id, (last_firm, step_id in firm))
    groups = defaultdict(list)
    for step_id, key in place.items():
        groups[key].append(step_id)
    return groups.values()


def _why_in_one_run(step_id: str, previous: Run | None, newest: Run | None) -> Cause | None:
    """Why a step ran in only one of two states. None if it ran in both."""
    if previous is None or newest is None or _ran(previous, step_id) == _ran(newest, step_id):
        return None
    with_it, without = (newest, previous) if _ran(newest, step_id) else (previous, newest)
    if step_id not in without.by_id and (parent := with_it.by_id[step_id].parent):
        if _ran(without, parent):
            return "items"
        step_id = parent
    if step_id not in without.by_id:
        return "new" if with_it is newest else "gone"
    return "branch" if without.by_id[step_id].outcome == "not_taken" else "unreached"


def _ran(run: Run, step_id: str) -> bool:
    return step_id in run.by_id and run.by_id[step_id].outcome not in ("pending", "not_taken")


def _repeats(
    step_id: str, previous: Run | None, newest: Run | None, old: Timeline, new: Timeline
) -> ChangePart:
    """The earlier attempts of a step, or the earlier passes of the loop that it starts."""
    before, after = old.pause_before(step_id), new.pause_before(step_id)
    run, timeline = (newest, new) if step_id in new.repeats else (previous, old)
    steps = [step_id]
    if run and (passes := run.by_id[step_id].passes) > 1:
        onwards = dropwhile(lambda each: each != step_id, reversed(timeline.shares))
        loop = takewhile(lambda step: step.passes == passes, (run.by_id[each] for each in onwards))
        steps += [step.id for step in loop if step.type not in CONTROL_TYPES and step.id != step_id]
    return ChangePart(
        cause="repeated", change=after - before, steps=tuple(steps), previous=before, newest=after
    )


def _is_fully_timed(run: Run | None, timeline: Timeline) -> bool:
    """Otherwise a pause may be a step whose times are missing."""
    return run is not None and all(
        step.id in timeline.spans or not step.attempts or step.type in CONTROL_TYPES for step in run.steps
    )


def _waiting(old: Timeline, new: Timeline) -> ChangePart:
    """It names the step that most of the change came before, if there is one."""
    repeated = old.repeats.keys() | new.repeats.keys()
    before, after = ({s: wait for s, wait in each.waits.items() if s not in repeated} for each in (old, new))
    change = round(sum(after.values()) - sum(before.values()), _TIME_DIGITS)
    changes = {each: after.get(each, 0) - before.get(each, 0) for each in after | before}
    most = max(changes, key=lambda each: changes[each] * change)
    # A pause that only moved to another step is as large the other way.
    is_clear = change and changes[most] / change > 0.5 > -min(each / change for each in changes.values())
    return ChangePart(
        cause="waiting",
        change=change,
        steps=(most,) if is_clear and most is not None else (),
        previous=sum(before.values()),
        newest=sum(after.values()),
    )


def _grouped(parts: Iterable[ChangePart], previous: Run | None, newest: Run | None) -> Iterator[ChangePart]:
    """Fifty more items, or the ten steps of a branch, are one cause, which may be larger than any other."""
    steps = [step for run in (previous, newest) if run for step in run.steps]
    parents = {step.id: step.parent for step in steps}
    # An untaken step's detail names the step that chose another branch.
    choosers = {step.id: step.detail for step in steps if step.outcome == "not_taken"}
    groups: dict[tuple[str | None, Cause, bool], list[ChangePart]] = defaultdict(list)
    for part in (part for part in parts if abs(part.change) > 1e-9):
        parent = parents.get(part.steps[0]) if len(part.steps) == 1 else None
        if part.cause in ("branch", "unreached"):
            chooser = choosers.get(part.steps[0], choosers.get(parent or ""))
            groups[chooser, part.cause, part.change > 0].append(part)
        elif parent and part.cause != "waiting":
            groups[parent, part.cause, part.change > 0].append(part)
        else:
            yield part
    for group in groups.values():
        alike = sorted(group, key=lambda part: -abs(part.change))
        yield ChangePart(
            cause=alike[0].cause,
            change=sum(part.change for part in alike),
            steps=tuple(part.steps[0] for part in alike),
            previous=known_sum(part.previous for part in alike),
            newest=known_sum(part.newest for part in alike),
        )


def _largest_first(parts: Iterable[ChangePart], digits: int) -> tuple[ChangePart, ...]:
    rounded = (
        replace(
            part,
            change=round(part.change, digits),
            previous=part.previous and round(part.previous, digits),
            newest=part.newest and round(part.newest, digits),
        )
        for part in parts
    )
    return tuple(sorted((part for part in rounded if part.change), key=lambda part: -abs(part.change)))
