"""The regions between `<!-- skillgraph: ... -->` and `<!-- /skillgraph -->`, which `skills embed` fills."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from skillgraph.model.document import Document
from skillgraph.scan.markdown import Markdown

CLOSING = "<!-- /skillgraph -->"
_MARKER = re.compile(r"(?s)<!--\s*(?:skillgraph:(?P<command>.*)|/skillgraph\s*)-->")


class Marked(NamedTuple):
    """A region. It holds the lines between those of its two markers, from offset `start` to `end`."""

    command: str
    line: int
    closing_line: int
    start: int
    end: int
    # What stands before the opening marker, in a list or a quote.
    indent: str


class BadMarker(NamedTuple):
    line: int
    problem: str


def regions_in(markdown: Markdown) -> Iterator[Marked | BadMarker]:
    """In order. A marker in code or in frontmatter is text. Raises OverLimitError."""
    text, opened = markdown.text, None
    if "skillgraph:" not in text and "/skillgraph" not in text:
        return
    for start, end in markdown.structure.comments:
        if not (marker := _MARKER.fullmatch(text[start:end].strip())):
            continue
        start, line = text.index("<!--", start), markdown.line_at(start)
        first, last = text.rfind("\n", 0, start) + 1, text.find("\n", start) + 1 or len(text)
        if end > last or text[first:start].strip(" \t>") or text[end:last].strip():
            yield BadMarker(line, "A marker must be alone on one line.")
        elif marker["command"] is not None:
            yield from _unclosed(opened)
            opened = Marked(marker["command"].strip(), line, line, last, last, text[first:start])
        elif opened:
            yield opened._replace(closing_line=line, end=first)
            opened = None
        else:
            yield BadMarker(line, "This marker closes no region.")
    yield from _unclosed(opened)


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
