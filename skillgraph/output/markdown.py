"""Users' text inside Markdown that we write. It stays text in CommonMark and on GitHub."""

import re
from collections.abc import Collection, Iterable, Sequence

from skillgraph.wording import one_line, printable, without_terminal_codes

_INLINE_MARKUP = re.compile(r"[\\`*\[\]<>|~$&]|(?<![^\W_])_|_(?![^\W_])|(?<![^ ])#|:(?=//)|(?<=www)\.")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
# GitHub reads `@name` after escapes are undone. A word joiner keeps it from notifying anyone.
_NOTIFIES = re.compile(r"(?<!\w)(@)(?=\w)")


def escape(text: str) -> str:
    """One line that shows as written, in a paragraph, heading, list item or table cell."""
    escaped = _INLINE_MARKUP.sub(r"\\\g<0>", one_line(text))
    return _NOTIFIES.sub("\\1\u2060", _BLOCK_START.sub(r"\1\\", escaped))


def code(text: str) -> str:
    """One line as inline code. Empty text gives nothing."""
    text = one_line(text)
    ticks = "`" * (_longest_tick_run(text) + 1)
    padding = " " if text.startswith("`") or text.endswith("`") else ""
    return f"{ticks}{padding}{text}{padding}{ticks}" if text else ""


def fence(text: str, language: str = "text") -> str:
    """Any lines as a code block that they cannot close."""
    text = "\n".join(printable_lines(text))
    ticks = "`" * max(3, _longest_tick_run(text) + 1)
    return f"{ticks}{language}\n{text}\n{ticks}"


def table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, right: Collection[int] = ()) -> str:
    """A table whose cells are Markdown already, from `escape` or `code`. `right` are columns of numbers."""
    rule = ["---:" if index in right else "---" for index in range(len(headers))]
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in (headers, rule, *rows))


def printable_lines(text: str) -> list[str]:
    """The lines of a text with their spacing kept, and without what cannot be printed."""
    return [printable(line).expandtabs(4).rstrip() for line in without_terminal_codes(text).splitlines()]


def _cell(markdown: str) -> str:
    # A table splits at a bare `|` even inside code.
    return re.sub(r"(?<!\\)\|", r"\\|", markdown)


def _longest_tick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
