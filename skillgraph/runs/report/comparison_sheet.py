"""The sentences and tables of a comparison, worded once for the terminal, Markdown and HTML."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skillgraph.output.units import UNKNOWN, duration, exact_duration, exact_yuan, moment
from skillgraph.runs.compare import REACHED_END, step_timing
from skillgraph.runs.comparison import ChangePart, RunRecord, RunSeries
from skillgraph.runs.report.table import Cell, Table, table_of
from skillgraph.runs.run import Run, RunStep, left_out, step_names, timing_text
from skillgraph.runs.words import LOOKS, Look, at_least, cost_text, tokens_text
from skillgraph.wording import count, shorten

RunLink = Callable[[Run], str | None]

_MOST_STEP_CHANGES = 10
_MEASURES = {
    "wall": "Times are wall time, from a run's creation to its last update.",
    "span": (
        "Times run from the first timed step's start to the last one's end, as in the history file, "
        "so they can be shorter than a report's wall time."
    ),
}

# The times of these causes are pauses before steps, and not the steps' own.
_PAUSES = ("waiting", "repeated")
_MOST_NAMED = 3
_MOST_ROWS = 10


def record_look(record: RunRecord) -> Look:
    """A run's outcome. The history file cannot tell a skip fallback from an untaken branch."""
    if record.outcome == "completed" and record.skipped:
        return Look("»", f"completed, {record.skipped:,} skipped", "yellow" if record.retries else "green")
    return LOOKS[record.outcome or "unknown"]


def headline(series: RunSeries) -> str:
    """How the newest run compares, such as `23% slower than the previous run`."""
    newest = series.runs[-1].seconds(series.measure)
    if len(series.runs) == 1:
        return "Only one run, so there is nothing to compare it with."
    previous = series.runs[-2].seconds(series.measure)
    if newest is None:
        return "The newest run's time is unknown."
    if previous is None:
        against = ["the previous run's time is unknown"]
    else:
        against = [f"{_change(newest, previous)} the previous run ({duration(previous)})"]
    if series.median is not None and (series.median_of > 1 or series.median != previous):
        runs = count(series.median_of, "finished run")
        usual = f"the median of the last {runs}" if series.median_of > 1 else "the last run that finished"
        against.append(f"{_change(newest, series.median)} {usual} ({duration(series.median)})")
    took = "has taken" if series.runs[-1].outcome == "running" else "took"
    return f"The newest run {took} {duration(newest)}: {', and '.join(against)}."


def cost_headline(series: RunSeries) -> str:
    """How the newest run's cost compares, if both runs record one."""
    if series.change_cost is None:
        return ""
    previous, newest = series.runs[-2:]
    now, before = _cost(newest), _cost(previous)
    amount = abs(series.change_cost)
    percent = amount / previous.cost * 100 if previous.cost else 0
    size = _percent(percent) if percent >= 0.05 else exact_yuan(amount)
    change = f"{size} {'more' if series.change_cost > 0 else 'less'} than" if amount else "the same as"
    missing = [
        f" The {which} leaves out {'; '.join(left_out(record.run.steps, 'cost'))}."
        for which, record in (("newest", newest), ("previous", previous))
        if record.run and "cost" in record.incomplete
    ]
    recorded = "as recorded, " * bool(missing)
    return f"It cost {now}: {recorded}{change} the previous run ({before}).{''.join(missing)}"


def explanations(series: RunSeries) -> list[str]:
    """The paragraphs under the headline: what changed the time, and how and why the cost changed."""
    said = (time_explanation(series), cost_headline(series), cost_explanation(series))
    return [each for each in said if each]


def cautions(series: RunSeries) -> list[str]:
    """Why the headline may not compare like with like."""
    if len(series.runs) < 2:
        return []
    how = {
        "failed": "failed",
        "rejected": "was rejected",
        "running": "is still running",
        "not_started": "has not started",
        None: "may not have finished",
    }
    return [
        f"The {which} run {how[run.outcome]}, so the two times may not cover the same work."
        for which, run in (("newest", series.runs[-1]), ("previous", series.runs[-2]))
        if run.outcome not in REACHED_END
    ]


