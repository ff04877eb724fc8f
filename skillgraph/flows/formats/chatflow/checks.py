"""What is wrong with a CHAT_FLOW. Messages name a node's fields, and never quote what they hold."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from skillgraph.flows.formats.chatflow.reader import UUID, Chatflow, Edge, Node
from skillgraph.flows.formats.chatflow.syntax import SOURCE, TYPES, chat_graph_of
from skillgraph.flows.formats.faults import (
    Faults,
    check_cycles,
    check_ids,
    check_list,
    check_reach,
    quoted,
    step_name,
)
from skillgraph.flows.formats.value import Value
from skillgraph.flows.order import not_upstream, order_of
from skillgraph.model.flow import FINISH, START, TRANSFER, Flow
from skillgraph.model.rules import flows as rules
from skillgraph.wording import listing

if TYPE_CHECKING:
    from skillgraph.flows.order import Order


# A node needs one of these; the first is the usual one.
_CONTENT = {
    "REPLY": ("prompt", "text", "message", "template_id", "template_content"),
    "QUESTION": ("question", "prompt"),
    "INTENT": ("intents",),
    "IF_ELSE": ("cases",),
    "AGENT": ("prompt",),
    "LLM": ("prompt", "prompt_template"),
    "TOOL": ("tool_id",),
    "SUB_GRAPH": ("target_agent_id",),
    "CODE": ("source_code", "code"),
}
_MOST_TURNS = 10

# The first items of a list that name no node, and those that a node's id follows.
_SCOPES = ("SYSTEM", "SELF")
_SELECTOR_KINDS = ("TOOL", "CODE", "LLM", "AGENT", "EXTRACT", "HUMAN_REVIEW", "NODE")
# The keys of the object form that hold a node's key.
_NODE_KEYS = ("tool", "tool_status", "toolStatus", "code", "llm", "node", "extract")
_SELECTOR_FIELDS = ("selector", "variableselector", "valueselector", "queryselector")
_NOT_EVALUATED = ("key", "title", "name", "desc", "description", "code", "source_code", "sourceCode")
_METADATA_PATH = re.compile(r"(?<![\w./-])metadata\.[A-Za-z_]")
_IN_TEXT = re.compile(r"\[\[var:\s*")
_LONGEST_IN_TEXT = 1000


def checked_export(export: Value, name: str, faults: Faults) -> Flow:
    """The flow of an agent export, with all its findings."""
    return checked_flow(Chatflow(chat_graph_of(export), compiled=True), name, export.path, faults)


def checked_flow(chat: Chatflow, name: str, path: str, faults: Faults | None = None) -> Flow:
    """The flow, with all its findings."""
    flow, faults = chat.flow(name, path), faults or Faults()
    for file in chat.fragments or [chat.main]:
        check_list(file["nodes"], "node", faults, required=True)
    for file in (*chat.fragments, chat.main):
        check_list(file["edges"], "edge", faults)
    check_ids(chat.written_ids, faults)
    _check_start(chat, faults)
    _check_titles(chat, faults)
    _check_edges(chat, faults)
    if chat.fragments:
        _check_fragments(chat, faults)
    leaving = defaultdict(list)
    for edge in chat.edges:
        leaving[edge.tail.text].append(edge)
    for node in chat.nodes.values():
        _check_exits(node, leaving[node.step.id], faults)
    declared = [node for node, _ in chat.written_ids]
    for node in declared:
        _check_node(node, faults)
    graph = order_of(flow)
    check_cycles(graph, chat.nodes, faults, "Remove one of these edges: a chatflow cannot go back.")
    # A start that leads nowhere is one fault, not one for each node.
    entry = [start for start in flow.entry if graph.succ[start]]
    check_reach(graph, entry, declared, faults, rules.CHAT_UNREACHABLE)
    _check_selectors(declared, graph, faults)
    return faults.attach(flow)


def _check_start(chat: Chatflow, faults: Faults) -> None:
    starts = chat.starts()
    if chat.nodes and not starts:
        advice = "Add a START node." if chat.compiled else "Name the first node in 'entry'."
        if chat.fragments and not chat.main.is_object:
            advice = "Put an integration.json with an 'entry' beside the fragments."
        at = chat.main if chat.main.is_object else chat.fragments[0]
        faults.add(rules.START, at["entry"], "The flow has no start.", advice)
    for node in starts[1:]:
        faults.of(
            node, rules.START, None, f"is a second start, after {step_name(starts[0].step)}", "Keep one."
        )


def _check_titles(chat: Chatflow, faults: Faults) -> None:
    firsts: dict[str, Node] = {}
    for node, written in chat.written_ids:
        if node.category == "START" or node.step.id != written:
            continue
        if chat.compiled and not node.title:
            faults.of(node, rules.TITLE, None, "has no title", "Give it one.")
        elif (first := firsts.setdefault(node.step.label, node)) is not node:
            predicate = f"has the same title as {quoted(first.step.id)}"
            faults.of(node, rules.TITLE, None, predicate, "Give each node a title of its own.")


def _check_edges(chat: Chatflow, faults: Faults) -> None:
    seen: set[object] = set()
    for edge in chat.edges:
        blank = [str(end.key) for end in (edge.tail, edge.head) if not end.label]
        if chat.compiled:
            blank += [key for key in ("id", "sourceHandle") if not edge.source[key]]
            blank += [key for key in ("targetHandle", "type") if key in edge.source and not edge.source[key]]
        what = f"The edge from {quoted(edge.tail.text)} to {quoted(edge.head.text)}"
        for key in blank:
            faults.add(rules.BAD_EDGE, edge.source, f"{what} has no '{key}'.", "Fill it in.")
        identity = edge.source["id"].text if chat.compiled else (edge.tail.text, edge.handle, edge.head.text)
        if identity and identity in seen:
            message = f"{what} repeats {'the id of another' if chat.compiled else 'another'}."
            faults.add(rules.BAD_EDGE, edge.source, message, "Remove one, or make them differ.")
        # An edge from $start may restate the entry.
        if edge.source.is_object:
            seen.add(identity)
        _check_ends(chat, edge, faults)


def _check_ends(chat: Chatflow, edge: Edge, faults: Faults) -> None:
    for end, other, verb in ((edge.head, edge.tail, "leads to"), (edge.tail, edge.head, "is reached from")):
        if not end.label or end.text in chat.nodes:
            continue
        known = chat.nodes if chat.compiled or end.text[0] != "$" else ("$start", FINISH, TRANSFER)
        advice = faults.nearest(end.text, known, "Add that node, or name another.")
        unknown = f"the unknown node {quoted(end.text)}"
        if not edge.source.is_object:
            faults.add(rules.UNKNOWN_STEP, end, f"The entry is {unknown}.", advice)
        elif node := chat.nodes.get(other.text):
            faults.of(node, rules.UNKNOWN_STEP, end, f"{verb} {unknown}", advice)
        else:
            faults.add(rules.UNKNOWN_STEP, end, f"An edge names {unknown}.", advice)


def _check_exits(node: Node, edges: list[Edge], faults: Faults) -> None:
    used = {edge.handle for edge in edges}
    for handle, label in node.required_exits.items():
        if handle == SOURCE and handle not in used:
            faults.of(node, rules.MISSING_EXIT, None, "has no edge out", "Add one, with no 'on'.")
        elif handle not in used:
            advice = f"Add an edge from {quoted(node.step.id)} on {quoted(label)}."
            faults.of(node, rules.MISSING_EXIT, None, f"has no edge for its exit {quoted(label)}", advice)
    if node.category == "TOOL" and not edges:
        faults.of(node, rules.MISSING_EXIT, None, "has no edge out", "Add at least one.")
    elif node.category == "AGENT" and not edges and not node.branches:
        faults.of(node, rules.OPEN_AGENT, None, "has no edge out", "Add one, so that the flow goes on.")
    labels = [quoted(label) for label in node.required_exits.values() if label != SOURCE]
    exits = f"Its exits are {listing(labels)}." if labels else "It has one exit, so name none."
    for edge in edges:
        if node.category == "SUB_GRAPH":
            predicate = "has an edge out, but a sub-graph never returns"
            faults.of(node, rules.SUB_GRAPH_EXIT, edge.source, predicate, "Remove the edge.")
        elif node.step.role == "end":
            predicate = "ends the flow, but has an edge out"
            faults.of(node, rules.TERMINAL_EXIT, edge.source, predicate, "Remove the edge.")
        elif not node.allows(edge.handle):
            way = (
                "that names no exit"
                if edge.handle == SOURCE
                else f"on the unknown exit {quoted(edge.handle)}"
            )
            faults.of(node, rules.UNKNOWN_EXIT, edge.source, f"has an edge {way}", exits)


def _check_fragments(chat: Chatflow, faults: Faults) -> None:
    for node, _ in chat.written_ids:
        if not node.source["key"]:
            faults.of(node, rules.FRAGMENT, None, "has no 'key'", "Every node of a fragment needs one.")
    for file in chat.fragments:
        if "entry" in file:
            faults.add(
                rules.FRAGMENT, file["entry"], "A fragment has an 'entry'.", "Move it to integration.json."
            )
    if "nodes" in chat.main:
        faults.add(
            rules.FRAGMENT, chat.main["nodes"], "The integration has 'nodes'.", "Move them to a fragment."
        )
    if not chat.main.is_object:
        return
    for edge in chat.edges:
        if not (edge.source.is_object and chat.has_both_ends(edge)):
            continue
        tail, head = chat.nodes[edge.tail.text], chat.nodes[edge.head.text]
        here, to = edge.source.path, f"has an edge to {step_name(head.step)}"
        if here == chat.main.path:
            if tail.step.parent is not None and tail.step.parent == head.step.parent:
                predicate = f"{to} in the integration, though one fragment holds both"
                faults.of(tail, rules.FRAGMENT, edge.source, predicate, f"Move it to {tail.source.path}.")
        elif (tail.step.parent is None or tail.source.path != here) or (
            head.step.id not in (FINISH, TRANSFER) and head.source.path != here
        ):
            predicate = f"{to} in a fragment that does not hold both"
            faults.of(tail, rules.FRAGMENT, edge.source, predicate, f"Move it to {chat.main.path}.")


def _check_node(node: Node, faults: Faults) -> None:
    """Its type, its content and the branches that it declares."""
    if node.compiled and not node.source["id"].label:
        faults.of(node, rules.MISSING_FIELD, None, "has no id", "Compile the flow again.")
    if not node.category:
        faults.of(node, rules.MISSING_FIELD, None, "has no 'type'", "Add one, such as reply.")
    elif node.category not in TYPES:
        written = node.source.first("type", "category")
        names = [name.lower() for name in TYPES]
        advice = faults.nearest(node.category, names, f"The types are {', '.join(names)}.")
        word = node.category if node.compiled else written.text or node.category
        faults.of(node, rules.UNKNOWN_TYPE, written, f"has the unknown type {quoted(word)}", advice)
    if (keys := _content_keys(node)) and not _has_content(node, keys):
        advice = f"Every {node.category} node of its kind needs one."
        faults.of(node, rules.MISSING_FIELD, None, f"has no '{keys[0]}'", advice)
    turns = node.field("context_turn_limit")
    if turns and not 1 <= (turns.whole_number or 0) <= _MOST_TURNS:
        advice = f"Use a whole number from 1 to {_MOST_TURNS}."
        faults.of(node, rules.BAD_FIELD, turns, f"has a '{turns.key}' that is out of range", advice)
    _check_branches(node, faults)


def _content_keys(node: Node) -> tuple[str, ...]:
    template = ("question_template_id", "template_id")
    if node.category == "QUESTION" and (
        node.field("question_type").label.upper() == "TEMPLATE" or (node.compiled and node.field(*template))
    ):
        return template
    return _CONTENT.get(node.category, ())


def _has_content(node: Node, keys: tuple[str, ...]) -> bool:
    if node.field(*keys):
        return True
    if node.category == "TOOL":
        return any(section["id"] for section in node.sections)
    # The compiled form of these is not documented, so only a field that is there and blank is a sure fault.
    blank = any(key in section for section in node.sections for key in keys)
    return bool(node.sections) and not blank and node.category in ("REPLY", "QUESTION", "AGENT", "CODE")


def _check_branches(node: Node, faults: Faults) -> None:
    items = node.branch_list
    if items and not items.is_list:
        faults.of(node, rules.BAD_FIELD, items, f"has no list in '{items.key}'", "Write it as one.")
    names: set[str] = set()
    for branch in node.branches:
        item, what = branch.source, f"{quoted(branch.label)} in '{items.key}'"
        if branch.name in names and node.category in ("QUESTION", "INTENT"):
            faults.of(node, rules.REPEATED_BRANCH, item, f"has {what} twice", "Give each a name of its own.")
        names.update(filter(None, [branch.name]))
        if node.category != "QUESTION" and not item.is_object:
            faults.of(node, rules.BAD_FIELD, item, f"has {what}, which is not an object", "Write it as one.")
        elif node.category == "INTENT" and not node.compiled and not item.first("desc", "intent_id"):
            advice = "Add a 'desc' or an 'intentId'."
            faults.of(node, rules.MISSING_FIELD, item, f"does not describe {what}", advice)
        elif node.category == "IF_ELSE" and not node.compiled and not _is_testable(item):
            advice = "Give each condition a 'variableSelector' and a 'comparisonOperator'."
            faults.of(node, rules.MISSING_FIELD, item, f"has no whole condition for {what}", advice)


def _is_testable(case: Value) -> bool:
    conditions = case["conditions"].objects()
    return bool(conditions) and all(
        each.first("variable_selector") and each.first("comparison_operator") for each in conditions
    )


class _Read(NamedTuple):
    """A field that reads the node `name`. Without `has_kind`, `name` is the list's first item."""

    field: Value
    name: str
    has_kind: bool = True


