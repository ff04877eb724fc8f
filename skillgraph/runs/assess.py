"""What a report works out from a run: its order, problems, critical path, costs and advice."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.runs.advice import Advice, advise
from skillgraph.runs.omissions import incomplete_totals
from skillgraph.runs.order import critical_path, steps_in_order
from skillgraph.runs.problems import Problem, blocked_steps, find_problems
from skillgraph.runs.run import Run, RunStep, Total
from skillgraph.runs.units import step_names
from skillgraph.wording import count, shorten

# The statuses that agree with each outcome.
_FITTING_STATUS = {
    "succeeded": ("completed",),
    "degraded": ("completed",),
    "failed": ("aborted", "failed"),
    "rejected": ("aborted",),
    "running": ("running",),
    "not_started": ("initialized",),
}


class ModelUsage(NamedTuple):
    """The tokens and cost of the steps that used one model. None is a model that was not named."""

    model: str | None
    steps: int
    tokens: int | None
    cost: float | None
    estimated: bool
    incomplete: tuple[Total, ...]


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """A run and what follows from it. `steps` are in reading order; `notes` qualify the figures."""

    run: Run
    steps: tuple[RunStep, ...]
    critical_path: tuple[str, ...]
    blocked: frozenset[str]
    problems: tuple[Problem, ...]
    models: tuple[ModelUsage, ...]
    advice: tuple[Advice, ...]
    notes: tuple[str, ...]


def assess(run: Run) -> Assessment:
    """Work out all that the report of a run shows."""
    path = critical_path(run)
    problems = find_problems(run)
    return Assessment(
        run=run,
        steps=tuple(steps_in_order(run)),
        critical_path=path,
        blocked=frozenset(blocked_steps(run)),
        problems=problems,
        models=_by_model(run),
        advice=advise(run, problems, path),
        notes=tuple(_notes(run)),
    )


def _by_model(run: Run) -> tuple[ModelUsage, ...]:
    groups: dict[str | None, list[RunStep]] = {}
    for step in run.steps:
        if step.tokens is not None or step.cost is not None:
            groups.setdefault(step.model, []).append(step)
    # A task with no usage at all can have used any of the models.
    unknown = [step for step in run.steps if step.is_task and (step.tokens, step.cost) == (None, None)]
    lacking = incomplete_totals(unknown)
    usages = []
    for model, steps in groups.items():
        tokens = [step.tokens for step in steps if step.tokens is not None]
        costs = [step.cost for step in steps if step.cost is not None]
        usages.append(
            ModelUsage(
                model,
                len(steps),
                sum(tokens) if tokens else None,
                round(sum(costs), 8) if costs else None,
                any(step.estimated for step in steps),
                tuple(t for t in ("tokens", "cost") if t in lacking or t in incomplete_totals(steps)),
            )
        )
    return tuple(sorted(usages, key=lambda usage: (-(usage.cost or 0), -(usage.tokens or 0))))


def _notes(run: Run) -> Iterator[str]:
    if run.status and run.status not in _FITTING_STATUS[run.outcome]:
        yield f"The file's own status is '{shorten(run.status, 40)}'; the outcome here comes from the steps."
    if looped := [step for step in run.steps if step.passes > 1]:
        yield (
            f"Times, tokens and cost of {step_names(looped)} cover the last pass only: each pass "
            "overwrites the one before. The wall time covers all of them."
        )
    if retried := [step for step in run.steps if step.retried]:
        yield f"Figures for {step_names(retried)} cover the last attempt only."
    if bounded := [step for step in run.steps if step.finished and step.id in run.latest_ends]:
        yield (
            f"The end of {step_names(bounded)} is not recorded, so the time is a bound: until a step that "
            "depends on it starts, or else until the last update."
        )
    if endless := [step for step in run.steps if step.finished and run.timing(step) is None]:
        yield f"The time of {step_names(endless)} is unknown: the file lacks a start or an end."
    tasks = [step for step in run.steps if step.is_task and step.finished]
    unpriced = [step for step in tasks if step.cost is None]
    if unpriced and run.cost is not None:
        share = f"{len(unpriced):,} of {count(len(tasks), 'finished task')}"
        yield f"The total cost leaves out {share}, for which none was recorded: {step_names(unpriced)}."
    inner = [step for step in run.steps if step.sub_run]
    if costly := [step for step in inner if step.sub_run and (step.sub_run.cost or step.sub_run.tokens)]:
        yield f"The totals leave out the sub-pipeline of {step_names(costly)}, which has a report of its own."
    if simulated := [step for step in inner if step.sub_run and any(s.simulated for s in step.sub_run.steps)]:
        names = step_names(simulated)
        yield f"The orchestrator only simulated the sub-pipeline of {names}, approvals included."
