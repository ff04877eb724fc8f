"""What is wrong with a Dify export. Its set of types is open, and an unwired branch is normal."""

from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.flows.formats.dify.reader import IN_TEXT, MODES, Dify, Node, handle_of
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
from skillgraph.flows.order import order_of
from skillgraph.model.flow import Flow
from skillgraph.model.rules import flows as rules

_EXPORT_AGAIN = "Mend it in Dify, and export the app again."
# The node that gives the result in each mode, and in no other.
_RESULT_TYPES = {"advanced-chat": "answer", "workflow": "end", "rag_pipeline": "knowledge-index"}
# The scopes whose variables an app declares, each in `workflow.<word>_variables`.
_DECLARED_SCOPES = {"env": "environment", "conversation": "conversation"}

# The scopes that Dify fills in itself.
_BUILT_IN = ("sys", "rag")
_SELECTOR_KEYS = (
    *("variable_selector", "value_selector", "query_variable_selector", "query_attachment_selector"),
    *("iterator_selector", "output_selector", "input_variable_selector", "index_chunk_variable_selector"),
    "assigned_variable_selector",
)
# The types whose selector has a plainer name.
_OWN_KEYS = {"list-operator": "variable", "parameter-extractor": "query"}
_AGGREGATORS = ("variable-aggregator", "variable-assigner")
# Text in which Dify puts no variables, and a tool's description of its own parameters.
_NOT_EVALUATED = ("title", "desc", "code", "template", "jinja2_text", "paramSchemas", "schemas")


def checked_flow(file: Value) -> Flow:
    """The flow of an export, with all its findings."""
    export, faults = Dify(file), Faults()
    flow = export.flow()
    check_list(export.graph["nodes"], "node", faults, required=True)
    check_list(export.graph["edges"], "edge", faults)
    nodes = export.nodes.values()
    check_ids(((node, node.source["id"].text) for node in nodes), faults)
    if nodes and not flow.entry:
        faults.add(
            rules.START, export.graph["nodes"], "The flow has no start.", "Add a start or trigger node."
        )
    for node in nodes:
        _check_node(node, faults)
        _check_mode(export.mode, node, faults)
    _check_selectors(export, faults)
    for edge in export.edges:
        _check_edge(export, edge, faults)
    graph = order_of(flow)
    check_cycles(graph, export.nodes, faults, "Remove one of these edges. To repeat nodes, use a loop.")
    check_reach(graph, flow.entry, nodes, faults, rules.UNREACHABLE)
    return faults.attach(flow)


def _check_node(node: Node, faults: Faults) -> None:
    step, source = node.step, node.source
    for field in (source["id"], source["data"]["type"]):
        if not field.label:
            faults.of(node, rules.MISSING_FIELD, field, f"has no '{field.key}'", _EXPORT_AGAIN)
    if source["parentId"] and step.parent is None:
        predicate = f"is in {quoted(source['parentId'].text)}, which is no iteration or loop that can hold it"
        faults.of(node, rules.CONTAINER, source["parentId"], predicate, _EXPORT_AGAIN)
    first = source["data"]["start_node_id"]
    if step.first_child is not None and first.text != step.first_child:
        predicate = "has a 'start_node_id' that names none of the nodes in it"
        faults.of(node, rules.CONTAINER, first, predicate, f"Did you mean {quoted(step.first_child)}?")


def _check_mode(mode: str, node: Node, faults: Faults) -> None:
    if mode in MODES and node.step.type in ("answer", "end") and node.step.type != _RESULT_TYPES[mode]:
        predicate = f"is an {node.step.type} node, which a {MODES[mode]} does not allow"
        advice = f"Replace it with a node of the type {_RESULT_TYPES[mode]}."
        faults.of(node, rules.DIFY_MODE, node.source["data"]["type"], predicate, advice)


