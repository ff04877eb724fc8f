"""The graph of `--all`: every part, and the five kinds of relation among them."""

from collections import defaultdict
from collections.abc import Iterator

from skillgraph.graph.edges import edges_from, lost_edges
from skillgraph.graph.tokens import cost_of
from skillgraph.model.finding import in_order
from skillgraph.model.graph import WORKFLOW_KINDS, Graph, Location, Statement
from skillgraph.model.paths import relative_to
from skillgraph.resolve.index import Index, IndexedFile
from skillgraph.resolve.judge import arrows_in
from skillgraph.resolve.kinds import tells_of_the_time_around_a_call

_OPPOSITE = {"typically_follows": "typically_precedes", "typically_precedes": "typically_follows"}


def whole_graph(index: Index, *, heuristic: bool) -> Graph:
    """What authors declared, and with `heuristic` what their prose says too."""
    catalog = index.catalog
    listed = {part.id for part in catalog.parts}
    by_pair: dict[tuple[str, str], list[Statement]] = defaultdict(list)
    for each in statements_of(index, heuristic=heuristic):
        is_between_nodes = (
            each.source.id in listed and each.target.id in listed and each.source is not each.target
        )
        if is_between_nodes and (heuristic or each.confidence != "heuristic"):
            by_pair[each.source.id, each.target.id].append(each)
    findings = [
        *(finding for finding in catalog.findings if finding.severity != "info"),
        *index.chain_findings,
        *lost_edges(index, catalog.parts, lambda reference: reference.kind is not None),
    ]
    return Graph(
        nodes=catalog.parts,
        edges=edges_from(each for pair in by_pair.values() for each in _agreed(pair)),
        kits=catalog.kits,
        warnings=tuple(map(str, in_order(findings))),
        costs={part.id: cost_of(part, index) for part in catalog.parts},
    )


def statements_of(index: Index, *, heuristic: bool = True) -> Iterator[Statement]:
    """All that anything under the root says of how two parts stand, before any is weighed against another."""
    yield from index.chains
    for file in (*index.files.values(), *index.imported.values()):
        for number in range(len(file.owners)):
            yield from index.of_file(file, statements_in, number, heuristic)
    at_path = defaultdict(list)
    for part in index.catalog.parts if any(part.named_files for part in index.catalog.parts) else ():
        at_path[part.source_path].append(part)
    for part in index.catalog.parts:
        for path, named_in, line in part.named_files:
            for target in at_path.get(path, ()):
                # The line may hold a secret, so the quote is only the path that it names.
                where = Location(
                    named_in, line, relative_to(path, index.catalog.kits_by_id[part.kit_id].path)
                )
                if target.document.utf8 and (target.kit_id == part.kit_id or not target.inherited_from):
                    yield Statement(part, "requires", target, "derived", "names its file", where)


def statements_in(_: Index, file: IndexedFile, owner_number: int, heuristic: bool) -> Iterator[Statement]:
    owner = file.owners[owner_number]
    verdicts = file.names[owner.id]
    # An instruction file is no step of any work, so it neither comes before a part nor stands in for one.
    is_step = owner.type != "instructions"
    for verdict in verdicts:
        reference, target = verdict.reference, verdict.target
        if not target or not (heuristic or reference.kind) or not verdict.is_edge:
            continue
        where, is_aside = verdict.location, reference.is_in_code_block
        if reference.kind:
            stated = reference.kind if is_step or reference.kind == "requires" else "related"
            yield Statement(owner, stated, target, reference.confidence, reference.cue, where, is_aside)
        if not heuristic or verdict.is_declared:
            continue
        # What a form declares is not read a second time, but a call may still have its place in an order.
        kind, cue = verdict.reading
        if reference.kind in (None, "related") or (reference.kind == "requires" and kind in WORKFLOW_KINDS):
            kind = kind if is_step or kind == "requires" else "related"
            yield Statement(owner, kind, target, "heuristic", cue, where, is_aside or file.is_bundled)
    for one, other in arrows_in(verdicts) if heuristic else ():
        assert one.target and other.target
        if other.target is owner:
            yield Statement(owner, "typically_follows", one.target, "heuristic", "→", one.location)
        elif one.target is owner or not is_step:
            yield Statement(one.target, "typically_precedes", other.target, "heuristic", "→", other.location)


def is_about_a_step(statement: Statement) -> bool:
    is_order = statement.kind in WORKFLOW_KINDS and statement.confidence == "heuristic"
    return is_order and tells_of_the_time_around_a_call(statement.cue)


def _agreed(statements: list[Statement]) -> list[Statement]:
    """Of what one part says of another, all that holds together."""
    kinds: dict[str, list[Statement]] = defaultdict(list)
    for each in statements:
        kinds[each.kind].append(each)

    def weight(kind: str) -> tuple[bool, int]:
        return any(each.confidence != "heuristic" for each in kinds.get(kind, ())), len(kinds.get(kind, ()))

    # Prose that says both "before" and "after" says neither, unless it says one of them more often.
    doubtful = {kind for kind, other in _OPPOSITE.items() if other in kinds and weight(kind) <= weight(other)}
    # A part that calls another also speaks of what happens before and after that call.
    if "requires" in kinds:
        statements = [each for each in statements if not is_about_a_step(each)]
    sharp = [
        each
        for each in statements
        if each.kind != "related" and not (each.kind in doubtful and each.confidence == "heuristic")
    ]
    return sharp or [
        each._replace(kind="related", cue=each.cue * (each.kind == "related")) for each in statements
    ]
