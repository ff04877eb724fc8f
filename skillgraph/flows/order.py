"""What comes before what among steps. networkx is slow to import, so only these functions load it."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from skillgraph.model.flow import Flow, Step
from skillgraph.wording import shorten

if TYPE_CHECKING:
    import networkx

    Order = networkx.DiGraph[str]


def order_of(flow: Flow) -> "Order":
    """A graph with an edge from each step to each that waits for it.

    A container leads to its first step, and the last steps in it lead to what follows the container.
    """
    pairs = [(link.source, link.target) for link in flow.links if link.waits]
    graph = digraph(flow.steps_by_id, pairs)
    last_steps = [step for step in flow.steps if step.parent in flow.steps_by_id and not graph.succ[step.id]]
    following = {step.id: list(graph.succ[step.id]) for step in flow.steps}
    for step in last_steps:
        container = step
        while container.parent and container.parent in flow.steps_by_id and not following[container.id]:
            container = flow.steps_by_id[container.parent]
        graph.add_edges_from((step.id, target) for target in following[container.id])
    graph.add_edges_from(
        (step.id, step.first_child) for step in flow.steps if step.first_child and step.first_child in graph
    )
    return graph


def reading_order(flow: Flow) -> list[Step]:
    """Each step after those that it waits for, one branch before the next, and the unreachable last."""
    import networkx

    graph = order_of(flow)
    reached = distances(graph, flow.entry)
    others = [step_id for step_id in graph if step_id not in reached]
    order: list[str] = []
    for starts, members in ((flow.entry, reached.keys()), (others, set(others))):
        # The reverse of a depth-first postorder, so the last branch is walked first. No step's id is empty.
        edges = [("", start) for start in starts] + [
            edge for edge in graph.edges if all(end in members for end in edge)
        ]
        order += reversed([*networkx.dfs_postorder_nodes(digraph([""], reversed(edges)), "")][:-1])
    return [flow.steps_by_id[step_id] for step_id in order]


def digraph(nodes: Iterable[str], edges: Iterable[tuple[str, str]]) -> "Order":
    """A directed graph that keeps the order of `nodes`."""
    import networkx

    graph: Order = networkx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    return graph


def distances(graph: "Order", sources: Iterable[str]) -> dict[str, int]:
    """The fewest edges from any of `sources` to each node that they reach."""
    import networkx

    layers = networkx.bfs_layers(graph, list(sources))
    return {node: distance for distance, layer in enumerate(layers) for node in layer}


def cyclic_groups(graph: "Order") -> Iterator[set[str]]:
    """Each set of nodes that all lead to each other: a strongly connected component with a cycle."""
    import networkx

    for group in networkx.strongly_connected_components(graph):
        if len(group) > 1 or any(graph.has_edge(node, node) for node in group):
            yield group


def cycles(graph: "Order") -> Iterator[list[str]]:
    """One short cycle, as `[a, b, a]`, for each cyclic group. Listing all cycles could take for ever."""
    position = {node: index for index, node in enumerate(graph)}
    for group in cyclic_groups(graph):
        first = min(group, key=position.__getitem__)
        second = (
            first
            if graph.has_edge(first, first)
            else next(each for each in graph.succ[first] if each in group)
        )
        yield shortest_cycle(graph, group, first, second)


def shortest_cycle(graph: "Order", group: Collection[str], first: str, second: str) -> list[str]:
    """The shortest cycle that starts with one edge of a cyclic group."""
    import networkx

    inside = networkx.subgraph_view(graph, filter_node=group.__contains__)
    return [first, *networkx.shortest_path(inside, second, first)]


def cycle_text(cycle: list[str]) -> str:
    """`a -> b -> a`, without the middle of a long one."""
    shown = cycle if len(cycle) <= 12 else [*cycle[:8], f"({len(cycle) - 10:,} more)", *cycle[-2:]]
    return " -> ".join(shorten(each, 80) for each in shown)


def not_upstream(graph: "Order", pairs: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
    """Those pairs whose first node does not lead to the second, found in one pass however many there are."""
    import networkx

    doubtful = [pair for pair in pairs if not graph.has_edge(*pair)]
    if not doubtful:
        return set()
    bit = {node: 1 << index for index, node in enumerate(dict.fromkeys(first for first, _ in doubtful))}
    condensed = networkx.condensation(graph)
    group_of = condensed.graph["mapping"]
    # For each group, a bit for every node in question that is in it or leads to it.
    above: dict[int, int] = {}
    for group in networkx.topological_sort(condensed):
        above[group] = sum(bit.get(node, 0) for node in condensed.nodes[group]["members"])
        for earlier in condensed.pred[group]:
            above[group] |= above[earlier]
    return {(first, second) for first, second in doubtful if not above[group_of[second]] & bit[first]}
