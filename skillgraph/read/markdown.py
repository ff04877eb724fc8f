"""The structure of a Markdown file: its code fences, comments and headings.

A full parse of a large root takes seconds, so a scan finds the fences, and markdown-it decides only where
the scan meets something that depends on the blocks around it. A test holds the two to the same answers.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from skillgraph.model.catalog import Document

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Span = tuple[int, int]

_FENCE_LEAD = re.compile(r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*")
_ATX_HEADING = re.compile(r"\n {0,3}(#{1,6})(?:[ \t]+([^\n]*))?(?=\n)")
_UNDERLINE = re.compile(r"\n {0,3}(=+|-+)[ \t]*(?=\n)")
_NO_PARAGRAPH = re.compile(r"\s*$| {4}|\t| *(?:[>#|]|[-*+](?:\s|$)|\d+[.)]\s|[-=_* ]+$)")
_LIST_ITEM = re.compile(r" *(?:[-*+]|\d{1,9}[.)]) {1,4}(?=\S)")
_QUOTE_LENGTH = 160
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Heading(NamedTuple):
    """A heading outside fences, comments and quotes, from the start of its line to the end."""

    level: int
    title: str
    start: int
    end: int


@cache
def block_parser() -> "MarkdownIt":
    """markdown-it for blocks alone. HTML is off, because authors write `<HARD-GATE>` as text."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "text_join"])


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
        return _blanked(self.text, sorted([(0, self.body_start), *self.fences, *self.comments]))

    @cached_property
    def uncommented(self) -> str:
        """The text with frontmatter and comments blanked out."""
        return _blanked(self.text, [(0, self.body_start), *self.comments])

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
        text = self.text
        fences: list[Span] = []
        comments: list[Span] = []
        position, unsure = self.body_start, False
        # Searching for one character is many times quicker than for three, and most files lack two of these.
        upcoming = {"```": -1} | {mark: -1 for mark, sign in (("~~~", "~"), ("<!--", "!")) if sign in text}
        while True:
            for mark, at in upcoming.items():
                if at < position:
                    at = text.find(mark, position)
                    upcoming[mark] = len(text) if at < 0 else at
            mark = min(upcoming, key=upcoming.__getitem__)
            start = upcoming[mark]
            if start == len(text):
                break
            if mark == "<!--":
                span = _comment_at(text, start)
                comments += [span] if span else []
            else:
                span, sure = _fence_at(text, start)
                fences += [span] if span else []
                unsure = unsure or not sure
            position = span[1] if span else _line_end(text, start) if mark != "<!--" else start + 4
        return list(_parsed_fences(text, self.body_start, comments)) if unsure else fences, comments


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _fence_at(text: str, start: int) -> tuple[Span | None, bool]:
    """The fence that opens at `start`, if any, and whether the answer holds whatever blocks surround it."""
    line_start, line_end = text.rfind("\n", 0, start) + 1, _line_end(text, start)
    lead, character = text[line_start:start], text[start]
    info = text[start:line_end].lstrip(character)
    if (character == "`" and "`" in info) or (lead and not _FENCE_LEAD.fullmatch(lead)):
        return None, True
    marker = text[start : line_end - len(info)]
    position = line_end
    while (closing := text.find(marker, position)) >= 0:
        position = _line_end(text, closing)
        closing_line = text.rfind("\n", 0, closing) + 1
        before = text[closing_line:closing]
        if before.strip(" \t>" if ">" in lead else " \t") or text[closing:position].rstrip(" \t").strip(
            character
        ):
            continue
        if not lead and len(before.expandtabs(4)) > 3:
            continue
        sure = not lead or (before == lead and _is_plainly_indented(text, lead, line_start, closing_line))
        return (line_start, position), sure
    return (line_start, len(text)), not lead


def _is_plainly_indented(text: str, lead: str, first_line: int, last_line: int) -> bool:
    """Whether no line of an indented fence leaves its list item, and the indent is too small to mean code."""
    if lead.strip(" ") or not all(
        line.startswith(lead) or not line.strip() for line in text[first_line:last_line].split("\n")
    ):
        return False
    if len(lead) < 4:
        return True
    above = text[max(0, first_line - 2000) : first_line].split("\n")[1:]
    outer = next((line for line in reversed(above) if line.strip() and not line.startswith(lead)), "")
    item = _LIST_ITEM.match(outer)
    return item is not None and not outer.startswith("    ") and item.end() <= len(lead) < item.end() + 4


def _comment_at(text: str, start: int) -> Span | None:
    earliest = max(0, start - 1000)
    before = text[text.rfind("\n", earliest, start) + 1 or earliest : start]
    if before.count("`") % 2 or before.endswith("\\"):
        return None
    # One that starts inside a paragraph must end in it. Unclosed, it is text, and so hides nothing.
    inline = bool(before.strip(" \t>"))
    end = text.find("-->", start + 2, start + (2000 if inline else 200_000))
    return None if end < 0 or (inline and "\n\n" in text[start:end]) else (start, end + 3)


def _parsed_fences(text: str, body_start: int, comments: list[Span]) -> Iterator[Span]:
    starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
    for token in block_parser().parse(_blanked(text, [(0, body_start), *comments])):
        if token.type == "fence" and token.map:
            yield starts[token.map[0]], starts[token.map[1]] - 1


def _atx_title(written: str) -> str:
    title = written.strip()
    bare = title.rstrip("#")
    return bare.rstrip() if not bare or bare[-1] in " \t" else title


def _covers(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, (offset, 1 << 62))
    return index > 0 and offset < spans[index - 1][1]


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        if end > position:
            start = max(start, position)
            pieces += [
                text[position:start],
                text[start:end].encode("ascii", "replace").translate(_BLANK).decode(),
            ]
            position = end
    return "".join([*pieces, text[position:]])
