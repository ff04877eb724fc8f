"""A run's steps in order: its critical path, the steps that need attention, and what each holds up."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from skillgraph.runs.run import CONTROL_TYPES, Run, RunStep

# The orchestrator takes a moment to start the next step: this long, or this share of the time before.
_HANDOVER, _HANDOVER_SHARE = timedelta(seconds=2), 0.1

# Worst first.
_PROBLEMS = ("rejected", "failed", "waiting", "skipped", "defaulted")
# Thousands of failures can each block thousands of steps. Past this much work, only direct ones are named.
_MOST_LINKS_FOLLOWED = 200_000


def dependents(run: Run) -> dict[str, list[str]]:
    """For each step, those that depend on it directly."""
    after: dict[str, list[str]] = {step.id: [] for step in run.steps}
    for step in run.steps:
        for earlier in step.depends_on:
            after[earlier].append(step.id)
    return after


def dependency_order(depends_on: Mapping[str, Sequence[str]]) -> list[str]:
    """Ids in their given order, but each after all that it depends on. What a cycle holds up comes last."""
    ids = list(depends_on)
    waiting = {each: len(earlier) for each, earlier in depends_on.items()}
    after: dict[str, list[int]] = {each: [] for each in ids}
    for index, each in enumerate(ids):
        for earlier in depends_on[each]:
            after[earlier].append(index)
    ready = [index for index, each in enumerate(ids) if not waiting[each]]
    ordered = []
    while ready:
        ordered.append(ids[heapq.heappop(ready)])
        for index in after[ordered[-1]]:
            waiting[ids[index]] -= 1
            if not waiting[ids[index]]:
                heapq.heappush(ready, index)
    return ordered + [each for each in ids if waiting[each]]


def steps_in_order(run: Run) -> list[RunStep]:
    """The steps as a reader wants them: after what they depend on, for-each children under their parent."""
    ordered = [run.by_id[each] for each in dependency_order({step.id: step.depends_on for step in run.steps})]
    children: dict[str | None, list[RunStep]] = {}
    for step in ordered:
        children.setdefault(step.parent, []).append(step)
    listed = []
    stack = children.get(None, [])[::-1]
    while stack:
        listed.append(stack.pop())
        stack += children.get(listed[-1].id, [])[::-1]
    return listed


def critical_path(run: Run) -> tuple[str, ...]:
    """From the step that ended last, back through the dependency that ended last; given first to last."""
    order = dependency_order({step.id: step.depends_on for step in run.steps})
    # Among steps that ended in the same second, the one further down the flow is the later.
    positions = {step_id: position for position, step_id in enumerate(order)}
    left = {step.id for step in run.steps if step.finished and (step.end or step.start)}
    path: list[RunStep] = []
    candidates = [run.by_id[each] for each in left]
    while candidates:
        path.append(_last_to_end(run, candidates, positions))
        left.remove(path[-1].id)
        candidates = [run.by_id[each] for each in path[-1].depends_on if each in left]
    return tuple(step.id for step in reversed(path))


def _last_to_end(run: Run, steps: Sequence[RunStep], positions: Mapping[str, int]) -> RunStep:
    """A step that failed or fell back has only a bound for its end.

    It is taken to have ended last if the run went on waiting after every recorded end. If another step ended
    just before the bound, that one explains the wait.
    """
    ends: dict[str, datetime] = {}
    bounded = []
    for step in steps:
        bound = None if step.type in CONTROL_TYPES else run.latest_ends.get(step.id)
        if step.start and bound:
            handover = max(_HANDOVER, (bound - step.start) * _HANDOVER_SHARE)
            likely = bound - min(handover, bound - step.start)
            # Of those with one bound, a failure stopped the run, and a later start suggests a later end.
            bounded.append((bound, step.outcome == "failed", step.start, positions[step.id], step.id, likely))
        elif end := step.end or step.start:
            ends[step.id] = end
    if bounded:
        *_, step_id, likely = max(bounded)
        ends[step_id] = likely
    return run.by_id[max(ends, key=lambda each: (ends[each], positions[each]))]


@dataclass(frozen=True)
class Problem:
    """A step that went wrong or waits.

    `blocks` cannot run until it is resolved; `went_on` are its direct dependents that ran regardless.
    """

    step: RunStep
    blocks: tuple[RunStep, ...]
    blocks_complete: bool
    went_on: tuple[RunStep, ...]


def find_problems(run: Run) -> tuple[Problem, ...]:
    """A run's problems, worst first."""
    after = dependents(run)
    steps = steps_in_order(run)
    position = {step.id: index for index, step in enumerate(steps)}
    troubled = (step for step in steps if step.outcome in _PROBLEMS)
    problems = []
    budget = _MOST_LINKS_FOLLOWED
    for step in sorted(troubled, key=lambda step: _PROBLEMS.index(step.outcome)):
        direct = [run.by_id[each] for each in after[step.id]]
        blocks, complete = {each.id for each in direct if each.outcome == "pending"}, budget > 0
        if step.outcome in ("skipped", "defaulted"):
            blocks = set()
        elif complete:
            blocks = _pending_after([step.id], run, after)
            budget -= sum(1 + len(after[each]) for each in blocks)
        problems.append(
            Problem(
                step,
                tuple(run.by_id[each] for each in sorted(blocks, key=position.__getitem__)),
                complete or not blocks,
                tuple(each for each in direct if each.outcome not in ("pending", "not_taken")),
            )
        )
    return tuple(problems)


def blocked_steps(run: Run) -> set[str]:
    """The ids of the steps that cannot run because of a failure or a rejection."""
    stopped = [step.id for step in run.steps if step.outcome in ("failed", "rejected")]
    return _pending_after(stopped, run, dependents(run)) if stopped else set()


def _pending_after(sources: Iterable[str], run: Run, after: Mapping[str, list[str]]) -> set[str]:
    found: set[str] = set()
    stack = list(sources)
    while stack:
        for later in after[stack.pop()]:
            if later not in found and run.by_id[later].outcome == "pending":
                found.add(later)
                stack.append(later)
    return found
