"""Where a run's time went. Each moment is counted once, however many steps were running in it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from skillgraph.runs.comparison import Measure, RunRecord
from skillgraph.runs.order import critical_path
from skillgraph.runs.run import Run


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