def _check_selectors(export: Dify, faults: Faults) -> None:
    inputs = {
        step_id: {each["variable"].text for each in declared}
        for step_id, node in export.nodes.items()
        if node.step.type == "start" and (declared := node.source["data"]["variables"]).is_list
    }
    scopes = {
        scope: {each["name"].text for each in export.export["workflow"][f"{word}_variables"]}
        for scope, word in _DECLARED_SCOPES.items()
    }
    for node in export.nodes.values():
        # Each variable once, however often a prompt repeats it.
        reads = {
            (each.node, each.variable.partition(".")[0]): each.field
            for each in _selectors_of(node.source["data"])
        }
        for (other, variable), field in reads.items():
            if other in scopes:
                if variable and variable not in scopes[other]:
                    what = f"the {_DECLARED_SCOPES[other]} variable {quoted(variable)}"
                    advice = faults.nearest(variable, scopes[other], "Add it in Dify, or choose another.")
                    predicate = f"uses {what}, which the app does not declare"
                    faults.of(node, rules.DIFY_SELECTOR, field, predicate, advice)
            elif other not in export.nodes:
                predicate = f"reads {quoted(variable)} of the node {quoted(other)}, which is not in the flow"
                advice = "Choose another variable, or restore the node."
                faults.of(node, rules.DIFY_SELECTOR, field, predicate, advice)
            elif other in inputs and variable not in inputs[other] and variable != "sys":
                predicate = (
                    f"reads the input {quoted(variable)}, which {step_name(export.nodes[other].step)} lacks"
                )
                advice = faults.nearest(
                    variable, inputs[other], "Add that input, or choose another variable."
                )
                faults.of(node, rules.DIFY_SELECTOR, field, predicate, advice)


def _check_edge(export: Dify, edge: Value, faults: Faults) -> None:
    tail = export.nodes.get(edge["source"].text)
    for end in (edge["source"], edge["target"]):
        if end.text not in export.nodes:
            unknown, advice = f"the unknown node {quoted(end.text)}", "Remove the edge, or restore the node."
            if tail:
                faults.of(tail, rules.UNKNOWN_STEP, end, f"leads to {unknown}", advice)
            else:
                faults.add(rules.UNKNOWN_STEP, end, f"An edge names {unknown}.", advice)
    # A type that is not known here may have handles that are not known either.
    handle = handle_of(edge)
    if tail and handle not in tail.exits and (tail.step.role != "step" or handle == "fail-branch"):
        predicate = f"has an edge on the unknown exit {quoted(handle)}"
        faults.of(tail, rules.UNKNOWN_EXIT, edge["sourceHandle"], predicate, _EXPORT_AGAIN)


class Selector(NamedTuple):
    """A field that reads a variable. `node` is a node's id, or the scope `env` or `conversation`."""

    field: Value
    node: str
    variable: str


def _selectors_of(data: Value) -> Iterator[Selector]:
    """Each read of a variable in a node's `data`, as a list or as `{{#node.variable#}}`."""
    if data["type"].text != "start":
        yield from (each for each in _written_selectors(data) if each.node and each.node not in _BUILT_IN)


def _written_selectors(data: Value) -> Iterator[Selector]:
    pending = [data]
    lists = [data[key]] if (key := _OWN_KEYS.get(data["type"].text)) else []
    if data["type"].raw in _AGGREGATORS:
        settings = data["advanced_settings"]
        for group in settings["groups"] if settings["group_enabled"].is_true else [data]:
            lists += group["variables"]
    while pending:
        value = pending.pop()
        if isinstance(value.raw, str):
            yield from (Selector(value, *match.groups()) for match in IN_TEXT.finditer(value.raw))
        elif value.is_list and value.key in _SELECTOR_KEYS:
            lists.append(value)
        elif value.is_object:
            if "variable" in (value[key].raw for key in ("type", "input_type", "value_type")):
                lists.append(value["value"])
            pending += (each for key, each in value.entries() if _is_used(value, key))
        else:
            pending += value
    for field in lists:
        node, variable, *_ = [*(part.text for part in field), "", ""]
        yield Selector(field, node, variable)


def _is_used(holder: Value, key: str) -> bool:
    field = holder[key]
    match key:
        case "conditions":
            return not holder["cases"]  # An old if-else keeps its first conditions beside its cases.
        case "text":
            return holder["edition_type"].text != "jinja2"
        case "prompt_config":
            return any(each["edition_type"].text == "jinja2" for each in holder["prompt_template"].objects())
        case "variables":
            return holder["type"].text != "llm"  # Left from before prompts named their variables.
        case "body":
            return field["type"].text != "none"
        case "metadata_filtering_conditions":
            return holder["metadata_filtering_mode"].text == "manual"
    return key not in _NOT_EVALUATED and ("enabled" not in field or field["enabled"].is_true)
