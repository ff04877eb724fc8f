"""What is wrong with a Dify export. Its set of types is open, and an unwired branch is normal."""

from skillgraph.model.flow import Flow
from skillgraph.model.flow_findings import quoted
from skillgraph.model.flow_order import order_of
from skillgraph.model.rules import flows as rules
from skillgraph.read.flows.dify.reader import Dify, Node, handle_of
from skillgraph.read.flows.faults import Faults
from skillgraph.read.flows.graph_checks import check_cycles, check_ids, check_list, check_reach
from skillgraph.read.flows.value import Value

_EXPORT_AGAIN = "Mend it in Dify, and export the app again."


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
