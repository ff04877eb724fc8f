"""What a report works out from a run: its order, problems, critical path, costs and advice.

Each piece of advice states the fact that it rests on, and a sound run may get none.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.output.units import duration, yuan
from skillgraph.runs.conversation import Conversation
from skillgraph.runs.order import Problem, blocked_steps, critical_path, find_problems, steps_in_order
from skillgraph.runs.run import (
    CONTROL_TYPES,
    Run,
    RunStep,
    Total,
    incomplete_totals,
    known_sum,
    left_out,
    seconds_between,
    step_names,
)
from skillgraph.wording import count, shorten

# Times are whole seconds, so a share of a shorter run is mostly rounding.
_SHORTEST_JUDGED = 10
# Among fewer steps, one is bound to have most of the time or cost.
_FEWEST_COMPARED = 3

# The statuses that agree with each outcome.
_FITTING_STATUS = {
    "succeeded": ("completed",),
    "degraded": ("completed",),
    "failed": ("aborted", "failed"),
    "rejected": ("aborted",),
    "running": ("running",),
    "not_started": ("initialized",),
}


class Advice(NamedTuple):
    """A piece of advice: a stable code, the ids of the steps it is about, and the words."""

    code: str
    steps: tuple[str, ...]
    message: str


def advise(run: Run, problems: Sequence[Problem], critical_path: Sequence[str]) -> tuple[Advice, ...]:
    """The advice for a run, most urgent first."""
    return (
        *_ran_past_rejection(problems),
        *_about_steps(run),
        *_slowest_step(run, critical_path),
        *_idle_time(run),
        *_costliest_step(run),
    )


def _ran_past_rejection(problems: Sequence[Problem]) -> Iterator[Advice]:
    ignored = [each for each in problems if each.step.outcome == "rejected" and each.went_on]
    if ignored:
        ran = list({step.id: step for each in ignored for step in each.went_on}.values())
        rejected = step_names([each.step for each in ignored])
        message = (
            f"{step_names(ran)} ran despite the rejection at {rejected}. Check whether that must be undone."
        )
        yield Advice("ran-past-rejection", tuple(step.id for step in ran), message)


def _over_timeout(step: RunStep) -> bool:
    return step.type == "task" and step.timeout is not None and (step.seconds or 0) > step.timeout


def _about_steps(run: Run) -> Iterator[Advice]:
    def stale(step: RunStep) -> bool:
        running_for = seconds_between(step.start, run.updated) if step.outcome == "running" else None
        return step.timeout is not None and (running_for or 0) > 2 * step.timeout

    # The code, the steps that it fits, the fact about one of them, and what to do.
    table: list[tuple[str, Callable[[RunStep], bool], Callable[[RunStep], str], str]] = [
        (
            "bad-expression",
            lambda step: step.bad_expression and step.outcome == "failed",
            lambda step: "failed on its expression, which a retry cannot mend",
            "Correct the expression, or the output that it reads.",
        ),
        (
            "attempts-used-up",
            lambda step: step.outcome == "failed" and step.retries > 1,
            lambda step: f"failed {step.retries:,} times in a row",
            "Mend the cause before resuming the run; steps that have finished keep their results.",
        ),
        (
            "sub-pipeline-unsound",
            lambda step: step.finished and step.sub_run is not None and step.sub_run.outcome != "succeeded",
            lambda step: "counts as finished, but its sub-pipeline did not succeed",
            "Check what later steps made of its result.",
        ),
        (
            "loop-limit",
            lambda step: step.hit_limit,
            lambda step: f"stopped at its limit after {count(step.passes, 'pass', 'passes')}, its goal unmet",
            "Check the result that the run went on with, or raise the limit.",
        ),
        (
            "stale-step",
            stale,
            lambda step: f"has been running for over twice its timeout of {duration(step.timeout)}",
            "The orchestrator will take it for dead and hand it out again.",
        ),
        (
            "over-timeout",
            _over_timeout,
            lambda step: f"took {duration(step.seconds)}, over its timeout of {duration(step.timeout)}",
            "Raise the timeout: at twice its length the orchestrator hands a step out again.",
        ),
        (
            "last-attempt",
            lambda step: step.outcome == "succeeded" and 1 < step.attempts == step.attempts_allowed,
            lambda step: f"succeeded only on the last of its {step.attempts:,} attempts",
            "Look into its error, or allow it more attempts.",
        ),
    ]
    for code, fits, fact, action in table:
        if steps := [step for step in run.steps if fits(step)]:
            likewise = f" The same goes for {step_names(steps[1:])}." if steps[1:] else ""
            message = f"{step_names(steps[:1])} {fact(steps[0])}. {action}{likewise}"
            yield Advice(code, tuple(step.id for step in steps), message)


def _slowest_step(run: Run, critical_path: Sequence[str]) -> Iterator[Advice]:
    wall = run.wall_seconds or 0
    timed = [step for step in run.steps if step.seconds and step.type not in CONTROL_TYPES]
    on_path = [run.by_id[each] for each in critical_path]
    if run.outcome not in ("succeeded", "degraded") or wall < _SHORTEST_JUDGED:
        return
    if len(timed) < _FEWEST_COMPARED or not on_path:
        return
    slowest = max(on_path, key=lambda step: step.seconds or 0)
    # A step that fell back has only a bound, and may have taken longer.
    bounds = (timing.seconds for step in on_path if (timing := run.timing(step)))
    if max(bounds, default=0) > (slowest.seconds or 0):
        return
    if 0.4 <= (share := (slowest.seconds or 0) / wall) <= 1:
        fact = f"{step_names([slowest])} took {duration(slowest.seconds)}, {share:.0%} of the run"
        action = (
            "That was waiting for a person, so faster steps would gain little."
            if slowest.type == "approval"
            else "It is the first place to save time."
        )
        yield Advice("slowest-step", (slowest.id,), f"{fact}, and is on the critical path. {action}")


def _idle_time(run: Run) -> Iterator[Advice]:
    ran = [step for step in run.steps if step.attempts]
    wall = run.wall_seconds or 0
    # A gap is idle time only if no earlier pass or attempt, or step of unknown length, can have filled it.
    if any(step.seconds is None or step.retries or step.passes > 1 or step.resumed for step in ran):
        return
    if ran and (idle := wall - run.busy_seconds) > max(wall / 2, _SHORTEST_JUDGED):
        fact = f"No step is recorded as running for {duration(idle)}, {idle / wall:.0%} of the run."
        yield Advice(
            "idle-time", (), f"{fact} It sat idle or was resumed, so faster steps would gain little."
        )


def _costliest_step(run: Run) -> Iterator[Advice]:
    priced = [step for step in run.steps if step.cost]
    if len(priced) < _FEWEST_COMPARED or not run.cost:
        return
    costliest = max(priced, key=lambda step: step.cost or 0)
    if (share := (costliest.cost or 0) / run.cost) > 0.5:
        amount = f"{'an estimated ' if costliest.estimated else ''}{yuan(costliest.cost)}"
        fact = f"{step_names([costliest])} cost {amount}, {share:.0%} of the recorded total"
        action = "It is the first place to save money."
        if missing := left_out(run.steps, "cost"):
            fact += f", which leaves out {'; '.join(missing)}"
            action = "Of what is recorded, it is the first place to save money."
        yield Advice("costliest-step", (costliest.id,), f"{fact}. {action}")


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
    critical_path: tuple[str, ...] = ()
    blocked: frozenset[str] = frozenset()
    problems: tuple[Problem, ...] = ()
    models: tuple[ModelUsage, ...] = ()
    advice: tuple[Advice, ...] = ()
    notes: tuple[str, ...]


def assess(run: Run) -> Assessment:
    """Work out all that the report of a run shows."""
    if run.conversation:
        # Its steps wait for no others and have no cost, and a person reads each failure as it happens.
        return Assessment(run=run, steps=run.steps, notes=tuple(_conversation_notes(run.conversation)))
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
    usages = (
        ModelUsage(
            model,
            len(steps),
            known_sum(step.tokens for step in steps),
            known_sum(step.cost for step in steps),
            any(step.estimated for step in steps),
            tuple(t for t in ("tokens", "cost") if t in lacking or t in incomplete_totals(steps)),
        )
        for model, steps in groups.items()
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


def _conversation_notes(conversation: Conversation) -> Iterator[str]:
    yield "A step's tokens include all that it called, and its time leaves out idle time. Dates are in UTC."
    if any(each.end_estimated and each.ending != "unfinished" for each in conversation.activities):
        yield (
            "~ marks an estimate: the transcript has no end for that skill or command, so it is taken to "
            "last until the turn ends or the next skill is loaded."
        )
    if conversation.at_least:
        yield "≥ marks tokens that are not all recorded."
    if missing := conversation.agents_without_records:
        agents = count(missing, "agent whose file is", "agents whose files are")
        yield f"The tokens leave out {agents} not there."
    if conversation.undercounts:
        yield "This version of the runtime records too few output tokens."
    if conversation.broken_lines:
        lines = count(conversation.broken_lines, "line")
        yield f"Skipped {lines} that could not be read, from {conversation.first_broken} on."
    if conversation.unknown_records:
        yield f"Skipped {count(conversation.unknown_records, 'record')} of an unknown type."
