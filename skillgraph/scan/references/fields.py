"""References in frontmatter. Fields have no standard, so the words in a key decide what it declares."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from skillgraph.languages import Cue, kind_of
from skillgraph.model.config import RelationsConfig
from skillgraph.model.document import KeyPath, as_list, field_at
from skillgraph.model.reference import Kind, Reference, Relation
from skillgraph.runtimes import TOOL_PREFIX
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions
from skillgraph.scan.references.spellings import code_reference, file_reference

# The keys that give an edge in the graph without `--all`. Any other is a mention there.
_OWN_KEYS: dict[tuple[str, ...], tuple[Relation, Kind]] = {
    ("metadata", "workflow", "follows"): ("typically_follows", "typically_follows"),
    ("metadata", "workflow", "precedes"): ("typically_precedes", "typically_precedes"),
    ("agent",): ("delegates_to", "requires"),
    ("skills",): ("uses", "requires"),
}
_KIND_OF_KEY, _NAME_KEY, _NOTHING = Cue("{*field_keys}"), Cue("{=name_keys}|"), Cue("{=nothing}|null|~")
_LISTS_PARTS = Cue("{=part_labels}")
_NOUN = re.compile(r"(?:sub)?(skill|agent|command)s?|(mcp)(?:servers?)?")
_TOOL_KEYS = frozenset({"tools", "allowedtools"})
_TOOL = re.compile(
    rf"(Agent|Task|Skill)\((.*)\)|{TOOL_PREFIX}(?P<mcp>[\w-]+?)(?:__.*)?|(?P<server>[\w-]+)/.+"
)


def in_own_fields(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """The names under `metadata.workflow`, `agent` and `skills`."""
    fields = markdown.document.fields
    for keys, (relation, kind) in _OWN_KEYS.items():
        if keys[0] in fields and (value := field_at(fields, *keys)):
            wants = {"agent": "agent", "skills": "skill"}.get(keys[0])
            yield from _names(markdown, keys, value, relation=relation, kind=kind, wants=wants)


def in_other_fields(markdown: Markdown, options: ScanOptions) -> Iterator[Reference]:
    """The names under any other key that declares a relation, at any depth."""
    for place, value in _leaves(markdown.document.fields, ()):
        keys = tuple(key for key in place if isinstance(key, str))
        if place in _OWN_KEYS:
            continue
        if _squeezed(keys[-1]) in _TOOL_KEYS:
            yield from _tools(markdown, place, value)
        elif meaning := _meaning(keys, options.relations):
            kind, wants, is_stated = meaning
            # `dependencies` also holds packages, `skills` abilities and `agents` the runtimes that it suits.
            certain = is_stated and (
                wants in ("skill", "agent") or bool(_LISTS_PARTS.search(keys[-1].lower()))
            )
            yield from _names(markdown, place, value, kind=kind, wants=wants, certain=certain)


def _leaves(value: Any, place: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, (*place, key))
    elif value:
        yield place, value
        for index, inner in enumerate(value) if isinstance(value, list) else ():
            yield from _leaves(inner, (*place, index)) if isinstance(inner, Mapping) else ()


def _squeezed(key: str) -> str:
    return re.sub(r"[\s_-]", "", key.lower())


@lru_cache(maxsize=1024)
def _meaning(keys: tuple[str, ...], configured: RelationsConfig) -> tuple[Kind, str | None, bool] | None:
    """The kind that the innermost telling key declares, the type it asks for, and whether its words tell."""
    own = {_squeezed(key): kind for key, kind in configured}
    wants = None
    for key in map(_squeezed, reversed(keys)):
        noun = _NOUN.search(key)
        wants = wants or (noun and (noun[1] or noun[2]))
        rest = _NOUN.sub("", key)
        declared = _KIND_OF_KEY.fullmatch(rest)
        kind = own.get(key) or own.get(_squeezed(".".join(keys))) or (declared and kind_of(declared))
        if kind and not (_NAME_KEY.fullmatch(rest) and not noun):
            return kind, wants, True
        if not _NAME_KEY.fullmatch(rest):
            break
    # `skills` and `agents` alone say what is needed.
    return ("requires", wants, False) if wants and wants != "command" else None


def _tools(markdown: Markdown, place: KeyPath, value: Any) -> Iterator[Reference]:
    """`Agent(x)`, `Skill(x)` and `mcp__SERVER__tool`, separated by commas or spaces."""
    for tool in (tool for item in as_list(value) for tool in re.findall(r"(?:\([^()]*\)|\S)+", item)):
        if match := _TOOL.fullmatch(tool):
            wants = {"Skill": "skill", None: "mcp"}.get(match[1], "agent")
            names = (match[2] or match["mcp"] or match["server"] or "").replace(" *", "").replace(":*", "")
            yield from _names(markdown, place, names, tool, kind="requires", wants=wants, certain=False)


def _names(
    markdown: Markdown, place: KeyPath, value: Any, within: str = "", **meaning: Any
) -> Iterator[Reference]:
    """`within` is the text around the names in the field, if they are only a part of it."""
    document, text, position = markdown.document, markdown.text, 0
    keys = [key for key in place if isinstance(key, str)]
    meaning.update(certain=meaning.get("certain", True), confidence="explicit", cue=".".join(keys))
    for index, entry in enumerate(value if isinstance(value, list) else [value]):
        position = max(position, _value_start(markdown, document.line_of(*place, index), keys[-1]))
        position = max(position, text.find(within, position, markdown.body_start))
        for item in _items(entry):
            if item and not _NOTHING.fullmatch(item.lower()):
                found = file_reference(item, document.path) or _reference(item.strip("` ") or item)
                # YAML gives the line of a value, but not the place of each name in it.
                start = text.find(found.written, position, markdown.body_start)
                yield markdown.placed(found._replace(**meaning), max(start, position))
                position = max(position, start + len(found.written))


def _value_start(markdown: Markdown, line: int, key: str) -> int:
    """The offset of a line of the frontmatter, or of what follows `key:` on it."""
    *before, own = markdown.text[: markdown.body_start].split("\n")[:line]
    return sum(map(len, before)) + len(before) + (own.find(f"{key}:") + len(key) if f"{key}:" in own else 0)


def _items(entry: object) -> list[str]:
    """The specification allows only text under `metadata`, so authors quote a list: "[plan, test]"."""
    if isinstance(entry, str) and entry.startswith("[") and entry.endswith("]"):
        return [item.strip("[]\"' ") for item in as_list(entry[1:-1])]
    return as_list(entry) if isinstance(entry, str) else []


def _reference(item: str) -> Reference:
    if item.endswith(")"):  # As in a statement, parentheses after a name are a comment.
        item = item.partition(" (")[0].rstrip("` ")
    reference = code_reference(item)
    if reference is None or (" " in item and not reference.certain):
        return Reference("name", item, None, item)
    return reference
