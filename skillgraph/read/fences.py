"""Where the code fences and HTML comments of a Markdown text are.

A full parse of a large root takes seconds, so a scan finds the fences, and markdown-it decides only where
the scan meets something that depends on the blocks around it. A test holds the two to the same answers.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Span = tuple[int, int]

_FENCE_LEAD = re.compile(r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*")
_LIST_ITEM = re.compile(r" *(?:[-*+]|\d{1,9}[.)]) {1,4}(?=\S)")
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


@cache
def block_parser() -> "MarkdownIt":
    """markdown-it for blocks alone. HTML is off, because authors write `<HARD-GATE>` as text."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "text_join"])


def fences_and_comments(text: str, body_start: int) -> tuple[list[Span], list[Span]]:
    """The spans of each kind, in order. Neither kind starts inside the other."""
    fences: list[Span] = []
    comments: list[Span] = []
    position, unsure = body_start, False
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
    return list(_parsed_fences(text, body_start, comments)) if unsure else fences, comments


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
    for token in block_parser().parse(blanked(text, [(0, body_start), *comments])):
        if token.type == "fence" and token.map:
            yield starts[token.map[0]], starts[token.map[1]] - 1


def blanked(text: str, spans: list[Span]) -> str:
    """A text with spaces in these spans, which are in order. Offsets and lines still hold."""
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
