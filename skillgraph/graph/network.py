"""The graph for networkx."""

from typing import TYPE_CHECKING

from skillgraph.model.graph import Graph

if TYPE_CHECKING:
    import networkx as nx


def to_networkx(graph: Graph) -> "nx.MultiDiGraph[str]":
    """Nodes by id, and edges from source to target keyed by id, with the JSON's fields as attributes."""
    import networkx as nx

    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for node in graph.nodes:
        fields = {"name": node.name, "kitId": node.kit_id, "description": node.description}
        fields |= {"type": node.type, "sourcePath": node.source_path}
        fields["category"] = node.category if node.type == "skill" else None
        tags = list(node.tags) if node.type == "skill" else []
        network.add_node(node.id, **{name: value for name, value in fields.items() if value}, tags=tags)
    for edge in graph.edges:
        network.add_edge(
            edge.source,
            edge.target,
            edge.id,
            kind=edge.kind,
            confidence=edge.confidence,
            evidence=edge.evidence,
            **({"cue": edge.cue} if edge.cue else {}),
            locations=[f"{location.path}:{location.line}" for location in edge.locations],
        )
    return network
