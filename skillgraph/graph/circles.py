"""The sets of parts that all lead to each other."""

from collections.abc import Collection
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter


def circles_of(arrows: Collection[tuple[str, str]]) -> list[list[str]]:
    """Each largest such set, if only of one part, after all those that it leads to."""
    # Importing networkx takes longer than checking most roots, so it waits until there is a circle.
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for source, target in arrows:
        sorter.add(source, target)
    with suppress(CycleError):
        return [[each] for each in sorter.static_order()]
    import networkx as nx

    network: nx.DiGraph[str] = nx.DiGraph([*arrows])
    condensed = nx.condensation(network)
    return [sorted(condensed.nodes[each]["members"]) for each in reversed([*nx.topological_sort(condensed)])]
