"""What depends on one step."""

from skillgraph.flows.lookup import step_named
from skillgraph.flows.order import distances, order_of
from skillgraph.flows.plan import Affected, Impact
from skillgraph.model.flow import Flow


def impact(flow: Flow, step: str) -> Impact:
    """Every step that waits for `step`, directly or not. A loop's way back is no dependency."""
    origin = step_named(flow, step).id
    graph = order_of(flow)
    # It is the phase that depends on its agent.
    graph.add_edges_from((link.target, link.source) for link in flow.links if link.kind == "delegates")
    affected = [Affected(*each) for each in distances(graph, [origin]).items() if each[0] != origin]
    affected.sort(key=lambda each: (each.distance, each.id))
    return Impact(flow=flow, step=origin, affected=tuple(affected))
