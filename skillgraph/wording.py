"""Small helpers that keep messages alike across layers."""

import re
from collections.abc import Iterable, Sequence

TERMINAL_CODE = r"\x1b\[[0-?]*+[ -/]*+[@-~]"
# Terminal codes, control characters, lone surrogates and non-characters, which no output format can carry;
# and the overrides of writing direction, which would turn our own words around too.
_UNPRINTABLE = re.compile(
    TERMINAL_CODE
    + "|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LONGEST_COMPARED = 100


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 skill`, `1,200 skills`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], most: int = 8) -> str:
    """`a, b, c and 4 more`."""
    shown = ", ".join(items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def one_line(text: str) -> str:
    """Fold white space and drop what cannot be printed."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


def shorten(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    text = one_line(text)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def nearest(word: str, known: Iterable[str], most: int = 1) -> list[str]:
    """The known words that `word` could be a slip for, best first. Linear in `known`."""
    import difflib

    by_folded = {name.casefold(): name for name in sorted(known, reverse=True)}
    matches = difflib.get_close_matches(word.casefold()[:_LONGEST_COMPARED], by_folded, most, cutoff=0.66)
    return [by_folded[match] for match in matches]


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A suggestion that names the nearest known word, if any is near."""
    matches = nearest(word, known)
    return f"Did you mean '{matches[0]}'?" if matches else None