def footnotes(series: RunSeries) -> Iterator[str]:
    """What the figures are, and what is left out."""
    yield _MEASURES[series.measure]
    if any(run.source == "history" for run in series.runs):
        yield "A run known from the history file is dated by its end. That file lists only completed runs."
    if any(run.estimated for run in series.runs):
        yield "Figures marked ~ include an estimate."
    if any(getattr(run, total) is not None for run in series.runs for total in run.incomplete):
        yield "A total given as 'at least' or 'recorded' leaves out what the run's file does not keep."
    if any(part.cause == "repeated" for part in series.time_parts):
        yield "Earlier passes and attempts are not saved, and are measured as the pause before the last."
    if series.step_changes:
        yield "'Steps that changed' need not add up to the run's change, as steps can run side by side."
    if len(series.runs) > 1 and not (series.runs[-1].step_seconds and series.runs[-2].step_seconds):
        yield "To see which steps changed, the last two runs each need a state file or snapshots with times."
    if any(run.when is None and run.updated is None for run in series.runs):
        yield "Runs with no date are taken to be the oldest."
    if series.earlier:
        yield f"{count(series.earlier, 'earlier run is', 'earlier runs are')} not shown."


def run_table(series: RunSeries, link: RunLink | None = None, *, files: bool = True) -> Table:
    """One row a run, newest first."""
    rows: list[list[Cell | str]] = []
    previous = None
    for run in series.runs:
        look, seconds = record_look(run), run.seconds(series.measure)
        change = "" if seconds is None or not previous else _signed_percent((seconds - previous) / previous)
        rows.append(
            [
                Cell(
                    moment(run.when) if run.when else run.id, href=link(run.run) if link and run.run else None
                ),
                Cell(look.word, look),
                duration(seconds),
                change,
                UNKNOWN if run.retries is None else at_least(f"{run.retries:,}", "retries" in run.incomplete),
                at_least(tokens_text(run.tokens, run.estimated), "tokens" in run.incomplete),
                _cost(run),
                run.path.rpartition("/")[2] * files if run.source == "state" else run.source,
            ]
        )
        previous = seconds
    headers = ("Run", "Outcome", "Time", "Change", "Failed attempts", "Tokens", "Cost", "From")
    return table_of(headers, rows[::-1], headers[2:7])


def change_table(series: RunSeries) -> Table:
    """Each step's own time in the two runs, largest change first, whether or not the run waited for it."""
    shown = series.step_changes[:_MOST_STEP_CHANGES]
    rows: list[list[Cell | str]] = []
    for each in shown:
        before, after = (step_timing(run, each.id) for run in series.runs[-2:])
        notes = [
            "on the critical path" * bool(each.critical),
            "no time in the previous run" * (before is None),
            "no time in the newest run" * (after is None),
            more_or_fewer(each.extra_passes, "pass", "passes"),
            more_or_fewer(each.extra_retries, "failed attempt", "failed attempts"),
        ]
        times = [timing_text(before), timing_text(after), _signed(each.change)]
        rows.append([each.label, *times, ", ".join(filter(None, notes))])
    if more := len(series.step_changes) - len(shown):
        rows.append([f"and {count(more, 'more step')}", "", "", "", ""])
    headers = ("Step", "Previous", "Newest", "Change", "Notes")
    return table_of(headers, rows, headers[1:4])


def _cost(run: RunRecord) -> str:
    return at_least(cost_text(run.cost, run.estimated), "cost" in run.incomplete)


def _signed(seconds: float | None) -> str:
    if not seconds:
        return duration(seconds)
    return f"{'+' if seconds > 0 else '-'}{duration(abs(seconds))}"


def _change(newest: float, base: float) -> str:
    if newest == base:
        return "as fast as"
    direction = "slower than" if newest > base else "faster than"
    percent = abs(newest - base) / base * 100 if base else 0
    return f"{_percent(percent) if percent >= 0.05 else duration(abs(newest - base))} {direction}"


def _percent(percent: float) -> str:
    return f"{percent:,.1f}".removesuffix(".0") + "%"


def _signed_percent(share: float) -> str:
    text = _percent(abs(share) * 100)
    return text if text == "0%" else f"{'+' if share > 0 else '-'}{text}"


