"""The size of text, and of each shape around it. No font is asked, so a picture is the same everywhere."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from skillgraph.output.picture.model import Box, Shape
from skillgraph.wording import shorten

_LONGEST_LABEL = 400
_CJK = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
_CLOSERS = "，。、；：！？）】」』》”"
# A line may break after a space or a CJK character, but never before closing punctuation.
_WORDS = re.compile(rf"(?:[{_CJK}]|[^ {_CJK}]+)[{_CLOSERS}]* ?")
_WORD_PARTS = re.compile(r"[^-_/.:]*[-_/.:]+|[^-_/.:]+")

LABEL_SIZE, LABEL_LEADING = 13, 17
SMALL_SIZE, SMALL_LEADING = 11, 14
GROUP_SIZE, GROUP_HEADER = 12, 18

_SLANT = 12
# The room that a shape needs beside its text, in total, beyond the plain padding.
_EXTRA_WIDTH: dict[Shape, float] = {
    "stadium": 12,
    "double": 20,
    "rounded": 4,
    "hexagon": 16,
    "parallelogram": 18,
    "trapezoid": 18,
    "subroutine": 12,
    "flag": 14,
}


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.2 if ord(character) >= 0x1F000 else 1.0
    if character in " iljI.,:;|!'`":
        return 0.31
    if character in "ftr-()[]/\\":
        return 0.41
    if character in "mwMW@%…—→←":
        return 0.95
    return 0.7 if character.isupper() or character in "<>=+&#~×" else 0.61


def text_width(text: str, size: float = 13) -> float:
    """The width in pixels, on the wide side of common interface fonts."""
    return size * sum(map(_ems, text))


def wrap(text: str, width: float, size: float = 13, *, longest_word: float | None = None) -> list[str]:
    """Lines of about `width` pixels. A word is split only if it is wider than `longest_word`."""
    text = shorten(text, _LONGEST_LABEL)
    if text_width(text, size) <= width:
        return [text]
    lines, used = [""], 0.0
    for word in _WORDS.findall(text):
        for piece in _pieces(word, longest_word or width, size):
            if lines[-1] and used + text_width(piece.rstrip(), size) > width:
                lines.append("")
                used = 0.0
            lines[-1] += piece
            used += text_width(piece, size)
    return [line.strip() for line in lines]


def _pieces(word: str, width: float, size: float) -> list[str]:
    if text_width(word.rstrip(), size) <= width:
        return [word]
    parts: list[str] = _WORD_PARTS.findall(word)
    return [piece for part in parts for piece in ([part] if text_width(part, size) <= width else part)]


class Measured(NamedTuple):
    """Wrapped text, and the size of what holds it."""

    width: float
    height: float
    lines: list[str]
    small_lines: list[str]


@lru_cache(maxsize=256)  # Each box is measured for the layout, and again to be drawn.
def measure_box(box: Box) -> Measured:
    """Wrap a box's text and size its shape around it."""
    if box.shape == "dot":
        return Measured(12, 12, [], [])
    room = 130 if box.shape == "diamond" else 180
    lines = wrap(box.label, room, LABEL_SIZE)
    small = [line for detail in box.details for line in wrap(detail, room + 10, SMALL_SIZE)]
    width = max([text_width(line, LABEL_SIZE) for line in lines] + [text_width(s, SMALL_SIZE) for s in small])
    height = len(lines) * LABEL_LEADING + len(small) * SMALL_LEADING
    if box.shape == "diamond":
        return Measured(round(width * 1.5 + 36), round(height * 2 + 22), lines, small)
    padding = 24 if box.shape == "double" else 16
    return Measured(
        round(max(width, 32) + 22 + _EXTRA_WIDTH.get(box.shape, 0)), height + padding, lines, small
    )


def measure_arrow_label(label: str) -> Measured:
    """Wrap the text on an arrow."""
    lines = wrap(label, 150, SMALL_SIZE)
    width = max(text_width(line, SMALL_SIZE) for line in lines)
    return Measured(round(width + 8), len(lines) * SMALL_LEADING + 2, [], lines)


def group_title(label: str) -> tuple[str, float]:
    """A group's label on one line, and its width."""
    first, *rest = wrap(label, 420, GROUP_SIZE)
    title = first + "…" * bool(rest)
    return title, round(text_width(title, GROUP_SIZE) * 1.1 + 8)


def outline(shape: Shape, width: float, height: float) -> str:
    """SVG for a shape whose centre is the origin."""
    x, y, slant = width / 2, height / 2, _SLANT
    corners = {
        "diamond": [(0, -y), (x, 0), (0, y), (-x, 0)],
        "hexagon": [(slant - x, -y), (x - slant, -y), (x, 0), (x - slant, y), (slant - x, y), (-x, 0)],
        "parallelogram": [(slant - x, -y), (x, -y), (x - slant, y), (-x, y)],
        "trapezoid": [(-x, -y), (x, -y), (x - slant, y), (slant - x, y)],
        "flag": [(-x, -y), (x, -y), (x, y), (-x, y), (slant - x, 0)],
    }.get(shape)
    if corners:
        return f'<polygon class="shape" points="{" ".join(f"{a:g},{b:g}" for a, b in corners)}"/>'
    if shape == "double":
        return _rectangle(x, y, min(y, 24)) + _rectangle(x - 4, y - 4, min(y, 24) - 4)
    if shape == "subroutine":
        return (
            _rectangle(x, y, 0) + f'<path class="shape" d="M{7 - x:g} {-y:g}V{y:g}M{x - 7:g} {-y:g}V{y:g}"/>'
        )
    return _rectangle(x, y, {"rectangle": 3, "rounded": 10}.get(shape, min(y, 24)))


def _rectangle(x: float, y: float, radius: float) -> str:
    return f'<rect class="shape" x="{-x:g}" y="{-y:g}" width="{2 * x:g}" height="{2 * y:g}" rx="{radius:g}"/>'
