"""The graph for reading in a terminal, for networkx, and as GraphML."""

from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING

from skillgraph.graph.parts import part_counts
from skillgraph.graph.roles import left_out_line
from skillgraph.model.graph import Graph
from skillgraph.model.reference import CONFIDENCES
from skillgraph.output.terminal import painter, table
from skillgraph.wording import count, one_line

if TYPE_CHECKING:
    import networkx as nx


def graph_text(graph: Graph, *, colour: bool = False, quotes: bool = False) -> str:
    """Counts, then each node's outgoing edges, then warnings."""
    paint = painter(colour)
    lines = [paint(_counts(graph), "bold")]
    lines += [paint(f"Start with: {', '.join(graph.start)}", "")] if graph.start else []
    for source, group in groupby(graph.edges, key=lambda edge: edge.source):
        edges = list(group)
        rows = table(
            (
                edge.kind,
                paint(edge.target, "blue"),
                f"{edge.confidence:9}",
                paint(f"{at.path}:{at.line}", "dim"),
                paint(f"({edge.cue})" if edge.cue else "", "dim"),
                paint(f"{edge.support} support" if edge.support else "", "dim"),
            )
            for edge in edges
            for at in edge.locations[:1]
        )
        lines += ["", paint(source, "bold")]
        for edge, row in zip(edges, rows, strict=True):
            lines.append(f"  {row}")
            if quotes:
                first = edge.locations[0].path
                for path, line, quote in edge.locations:
                    lines.append(
                        "    " + paint(f"{line if path == first else f'{path}:{line}'}: {quote}", "dim")
                    )
    if graph.left_out:
        lines += ["", paint(left_out_line(graph.left_out), "dim")]
    if graph.warnings:
        lines += ["", paint(count(len(graph.warnings), "warning"), "yellow")]
        lines += [f"  {paint(warning, '')}" for warning in graph.warnings]
    return "\n".join(lines) + "\n"


def _counts(graph: Graph) -> str:
    kits = count(len({node.kit_id for node in graph.nodes}), "kit")
    confidences = Counter(edge.confidence for edge in graph.edges)
    split = ", ".join(f"{confidences[each]:,} {each}" for each in CONFIDENCES if confidences[each])
    edges = count(len(graph.edges), "edge") + (f" ({split})" if split else "")
    return f"{part_counts(graph.nodes)} in {kits}, {edges}"


def graph_graphml(graph: Graph) -> str:
    """GraphML has no lists, so tags and locations are joined with commas."""
    import networkx as nx

    def flat(fields: dict[str, str | list[str]]) -> dict[str, str]:
        return {
            key: one_line(each if isinstance(each, str) else ", ".join(each)) for key, each in fields.items()
        }

    source = to_networkx(graph)
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    network.add_nodes_from((one_line(node), flat(fields)) for node, fields in source.nodes(data=True))
    for tail, head, key, fields in source.edges(keys=True, data=True):
        network.add_edge(one_line(tail), one_line(head), one_line(key), **flat(fields))
    lines = nx.generate_graphml(network, named_key_ids=True)
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines]) + "\n"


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
        fields = {"kind": edge.kind, "confidence": edge.confidence, "evidence": edge.evidence}
        fields |= {"cue": edge.cue} if edge.cue else {}
        fields |= {"support": edge.support} if edge.support else {}
        places = [f"{location.path}:{location.line}" for location in edge.locations]
        network.add_edge(edge.source, edge.target, edge.id, **fields, locations=places)
    return network
