"""The tables and figures of a report, apart from any notation."""

from collections.abc import Sequence
from typing import NamedTuple

from skillgraph.output.units import UNKNOWN
from skillgraph.runs.words import Look


class Cell(NamedTuple):
    """Text in a table. `aside` is a second, fainter part; the rest reach only HTML.

    `share` is drawn as a meter, `note` is a line below, and `order` is the number that the cell sorts by.
    """

    text: str
    look: Look | None = None
    aside: str = ""
    depth: int = 0
    href: str | None = None
    share: float | None = None
    note: str = ""
    order: float | None = None


class Table(NamedTuple):
    """Rows of cells under headers. `numbers` are the headers of the columns that align right."""

    headers: list[str]
    rows: list[list[Cell]]
    numbers: frozenset[str]
    ends_in_total: bool = False
    sortable: bool = False

    def with_notes_below(self) -> "Table":
        """For a page, which has no room for a last column of notes: each goes under its row's name."""
        if self.headers[-1] != "Notes":
            return self
        rows = [[first._replace(note=last.text), *middle] for first, *middle, last in self.rows]
        return self._replace(headers=self.headers[:-1], rows=rows)


class Figure(NamedTuple):
    """A total or a ranking. `caveat` says what it leaves out."""

    label: str
    value: str
    caveat: str = ""


def table_of(headers: Sequence[str], rows: Sequence[Sequence[Cell | str]], numbers: Sequence[str]) -> Table:
    """A table without the columns in which nothing is known."""
    cells = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    kept = [
        column
        for column in range(len(headers))
        if column == 0 or any(row[column].text not in ("", UNKNOWN) for row in cells)
    ]
    return Table([headers[c] for c in kept], [[row[c] for c in kept] for row in cells], frozenset(numbers))