class PartWords(NamedTuple):
    """What changed and how. `name` is `subject` as a sentence gives it."""

    subject: str
    name: str
    how: str


def time_explanation(series: RunSeries) -> str:
    """Such as `Slower than before: 'Scan' (new, +2 min), 'Fetch' (+1 s).`"""
    return _explanation(series, series.time_parts, ("Slower", "Faster"), is_cost=False)


def cost_explanation(series: RunSeries) -> str:
    """Such as `Costlier than before: 'Scan' (new, +¥0.12).`"""
    return _explanation(series, series.cost_parts, ("Costlier", "Cheaper"), is_cost=True)


def cause_tables(series: RunSeries) -> list[tuple[str, Table]]:
    """The parts of the change in time and in cost, under their titles. The last row of each is their sum."""
    both = (("time", series.time_parts, False), ("cost", series.cost_parts, True))
    return [
        (f"Why the {what} changed", _cause_table(series, parts, is_cost))
        for what, parts, is_cost in both
        if _says_something(parts)
    ]


def part_words(series: RunSeries, part: ChangePart, *, is_cost: bool) -> PartWords:
    """A part in words, without its figures."""
    pairs = [_in_both(series, step_id) for step_id in part.steps]
    steps = [step for before, after in pairs if (step := after or before)]
    if part.cause == "waiting":
        where = f"mostly before {step_names(steps)}" if steps else ""
        return PartWords("Waiting between steps", "waiting between steps", where)
    if part.cause == "overlap":
        how = f"overlapped {'less' if part.change > 0 else 'more'}"
        return PartWords("Parallel steps", "parallel steps", how)
    if not part.steps:
        return PartWords("Unrecorded time", "unrecorded time", "waiting, or steps whose times are not kept")
    how = _how(part, pairs, is_cost)
    if len(steps) > 1 and steps[0].parent and len({step.parent for step in steps}) == 1:
        before, after = _in_both(series, steps[0].parent)
        parent = after or before or steps[0]
        items = count(len(steps), "item")
        return PartWords(f"{items} of {parent.label}", f"{items} of {step_names([parent])}", how)
    if not steps:  # Snapshots keep only ids.
        return PartWords(part.steps[0], f"'{shorten(part.steps[0], 60)}'", how)
    more = f" and {len(steps) - _MOST_NAMED:,} more" * (len(steps) > _MOST_NAMED)
    return PartWords(", ".join(step.label for step in steps[:_MOST_NAMED]) + more, step_names(steps), how)


def more_or_fewer(extra: int, one: str, many: str) -> str:
    """`1 more pass`, `2 fewer passes`, or nothing."""
    word = "more" if extra > 0 else "fewer"
    return count(abs(extra), f"{word} {one}", f"{word} {many}") if extra else ""


def _says_something(parts: Sequence[ChangePart]) -> bool:
    return any(part.steps or part.cause != "unrecorded" for part in parts)


def _in_both(series: RunSeries, step_id: str) -> tuple[RunStep | None, RunStep | None]:
    before, after = (record.run.by_id.get(step_id) if record.run else None for record in series.runs[-2:])
    return before, after


def _how(part: ChangePart, pairs: Sequence[tuple[RunStep | None, RunStep | None]], is_cost: bool) -> str:
    before, after = pairs[0]
    if part.cause == "repeated":
        return _repeats(pairs if after and after.parent else pairs[:1])
    is_added = part.previous is None
    lacking = "previous" if is_added else "newest"
    said = {
        "new": "new",
        "gone": "gone",
        "branch": "branch now taken" if is_added else "branch no longer taken",
        "items": f"{'extra' if is_added else 'dropped'} for-each item{'s' * (len(pairs) > 1)}",
        "unreached": f"not reached in the {lacking} run",
        "unrecorded": f"no {'cost' if is_cost else 'time'} recorded in the {lacking} run",
    }.get(part.cause, part.cause)
    if part.cause == "bounded":
        if after and after.end is None:
            return after.outcome
        return f"{before.outcome if before else 'not ended'} in the previous run"
    if after and after.start and not after.end and len(pairs) == 1:
        return f"{said}, {after.outcome}"
    if is_cost and before and after and before.model and after.model and before.model != after.model:
        return f"{said}, now on {after.model}"
    return said


