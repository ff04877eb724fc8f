"""The table of all runs under a root, of any pipeline."""

from collections.abc import Container, Sequence

from skillgraph.model.finding import Finding
from skillgraph.runs.compare import record_of, sort_time
from skillgraph.runs.report.comparison_sheet import RunLink
from skillgraph.runs.report.sheet import Cell, Table, table_of
from skillgraph.runs.report.words import LOOKS, Look, at_least, cost_text
from skillgraph.runs.run import Run
from skillgraph.runs.units import UNKNOWN, duration, moment

_UNREADABLE = Look("?", "unreadable", "yellow")


def run_list_table(
    runs: Sequence[Run], link: RunLink | None, earlier_saves: Container[str], unreadable: Sequence[Finding]
) -> Table:
    """A row for each file. Those that cannot be read come first, as one may be the newest run."""
    rows: list[list[Cell | str]] = [
        [
            Cell(finding.place, note=finding.message),
            Cell(_UNREADABLE.word, _UNREADABLE),
            *[UNKNOWN] * 3,
        ]
        for finding in unreadable
    ]
    for run in runs:
        record = record_of(run)
        note = run.path + ", an earlier save" * (run.path in earlier_saves)
        rows.append(
            [
                Cell(run.name, href=link(run) if link else None, note=note),
                Cell(LOOKS[run.outcome].word, LOOKS[run.outcome]),
                Cell(moment(record.when), order=sort_time(record.when).timestamp() if record.when else None),
                Cell(duration(record.wall), order=record.wall),
                Cell(
                    at_least(cost_text(run.cost, run.estimated), "cost" in record.incomplete), order=run.cost
                ),
            ]
        )
    return table_of(("Run", "Outcome", "Started", "Time", "Cost"), rows, ("Started", "Time", "Cost"))
