"""JSON values, and their lines when a finding needs one."""

import json
import re
from functools import cached_property
from typing import Any

from skillgraph import limits
from skillgraph.files.text import UnreadableError
from skillgraph.model.document import KeyPath
from skillgraph.model.rules import files as rules

_TOKEN = r'"(?:[^"\\]++|\\.)*+"|[{}\[\],]|\n\s*|[^\s{}\[\],:"]+'
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
DEEPEST_LOCATED = 12


def load_json(text: str, path: str, most_values: int = limits.JSON_VALUES) -> Any:
    """The value in `text`. Raises UnreadableError, whose message never quotes the source."""
    if _has_more_values(text, most_values):
        message = f"The JSON was not read: it has over {most_values:,} values."
        raise UnreadableError(rules.OVER_LIMIT.at(path, None, message))
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if not text.strip():
            problem = "the file is empty"
        elif error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated string"):
            problem = "it ends too early, as if cut off or half-written"
        else:
            problem = f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at column {error.colno}"
        # In GBK and Shift JIS, half of a character can be a backslash, which breaks the syntax.
        advice = "Some of its bytes are not UTF-8: save it as UTF-8." if "\ufffd" in text else None
        finding = rules.SYNTAX.at(path, error.lineno, f"Not valid JSON: {problem}.", advice)
        raise UnreadableError(finding) from None
    except RecursionError:
        message = f"The JSON was not read: it nests over {limits.NESTING} levels deep."
        raise UnreadableError(rules.OVER_LIMIT.at(path, None, message)) from None
    except ValueError:
        message = "The JSON was not read: it holds a number with thousands of digits."
        raise UnreadableError(rules.OVER_LIMIT.at(path, None, message)) from None


def _has_more_values(text: str, most: int) -> bool:
    """Counted before parsing, as a few megabytes of JSON can become hundreds in memory."""
    if sum(map(text.count, ",[{")) <= most:
        return False
    # Commas in strings do not count. Each value has at most two strings: its key, and itself.
    return sum(map(_STRING.sub("", text, count=2 * most + 2).count, ",[{")) > most


class JsonLines:
    """Where each value of a valid JSON text stands. The text is scanned on the first question."""

    def __init__(self, text: str) -> None:
        self._text = text

    def line_of(self, *keys: str | int) -> int:
        """The line of the value at `keys`, or of its nearest parent that exists."""
        while keys and keys not in self._lines:
            keys = keys[:-1]
        return self._lines.get(keys, 1)

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        lines: dict[KeyPath, int] = {}
        # For each open container, its current index or key; None while an object awaits a key.
        at: list[Any] = []
        line = 1
        for match in re.finditer(_TOKEN, self._text):
            token = match[0]
            if token[0] == "\n":
                line += token.count("\n")
            elif token in ("}", "]"):
                at.pop()
            elif token == ",":
                at[-1] = at[-1] + 1 if isinstance(at[-1], int) else None
            else:
                is_key = bool(at) and at[-1] is None
                if is_key:
                    at[-1] = json.loads(token) if "\\" in token else token[1:-1]
                if at and len(at) <= DEEPEST_LOCATED and (is_key or isinstance(at[-1], int)):
                    lines[tuple(at)] = line
                if token in ("{", "["):
                    at.append(None if token == "{" else 0)
        return lines
