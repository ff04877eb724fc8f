"""What is wrong inside a CHAT_FLOW's nodes. Messages name fields, and never quote what they hold."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillgraph.model.flow_findings import quoted, step_name
from skillgraph.model.flow_order import not_upstream
from skillgraph.model.rules import flows as rules
from skillgraph.read.flows.chatflow.node_types import TYPES
from skillgraph.read.flows.chatflow.nodes import UUID, Node
from skillgraph.read.flows.faults import Faults
from skillgraph.read.flows.value import Value

if TYPE_CHECKING:
    from skillgraph.model.flow_order import Order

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
_METADATA_PATH = re.compile(r"(?<![\w./-])metadata\.[A-Za-z_]")
_NOT_EVALUATED = ("key", "title", "name", "desc", "description", "code", "source_code", "sourceCode")
_SCOPES = {
    "$start",
    "start",
    "sys",
    "system",
    "env",
    "global",
    "conversation",
    "session",
    "context",
    "metadata",
}
_SELECTORS = ("selector", "variableselector", "valueselector")
_MOST_TURNS = 10


def check_node(node: Node, faults: Faults) -> None:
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
    if (keys := _CONTENT.get(node.category)) and not _has_content(node, keys):
        advice = f"Every {node.category} node needs one."
        faults.of(node, rules.MISSING_FIELD, None, f"has no '{keys[0]}'", advice)
    turns = node.field("context_turn_limit")
    if turns and not 1 <= (turns.whole_number or 0) <= _MOST_TURNS:
        advice = f"Use a whole number from 1 to {_MOST_TURNS}."
        faults.of(node, rules.BAD_FIELD, turns, f"has a '{turns.key}' that is out of range", advice)
    _check_branches(node, faults)


def check_selectors(nodes: list[Node], graph: "Order", faults: Faults) -> None:
    """What each node reads must come from upstream, and never from metadata."""
    by_name = {node.source.first("node_id", "id").text: node for node in nodes}
    by_name |= {node.step.label: node for node in nodes} | {node.step.id: node for node in nodes}
    reads: list[tuple[Node, Node, Value]] = []
    for node in nodes:
        for field, head in _reads(node):
            if head in by_name:
                reads.append((by_name[head], node, field))
            elif head == "metadata":
                advice = "Get the value from a tool or a variable."
                faults.of(node, rules.METADATA, field, "uses a metadata path", advice)
            elif head.lower() not in _SCOPES:
                rule = rules.SELECTOR if UUID.fullmatch(head) else rules.UNKNOWN_SELECTOR
                advice = faults.nearest(head, graph.nodes, "Start it with a node that comes before this one.")
                faults.of(
                    node, rule, field, f"has a selector that names the unknown node {quoted(head)}", advice
                )
    late = not_upstream(graph, [(read.step.id, node.step.id) for read, node, _ in reads])
    for read, node, field in reads:
        if (read.step.id, node.step.id) in late:
            predicate = f"has a selector that reads {step_name(read.step)}, which is not upstream of it"
            faults.of(node, rules.SELECTOR, field, predicate, "Read a node that comes before this one.")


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


def _reads(node: Node) -> Iterator[tuple[Value, str]]:
    """Each field that reads a value, with the first part of its path."""
    for field in node.source.walk():
        if field.is_list and str(field.key).replace("_", "").lower() in _SELECTORS:
            if head := next(iter(field), field).text:
                yield field, "metadata" if head.startswith("metadata.") else head
        elif (
            isinstance(field.raw, str)
            and field.key not in _NOT_EVALUATED
            and _METADATA_PATH.search(field.raw)
        ):
            yield field, "metadata"
