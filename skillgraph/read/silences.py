"""Comments that silence findings: `<!-- skillgraph-ignore: link-dead -->`, or the same after `#` in YAML."""

import re
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.read.text import UnreadableError, read_text

_MARK = "skillgraph-ignore"
_COMMENT = re.compile(rf"(?:<!--|(?<!\S)#)\s*{_MARK}(?![\w-]):?(?P<codes>(?:(?!--)[\w\s,-])*)")


class Silence(NamedTuple):
    """A comment's own line, and the rules it names. With none, it silences all."""

    line: int
    codes: tuple[str, ...]


def read_silences(file: Path) -> dict[int, Silence]:
    """A file's comments by the line they silence: their own, or the next with text if they stand alone."""
    try:
        text, _ = read_text(file, file.name, limits.FLOW_BYTES)
    except UnreadableError:
        return {}
    if _MARK not in text or file.suffix.lower() == ".json":
        return {}
    silences: dict[int, Silence] = {}
    waiting = None
    for number, line in enumerate(text.split("\n"), 1):
        if waiting and line.strip():
            silences[number], waiting = waiting, None
        match = _COMMENT.search(line) if _MARK in line else None
        if match and not line.count("`", 0, match.start()) % 2:
            silence = Silence(number, tuple(match["codes"].replace(",", " ").split()))
            silences[number] = silence
            if not line[: match.start()].strip(" \t>") and not line.partition("-->")[2].strip():
                waiting = silence
    return silences
