"""The regions between `<!-- skillgraph: ... -->` and `<!-- /skillgraph -->`, which `skills embed` fills."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from skillgraph.model.document import Document
from skillgraph.scan.markdown import Markdown, Span

CLOSING = "<!-- /skillgraph -->"
_MARKER = re.compile(r"(?s)<!--\s*(?:skillgraph:(?P<command>.*)|/skillgraph\s*)-->")
_BLOCK_START = re.compile(r"[\s\d>*+.)-]*")
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|<!--[^<]*?-->")


class Marked(NamedTuple):
    """A region. It holds the lines between those of its two markers, from offset `start` to `end`.

    An inline one has both markers on one line, and holds what is between them.
    """

    command: str
    line: int
    closing_line: int
    start: int
    end: int
    # What stands before the opening marker on its line, as in a list or a quote.
    indent: str

    @property
    def is_inline(self) -> bool:
        return self.line == self.closing_line


class BadMarker(NamedTuple):
    line: int
    problem: str


def regions_in(markdown: Markdown) -> Iterator[Marked | BadMarker]:
    """In order. A marker in code or in frontmatter is text. Raises OverLimitError."""
    text, opened = markdown.text, None
    if "skillgraph:" not in text and "/skillgraph" not in text:
        return
    spans = sorted(set(_comments(markdown)))
    markers = deque(filter(None, (_MARKER.fullmatch(text, *span) for span in spans)))
    while markers:
        marker = markers.popleft()
        (start, end), line = marker.span(), markdown.line_at(marker.start())
        first, last = text.rfind("\n", 0, start) + 1, text.find("\n", start) + 1 or len(text)
        opens = marker["command"] is not None
        if opens and markers and markers[0]["command"] is None and markers[0].end() <= last:
            yield from _unclosed(opened)
            opened = None
            yield Marked(
                marker["command"].strip(), line, line, end, markers.popleft().start(), text[first:start]
            )
        elif end > last or text[first:start].strip(" \t>") or text[end:last].strip():
            yield BadMarker(line, "A marker must be alone on one line, or on the same line as its partner.")
        elif opens:
            yield from _unclosed(opened)
            opened = Marked(marker["command"].strip(), line, line, last, last, text[first:start])
        elif opened:
            yield opened._replace(closing_line=line, end=first)
            opened = None
        else:
            yield BadMarker(line, "This marker closes no region.")
    yield from _unclosed(opened)


def _comments(markdown: Markdown) -> Iterator[Span]:
    """A line that starts with a comment is one block of HTML, of which the parser tells only the first."""
    text = markdown.text
    for start, end in markdown.structure.comments:
        if (start := text.find("<!--", start, end)) < 0:
            continue
        yield start, end
        if _BLOCK_START.fullmatch(text, text.rfind("\n", 0, start) + 1, start):
            rest = _CODE_OR_COMMENT.finditer(text, end, text.find("\n", end) + 1 or len(text))
            yield from (each.span() for each in rest if each[0].startswith("<"))


def without_regions(markdown: Markdown) -> Document | None:
    """The document with what its regions hold blanked out, at the same offsets. None if it has none."""
    text, pieces, position = markdown.text, [], 0
    for region in regions_in(markdown):
        if isinstance(region, Marked):
            pieces += [text[position : region.start], re.sub("[^\n]", " ", text[region.start : region.end])]
            position = region.end
    return replace(markdown.document, utf8="".join([*pieces, text[position:]]).encode()) if pieces else None


def _unclosed(opened: Marked | None) -> Iterator[BadMarker]:
    if opened:
        yield BadMarker(opened.line, f"This marker is never closed. Put {CLOSING} on a line after it.")
