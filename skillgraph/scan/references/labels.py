"""Labelled lines, and how far the statement after a label runs. Authors put several in one paragraph."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.scan.markdown import Span

_MARKER = re.compile(r"[\s>]*+(?P<bullet>(?:[-*+•]|\d{1,9}[.)])\s++)?")
_LABEL = re.compile(
    r"""
      \|\s*+(?P<cell>[^|\n]{1,80})\|
    | [^\w`*\[(/$|]{0,8}?(?P<mark>\*{1,3}|_{1,3})(?P<marked>[^*_`\n]{1,80})(?P=mark)(?P<colon>\s*[:：])?
    | (?P<plain>[^:：`\[(/$|,\n]{1,60})(?:：|:(?![\w/:]))
    """,
    re.VERBOSE,
)
_RELATION_WORDS = Cue("{relation_words}")
_BREAK = re.compile(r"\#{1,6}(?:\s|$)|[-=*_ ]{3,}$|</?[A-Za-z][\w-]*>\s*$|\|")


class Statement(NamedTuple):
    """A label, the offset of its line, and the spans of its text: its own, then one for each list item."""

    label: str
    start: int
    spans: list[Span]


@lru_cache(maxsize=4096)
def plain_words(text: str) -> str:
    """A heading or label without letter case, emoji, emphasis, numbering, a colon or odd spaces."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold())).lstrip("0123456789 ")


def statements_in(
    prose: str, start: int, end: int, wanted: Callable[[str], bool], *, only_first: bool = False
) -> Iterator[Statement]:
    """The statements with a wanted label in a span; with `only_first`, just the one that starts it."""
    current: _Open | None = None
    for offset, line in _lines(prose, start, end):
        label = label_of(line, wanted) if line.strip() else None
        if current and current.takes(offset, line, label and label[0], wanted):
            continue
        if current:
            yield current.statement
        if only_first and offset > start:
            return
        current = None
        if label and wanted(label[0]):
            current = _Open(Statement(label[0], offset, [(offset + label[1], offset + len(line))]), line)
    if current:
        yield current.statement


class _Open:
    """A statement that later lines may still continue."""

    def __init__(self, statement: Statement, line: str) -> None:
        self.statement = statement
        indent, bullet, _ = _shape(line)
        own_text = statement.spans[0][0] - statement.start
        self._is_row = "|" in line[:own_text]
        self._heads_list = not line[own_text:].strip()
        # Under a label that is itself a list item, only a deeper list belongs to it.
        self._least_indent = indent + 1 if bullet else 0
        self._after_blank = False

    def takes(self, offset: int, line: str, label: str | None, wanted: Callable[[str], bool]) -> bool:
        indent, bullet, content = _shape(line)
        spans = self.statement.spans
        if not content and not bullet:
            self._after_blank = True
            return not self._is_row
        if self._is_row or _BREAK.match(content) or (label is not None and wanted(label)):
            return False
        if bullet:
            # In the list, `- For bugs: debug` is an item, while `- May precede: x` is the next label.
            is_next_label = label is not None and (not self._heads_list or _RELATION_WORDS.search(label))
            if indent < self._least_indent or is_next_label:
                return False
            spans.append((offset + len(line) - len(content), offset + len(line)))
        elif self._after_blank or label is not None:
            return False
        else:
            spans[-1] = spans[-1][0], offset + len(line)
        self._after_blank = False
        return True


def _shape(line: str) -> tuple[int, bool, str]:
    """A line's indent, whether it is a list item, and its content."""
    marker = _MARKER.match(line)
    assert marker is not None
    bullet = marker["bullet"] is not None
    return (
        len(line[: marker.start("bullet") if bullet else marker.end()].expandtabs(4)),
        bullet,
        line[marker.end() :],
    )


def label_of(line: str, wanted: Callable[[str], bool]) -> tuple[str, int] | None:
    """The label that starts a line, and where the text after it begins."""
    content = _shape(line)[2]
    start = len(line) - len(content)
    if content.startswith("#") and wanted(plain_words(content)):
        return plain_words(content), len(line)
    match = _LABEL.match(content)
    if match is None:
        # A table need not have outer bars, and a label may lack the space after its colon.
        first = re.match(r"([^|:]{1,60})[|:]", content)
        return (
            (plain_words(first[1]), start + first.end()) if first and wanted(plain_words(first[1])) else None
        )
    written = match["cell"] or match["marked"] or match["plain"]
    label = plain_words(written)
    if match["marked"] and not (match["colon"] or written.rstrip().endswith((":", "：")) or wanted(label)):
        # With no colon, bold is a lead-in if it is a phrase, and a target on a wrapped line if it is a name.
        is_phrase = len(match["mark"]) > 1 and (" " in written or written[0].isupper())
        return (label, start + match.end()) if is_phrase else None
    return label, start + match.end()


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    while start < end:
        line_end = text.find("\n", start, end)
        line_end = end if line_end < 0 else line_end
        yield start, text[start:line_end]
        start = line_end + 1


def items_in(prose: str, start: int, end: int) -> Iterator[Span]:
    """Each list item, table row and paragraph of a section."""
    current: Span | None = None
    for offset, line in _lines(prose, start, end):
        _, bullet, content = _shape(line)
        if current and (bullet or not content or _BREAK.match(content)):
            yield current
            current = None
        if content and not content.startswith("#"):
            current = current[0] if current else offset + len(line) - len(content), offset + len(line)
    if current:
        yield current
