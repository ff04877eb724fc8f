"""Colours and tables for text on a terminal."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal

from skillgraph.wording import one_line, without_terminal_codes

Style = Literal["bold", "dim", "red", "green", "yellow", "blue", ""]
Painter = Callable[[str, Style], str]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34}


def painter(colour: bool) -> Painter:
    """A function that makes a piece of text safe for one line of a terminal, and styles it if `colour`."""

    def paint(text: str, style: Style) -> str:
        return styled(one_line(text), style if colour else "")

    return paint


def styled(text: str, style: Style) -> str:
    """Text that is safe already, in a style."""
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if style and text else text


def table(rows: Iterable[Sequence[str]], *, right: Collection[int] = (), widest: int = 120) -> list[str]:
    """A line for each row of painted cells. `right` are the columns of numbers.

    A cell that is wider than `widest` sticks out, so that it does not stretch every other row.
    """
    measured = [[(cell, _width(cell)) for cell in row] for row in rows]
    widths = [min(widest, max(width for _, width in column)) for column in zip(*measured, strict=True)]

    def padded(index: int, cell: str, width: int) -> str:
        padding = " " * (widths[index] - width)
        return padding + cell if index in right else cell + padding

    return ["  ".join(padded(index, *each) for index, each in enumerate(row)).rstrip() for row in measured]


def _width(cell: str) -> int:
    """How many columns a cell takes: none for a colour or an accent, and two for a Chinese character."""
    text = without_terminal_codes(cell)
    if text.isascii():
        return len(text)
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in shown)