def _check_selectors(nodes: list[Node], graph: "Order", faults: Faults) -> None:
    """A selector is how a node reads another's result. That must come from upstream, never from metadata."""
    by_name = {node.source.first("node_id", "id").text: node for node in nodes}
    by_name |= {node.step.label: node for node in nodes} | {node.step.id: node for node in nodes}
    by_name.pop("", None)
    known: list[tuple[Node, Node, Value]] = []
    for node in nodes:
        for read in _reads(node, by_name):
            _check_selector_name(node, read, by_name.get(read.name), graph, faults)
            if read.name in by_name:
                known.append((by_name[read.name], node, read.field))
    late = not_upstream(graph, [(other.step.id, node.step.id) for other, node, _ in known])
    for other, node, field in known:
        if (other.step.id, node.step.id) in late:
            predicate = f"has a selector that reads {step_name(other.step)}, which is not upstream of it"
            faults.of(node, rules.SELECTOR, field, predicate, "Read a node that comes before this one.")


def _check_selector_name(node: Node, read: _Read, named: Node | None, graph: "Order", faults: Faults) -> None:
    field, name, has_kind = read
    if has_kind and (named or name == START):
        return
    if named:
        kind = named.category if named.category in _SELECTOR_KINDS else "NODE"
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
        advice = f"Start it with SYSTEM or SELF, or with one of {', '.join(_SELECTOR_KINDS)} and then a node."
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
        if first in _SELECTOR_KINDS:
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
