"""The graph without `--all`: skills and perhaps agents, with the kinds of edge that `ak skills graph` has."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from skillgraph.model.finding import Finding, in_order
from skillgraph.model.graph import Edge, Graph, Statement
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES, Reference, Relation
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.index import UNRESOLVED, Index, Question
from skillgraph.resolve.indexed_file import IndexedFile


def graph_of(index: Index, *, heuristic: bool, agents: bool) -> Graph:
    catalog = index.catalog
    nodes = catalog.of_type("skill", "agent") if agents else catalog.skills

    counts = partial(_counts, heuristic, agents)
    findings = [finding for finding in catalog.graph_findings if finding.severity != "info"]
    findings += [*index.workflow.findings, *lost_edges(index, nodes, counts)]
    return Graph(
        nodes=nodes,
        edges=edges_from(statements_among(index, nodes, heuristic=heuristic, agents=agents)),
        kits=catalog.kits,
        warnings=tuple(map(str, in_order(findings))),
    )


def statements_among(
    index: Index, nodes: Iterable[Part], *, heuristic: bool, agents: bool
) -> list[Statement]:
    """What these parts state, and the config."""
    ids, stated = {node.id for node in nodes}, index.ask(edges_question(heuristic=heuristic, agents=agents))
    return [
        *(each for _, each in stated if each.source.id in ids),
        *(each for each in index.workflow.chains if each.source.type == each.target.type == "skill"),
    ]


def lost_edges(index: Index, nodes: Iterable[Part], counts: Callable[[Reference], bool]) -> Iterator[Finding]:
    """Why some of the references that count give no edge."""
    advice = NameAdvice(index.resolver)
    ids = {each.id for each in nodes if each.role != "installed"}
    for file, verdict in index.ask(UNRESOLVED):
        node, reference = verdict.owner, verdict.reference
        if file.is_definition and node.id in ids and reference.form != "known" and counts(reference):
            yield from filter(None, [advice.lost_edge(node.source_path, node, reference, verdict.resolution)])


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


def edges_question(*, heuristic: bool, agents: bool) -> Question[Statement]:
    return Question(_statements, more=(heuristic, agents))


def _statements(index: Index, file: IndexedFile, heuristic: bool, agents: bool) -> Iterator[Statement]:
    counts, types = partial(_counts, heuristic, agents), ("skill", "agent") if agents else ("skill",)
    owners = [each for each in file.owners if each.type in types and file.is_definition]
    for verdict in (each for owner in owners for each in file.names[owner.id]):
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
