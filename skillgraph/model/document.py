"""A file's text and frontmatter, and its fields as the types that users mean."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

KeyPath = tuple[str | int, ...]

# A comma inside brackets belongs to its item, as in `Bash(git add, git commit)`.
_COMMA_ITEM = re.compile(r"(?:\([^()]*\)|[^,，、\n])+")
_QUOTE_LENGTH = 160
# Work goes through the files one by one, and asks for each text many times.
_decoded = lru_cache(maxsize=4)(bytes.decode)


@dataclass(frozen=True, eq=False)
class Document:
    """A Markdown file. Its frontmatter `fields` hold text, lists and mappings only."""

    path: str
    # Kept as UTF-8, because one emoji makes a str take four bytes for every character.
    utf8: bytes = field(repr=False)
    body_start: int = 0
    fields: Mapping[str, Any] = field(default_factory=dict)
    field_lines: Mapping[KeyPath, int] = field(default_factory=dict, repr=False)
    # Whether the file is saved with a byte order mark, which its text leaves out.
    has_bom: bool = field(default=False, repr=False)

    @property
    def text(self) -> str:
        """The whole file, with `\\n` line ends. The body starts at offset `body_start`."""
        return _decoded(self.utf8)

    @property
    def body(self) -> str:
        """The text after the frontmatter."""
        return self.text[self.body_start :]

    @property
    def lines_of_frontmatter(self) -> int:
        return self.utf8[: self.body_start * 4].decode(errors="ignore").count("\n", 0, self.body_start)

    def shared_lines(self, other: "Document") -> float:
        """The share of two bodies' lines that both have. It is 1 only if they are the same."""
        if self.body.strip() == other.body.strip():
            return 1.0
        one, two = ({line.strip() for line in each.body.split("\n")} - {""} for each in (self, other))
        return min(0.99, len(one & two) / len(one | two))

    def line_of(self, *keys: str | int) -> int:
        """The line of a frontmatter field, or of its nearest parent that exists."""
        while keys and keys not in self.field_lines:
            keys = keys[:-1]
        return self.field_lines.get(keys, 1)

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


def field_at(fields: Any, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        if not isinstance(fields, Mapping):
            return None
        fields = fields.get(key)
    return fields


def as_text(value: Any) -> str | None:
    """A field as text. None if it is empty or no scalar."""
    return value.strip() or None if isinstance(value, str) else None


def as_list(value: Any) -> list[str]:
    """A field as a list, whether written as one or separated by commas."""
    if isinstance(value, str):
        value = _COMMA_ITEM.findall(value)
    if not isinstance(value, list):
        return []
    return [item.strip() for item in value if isinstance(item, str) and item.strip()]


def as_flag(value: Any) -> bool | None:
    """A field as true or false, in any spelling that runtimes accept. None if it is neither."""
    word = str(value).strip().lower()
    return word in ("true", "yes", "on", "1") or (False if word in ("false", "no", "off", "0") else None)
