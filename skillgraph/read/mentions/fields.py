"""References in frontmatter."""

from collections.abc import Iterator

from skillgraph.model.document import Document, as_list, field_at
from skillgraph.model.mention import Confidence, Mention, Relation
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.items import file_reference
from skillgraph.read.mentions.syntax import Reference, code_reference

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


def field_mentions(document: Document, markdown: Markdown) -> Iterator[Mention]:
    """The names in the fields that hold references."""
    lines: list[str] = []
    for keys, relation, confidence in _FIELDS:
        value = field_at(document.fields, *keys) if keys[0] in document.fields else None
        if not value:
            continue
        lines = lines or markdown.text[: markdown.body_start].split("\n")
        for index, entry in enumerate(value if isinstance(value, list) else [value]):
            start = min(document.line_of(*keys, index), len(lines))
            for item in _items(entry):
                if not item or item.lower() in _NO_VALUE:
                    continue
                reference = file_reference(item, document.path) or _reference(item.strip("`"))
                # A folded value runs on over the lines after its key.
                near = range(start, min(start + 20, len(lines) + 1))
                line = next((number for number in near if reference.written in lines[number - 1]), start)
                yield Mention(
                    *reference[:4],
                    line,
                    lines[line - 1].strip()[:200].rstrip(),
                    relation,
                    confidence,
                    # `dependencies` also holds packages.
                    certain=keys[-1] != "dependencies",
                )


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
