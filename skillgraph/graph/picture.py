"""The skill graph as a picture, in workflow order."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from skillgraph.model.graph import WORKFLOW_KINDS, Edge, Graph
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES, Confidence
from skillgraph.output.picture.model import Arrow, Box, Group, Picture, Stroke

STROKES: dict[Confidence, Stroke] = {"explicit": "thick", "derived": "solid", "heuristic": "dotted"}
MEANINGS: dict[Confidence, str] = {
    "explicit": "explicit (frontmatter)",
    "derived": "derived (stated in the text)",
    "heuristic": "heuristic (a mention)",
}
_LABELS = {"delegates_to": "delegates", "uses": "uses"}


def graph_picture(graph: Graph) -> Picture:
    """Skills grouped by kit, with one arrow from each to what comes after it."""
    bundles = bundle_edges(graph.edges)
    names = Counter((node.kit_id, node.name) for node in graph.nodes)
    drawn = {edges[0].confidence for edges in bundles.values()}
    return Picture(
        "Skill graph",
        tuple(node_box(node, show_id=names[node.kit_id, node.name] > 1) for node in graph.nodes),
        tuple(edge_arrow(edges[0]) for edges in bundles.values()),
        tuple(Group(kit, kit) for kit in dict.fromkeys(node.kit_id for node in graph.nodes)),
        direction="right",
        captions=() if graph.nodes else ("No skills.",),
        legend=tuple((STROKES[each], MEANINGS[each]) for each in CONFIDENCES if each in drawn),
    )


def bundle_edges(edges: Iterable[Edge]) -> dict[tuple[str, str], list[Edge]]:
    """The edges behind each arrow, strongest first.

    Two skills that state the same order share an arrow, and a mention between them adds none.
    """
    ranked = sorted(edges, key=lambda edge: CONFIDENCES.index(edge.confidence))
    ordered = {edge.order for edge in ranked if edge.kind in WORKFLOW_KINDS}
    bundles = defaultdict(list)
    for edge in ranked:
        ends = edge.order
        against_order = edge.kind == "related" and ends not in ordered and ends[::-1] in ordered
        bundles[ends[::-1] if against_order else ends].append(edge)
    return dict(sorted(bundles.items()))


def node_box(node: Part, *, show_id: bool = False) -> Box:
    details = (node.id.removeprefix(node.kit_id + "/"),) * show_id
    if node.type == "agent":
        return Box(node.id, node.name, "rounded", ("agent", *details), "grey", group=node.kit_id)
    return Box(node.id, node.name, details=details, group=node.kit_id)


def edge_arrow(edge: Edge) -> Arrow:
    return Arrow(*edge.order, _LABELS.get(edge.kind), STROKES[edge.confidence])
