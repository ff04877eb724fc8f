"""A cursor over parsed JSON or YAML that knows its line and never raises on a shape it did not expect."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from skillgraph.files.json_data import DEEPEST_LOCATED
from skillgraph.wording import one_line

LineOf = Callable[..., int | None]

# Beyond this, a number is a slip, and sums of such numbers would overflow.
_LARGEST = 1e15
_SAMPLED_AT_EACH_END = 100
_CANVAS_KEYS = frozenset(
    {"position", "positionAbsolute", "width", "height", "selected", "dragging", "zIndex", "measured"}
    | {"sourcePosition", "targetPosition", "draggable", "selectable", "x", "y"}
)


def _no_line(*keys: str | int) -> None:
    return None


class Value:
    """A value in a file. One that is missing has `raw` None and the line of its nearest parent.

    `include_values` says that the user asked to see what this file's conditions compare with.
    """

    __slots__ = ("_line_of", "_parent", "include_values", "key", "path", "raw")

    def __init__(
        self, raw: Any, path: str = "", line_of: LineOf = _no_line, include_values: bool = False
    ) -> None:
        self.raw = raw
        self.path = path
        self.include_values = include_values
        self._line_of = line_of
        # The field name or index that it stands under.
        self.key: str | int | None = None
        self._parent: Value | None = None

    def __getitem__(self, key: str) -> "Value":
        return self.child(key, self.raw.get(key) if isinstance(self.raw, dict) else None)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.raw, dict) and key in self.raw

    def __iter__(self) -> Iterator["Value"]:
        """A list's items. Anything else has none."""
        if isinstance(self.raw, list):
            for index, item in enumerate(self.raw):
                yield self.child(index, item)

    def __bool__(self) -> bool:
        """Whether it holds anything. Zero and false do; blank text and empty containers do not."""
        if isinstance(self.raw, str):
            return bool(self.raw.strip())
        return bool(self.raw) or isinstance(self.raw, int | float)

    def first(self, *keys: str) -> "Value":
        """The first of these fields that holds anything, in snake_case or camelCase."""
        if isinstance(self.raw, dict):
            for key in keys:
                for spelling in _spellings(key):
                    if spelling in self.raw and (found := self[spelling]):
                        return found
        return self[keys[0]]

    def entries(self) -> list[tuple[str, "Value"]]:
        """An object's fields. Anything else has none."""
        return [(key, self[key]) for key in self.raw] if self.is_object else []

    def sample(self) -> list["Value"]:
        """The first and last items of a list: enough to recognise it by, and cheap however long it is."""
        indexes = range(len(self.raw) if self.is_list else 0)
        ends = {*indexes[:_SAMPLED_AT_EACH_END], *indexes[-_SAMPLED_AT_EACH_END:]}
        return [self.child(index, self.raw[index]) for index in sorted(ends)]

    def objects(self) -> list["Value"]:
        """The objects in a list, or this one object."""
        return [self] if self.is_object else [item for item in self if item.is_object]

    def walk(self) -> Iterator["Value"]:
        """This value and all inside it, in the order of the file."""
        pending = [self]
        while pending:
            value = pending.pop()
            yield value
            inner = [each for _, each in value.entries()] if value.is_object else list(value)
            pending.extend(reversed(inner))

    @property
    def is_object(self) -> bool:
        return isinstance(self.raw, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.raw, list)

    @property
    def line(self) -> int | None:
        keys, value = [], self
        while value._parent is not None:
            keys.append(value.key)
            value = value._parent
        return self._line_of(*keys[::-1][:DEEPEST_LOCATED])

    @property
    def text(self) -> str:
        """A scalar as text. Anything else is empty."""
        if isinstance(self.raw, str):
            return self.raw
        if isinstance(self.raw, float) and self.raw.is_integer():
            return str(int(self.raw))  # Some tools save the id 1 as 1.0.
        return json.dumps(self.raw) if isinstance(self.raw, int | float) else ""

    @property
    def label(self) -> str:
        """`text` on one line."""
        return one_line(self.text)

    @property
    def number(self) -> float | None:
        """The value, if it is a number of a usable size."""
        return self.raw if type(self.raw) in (int, float) and abs(self.raw) < _LARGEST else None

    @property
    def whole_number(self) -> int | None:
        """The value, if it is an integer of a usable size."""
        return self.raw if type(self.raw) is int and abs(self.raw) < _LARGEST else None

    @property
    def is_true(self) -> bool:
        """Whether it says yes, as JSON or YAML do."""
        return self.text.strip().lower() in ("true", "yes", "on", "1")

    def digest(self) -> str:
        """A hash of a step's definition, without what only says where it sits on a canvas."""
        definition = self.raw
        if self.is_object:
            definition = _off_canvas(definition)
            if isinstance(definition.get("data"), dict):
                definition["data"] = _off_canvas(definition["data"])
        try:
            return hashlib.sha256(json.dumps(definition, sort_keys=True).encode()).hexdigest()
        except RecursionError:
            return ""

    def child(self, key: str | int, raw: Any) -> "Value":
        """The value `raw`, which stands under a field name or an index of this one."""
        child = Value(raw, self.path, self._line_of, self.include_values)
        child.key, child._parent = key, self
        return child


@cache
def _spellings(key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([key, re.sub(r"_([a-z])", lambda match: match[1].upper(), key)]))


def _off_canvas(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in _CANVAS_KEYS}
