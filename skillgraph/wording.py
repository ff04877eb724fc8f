"""Small helpers that keep messages alike across layers."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

TERMINAL_CODE = r"\x1b\[[0-?]*+[ -/]*+[@-~]"
# Control characters, lone surrogates and non-characters, which no output format can carry; rare line
# breaks; and the overrides of writing direction, which would turn our own words around too.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_USUAL = b"\t\n" + bytes(range(32, 127))
_LONG_TEXT = 200
_LONGEST_COMPARED = 100
_LEAST_PERCENT_ALIKE = 66


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 skill`, `1,200 skills`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], most: int = 8) -> str:
    """`a, b, c and 4 more`."""
    shown = ", ".join(items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def printable(text: str) -> str:
    """The one filter of what cannot be printed. Tabs and `\\n` stay, and other line breaks become spaces."""
    if len(text) > _LONG_TEXT and not _UNPRINTABLE.search(unusual_characters(text)):
        return text
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "", text)


def unusual_characters(text: str) -> str:
    """All but printable ASCII, tabs and `\\n`. For a long text, this is far quicker than any pattern."""
    return text.encode(errors="surrogatepass").translate(None, _USUAL).decode(errors="surrogatepass")


def without_terminal_codes(text: str) -> str:
    """Drop whole colour and cursor codes. Not for markup, where a code could swallow the end of a tag."""
    return re.sub(TERMINAL_CODE, "", text) if "\x1b" in text else text


def one_line(text: str) -> str:
    """Fold white space and drop what cannot be printed."""
    return " ".join((text if text.isprintable() else printable(without_terminal_codes(text))).split())


def shorten(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    text = one_line(text)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def shorten_at_word(text: str, most: int) -> str:
    """As `shorten`, but it ends with a whole word, unless that would lose over half."""
    text = one_line(text)
    words = text[: most - 1].rpartition(" ")[0]
    return f"{words} …" if len(text) > most and len(words) > most // 2 else shorten(text, most)


def nearest(word: str, known: Iterable[str], most: int = 1) -> list[str]:
    """The known words that `word` could be a slip for, best first. Linear in `known`."""
    from rapidfuzz import fuzz, process

    by_folded = _by_folded(tuple(known))
    folded = word.casefold()[:_LONGEST_COMPARED]
    matches = process.extract(
        folded, list(by_folded), scorer=fuzz.ratio, limit=most, score_cutoff=_LEAST_PERCENT_ALIKE
    )
    return [by_folded[match] for match, _, _ in matches]


@lru_cache(maxsize=2)  # A root with many faults asks about the same names each time.
def _by_folded(names: tuple[str, ...]) -> dict[str, str]:
    return {name.casefold(): name for name in sorted(names, reverse=True)}


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A suggestion that names the nearest known word, if any is near."""
    matches = nearest(word, known)
    return f"Did you mean '{matches[0]}'?" if matches else None
