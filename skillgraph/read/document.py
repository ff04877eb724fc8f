"""A Markdown file as a Document, and its fields as the types that users mean."""

import os
import re
from collections.abc import Mapping
from typing import Any

from skillgraph import limits
from skillgraph.model.catalog import Document
from skillgraph.model.finding import Finding
from skillgraph.read.frontmatter import read_frontmatter
from skillgraph.read.text import read_text

# A comma inside brackets belongs to its item, as in `Bash(git add, git commit)`.
_COMMA_ITEM = re.compile(r"(?:\([^()]*\)|[^,，、\n])+")


def read_document(file: str | os.PathLike[str], path: str) -> tuple[Document, list[Finding]]:
    """Read `file`, which findings call `path`. Raises UnreadableError if there is no text to be had."""
    text, findings = read_text(file, path, limits.MARKDOWN_BYTES)
    fields, lines, body_start, more = read_frontmatter(text, path)
    return Document(path, text.encode(), body_start, fields, lines), findings + more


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
