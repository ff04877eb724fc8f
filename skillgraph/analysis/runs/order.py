"""The order of a run's steps, and the chain of them that decided its length."""

import heapq
from collections.abc import Mapping, Sequence
from datetime import datetime

from skillgraph.model.run import Run, RunStep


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
    """From the step that ended last, back through the dependency that ended last; given first to last.

    A step that failed or fell back has no recorded end, but cannot have ended before it started, so its
    start stands in. Among steps that ended in the same second, the one further down the flow is the later.
    """
    order = dependency_order({step.id: step.depends_on for step in run.steps})
    ended: dict[str, tuple[datetime, int]] = {}
    for position, step_id in enumerate(order):
        step = run.by_id[step_id]
        if step.finished and (time := step.end or step.start):
            ended[step_id] = (time, position)
    path = []
    candidates = list(ended)
    while candidates:
        path.append(max(candidates, key=ended.__getitem__))
        del ended[path[-1]]
        candidates = [each for each in run.by_id[path[-1]].depends_on if each in ended]
    return tuple(reversed(path))
