"""The tables and passages of a report, worded once for the terminal, Markdown and HTML."""

import heapq
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from skillgraph.model.finding import Finding
from skillgraph.output.units import UNKNOWN, duration, moment
from skillgraph.runs.assess import Assessment, assess
from skillgraph.runs.order import Problem
from skillgraph.runs.report import conversation as conversation_sheet
from skillgraph.runs.report.table import Cell, Figure, Table, table_of
from skillgraph.runs.run import (
    CONTROL_TYPES,
    Run,
    RunStep,
    Total,
    left_out,
    seconds_between,
    times_left_out,
    timing_text,
)
from skillgraph.runs.words import (
    LOOKS,
    Look,
    at_least,
    cost_text,
    leaves_out,
    look_of,
    remarks,
    repeats,
    tokens_text,
)
from skillgraph.wording import count, shorten

_LONGEST_OUTPUT = 20_000


class Passage(NamedTuple):
    """A problem in words: what happened, and lists of steps under a lead such as `Blocks 2 steps`."""

    step: RunStep
    aside: str
    look: Look
    what: str
    lists: list[tuple[str, Sequence[RunStep]]]


def totals(run: Run) -> list[Figure]:
    """The headline figures that are known."""
    if run.conversation:
        return conversation_sheet.totals(run, run.conversation)

    def total(label: str, value: str, of: Total) -> Figure:
        missing = left_out(run.steps, of)
        return Figure(label, at_least(value, bool(missing)), leaves_out(missing))

    estimate = " (part estimated)" * run.estimated
    figures = [
        Figure("Wall time", duration(run.wall_seconds)),
        Figure("Steps", f"{len(run.steps):,}"),
        total("Failed attempts", f"{run.retries:,}", "retries"),
        total(f"Tokens{estimate}", tokens_text(run.tokens, run.estimated), "tokens"),
        total(f"Cost{estimate}", cost_text(run.cost, run.estimated), "cost"),
    ]
    return [figure for figure in figures if figure.value != UNKNOWN]


def caveats(figures: Iterable[Figure]) -> list[tuple[str, str]]:
    """Each caveat once, after the labels of the totals that share it, such as `Tokens and cost`."""
    labels: dict[str, list[str]] = {}
    for figure in figures:
        if figure.caveat:
            labels.setdefault(figure.caveat, []).append(figure.label.partition(" (")[0])
    return [(" and ".join(names).capitalize(), caveat) for caveat, names in labels.items()]


def leaders(run: Run) -> list[Figure]:
    """The three slowest steps and the three costliest, where there is more than one to rank."""
    if run.conversation:
        return conversation_sheet.leaders(run.conversation)
    timed = ((step, timing) for step in run.steps if (timing := run.timing(step)) and timing.seconds)
    slowest = heapq.nlargest(3, timed, key=lambda pair: pair[1].seconds)
    costliest = heapq.nlargest(3, (s for s in run.steps if s.cost), key=lambda step: step.cost or 0)
    ranked = {
        "Slowest": ([(step, timing_text(timing)) for step, timing in slowest], times_left_out(run)),
        "Costliest": ([(s, cost_text(s.cost, s.estimated)) for s in costliest], left_out(run.steps, "cost")),
    }
    return [
        Figure(label, ", ".join(f"{shorten(s.label, 40)} ({text})" for s, text in steps), leaves_out(missing))
        for label, (steps, missing) in ranked.items()
        if len(steps) > 1
    ]


def file_name(path: str) -> str:
    """A file, for a report that others will read: an absolute path says too much about its author."""
    return PurePath(path).name if PurePath(path).anchor else path


def shareable(findings: Iterable[Finding]) -> list[Finding]:
    """Findings with their files named as `file_name` does."""
    return [replace(finding, path=file_name(finding.path)) for finding in findings]


def dates(run: Run) -> str:
    """When a run began and was last saved, as far as that is known."""
    first = "began" if run.conversation else "created"
    known = [(word, time) for word, time in ((first, run.created), ("last update", run.updated)) if time]
    text = ", ".join(f"{word} {moment(time)}" for word, time in known)
    return text[:1].upper() + text[1:]


def step_table(assessment: Assessment) -> Table:
    """One row a step."""
    run = assessment.run
    if run.conversation:
        return conversation_sheet.step_table(run, run.conversation)
    critical = set(assessment.critical_path)
    total_cost = run.cost
    rows: list[list[Cell | str]] = []
    for step in assessment.steps:
        look = look_of(step, step.id in assessment.blocked)
        since = seconds_between(run.created, step.start)
        said = [step.type] * (step.type != "task") + remarks(step)
        said += ["figures for the last only"] * (step.type not in CONTROL_TYPES and bool(repeats(step)))
        rows.append(
            [
                Cell(step.label, aside=_id_aside(step), depth=int(step.parent is not None)),
                Cell(look.word, look),
                timing_text(run.timing(step)),
                UNKNOWN if since is None else f"{'+' if since >= 0 else '-'}{duration(abs(since))}",
                "★" * (step.id in critical),
                tokens_text(step.tokens, step.estimated),
                Cell(cost_text(step.cost, step.estimated), share=_share(step.cost, total_cost)),
                step.model or "",
                ", ".join(said),
            ]
        )
    headers = ("Step", "Outcome", "Time", "Start", "Critical", "Tokens", "Cost", "Model", "Notes")
    return table_of(headers, rows, ("Start", "Time", "Tokens", "Cost"))


