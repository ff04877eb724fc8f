"""Two states of a root, compared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from skillgraph.analysis.diff.broken import SameContent, with_breaks
from skillgraph.analysis.diff.findings import LineText, new_and_fixed
from skillgraph.analysis.diff.flows import flow_changes
from skillgraph.analysis.diff.pairing import Pairing
from skillgraph.analysis.diff.parts import part_changes, total_tokens
from skillgraph.analysis.diff.stale import stale_names
from skillgraph.analysis.edges import graph_of
from skillgraph.analysis.index import Index
from skillgraph.model.diff import Diff
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import Edge
from skillgraph.model.occurrence import NameSearch


@dataclass(frozen=True)
class Side:
    """One state of a root. `findings` are as found, and `wanted` applies the user's settings to any."""

    index: Index
    flows: tuple[Flow, ...]
    findings: tuple[Finding, ...]
    wanted: Callable[[Iterable[Finding]], tuple[Finding, ...]]
    line_text: LineText


def diff_roots(
    base: Side,
    head: Side,
    same_content: SameContent,
    search: NameSearch,
    label: str,
    *,
    heuristic: bool,
    agents: bool,
) -> Diff:
    """`heuristic` and `agents` choose the edges, as in the graph. Findings do not depend on them."""
    old, new = base.index.catalog, head.index.catalog
    pairing = Pairing(old, new)
    changes = part_changes(old, new, pairing, same_content)
    flows = flow_changes(base.flows, head.flows, pairing.new_path)
    moved_flows = {change.before.path: change.flow.path for change in flows if change.before}
    found = with_breaks(head.findings, base.index, head.index, pairing, same_content)
    found += stale_names(base.index, head.index, pairing, search, tuple(found))
    new_findings, fixed = new_and_fixed(
        base.wanted(base.findings),
        head.wanted(found),
        (base.line_text, head.line_text),
        lambda path: moved_flows.get(path) or pairing.new_path(path),
    )

    def today(edge: Edge) -> Edge:
        return replace(edge, source=pairing.new_id(edge.source), target=pairing.new_id(edge.target))

    before, after = (graph_of(side.index, heuristic=heuristic, agents=agents).edges for side in (base, head))
    # An edge that has followed a rename is the same edge.
    earlier, later = {today(edge).id for edge in before}, {edge.id for edge in after}
    added = tuple(edge for edge in after if edge.id not in earlier)
    removed = tuple(edge for edge in before if today(edge).id not in later)
    touched = {change.id for change in changes}
    kept = tuple(edge for edge in after if edge.id in earlier and touched & {edge.source, edge.target})
    near = _ends([*added, *map(today, removed), *kept]) - touched
    return Diff(
        base=label,
        skills=tuple(change for change in changes if change.type == "skill"),
        agents=tuple(change for change in changes if change.type == "agent"),
        added_edges=added,
        removed_edges=removed,
        kept_edges=kept,
        neighbours=tuple(part for part in (*new.skills, *new.agents) if part.id in near),
        flows=flows,
        new_findings=new_findings,
        fixed_findings=fixed,
        tokens_before=total_tokens(old),
        tokens_after=total_tokens(new),
    )


def _ends(edges: Iterable[Edge]) -> set[str]:
    return {end for edge in edges for end in (edge.source, edge.target)}
