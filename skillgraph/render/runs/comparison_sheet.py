"""The sentences and tables of a comparison, worded once for the terminal, Markdown and HTML."""

from collections.abc import Callable, Iterator, Sequence

from skillgraph.analysis.runs.compare import REACHED_END
from skillgraph.analysis.runs.units import UNKNOWN, duration, moment
from skillgraph.model.comparison import RunRecord, RunSeries, StepChange
from skillgraph.model.run import Run
from skillgraph.render.runs.sheet import Cell, Table, table_of
from skillgraph.render.runs.words import LOOKS, Look, cost_text, tokens_text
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


def explanation(series: RunSeries) -> str:
    """What accounts for the change from the previous run, if the files say."""
    newest, previous = (run.seconds(series.measure) for run in (series.runs[-1], series.runs[-2:][0]))
    if newest is None or previous is None or newest == previous:
        return ""
    change = newest - previous
    if (series.unrecorded_change or 0) / change > 0.5:
        repeated = [each for each in series.step_changes if _repeats(each, change)]
        causes = "; ".join(f"'{shorten(s.label, 60)}' had {_repeats(s, change)}" for s in repeated[:3])
        why = f": {causes}" if causes else ", in pauses or in attempts that the files do not keep"
        return f"Most of the difference lies outside the steps' recorded times{why}."
    alike = [each for each in series.step_changes if (each.change or 0) / change > 0]
    # A step off the critical path can change without changing the length of the run.
    alike = [each for each in alike if each.critical] or alike
    named = ", ".join(f"'{shorten(each.label, 60)}' ({_signed(each.change)})" for each in alike[:3])
    return f"{'Slower' if change > 0 else 'Faster'} than before: {named}." if alike else ""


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
                UNKNOWN if run.retries is None else f"{run.retries:,}",
                tokens_text(run.tokens, run.estimated),
                cost_text(run.cost, run.estimated),
                run.path.rpartition("/")[2] * files if run.source == "state" else run.source,
            ]
        )
        previous = seconds
    headers = ("Run", "Outcome", "Time", "Change", "Failed attempts", "Tokens", "Cost", "From")
    return table_of(headers, rows[::-1], headers[2:7])


def mixed_run_table(runs: Sequence[RunRecord], link: RunLink | None) -> Table:
    """One row for each run of any pipeline."""
    rows: list[list[Cell | str]] = [
        [
            Cell(run.name, href=link(run.run) if link and run.run else None),
            Cell(record_look(run).word, record_look(run)),
            moment(run.when),
            duration(run.wall),
            cost_text(run.cost, run.estimated),
        ]
        for run in runs
    ]
    return table_of(("Run", "Outcome", "Started", "Time", "Cost"), rows, ("Started", "Time", "Cost"))


def change_table(series: RunSeries) -> Table:
    """The steps that account for the change from the previous run, largest first."""
    shown = series.step_changes[:_MOST_STEP_CHANGES]
    rows: list[list[Cell | str]] = [
        [
            each.label,
            duration(each.previous),
            duration(each.newest),
            _signed(each.change),
            ", ".join(
                ["on the critical path"] * bool(each.critical)
                + ["no time in the previous run"] * (each.previous is None)
                + ["no time in the newest run"] * (each.newest is None)
                + list(filter(None, [_repeats(each, 1), _repeats(each, -1)]))
            ),
        ]
        for each in shown
    ]
    if more := len(series.step_changes) - len(shown):
        rows.append([f"and {count(more, 'more step')}", "", "", "", ""])
    headers = ("Step", "Previous", "Newest", "Change", "Notes")
    return table_of(headers, rows, headers[1:4])


def _repeats(step: StepChange, direction: float) -> str:
    """Such as `1 more pass`, for the passes and failed attempts that changed in this direction."""
    more = "more" if direction > 0 else "fewer"
    extras = (
        (step.extra_passes, "pass", "passes"),
        (step.extra_retries, "failed attempt", "failed attempts"),
    )
    return " and ".join(
        count(abs(extra), f"{more} {one}", f"{more} {many}")
        for extra, one, many in extras
        if extra * direction > 0
    )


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
