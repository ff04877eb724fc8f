"""What a parsed file is, told by its content alone. The tests are tried in order."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from skillgraph.limits import FLOW_STEPS
from skillgraph.read.flows.chatflow_types import TYPES, category_of
from skillgraph.read.flows.value import Value


def recognise(value: Any, *, exports: bool = True) -> str | None:
    """One of the kinds in `_TESTS`, or None. Without `exports`, lists are not searched for agent exports."""
    file, skipped = Value(value), () if exports else ("chatflow_export", "multi_agent")
    return next((kind for kind, test in _TESTS.items() if kind not in skipped and test(file)), None)


def unwrapped(file: Value) -> Iterator[Value]:
    """The objects that an API response may hold, inside any lists and `data` wrappers."""
    pending = [file]
    room = FLOW_STEPS  # So that a huge table of something else costs little.
    while pending:
        value = pending.pop()
        if value.is_object:
            yield value
            pending.append(value["data"])
        else:
            items = list(islice(value, room))
            room -= len(items)
            pending.extend(reversed(items))


def chat_graph_of(export: Value) -> Value | None:
    """The compiled CHAT_FLOW graph of an agent export."""
    graph = export["meta"]["chatFlowGraph"]
    # An export of the other type may carry an empty one.
    is_other = export["type"].raw != "CHAT_FLOW" and not graph["nodes"] and agent_graph_of(export) is not None
    return graph if graph.is_object and not is_other else None


def agent_graph_of(export: Value) -> Value | None:
    """The MULTI_AGENT graph of an export, in any of its three shapes."""
    for graph in (export["meta"]["multiAgentGraph"], export["multiAgentGraph"]):
        if graph.is_object:
            return graph
    is_bare = any(key in export for key in ("agentEdges", "entryAgentId", "entry_agent_id"))
    return export if is_bare and export["agents"].is_list else None


def _is_dify(file: Value) -> bool:
    return "app" in file and file["workflow"]["graph"].is_object


def _is_compiled(file: Value) -> bool:
    graph = file["graph"] if file["graph"].is_object else file
    return any(
        "id" in node and "key" not in node and node["data"]["category"].text in TYPES
        for node in graph["nodes"].sample()
    )


def _is_source(file: Value) -> bool:
    nodes = file["nodes"].sample()
    if "entry" in file and file["nodes"].is_list:
        return not nodes or any(category_of(node) in TYPES for node in nodes)
    # Many editors save nodes with a start among them, so ask for more where there is no entry.
    return (
        any(category_of(node) == "START" for node in nodes)
        and any(node.first("key", "name", "title") for node in nodes)
        and _mostly_known(nodes)
    )


def _is_fragment(file: Value) -> bool:
    nodes = file["nodes"].sample()
    return any("key" in node for node in nodes) and _mostly_known(nodes)


def _mostly_known(nodes: list[Value]) -> bool:
    return 2 * sum(category_of(node) in TYPES for node in nodes) >= len(nodes)


def _is_pipeline(file: Value) -> bool:
    return "agents" in file and (
        "pipeline_name" in file or any("depends_on" in node for node in file["agents"].sample())
    )


def _is_registry(pipelines: Value) -> bool:
    return pipelines.is_object and any("path" in pipelines[key] for key in islice(pipelines.raw, 200))


_TESTS: dict[str, Callable[[Value], bool]] = {
    "dify": _is_dify,
    "chatflow_export": lambda file: any(chat_graph_of(each) is not None for each in unwrapped(file)),
    "chatflow_compiled": _is_compiled,
    "chatflow_source": _is_source,
    "chatflow_fragment": _is_fragment,
    "multi_agent": lambda file: any(agent_graph_of(each) is not None for each in unwrapped(file)),
    "state": lambda file: "pipeline_id" in file and file["nodes"].is_object,
    # Build tools have a `pipeline` object too, so it must look like one of these.
    "template": lambda file: "agents" in file["pipeline"] or "pipeline_name" in file["pipeline"],
    "pipeline": _is_pipeline,
    "history": lambda file: any("pipeline_id" in item for item in file.sample()),
    "registry": lambda file: _is_registry(file["pipelines"]),
    # Too weak a sign alone: it counts only with fragments beside it.
    "chatflow_integration": lambda file: "entry" in file and "nodes" not in file,
}