def _repeats(pairs: Sequence[tuple[RunStep | None, RunStep | None]]) -> str:
    passes = retries = restarts = 0
    for pair in pairs:
        for sign, step in zip((-1, 1), pair, strict=True):
            if step:
                passes += sign * max(0, step.passes - 1)
                retries += sign * step.retries
                restarts += sign * (step.resumed or step.reclaimed)
    said = [
        more_or_fewer(passes, "pass", "passes"),
        more_or_fewer(retries, "failed attempt", "failed attempts"),
        more_or_fewer(restarts, "restart", "restarts"),
    ]
    return " and ".join(filter(None, said)) or "earlier passes or attempts"


def _amount(value: float | None, is_cost: bool) -> str:
    return UNKNOWN if value is None else exact_yuan(value) if is_cost else exact_duration(value)


def _signed_amount(change: float, is_cost: bool) -> str:
    return ("+" if change > 0 else "-" if change < 0 else "") + _amount(abs(change), is_cost)


def _sum(parts: Sequence[ChangePart]) -> float:
    return round(sum(part.change for part in parts), 8)


def _up_to(series: RunSeries, part: ChangePart, which: int) -> str:
    """The words before a time that is a bound in the previous run (-2) or the newest (-1)."""
    run = series.runs[which].run
    if run is None or part.cause in _PAUSES:
        return ""
    timings = (run.timing(run.by_id[each]) for each in part.steps if each in run.by_id)
    return "up to " * any(timing and timing.kind == "at_most" for timing in timings)


def _part_change(series: RunSeries, part: ChangePart, is_cost: bool) -> str:
    bound = "" if is_cost else _up_to(series, part, -1 if part.change > 0 else -2)
    return bound + _signed_amount(part.change, is_cost)


def _explanation(
    series: RunSeries, parts: Sequence[ChangePart], leads: tuple[str, str], *, is_cost: bool
) -> str:
    change = _sum(parts)
    if not change or not _says_something(parts):
        return ""
    shown = [part for part in parts if part.change * change > 0][:_MOST_NAMED]
    named = []
    for part in shown:
        _, name, how = part_words(series, part, is_cost=is_cost)
        facts = [how] * (how not in ("", "slower", "faster", "costlier", "cheaper"))
        named.append(f"{name} ({', '.join([*facts, _part_change(series, part, is_cost)])})")
    rest = round(change - _sum(shown), 8)
    others = f" The rest comes to {_signed_amount(rest, is_cost)}." if rest else ""
    return f"{leads[change < 0]} than before: {', '.join(named)}.{others}"


def _cause_table(series: RunSeries, parts: Sequence[ChangePart], is_cost: bool) -> Table:
    shown = parts if len(parts) <= _MOST_ROWS + 1 else parts[:_MOST_ROWS]
    rows: list[list[Cell | str]] = []
    for part in shown:
        subject, _, how = part_words(series, part, is_cost=is_cost)
        own = (part.newest or 0) - (part.previous or 0)
        if not is_cost and part.steps and abs(own - part.change) > 0.002:
            how += ", partly beside other steps"
        pause = "pause of " * (part.cause in _PAUSES)
        figures = [
            ("" if is_cost or value is None else pause or _up_to(series, part, which))
            + _amount(value, is_cost)
            for which, value in ((-2, part.previous), (-1, part.newest))
        ]
        rows.append([subject, _part_change(series, part, is_cost), how, *figures])
    if rest := parts[len(shown) :]:
        rows.append([count(len(rest), "smaller part"), _signed_amount(_sum(rest), is_cost), "", "", ""])
    wholes = [
        at_least("~" * run.estimated + _amount(run.cost, is_cost), "cost" in run.incomplete)
        if is_cost
        else _amount(run.seconds(series.measure), is_cost)
        for run in series.runs[-2:]
    ]
    rows.append(["Whole run", _signed_amount(_sum(parts), is_cost), "", *wholes])
    headers = ("What", "Change", "Cause", "Previous", "Newest")
    return table_of(headers, rows, ("Change", "Previous", "Newest"))._replace(ends_in_total=True)
