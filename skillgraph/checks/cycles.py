"""Circles in the workflow. Fix, test, fix is one, so they are only for information."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from skillgraph.graph.edges import graph_of
from skillgraph.model.finding import Finding
from skillgraph.model.graph import Edge
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index
from skillgraph.wording import listing


def workflow_cycles(index: Index) -> Iterator[Finding]:
    """One finding for each set of skills that all lead to each other."""
    edges = list(graph_of(index, heuristic=False, agents=False).edges)
    if not _has_cycle(edges):
        return
    import networkx as nx

    names = {skill.id: skill.name for skill in index.catalog.skills}
    network: nx.DiGraph[str] = nx.DiGraph(edge.order for edge in edges)
    circles = list(nx.strongly_connected_components(network))
    circle_of = {node: number for number, circle in enumerate(circles) for node in circle}
    first_edges: dict[int, Edge] = {}
    for edge in edges:
        if circle_of[edge.source] == circle_of[edge.target]:
            first_edges.setdefault(circle_of[edge.source], edge)
    for number, edge in first_edges.items():
        parts = sorted(names[node] for node in circles[number])
        message = f"These skills follow each other in a circle: {listing(parts)}."
        yield rules.WORKFLOW_CYCLE.at(edge.locations[0].path, edge.locations[0].line, message)


def _has_cycle(edges: list[Edge]) -> bool:
    # Importing networkx takes longer than checking most roots, so it waits until there is a cycle.
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for edge in edges:
        sorter.add(*edge.order)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False
