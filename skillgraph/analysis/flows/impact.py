"""What depends on one step."""

from skillgraph.analysis.flows.lookup import step_named
from skillgraph.model.flow import Flow
from skillgraph.model.flow_order import distances, order_of
from skillgraph.model.plan import Affected, Impact


def impact(flow: Flow, step: str) -> Impact:
    """Every step that waits for `step`, directly or not. A loop's way back is no dependency."""
    origin = step_named(flow, step).id
    graph = order_of(flow)
    # It is the phase that depends on its agent.
    graph.add_edges_from((link.target, link.source) for link in flow.links if link.kind == "delegates")
    affected = [Affected(*each) for each in distances(graph, [origin]).items() if each[0] != origin]
    affected.sort(key=lambda each: (each.distance, each.id))
    return Impact(flow=flow, step=origin, affected=tuple(affected))
