"""From references to the graph."""

from collections import defaultdict
from collections.abc import Iterable

from skillgraph.analysis.index import Index, IndexedFile, ResolvedName
from skillgraph.analysis.name_advice import NameAdvice
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.graph import Edge, Graph, Location
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES, Reference, Relation


def graph_of(index: Index, *, heuristic: bool, agents: bool) -> Graph:
    """The skills, and perhaps the agents, with the edges among them."""
    catalog, advice = index.catalog, NameAdvice(index.resolver)
    nodes = catalog.of_type("skill", "agent") if agents else catalog.skills
    findings: list[Finding] = [finding for finding in catalog.graph_findings if finding.severity != "info"]
    edges: list[Edge] = []
    for node in nodes:
        file = index.files[node.source_path]
        if not file.names[node.id]:
            continue
        found = [each for each in file.names[node.id] if heuristic or each[0].confidence != "heuristic"]
        edges += [edge for edge in edges_of(node, file, found) if agents or edge.kind != "delegates_to"]
        for reference, resolution in found:
            if resolution.status != "found" and (
                agents or reference.relation not in ("delegates_to", "uses")
            ):
                findings += filter(None, [advice.lost_edge(file.path, node, reference, resolution)])
    return Graph(
        nodes=nodes, edges=tuple(edges), kits=catalog.kits, warnings=tuple(map(str, in_order(findings)))
    )


def edges_of(source: Part, file: IndexedFile, references: Iterable[ResolvedName]) -> list[Edge]:
    """One edge for each kind and target that a node's references give, in that order."""
    stated: dict[tuple[Relation, str], list[Reference]] = defaultdict(list)
    for reference, resolution in references:
        target = resolution.target
        if target and target.id != source.id and (kind := _kind(source, reference, target)):
            stated[kind, target.id].append(reference)
    return [_edge(source, file, kind, target, stated[kind, target]) for kind, target in sorted(stated)]


def _kind(source: Part, reference: Reference, target: Part) -> Relation | None:
    if source.type == "agent":
        return "uses" if target.type == "skill" and reference.relation in ("uses", "related") else None
    if reference.relation == "delegates_to":
        return "delegates_to"
    return reference.relation if target.type == "skill" and reference.relation != "uses" else None


def _edge(source: Part, file: IndexedFile, kind: Relation, target: str, references: list[Reference]) -> Edge:
    references.sort(key=lambda each: (CONFIDENCES.index(each.confidence), each.is_example, each.line))
    by_line: dict[int, Location] = {}
    for reference in references:
        by_line.setdefault(reference.line, file.location(reference))
    confidence = references[0].confidence
    return Edge(
        source=source.id, kind=kind, target=target, confidence=confidence, locations=(*by_line.values(),)
    )
