"""What is wrong inside a CHAT_FLOW's nodes. Messages name fields, and never quote what they hold."""

from skillgraph.flows.findings import quoted
from skillgraph.flows.formats.chatflow.node_types import TYPES
from skillgraph.flows.formats.chatflow.nodes import Node
from skillgraph.flows.formats.faults import Faults
from skillgraph.flows.formats.value import Value
from skillgraph.model.rules import flows as rules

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
