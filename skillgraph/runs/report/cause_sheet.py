"""Why the newest run's time and cost differ from the previous run's, as a sentence and as a table."""

from collections.abc import Sequence
from typing import NamedTuple

from skillgraph.runs.comparison import ChangePart, RunSeries
from skillgraph.runs.report.sheet import Cell, Table, table_of
from skillgraph.runs.report.words import at_least
from skillgraph.runs.run import RunStep
from skillgraph.runs.units import UNKNOWN, exact_duration, exact_yuan, step_names
from skillgraph.wording import count, shorten

_MOST_NAMED = 3
_MOST_ROWS = 10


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
        (f"Why the {what} changed", _table(series, parts, is_cost))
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


def _signed(change: float, is_cost: bool) -> str:
    return ("+" if change > 0 else "-" if change < 0 else "") + _amount(abs(change), is_cost)


def _sum(parts: Sequence[ChangePart]) -> float:
    return round(sum(part.change for part in parts), 8)


def _up_to(series: RunSeries, part: ChangePart, which: int) -> str:
    """The words before a time that is a bound in the previous run (-2) or the newest (-1)."""
    run = series.runs[which].run
    if run is None or part.cause in ("waiting", "repeated"):
        return ""
    timings = (run.timing(run.by_id[each]) for each in part.steps if each in run.by_id)
    return "up to " * any(timing and timing.kind == "at_most" for timing in timings)


def _change(series: RunSeries, part: ChangePart, is_cost: bool) -> str:
    bound = "" if is_cost else _up_to(series, part, -1 if part.change > 0 else -2)
    return bound + _signed(part.change, is_cost)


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
        named.append(f"{name} ({', '.join([*facts, _change(series, part, is_cost)])})")
    rest = round(change - _sum(shown), 8)
    others = f" The rest comes to {_signed(rest, is_cost)}." if rest else ""
    return f"{leads[change < 0]} than before: {', '.join(named)}.{others}"


def _table(series: RunSeries, parts: Sequence[ChangePart], is_cost: bool) -> Table:
    shown = parts if len(parts) <= _MOST_ROWS + 1 else parts[:_MOST_ROWS]
    rows: list[list[Cell | str]] = []
    for part in shown:
        subject, _, how = part_words(series, part, is_cost=is_cost)
        own = (part.newest or 0) - (part.previous or 0)
        if not is_cost and part.steps and abs(own - part.change) > 0.002:
            how += ", partly beside other steps"
        figures = [
            ("" if is_cost or value is None else _up_to(series, part, which)) + _amount(value, is_cost)
            for which, value in ((-2, part.previous), (-1, part.newest))
        ]
        rows.append([subject, _change(series, part, is_cost), how, *figures])
    if rest := parts[len(shown) :]:
        rows.append([count(len(rest), "smaller part"), _signed(_sum(rest), is_cost), "", "", ""])
    wholes = [
        at_least("~" * run.estimated + _amount(run.cost, is_cost), "cost" in run.incomplete)
        if is_cost
        else _amount(run.seconds(series.measure), is_cost)
        for run in series.runs[-2:]
    ]
    rows.append(["Whole run", _signed(_sum(parts), is_cost), "", *wholes])
    headers = ("What", "Change", "Cause", "Previous", "Newest")
    return table_of(headers, rows, ("Change", "Previous", "Newest"))._replace(ends_in_total=True)