def model_title(run: Run) -> str:
    return "Tokens by model" if run.conversation else "Tokens and cost by model"


def model_table(assessment: Assessment) -> Table:
    """Tokens and cost by model."""
    if assessment.run.conversation:
        return conversation_sheet.model_table(assessment.run.conversation)
    total_cost = assessment.run.cost
    rows: list[list[Cell | str]] = []
    for usage in assessment.models:
        share = _share(usage.cost, total_cost)
        rows.append(
            [
                usage.model or "(not named)",
                f"{usage.steps:,}",
                at_least(tokens_text(usage.tokens, usage.estimated), "tokens" in usage.incomplete),
                at_least(cost_text(usage.cost, usage.estimated), "cost" in usage.incomplete),
                Cell(UNKNOWN if share is None else f"{share:.0%}", share=share),
            ]
        )
    of_what = "recorded cost" if left_out(assessment.run.steps, "cost") else "cost"
    headers = ("Model", "Steps", "Tokens", "Cost", f"Share of {of_what}")
    return table_of(headers, rows, headers[1:])


def _id_aside(step: RunStep) -> str:
    """A step's id, unless its name says the same."""
    return (
        ""
        if step.id.replace("_", " ").lower().split() == step.label.replace("#", "").lower().split()
        else step.id
    )


def notes(assessment: Assessment) -> list[str]:
    """What a reader must know about the figures."""
    return [
        *assessment.notes,
        *["Figures marked ~ are estimates, or include one."] * assessment.run.estimated,
    ]


def passages(assessment: Assessment) -> Iterator[Passage]:
    """Each problem, worst first."""
    for problem in assessment.problems:
        step = problem.step
        lists: list[tuple[str, Sequence[RunStep]]] = []
        if problem.blocks:
            verb = "Holds up" if step.outcome == "waiting" else "Blocks"
            at_least = "" if problem.blocks_complete else "at least "
            lists.append((f"{verb} {at_least}{count(len(problem.blocks), 'step')}", problem.blocks))
        if problem.went_on:
            lead = "Ran without its result" if step.outcome in ("skipped", "defaulted") else "Ran regardless"
            lists.append((lead, problem.went_on))
        yield Passage(step, _id_aside(step), LOOKS[step.outcome], _what_happened(problem), lists)


def first_error(assessment: Assessment) -> str:
    """The gist of the error that stopped a run, to go under its verdict."""
    failed = (each.step for each in assessment.problems if each.step.outcome == "failed")
    lines = next((step.error for step in failed if step.error), "").splitlines() or [""]
    # A traceback says what went wrong at its end.
    return shorten(lines[-1] if lines[0].startswith("Traceback") else lines[0], 160)


def sub_runs(assessment: Assessment) -> Iterator[tuple[RunStep, Assessment]]:
    """Each step that ran a sub-pipeline, at any depth, and that run."""
    for step in assessment.steps:
        if step.sub_run:
            inner = assess(step.sub_run)
            yield step, inner
            yield from sub_runs(inner)


def recovered(assessment: Assessment) -> list[RunStep]:
    """The steps that got past an error."""
    return [step for step in assessment.steps if step.error and step.outcome in ("succeeded", "running")]


def outputs(assessment: Assessment) -> Iterator[tuple[RunStep, str]]:
    """The outputs that were read, laid out and cut to a length that a person can read."""
    for step in assessment.steps:
        if step.output is None:
            continue
        if len(step.output) <= _LONGEST_OUTPUT:
            yield step, json.dumps(json.loads(step.output), indent=2, ensure_ascii=False)
        else:
            more = len(step.output) - _LONGEST_OUTPUT
            yield step, f"{step.output[:_LONGEST_OUTPUT]}\n… {more:,} more characters, which --json gives"


def _what_happened(problem: Problem) -> str:
    step = problem.step
    after = f" after {count(step.attempts, 'attempt')}"
    match step.outcome:
        case "rejected":
            return "was rejected" + (f" ({step.detail})" if step.detail else "")
        case "failed":
            return "could not evaluate its expression" if step.bad_expression else f"failed{after}"
        case "skipped":
            return f"was skipped{after}"
        case "defaulted":
            return f"fell back to an empty default{after}"
    return "waits for approval" if step.type == "approval" else f"waits for a retry{after}"


def _share(part: float | None, whole: float | None) -> float | None:
    return min(1, part / whole) if part is not None and whole else None
