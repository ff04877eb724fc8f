"""From references to the graph."""

from collections import defaultdict
from collections.abc import Iterable

from skillgraph.analysis.references import References, Resolved
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.graph import Edge, Graph, Location
from skillgraph.model.mention import CONFIDENCES, Mention, Relation
from skillgraph.model.part import Part


def build_graph(catalog: Catalog, *, heuristic: bool = False, agents: bool = False) -> Graph:
    """The catalog's skills and the edges among them.

    `heuristic` adds the edges that mentions suggest, and `agents` adds agents with their edges.
    """
    references = References(catalog, heuristic=heuristic, delegations=agents)
    return graph_from(catalog, references, heuristic=heuristic, agents=agents)


def graph_from(catalog: Catalog, references: References, *, heuristic: bool, agents: bool) -> Graph:
    """The same graph, from references that other work shares."""
    nodes: list[Part] = sorted(
        [*catalog.skills, *(catalog.agents if agents else ())], key=lambda node: node.id
    )
    findings: list[Finding] = [finding for finding in catalog.findings if finding.severity != "info"]
    edges: list[Edge] = []
    for node in nodes:
        found = [each for each in references.of(node) if heuristic or each.mention.confidence != "heuristic"]
        edges += [edge for edge in edges_of(node, found) if agents or edge.kind != "delegates_to"]
        for mention, resolution in found:
            if resolution.status != "found" and (agents or mention.relation not in ("delegates_to", "uses")):
                findings += filter(None, [references.lost_edge(node, mention, resolution)])
    return Graph(
        nodes=tuple(nodes),
        edges=tuple(edges),
        kits=catalog.kits,
        warnings=tuple(map(str, in_order(findings))),
    )


def edges_of(source: Part, references: Iterable[Resolved]) -> list[Edge]:
    """One edge for each kind and target that a node's references give, in that order."""
    stated: dict[tuple[Relation, str], list[Mention]] = defaultdict(list)
    for mention, resolution in references:
        target = resolution.target
        if target and target.id != source.id and (kind := _kind(source, mention, target)):
            stated[kind, target.id].append(mention)
    return [_edge(source, kind, target, stated[kind, target]) for kind, target in sorted(stated)]


def _kind(source: Part, mention: Mention, target: Part) -> Relation | None:
    if source.type == "agent":
        return "uses" if target.type == "skill" and mention.relation in ("uses", "related") else None
    if mention.relation == "delegates_to":
        return "delegates_to"
    return mention.relation if target.type == "skill" and mention.relation != "uses" else None


def _edge(source: Part, kind: Relation, target: str, mentions: list[Mention]) -> Edge:
    if len(mentions) > 1:
        mentions.sort(key=lambda each: (CONFIDENCES.index(each.confidence), each.example, each.line))
    by_line: dict[int, Location] = {}
    for mention in mentions:
        by_line.setdefault(mention.line, Location(source.source_path, mention.line, mention.quote))
    confidence = mentions[0].confidence
    return Edge(
        source=source.id, kind=kind, target=target, confidence=confidence, locations=(*by_line.values(),)
    )
