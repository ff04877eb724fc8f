"""YAML with every scalar kept as its author wrote it, and with bounds on nesting and aliases.

The values are built from PyYAML's parser events. Its loaders turn `no` into False and `1.10` into 1.1,
recurse without limit, and forget lines; one pass over the events avoids all three.
"""

import math
import sys
from typing import Any, NamedTuple

import yaml

from skillgraph import limits
from skillgraph.files.text import UnreadableError
from skillgraph.model.document import KeyPath
from skillgraph.model.rules import files as rules

_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class YamlData(NamedTuple):
    """A parsed document, the line of each key and item, and the keys that were repeated."""

    value: Any
    lines: dict[KeyPath, int]
    repeats: list[tuple[str, int]]


def load_yaml(
    text: str, path: str, *, first_line: int = 1, nulls: bool = False, most_values: float = math.inf
) -> YamlData:
    """The first document in `text`. With `nulls`, an unquoted `null`, `~` or nothing is None.

    Raises UnreadableError, whose message never quotes the source: a line of it may hold a secret.
    """
    try:
        parser = _Parser(text)
        return _Builder(parser, path, first_line, nulls, most_values).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = min(mark.line, text.rstrip().count("\n")) + first_line if mark else None
        raise UnreadableError(rules.SYNTAX.at(path, line, f"Not valid YAML: {error.problem}.")) from None
    except (yaml.YAMLError, UnicodeError):
        message = "Not valid YAML: it holds a control character."
        raise UnreadableError(rules.SYNTAX.at(path, None, message)) from None


def single_quoted(text: str) -> str:
    """Text as a YAML scalar."""
    return "'" + text.replace("'", "''") + "'"


class _Builder:
    def __init__(self, parser: Any, path: str, first_line: int, nulls: bool, most_values: float) -> None:
        self._next = parser.get_event
        self._path = path
        self._first_line = first_line
        self._nulls = nulls
        self._most_values = most_values
        self._lines: dict[KeyPath, int] = {}
        self._repeats: list[tuple[str, int]] = []
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = 0
        self._aliased = 0
        self._deepest = 0

    def document(self) -> YamlData:
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return YamlData(None, {}, [])
        value = self._value(self._next(), ())
        self._next()
        self._next()  # Text left over after the document is a syntax error, raised here.
        return YamlData(value, self._lines, self._repeats)

    def _value(self, event: Any, at: KeyPath) -> Any:
        kind = type(event)
        size_before = self._size
        if size_before > self._most_values:
            message = f"The YAML was not read: it has over {self._most_values:,} values."
            raise UnreadableError(rules.OVER_LIMIT.at(self._path, None, message))
        value: Any
        if kind is yaml.ScalarEvent:
            value = event.value
            self._size += 1 + len(value) // 100
            if self._nulls and not event.style and value in _NULLS:
                value = None
        elif kind is yaml.AliasEvent:
            return self._alias(event, at)
        else:
            self._size += 1
            self._reach(len(at), event)
            value = self._mapping(at) if kind is yaml.MappingStartEvent else self._sequence(at)
        if event.anchor:
            height = max(0, self._deepest - len(at)) if kind is not yaml.ScalarEvent else 0
            self._anchors[event.anchor] = value, self._size - size_before, height
        return value

    def _sequence(self, at: KeyPath) -> list[Any]:
        items: list[Any] = []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            place = (*at, len(items))
            self._lines[place] = event.start_mark.line + self._first_line
            items.append(self._value(event, place))
        return items

    def _mapping(self, at: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            plain = type(event) is yaml.ScalarEvent and not event.anchor
            # Thousands of files have the same few keys.
            key = sys.intern(event.value) if plain else str(self._value(event, (*at, "?")))
            place, line = (*at, key), event.start_mark.line + self._first_line
            value = self._value(self._next(), place)
            if key == "<<":
                for source in reversed(value) if isinstance(value, list) else [value]:
                    merged.update(source if isinstance(source, dict) else {})
                continue
            if key in own:
                self._repeats.append((key, line))
            own[key] = value
            self._lines[place] = line
        return merged | own if merged else own

    def _alias(self, event: Any, at: KeyPath) -> Any:
        line = event.start_mark.line + self._first_line
        if event.anchor not in self._anchors:
            raise UnreadableError(rules.SYNTAX.at(self._path, line, "Not valid YAML: undefined alias."))
        value, size, height = self._anchors[event.anchor]
        self._size += size
        self._aliased += size
        self._reach(len(at) + height, event)
        if self._aliased > limits.ALIAS_VALUES:
            message = f"The YAML was not read: its aliases expand to over {limits.ALIAS_VALUES:,} values."
            raise UnreadableError(rules.OVER_LIMIT.at(self._path, line, message))
        return value

    def _reach(self, depth: int, event: Any) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            message = f"The YAML was not read: it nests over {limits.NESTING} levels deep."
            line = event.start_mark.line + self._first_line
            raise UnreadableError(rules.OVER_LIMIT.at(self._path, line, message))
