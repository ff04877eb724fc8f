"""Legacy MULTI_AGENT exports. They come from the same platform as CHAT_FLOW, and one list can hold both."""

from skillgraph.flows.formats.chatflow.syntax import chat_graph_of, exports_in, read_exports
from skillgraph.flows.formats.faults import Faults
from skillgraph.flows.formats.format import Format, has_key
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Flow, FormatTraits

_GRAPH_KEYS = ("agentEdges", "entryAgentId", "entry_agent_id")


def _sniff(data: bytes) -> bool:
    return has_key(data, "multiAgentGraph") or (has_key(data, "agents") and has_key(data, *_GRAPH_KEYS))


def _graph_of(export: Value) -> Value | None:
    """An export's graph, in any of its three shapes. Each type may carry an empty graph of the other."""
    chat = chat_graph_of(export)
    if chat.is_object and (export["type"].raw == "CHAT_FLOW" or chat["nodes"]):
        return None
    for graph in (export["meta"]["multiAgentGraph"], export["multiAgentGraph"]):
        if graph.is_object:
            return graph
    return export if any(key in export for key in _GRAPH_KEYS) and export["agents"].is_list else None


def _read(file: Value, kind: str) -> list[Flow]:
    from skillgraph.flows.formats.chatflow.checks import checked_export
    from skillgraph.flows.formats.multi_agent.reader import checked_flow

    def read(export: Value, name: str, faults: Faults) -> Flow:
        graph = _graph_of(export)
        return checked_export(export, name, faults) if graph is None else checked_flow(graph, name, faults)

    exports = [
        each for each in exports_in(file) if _graph_of(each) is not None or chat_graph_of(each).is_object
    ]
    return read_exports(exports, read)


FORMAT = Format(
    name="multi_agent",
    traits=FormatTraits("MULTI_AGENT", needs_start_box=True, is_conversation=True),
    summary="MULTI_AGENT exports (JSON)",
    sniff=_sniff,
    is_damaged_flow=_sniff,
    recognise=lambda file: (
        "export" if any(_graph_of(each) is not None for each in exports_in(file)) else None
    ),
    read=_read,
)
