"""`skills.graph`."""

from typing import Any

from skillgraph.model.graph import EDGE_KINDS, SUPPORTS, Edge, Graph
from skillgraph.model.part import PART_TYPES, ROLES, Part
from skillgraph.model.reference import CONFIDENCES
from skillgraph.model.tokens import Cost
from skillgraph.output.json import INTEGER, LINE, TEXT, array, envelope, one_of, present, record

COST = record(dict.fromkeys(Cost._fields, INTEGER))
NODE = record(
    {"id": TEXT, "name": TEXT, "kitId": TEXT, "tags": array(TEXT)},
    {
        "description": TEXT,
        "category": TEXT,
        "runtimeSupport": array(TEXT),
        "sourcePath": TEXT,
        "type": one_of(*PART_TYPES),
        "estimatedTokens": COST,
        "role": one_of(*ROLES),
        "copies": array(record({"path": TEXT})),
        "loadedBy": array(TEXT),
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
    {"evidence": TEXT, "cue": TEXT, "support": one_of(*SUPPORTS)},
)
SCHEMA = record({"nodes": array(NODE), "edges": array(EDGE), "warnings": array(TEXT)}, {"start": array(TEXT)})


def graph_json(graph: Graph) -> str:
    costs = graph.costs or {}
    start = present(start=graph.start if graph.has_all_parts else None)
    return envelope(
        "skills.graph",
        {"nodes": graph.nodes, "edges": graph.edges, "warnings": graph.warnings, **start},
        lambda each: edge_data(each) if isinstance(each, Edge) else node_data(each, costs.get(each.id)),
    )


def node_data(node: Part, cost: Cost | None = None) -> dict[str, Any]:
    """Outside a graph of all parts, which gives a `cost`, a skill has no type and an agent fewer fields."""
    is_whole = cost is not None or node.type == "skill"
    return present(
        id=node.id,
        name=node.name,
        kitId=node.kit_id,
        description=node.description,
        category=node.category if is_whole else None,
        tags=node.tags if is_whole else (),
        runtimeSupport=(is_whole and node.runtime_support) or None,
        sourcePath=node.source_path,
        type=node.type if cost is not None or node.type != "skill" else None,
        estimatedTokens=None if cost is None else cost._asdict(),
    ) | ({} if cost is None else role_data(node))


def role_data(node: Part) -> dict[str, Any]:
    return {"role": node.role, "copies": [{"path": path} for path in node.copies], "loadedBy": node.loaded_by}


def edge_data(edge: Edge) -> dict[str, Any]:
    return {
        "id": edge.id,
        "source": edge.source,
        "target": edge.target,
        "kind": edge.kind,
        "confidence": edge.confidence,
        "evidence": edge.evidence,
        "locations": [{"path": location.path, "line": location.line} for location in edge.locations],
    } | present(cue=edge.cue, support=edge.support)
