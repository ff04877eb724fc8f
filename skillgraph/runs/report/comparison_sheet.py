"""The sentences and tables of a comparison, worded once for the terminal, Markdown and HTML."""

from collections.abc import Callable, Iterator

from skillgraph.runs.compare import REACHED_END, step_timing
from skillgraph.runs.comparison import RunRecord, RunSeries
from skillgraph.runs.omissions import left_out
from skillgraph.runs.report.cause_sheet import cost_explanation, more_or_fewer, time_explanation
from skillgraph.runs.report.sheet import Cell, Table, table_of
from skillgraph.runs.report.words import LOOKS, Look, at_least, cost_text, tokens_text
from skillgraph.runs.run import Run
from skillgraph.runs.units import UNKNOWN, duration, exact_yuan, moment, timing_text
from skillgraph.wording import count

RunLink = Callable[[Run], str | None]

_MOST_STEP_CHANGES = 10
_MEASURES = {
    "wall": "Times are wall time, from a run's creation to its last update.",
    "span": (
        "Times run from the first timed step's start to the last one's end, as in the history file, "
        "so they can be shorter than a report's wall time."
    ),
}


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
