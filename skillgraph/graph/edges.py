"""The graph without `--all`: skills and perhaps agents, with the kinds of edge that `ak skills graph` has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from skillgraph.model.finding import Finding, in_order
from skillgraph.model.graph import Edge, Graph, Statement
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES, Reference, Relation
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.index import Index, IndexedFile, unresolved_in


def graph_of(index: Index, *, heuristic: bool, agents: bool) -> Graph:
    catalog = index.catalog
    nodes = catalog.of_type("skill", "agent") if agents else catalog.skills

    counts = partial(_counts, heuristic, agents)
    findings = [finding for finding in catalog.graph_findings if finding.severity != "info"]
    findings += [*index.workflow.findings, *lost_edges(index, nodes, counts)]
    statements = [
        each
        for node in nodes
        for each in index.of_file(index.files[node.source_path], _statements, node.id, heuristic, agents)
    ]
    statements += (each for each in index.workflow.chains if each.source.type == each.target.type == "skill")
    return Graph(
        nodes=nodes,
        edges=edges_from(statements),
        kits=catalog.kits,
        warnings=tuple(map(str, in_order(findings))),
    )


def lost_edges(index: Index, nodes: Iterable[Part], counts: Callable[[Reference], bool]) -> Iterator[Finding]:
    """Why some of the references that count give no edge."""
    advice = NameAdvice(index.resolver)
    for node in (each for each in nodes if each.role != "installed"):
        for verdict in index.of_file(index.files[node.source_path], unresolved_in):
            reference, resolution = verdict.reference, verdict.resolution
            if verdict.owner.id == node.id and reference.form != "known" and counts(reference):
                yield from filter(None, [advice.lost_edge(node.source_path, node, reference, resolution)])


def edges_from(statements: Iterable[Statement]) -> tuple[Edge, ...]:
    """One edge for each source, kind and target, in that order, with every place that states it."""
    grouped = defaultdict(list)
    for each in statements:
        grouped[each.source.id, each.kind, each.target.id].append(each)
    edges = []
    for (source, kind, target), stated in sorted(grouped.items()):
        stated.sort(key=lambda each: (CONFIDENCES.index(each.confidence), each.is_aside, each.location[:2]))
        by_line: dict[tuple[str, int], Statement] = {}
        for each in stated:
            by_line.setdefault(each.location[:2], each)
        first = stated[0]
        edges.append(
            Edge(
                source=source,
                kind=kind,
                target=target,
                confidence=first.confidence,
                locations=tuple(each.location for each in by_line.values()),
                confidences=tuple(each.confidence for each in by_line.values()),
                cue=first.cue or None,
                support=first.support,
            )
        )
    return tuple(edges)


def _counts(heuristic: bool, agents: bool, reference: Reference) -> bool:
    return heuristic if reference.is_mention else agents or reference.relation not in ("delegates_to", "uses")


def _statements(
    index: Index, file: IndexedFile, node_id: str, heuristic: bool, agents: bool
) -> Iterator[Statement]:
    counts = partial(_counts, heuristic, agents)
    for verdict in file.names[node_id]:
        node, reference, target = verdict.owner, verdict.reference, verdict.target
        if target and counts(reference) and (kind := _kind(node, reference, target)) and verdict.is_edge:
            confidence = "heuristic" if reference.is_mention else reference.confidence
            if confidence == "heuristic" and (node.id, target.id) in index.workflow.rejected:
                continue
            yield Statement(node, kind, target, confidence, "", verdict.location, reference.is_in_code_block)


def _kind(source: Part, reference: Reference, target: Part) -> Relation | None:
    if source.type == "agent":
        return "uses" if target.type == "skill" and reference.relation in ("uses", "related") else None
    if reference.relation == "delegates_to":
        return "delegates_to"
    return reference.relation if target.type == "skill" and reference.relation != "uses" else None
