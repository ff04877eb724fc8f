"""`skills.graph`."""

from typing import Any

from skillgraph.model.graph import EDGE_KINDS, Edge, Graph
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES
from skillgraph.render.json.envelope import envelope, present
from skillgraph.render.json.schema import LINE, TEXT, array, one_of, record

NODE = record(
    {"id": TEXT, "name": TEXT, "kitId": TEXT, "tags": array(TEXT)},
    {
        "description": TEXT,
        "category": TEXT,
        "runtimeSupport": array(TEXT),
        "sourcePath": TEXT,
        "type": one_of("agent"),
    },
)
EDGE = record(
    {
        "id": TEXT,
        "source": TEXT,
        "target": TEXT,
        "kind": one_of(*EDGE_KINDS),
        "confidence": one_of(*CONFIDENCES),
        "locations": array(record({"path": TEXT, "line": LINE})),
    },
    {"evidence": TEXT},
)
SCHEMA = record({"nodes": array(NODE), "edges": array(EDGE), "warnings": array(TEXT)})


def graph_json(graph: Graph) -> str:
    nodes, edges = [*map(node_data, graph.nodes)], [*map(edge_data, graph.edges)]
    return envelope("skills.graph", {"nodes": nodes, "edges": edges, "warnings": graph.warnings})


def node_data(node: Part) -> dict[str, Any]:
    skill = node if node.type == "skill" else None
    return present(
        id=node.id,
        name=node.name,
        kitId=node.kit_id,
        description=node.description,
        category=skill and skill.category,
        tags=skill.tags if skill else (),
        runtimeSupport=(skill and skill.runtime_support) or None,
        sourcePath=node.source_path,
        type=None if skill else "agent",
    )


def edge_data(edge: Edge) -> dict[str, Any]:
    return {
        "id": edge.id,
        "source": edge.source,
        "target": edge.target,
        "kind": edge.kind,
        "confidence": edge.confidence,
        "evidence": edge.evidence,
        "locations": [{"path": location.path, "line": location.line} for location in edge.locations],
    }
