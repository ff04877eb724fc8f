"""References in frontmatter."""

from collections.abc import Iterator

from skillgraph.model.document import as_list, field_at
from skillgraph.model.reference import Confidence, Reference, Relation
from skillgraph.read.markdown import Markdown
from skillgraph.read.references.options import ScanOptions
from skillgraph.read.references.spellings import code_reference, file_reference

_FIELDS: tuple[tuple[tuple[str, ...], Relation, Confidence], ...] = (
    (("metadata", "workflow", "follows"), "typically_follows", "explicit"),
    (("metadata", "workflow", "precedes"), "typically_precedes", "explicit"),
    (("agent",), "delegates_to", "explicit"),
    (("skills",), "uses", "explicit"),
    (("related",), "related", "heuristic"),
    (("dependencies",), "related", "heuristic"),
    (("metadata", "related"), "related", "heuristic"),
    (("metadata", "dependencies"), "related", "heuristic"),
)
_NO_VALUE = frozenset({"null", "~", "none", "nothing", "n/a"})


def in_fields(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """The names in the fields that hold references."""
    document = markdown.document
    for keys, relation, confidence in _FIELDS:
        value = field_at(document.fields, *keys) if keys[0] in document.fields else None
        position = 0
        for index, entry in enumerate(value if isinstance(value, list) else [value] if value else ()):
            position = max(position, _value_start(markdown, document.line_of(*keys, index), keys[-1]))
            for item in _items(entry):
                if item and item.lower() not in _NO_VALUE:
                    found = file_reference(item, document.path) or _reference(item.strip("` ") or item)
                    # YAML gives the line of a value, but not the place of each name in it.
                    start = markdown.text.find(found.written, position, markdown.body_start)
                    # `dependencies` also holds packages.
                    certain = keys[-1] != "dependencies"
                    found = found._replace(certain=certain, relation=relation, confidence=confidence)
                    yield markdown.placed(found, max(start, position))
                    position = max(position, start + len(found.written))


def _value_start(markdown: Markdown, line: int, key: str) -> int:
    """The offset of a line of the frontmatter, or of what follows `key:` on it."""
    *before, own = markdown.text[: markdown.body_start].split("\n")[:line]
    return sum(map(len, before)) + len(before) + (own.find(f"{key}:") + len(key) if f"{key}:" in own else 0)


def _items(entry: object) -> list[str]:
    """The specification allows only text under `metadata`, so authors quote a list: "[plan, test]"."""
    if isinstance(entry, str) and entry.startswith("[") and entry.endswith("]"):
        return [item.strip("[]\"' ") for item in as_list(entry[1:-1])]
    return as_list(entry)


def _reference(item: str) -> Reference:
    if item.endswith(")"):  # As in a statement, parentheses after a name are a comment.
        item = item.partition(" (")[0].rstrip("` ")
    reference = code_reference(item)
    if reference is None or (" " in item and not reference.certain):
        return Reference("name", item, None, item)
    return reference
