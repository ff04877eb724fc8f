"""Measuring and wrapping text without a font, so that a picture is the same on every machine."""

import re
import unicodedata
from functools import lru_cache

from skillgraph.wording import shorten

_LONGEST_LABEL = 400
_CJK = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
_CLOSERS = "，。、；：！？）】」』》”"
# A line may break after a space or a CJK character, but never before closing punctuation.
_WORDS = re.compile(rf"(?:[{_CJK}]|[^ {_CJK}]+)[{_CLOSERS}]* ?")
_WORD_PARTS = re.compile(r"[^-_/.:]*[-_/.:]+|[^-_/.:]+")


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
