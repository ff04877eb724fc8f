"""Comments that silence findings: `<!-- skillgraph-ignore: link-dead -->`, or the same after `#` in YAML."""

import re
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model.document import Document
from skillgraph.model.paths import is_markdown
from skillgraph.scan.markdown import Markdown, OverLimitError

_MARK = "skillgraph-ignore"
_COMMENT = re.compile(rf"(?:<!--|(?<!\S)#)\s*{_MARK}(?![\w-]):?(?P<codes>(?:(?!--)[\w\s,-])*)")


class Silence(NamedTuple):
    """A comment's own line, and the rules it names. With none, it silences all."""

    line: int
    codes: tuple[str, ...]


def may_silence(document: Document, line: int) -> bool:
    """Whether its file may hold a comment for a line or any later one. Secrets are blanked in frontmatter."""
    is_whole = bool(document.utf8) and line > document.lines_of_frontmatter + 1
    return not is_whole or _MARK.encode() in document.utf8


def read_silences(file: Path) -> dict[int, Silence]:
    """A file's comments by the line they silence: their own, or the next with text if they stand alone."""
    try:
        text, _ = read_text(file, file.name, limits.FLOW_BYTES)
    except UnreadableError:
        return {}
    if _MARK not in text or file.suffix.lower() == ".json":
        return {}
    silences: dict[int, Silence] = {}
    waiting, offset = None, 0
    markdown = Markdown(Document(file.name, text.encode())) if is_markdown(file.name) else None
    for number, line in enumerate(text.split("\n"), 1):
        if waiting and line.strip():
            silences[number], waiting = waiting, None
        match = _COMMENT.search(line) if _MARK in line else None
        if match and not (markdown and _is_quoted(markdown, offset + match.start())):
            silence = Silence(number, tuple(match["codes"].replace(",", " ").split()))
            silences[number] = silence
            if not line[: match.start()].strip(" \t>") and not line.partition("-->")[2].strip():
                waiting = silence
        offset += len(line) + 1
    return silences


def _is_quoted(markdown: Markdown, offset: int) -> bool:
    """A comment in a code span is only spoken of."""
    try:
        return markdown.code_span_at(offset) is not None
    except OverLimitError:
        return False
