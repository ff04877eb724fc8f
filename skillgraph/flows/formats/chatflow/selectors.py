"""The selectors by which a CHAT_FLOW's nodes read each other's results, and what is wrong with them."""

import json
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from skillgraph.flows.formats.chatflow.reader import UUID, Node
from skillgraph.flows.formats.faults import Faults, quoted, step_name
from skillgraph.flows.formats.value import Value
from skillgraph.flows.order import not_upstream
from skillgraph.model.flow import START
from skillgraph.model.rules import flows as rules

if TYPE_CHECKING:
    from skillgraph.flows.order import Order

# The first items of a list that name no node, and those that a node's id follows.
_SCOPES = ("SYSTEM", "SELF")
_KINDS = ("TOOL", "CODE", "LLM", "AGENT", "EXTRACT", "HUMAN_REVIEW", "NODE")
# The keys of the object form that hold a node's key.
_NODE_KEYS = ("tool", "tool_status", "toolStatus", "code", "llm", "node", "extract")
_SELECTOR_FIELDS = ("selector", "variableselector", "valueselector", "queryselector")
_NOT_EVALUATED = ("key", "title", "name", "desc", "description", "code", "source_code", "sourceCode")
_METADATA_PATH = re.compile(r"(?<![\w./-])metadata\.[A-Za-z_]")
_IN_TEXT = re.compile(r"\[\[var:\s*")
_LONGEST_IN_TEXT = 1000


class _Read(NamedTuple):
    """A field that reads the node `name`. Without `has_kind`, `name` is the list's first item."""

    field: Value
    name: str
    has_kind: bool = True


def check_selectors(nodes: list[Node], graph: "Order", faults: Faults) -> None:
    """What each node reads must come from upstream, and never from metadata."""
    by_name = {node.source.first("node_id", "id").text: node for node in nodes}
    by_name |= {node.step.label: node for node in nodes} | {node.step.id: node for node in nodes}
    by_name.pop("", None)
    known: list[tuple[Node, Node, Value]] = []
    for node in nodes:
        for read in _reads(node, by_name):
            _check_name(node, read, by_name.get(read.name), graph, faults)
            if read.name in by_name:
                known.append((by_name[read.name], node, read.field))
    late = not_upstream(graph, [(other.step.id, node.step.id) for other, node, _ in known])
    for other, node, field in known:
        if (other.step.id, node.step.id) in late:
            predicate = f"has a selector that reads {step_name(other.step)}, which is not upstream of it"
            faults.of(node, rules.SELECTOR, field, predicate, "Read a node that comes before this one.")


def _check_name(node: Node, read: _Read, named: Node | None, graph: "Order", faults: Faults) -> None:
    field, name, has_kind = read
    if has_kind and (named or name == START):
        return
    if named:
        kind = named.category if named.category in _KINDS else "NODE"
        predicate = f"has a selector that starts with the node {quoted(name)}, and not with its kind"
        faults.of(node, rules.UNKNOWN_SELECTOR, field, predicate, f'Put "{kind}" before it.')
    elif has_kind or UUID.fullmatch(name):
        advice = faults.nearest(name, graph.nodes, "Name a node that comes before this one.")
        what = f"the unknown node {quoted(name)}" if name else "no node"
        faults.of(node, rules.SELECTOR, field, f"has a selector that names {what}", advice)
    elif name.partition(".")[0] == "metadata":
        faults.of(
            node, rules.METADATA, field, "uses a metadata path", "Get the value from a tool or a variable."
        )
    else:
        advice = f"Start it with SYSTEM or SELF, or with one of {', '.join(_KINDS)} and then a node."
        predicate = f"has a selector that starts with the unknown word {quoted(name)}"
        faults.of(node, rules.UNKNOWN_SELECTOR, field, predicate, advice)


def _reads(node: Node, names: Collection[str]) -> Iterator[_Read]:
    for field in node.source.walk():
        key = str(field.key).replace("_", "").lower()
        if key in _SELECTOR_FIELDS:
            yield from _read_by(field.raw, field)
        elif key == "additionaldata":
            for each in (field, *field, *(value for _, value in field.entries())):
                yield from _read_unless_constant(each, names)
        elif key == "assignments":
            for each in field:
                yield from _read_unless_constant(each["source"], names)
        if isinstance(field.raw, str) and field.key not in _NOT_EVALUATED:
            for selector in _selectors_in(field.raw):
                yield from _read_by(selector, field)
            if _METADATA_PATH.search(field.raw):
                yield _Read(field, "metadata", has_kind=False)


def _read_by(selector: Any, field: Value) -> Iterator[_Read]:
    """What a selector in either form reads, unless that is no node."""
    if isinstance(selector, dict):
        if name := Value(selector).first(*_NODE_KEYS).text:
            yield _Read(field, name)
    elif isinstance(selector, list):
        first, second, *_ = (Value(item).text for item in [*selector[:2], None, None])
        if first in _KINDS:
            yield _Read(field, second)
        elif first and first not in _SCOPES and not _METADATA_PATH.match(first):
            yield _Read(field, first, has_kind=False)


def _read_unless_constant(field: Value, names: Collection[str]) -> Iterator[_Read]:
    """For a field that may also hold a plain list."""
    return (read for read in _read_by(field.raw, field) if read.has_kind or read.name in names)


def _selectors_in(text: str) -> Iterator[Any]:
    """The JSON of each `[[var:...]]`."""
    for match in _IN_TEXT.finditer(text):
        try:
            yield json.JSONDecoder().raw_decode(text[match.end() : match.end() + _LONGEST_IN_TEXT])[0]
        except (ValueError, RecursionError):
            continue
