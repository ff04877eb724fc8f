"""The steps that need attention, and what each one holds up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from skillgraph.runs.order import dependents, steps_in_order
from skillgraph.runs.run import Run, RunStep

# Worst first.
_PROBLEMS = ("rejected", "failed", "waiting", "skipped", "defaulted")
# Thousands of failures can each block thousands of steps. Past this much work, only direct ones are named.
_MOST_LINKS_FOLLOWED = 200_000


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
