"""Dividing a tangle into groups that hang together."""

import json

from skillgraph.files.cache import key_of, read_cached, write_cached


def communities(ties: list[tuple[int, int, int]]) -> list[list[int]]:
    """`ties` are two numbers and a weight. The cache spares a rebuild the import of networkx."""
    key = key_of(b"communities", ties)
    if saved := read_cached([key]).get(key):
        groups: list[list[int]] = json.loads(saved)
        return groups
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from(ties)
    groups = [*map(sorted, nx.community.louvain_communities(graph, seed=1, threshold=1e-3, max_level=6))]
    write_cached([(key, json.dumps(groups).encode())])
    return groups
