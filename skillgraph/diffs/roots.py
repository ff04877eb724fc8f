"""Two states of a root, compared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from skillgraph.diffs.broken import SameContent, with_breaks
from skillgraph.diffs.changes import Diff
from skillgraph.diffs.findings import LineText, new_and_fixed
from skillgraph.diffs.flows import flow_changes
from skillgraph.diffs.lost_names import TextSearch
from skillgraph.diffs.pairing import Pairing
from skillgraph.diffs.parts import part_changes, total_tokens
from skillgraph.diffs.requirers import required_by
from skillgraph.graph.edges import graph_of
from skillgraph.graph.relations import whole_graph
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import Edge
from skillgraph.resolve.index import Index


@dataclass(frozen=True)
class Side:
    """One state of a root. `findings` are as found, and `wanted` applies the user's settings to any."""

    index: Index
    flows: tuple[Flow, ...]
    findings: tuple[Finding, ...]
    wanted: Callable[[Iterable[Finding]], tuple[Finding, ...]]
    line_text: LineText


class EdgeChoice(NamedTuple):
    """Which edges to compare, as in the graph. Findings do not depend on it."""

    heuristic: bool
    agents: bool
    all_parts: bool

    def edges_of(self, index: Index) -> tuple[Edge, ...]:
        if self.all_parts:
            return whole_graph(index, heuristic=self.heuristic).edges
        return graph_of(index, heuristic=self.heuristic, agents=self.agents).edges


def diff_roots(
    base: Side, head: Side, same_content: SameContent, search: TextSearch, label: str, choice: EdgeChoice
) -> Diff:
    """`search` looks through today's files, also those that are no part's."""
    old, new = base.index.catalog, head.index.catalog
    pairing = Pairing(old, new)
    changes = part_changes(base.index, head.index, pairing, same_content)
    flows = flow_changes(base.flows, head.flows, pairing.new_path)
    moved_flows = {change.before.path: change.flow.path for change in flows if change.before}
    found = with_breaks(head.findings, base.index, head.index, pairing, same_content, search)
    new_findings, fixed = new_and_fixed(
        base.wanted(base.findings),
        head.wanted(found),
        (base.line_text, head.line_text),
        lambda path: moved_flows.get(path) or pairing.new_path(path),
        pairing.renamed_words(),
    )

    def today(edge: Edge) -> Edge:
        return replace(edge, source=pairing.new_id(edge.source), target=pairing.new_id(edge.target))

    before, after = choice.edges_of(base.index), choice.edges_of(head.index)
    # An edge that has followed a rename is the same edge.
    earlier, later = {today(edge).id for edge in before}, {edge.id for edge in after}
    added = tuple(edge for edge in after if edge.id not in earlier)
    removed = tuple(edge for edge in before if today(edge).id not in later)
    touched = {change.id for change in changes}
    kept = tuple(edge for edge in after if edge.id in earlier and touched & {edge.source, edge.target})
    near = _ends([*added, *map(today, removed), *kept]) - touched
    gone = {change.id for change in changes if change.status == "removed"}
    lost = (edge for edge in map(today, removed) if edge.target in gone)
    required = required_by(changes, [*after, *lost])
    requirers = {edge.source for edge in required}
    return Diff(
        base=label,
        parts=tuple(changes),
        all_parts=choice.all_parts,
        required_by=required,
        requirers=tuple(part for part in new.parts if part.id in requirers),
        added_edges=added,
        removed_edges=removed,
        kept_edges=kept,
        neighbours=tuple(part for part in new.parts if part.id in near),
        flows=flows,
        new_findings=new_findings,
        fixed_findings=fixed,
        tokens_before=total_tokens(old.parts if choice.all_parts else old.skills),
        tokens_after=total_tokens(new.parts if choice.all_parts else new.skills),
    )


def _ends(edges: Iterable[Edge]) -> set[str]:
    return {end for edge in edges for end in (edge.source, edge.target)}
