"""Styles for text on a terminal."""

from collections.abc import Callable
from typing import Literal

from skillgraph.wording import one_line

Style = Literal["bold", "dim", "red", "green", "yellow", "blue", ""]
Painter = Callable[[str, Style], str]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34}


def painter(colour: bool) -> Painter:
    """A function that makes a piece of text safe for one line of a terminal, and styles it if `colour`."""

    def paint(text: str, style: Style) -> str:
        text = one_line(text)
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if colour and style else text

    return paint
