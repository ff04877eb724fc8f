"""The graph of `--all`: every part, and the five kinds of relation among them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from skillgraph.graph.edges import edges_from, lost_edges
from skillgraph.graph.order import ORDER_QUESTIONS, weigh
from skillgraph.graph.start import TOLD, start_of
from skillgraph.graph.tokens import TOKENS, cost_of
from skillgraph.model.finding import in_order
from skillgraph.model.graph import WORKFLOW_KINDS, Graph, Location, Statement, Support
from skillgraph.model.part import Part
from skillgraph.model.paths import relative_to
from skillgraph.resolve.index import UNRESOLVED, Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.kinds import (
    A_STEP,
    is_conditional,
    is_in_passing,
    may_be_advice,
    tells_of_the_time_around_a_call,
)


def whole_graph(index: Index, *, heuristic: bool) -> Graph:
    """What authors declared, and with `heuristic` what their prose says too."""
    catalog = index.catalog
    stated = list(statements_of(index, heuristic=heuristic))
    by_pair: dict[tuple[str, str], list[Statement]] = defaultdict(list)
    # An order that does not hold is still a mention.
    unweighed = (
        each._replace(kind="related", cue="", support=None) if each.support else each for each in stated
    )
    for each in (*unweighed, *(weigh(index, stated).statements if heuristic else ())):
        by_pair[each.source.id, each.target.id].append(each)
    edges = edges_from(
        each for pair in by_pair.values() for each in [it for it in pair if it.kind != "related"] or pair
    )
    return Graph(
        nodes=catalog.parts,
        edges=edges,
        kits=catalog.kits,
        warnings=warnings_of(index),
        costs={part.id: cost_of(part, index) for part in catalog.parts},
        start=start_of(index, edges, heuristic=heuristic),
    )


def warnings_of(index: Index) -> tuple[str, ...]:
    findings = [
        *(finding for finding in index.catalog.findings if finding.severity != "info"),
        *index.workflow.findings,
        *lost_edges(index, index.catalog.parts, lambda reference: reference.kind is not None),
    ]
    return tuple(map(str, in_order(findings)))


def statements_of(index: Index, *, heuristic: bool = True) -> Iterator[Statement]:
    """All that the config and the parts say of how two parts stand, before the orders are weighed."""
    listed = {part.id for part in index.catalog.parts}
    said = [
        each
        for each in _all_statements(index, heuristic)
        if each.source.id in listed and each.target.id in listed and each.source is not each.target
        if heuristic or each.confidence != "heuristic"
    ]
    calls = {(each.source.id, each.target.id) for each in said if each.kind == "requires"}
    for each in said:
        # A part that calls another also speaks of what happens before and after that call.
        is_around_a_call = each.support and (each.source.id, each.target.id) in calls
        # A skill that names the command of its own name, which starts it, tells how it is run.
        is_its_command = each.target.type == "command" and each.source.slug.endswith(each.target.slug)
        is_its_command = is_its_command and (each.target.id, each.source.id) in calls
        if is_its_command and each.kind == "requires" and each.confidence == "heuristic":
            yield each._replace(kind="related")
        elif not (is_around_a_call and tells_of_the_time_around_a_call(each.cue)):
            yield each


def _all_statements(index: Index, heuristic: bool) -> Iterator[Statement]:
    yield from index.workflow.chains
    yield from (each for _, each in index.ask(Question(statements_in, Index.with_imported, (heuristic,))))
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


def whole_graph_questions(*, heuristic: bool) -> list[Question[Any]]:
    """All that `whole_graph` asks of every file."""
    stated = Question(statements_in, Index.with_imported, (heuristic,))
    return [stated, UNRESOLVED, TOKENS, *((*ORDER_QUESTIONS, TOLD) if heuristic else ())]


def statements_in(index: Index, file: IndexedFile, heuristic: bool) -> Iterator[Statement]:
    return (each for owner in file.owners for each in _statements_for(owner, index, file, heuristic))


def _statements_for(owner: Part, index: Index, file: IndexedFile, heuristic: bool) -> Iterator[Statement]:
    verdicts = file.names[owner.id]
    # An instruction file is no step of any work, so it neither comes before a part nor stands in for one.
    is_step = owner.type != "instructions"
    # Where a file puts a part before or after its own, "run /x" is that advice again.
    in_order_with = {
        each.matches[0].id
        for each in (verdicts if heuristic else ())
        if each.is_edge and each.reading.kind in WORKFLOW_KINDS
        if not tells_of_the_time_around_a_call(each.reading.cue)
    }
    # A list that has the part itself as a step shows the work around it.
    around_it = {
        (each.reference.context.headings, each.reference.context.lead_ins)
        for each in (verdicts if heuristic else ())
        if each.target is owner and each.reference.context.block == "item" and each.reading == A_STEP
    }
    for verdict in verdicts:
        reference, target = verdict.reference, verdict.target
        if not target or not (heuristic or reference.kind) or not verdict.is_edge:
            continue
        where, is_aside = verdict.location, reference.is_in_code_block
        is_rejected = (owner.id, target.id) in index.workflow.rejected
        if reference.kind and not (is_rejected and reference.confidence == "heuristic"):
            stated = reference.kind if is_step or reference.kind == "requires" else "related"
            yield Statement(owner, stated, target, reference.confidence, reference.cue, where, is_aside)
        if not heuristic or verdict.is_declared or is_rejected:
            continue
        # What a form declares is not read a second time, but a call may still have its place in an order.
        kind, cue = verdict.reading
        if reference.kind in (None, "related") or (reference.kind == "requires" and kind in WORKFLOW_KINDS):
            kind = kind if is_step or kind == "requires" else "related"
            is_advice = target.id in in_order_with and reference.written[0] == "/" and may_be_advice(cue)
            # An instruction file's numbered list teaches the workflow, and does not run it.
            is_taught = not is_step or (reference.context.headings, reference.context.lead_ins) in around_it
            is_advice = is_advice or (cue == A_STEP.cue and is_taught)
            kind = "related" if kind == "requires" and is_advice else kind
            support: Support | None = None
            if kind in WORKFLOW_KINDS:
                is_hedged = kind == "typically_precedes" and is_conditional(verdict.wording)
                is_weak = is_hedged or file.is_bundled or is_in_passing(verdict.wording, cue)
                support = "weak" if is_weak else "medium"
                # In a bundled file, "if" and "before" mostly tell of some detail, and not of its skill.
                if file.is_bundled and (is_hedged or tells_of_the_time_around_a_call(cue)):
                    kind, support = "related", None
            is_aside = is_aside or file.is_bundled or support == "weak"
            yield Statement(owner, kind, target, "heuristic", cue, where, is_aside, support)
