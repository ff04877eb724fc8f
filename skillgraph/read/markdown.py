"""The structure of a Markdown file: its lines, headings and sections, and what is only an example."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from skillgraph.model.document import Document
from skillgraph.read.fences import Span, blanked, block_parser, fences_and_comments

if TYPE_CHECKING:
    from markdown_it.token import Token


_ATX_HEADING = re.compile(r"\n {0,3}(#{1,6})(?:[ \t]+([^\n]*))?(?=\n)")
_UNDERLINE = re.compile(r"\n {0,3}(=+|-+)[ \t]*(?=\n)")
_NO_PARAGRAPH = re.compile(r"\s*$| {4}|\t| *(?:[>#|]|[-*+](?:\s|$)|\d+[.)]\s|[-=_* ]+$)")
_QUOTE_LENGTH = 160


class Heading(NamedTuple):
    """A heading outside fences, comments and quotes, from the start of its line to the end."""

    level: int
    title: str
    start: int
    end: int


class Markdown:
    """One file's text. Offsets are into the whole file, and everything is worked out on first use."""

    def __init__(self, text: str, body_start: int = 0) -> None:
        self.text = text
        self.body_start = body_start
        self._last_line = (0, 1)

    @classmethod
    def of(cls, document: Document) -> "Markdown":
        return cls(document.text, document.body_start)

    def line_at(self, offset: int) -> int:
        """The line that holds an offset. Counting resumes from the last question, so a pass is linear."""
        known, line = self._last_line
        line += self.text.count("\n", known, offset) - self.text.count("\n", offset, known)
        self._last_line = offset, line
        return line

    def quote(self, start: int, end: int) -> str:
        """The line around a span, or a part of it if the line is long."""
        text, earliest = self.text, max(0, start - _QUOTE_LENGTH)
        first = text.rfind("\n", earliest, start) + 1 or earliest
        last = text.find("\n", start, end + _QUOTE_LENGTH)
        last = min(len(text), end + _QUOTE_LENGTH) if last < 0 else last
        if last - first > _QUOTE_LENGTH:
            if end - first > _QUOTE_LENGTH - 20:
                first = text.find(" ", max(first, start - _QUOTE_LENGTH // 2), start) + 1 or start
            if last - first > _QUOTE_LENGTH:
                space = text.rfind(" ", end, first + _QUOTE_LENGTH)
                last = space if space > 0 else min(last, end, first + 2 * _QUOTE_LENGTH)
        return text[first:last].strip()

    def in_fence(self, offset: int) -> bool:
        return _covers(self.fences, offset)

    def in_comment(self, offset: int) -> bool:
        return _covers(self.comments, offset)

    @property
    def fences(self) -> list[Span]:
        """Each fenced code block, from the start of its first line to the end of its last."""
        return self._hidden[0]

    @property
    def comments(self) -> list[Span]:
        """Each HTML comment outside fences and code spans."""
        return self._hidden[1]

    @cached_property
    def prose(self) -> str:
        """The text with frontmatter, fences and comments blanked out, so offsets and lines still hold."""
        return blanked(self.text, sorted([(0, self.body_start), *self.fences, *self.comments]))

    @cached_property
    def uncommented(self) -> str:
        """The text with frontmatter and comments blanked out."""
        return blanked(self.text, [(0, self.body_start), *self.comments])

    @cached_property
    def lowered(self) -> bytes:
        """The text in lower-case ASCII at one byte a character, for quick searches whose offsets hold."""
        return self.text.encode("ascii", "replace").lower()

    @cached_property
    def headings(self) -> list[Heading]:
        return self.headings_from(0)

    def headings_from(self, offset: int) -> list[Heading]:
        """The headings on the line that holds an offset, and after it."""
        first = self.text.rfind("\n", 0, offset) + 1
        text = f"\n{self.prose}\n"  # Every line then has a line end on each side; offsets are one too high.
        found = [
            Heading(len(match[1]), _atx_title(match[2] or ""), match.start(), match.end() - 1)
            for match in _ATX_HEADING.finditer(text, first)
        ]
        for match in _UNDERLINE.finditer(text, first + 1):
            start = text.rfind("\n", 0, match.start())
            title = text[start + 1 : match.start()]
            if not _NO_PARAGRAPH.match(title):
                found.append(Heading(1 if match[1][0] == "=" else 2, title.strip(), start, match.end() - 1))
        return sorted(found, key=lambda heading: heading.start)

    def section(self, index: int, headings: list[Heading] | None = None) -> Span:
        """What stands under heading number `index`, up to the next heading of its level or higher."""
        headings = headings or self.headings
        level = headings[index].level
        ends = (
            headings[later].start
            for later in range(index + 1, len(headings))
            if headings[later].level <= level
        )
        return min(headings[index].end + 1, len(self.text)), next(ends, len(self.text))

    def blocks(self) -> "list[Token]":
        """markdown-it's block tokens for the body, without comments. Their `map` counts the file's lines."""
        return block_parser().parse(self.uncommented)

    @cached_property
    def _hidden(self) -> tuple[list[Span], list[Span]]:
        return fences_and_comments(self.text, self.body_start)


def _atx_title(written: str) -> str:
    title = written.strip()
    bare = title.rstrip("#")
    return bare.rstrip() if not bare or bare[-1] in " \t" else title


def _covers(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, (offset, 1 << 62))
    return index > 0 and offset < spans[index - 1][1]
