"""Comparing two states of a root: its parts, edges, flows and findings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from skillgraph.diffs.breaking import breaking_changes, kit_fates
from skillgraph.diffs.broken import SameContent, TextSearch, with_breaks
from skillgraph.diffs.changes import Diff, PartChange, Status
from skillgraph.diffs.findings import LineText, new_and_fixed
from skillgraph.diffs.flows import flow_changes, with_new_agent_names
from skillgraph.diffs.pairing import Pairing
from skillgraph.diffs.versions import changed_packages, kit_versions, unchanged_versions
from skillgraph.graph.budget import listing_sizes
from skillgraph.graph.edges import edges_question, graph_of
from skillgraph.graph.relations import whole_graph, whole_graph_questions
from skillgraph.graph.tokens import tokens_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import Edge
from skillgraph.model.part import Part
from skillgraph.model.paths import relative_to
from skillgraph.model.tokens import NO_TOKENS, Tokens
from skillgraph.resolve.index import Index, Question

_FACTS = ("event", "matchers", "types", "transport")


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

    @property
    def questions(self) -> list[Question[Any]]:
        if self.all_parts:
            return whole_graph_questions(heuristic=self.heuristic)
        return [edges_question(heuristic=self.heuristic, agents=self.agents)]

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
    packages = changed_packages(old, new, changes, same_content)
    earlier_flows = (with_new_agent_names(flow, pairing.successors) for flow in base.flows)
    flows = flow_changes(earlier_flows, head.flows, pairing.new_path)
    moved_flows = {change.before.path: change.flow.path for change in flows if change.before}
    found = with_breaks(head.findings, base.index, head.index, pairing, same_content, search)
    new_findings, fixed = new_and_fixed(
        base.wanted(base.findings),
        head.wanted([*found, *unchanged_versions(old, new, packages)]),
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
    required = _edges_to_changes(changes, [*after, *lost])
    requirers = {edge.source for edge in required}
    fates = kit_fates(old, new, pairing)
    return Diff(
        base=label,
        folder=new.root,
        breaking=breaking_changes(old, new, pairing, fates),
        versions=tuple(kit_versions(new, fates, packages)),
        listing_before=sum(size.characters for size in listing_sizes(old).values()),
        listing_after=sum(size.characters for size in listing_sizes(new).values()),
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


def part_changes(base: Index, head: Index, pairing: Pairing, same_content: SameContent) -> list[PartChange]:
    """The changes to parts of every type, by id."""
    nodes = {id(part) for index in (base, head) for part in index.catalog.parts}
    changes = [_change("added", None, each) for each in pairing.added if id(each) in nodes]
    changes += [_change("removed", each, None) for each in pairing.removed if id(each) in nodes]
    for before, after in pairing.pairs:
        if id(after) in nodes:
            files = _files(base, before), _files(head, after)
            changed = _changed_files(*files, head.catalog, same_content)
            aspects = (*_own_aspects(before, after, same_content), *changed)
            if aspects or before.id != after.id:
                changes.append(
                    _change("changed" if before.id == after.id else "renamed", before, after, aspects)
                )
    return sorted(changes, key=lambda change: change.id)


def total_tokens(parts: Iterable[Part]) -> Tokens:
    """A file that several kits inherit counts once."""
    each = [
        tokens_of(part) for part in {part.source_path: part for part in parts if part.document.utf8}.values()
    ]
    return Tokens(sum(tokens.listing for tokens in each), sum(tokens.body for tokens in each))


def _change(
    status: Status, before: Part | None, after: Part | None, aspects: tuple[str, ...] = ()
) -> PartChange:
    latest = after or before
    assert latest is not None
    old, new = (tokens_of(each) if each and not each.facts else NO_TOKENS for each in (before, after))
    return PartChange(
        status=status,
        id=latest.id,
        type=latest.type,
        before=before,
        after=after,
        aspects=aspects,
        tokens=new.since(old),
    )


def _own_aspects(before: Part, after: Part, same_content: SameContent) -> Iterator[str]:
    old, new = before.document, after.document
    if before.id == after.id and old.path != new.path:
        yield "location"
    if before.facts and after.facts:
        # A command or an address may hold a secret, so a change to one is only `definition`.
        known = [name for name in _FACTS if getattr(before.facts, name) != getattr(after.facts, name)]
        yield from known or ["definition"] * (before.facts.digest != after.facts.digest)
    elif old.utf8 != new.utf8:
        yield from (key for key in {**new.fields, **old.fields} if old.fields.get(key) != new.fields.get(key))
        if old.body != new.body:
            yield "body"
        elif old.fields == new.fields:
            yield "frontmatter layout"
    elif not new.utf8 and not same_content(old.path, new.path):
        yield "definition"


def _files(index: Index, part: Part) -> dict[str, str]:
    """What a part bundles and imports, or what a hook or server runs and reads, by the name to show."""
    folder = index.catalog.kits_by_id[part.kit_id].path
    named = [*(each.target for each in part.named_files), *(file.path for file in index.imports_of(part))]
    bundled = {relative_to(path, part.folder): path for path in index.catalog.files_of(part)}
    return {relative_to(path, folder): path for path in named} | bundled


def _changed_files(
    old: dict[str, str], new: dict[str, str], head: Catalog, same_content: SameContent
) -> Iterator[str]:
    for name in sorted({*old, *new}):
        if name not in old:
            yield f"{name} (added)"
        elif name not in new:
            is_still_there = head.has_file(old[name])
            yield f"{name} ({'no longer used' if is_still_there else 'removed'})"
        elif not same_content(old[name], new[name]):
            yield name


def _edges_to_changes(changes: Sequence[PartChange], edges: Iterable[Edge]) -> tuple[Edge, ...]:
    """The `requires` edges that lead to a changed part through any number of steps, the nearest first."""
    gone = {change.id for change in changes if change.status == "removed"}
    into = defaultdict(list)
    for edge in edges:
        if edge.kind == "requires" and edge.source not in gone:
            into[edge.target].append(edge)
    queue = [change.id for change in changes if change.status != "added"]
    seen = set(queue)
    for target in queue:  # It grows as it is read.
        queue += (edge.source for edge in into[target] if edge.source not in seen)
        seen.update(edge.source for edge in into[target])
    return tuple(edge for target in queue for edge in into[target])
