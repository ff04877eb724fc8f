"""Where a newcomer begins."""

from collections.abc import Iterable, Iterator
from itertools import islice

from skillgraph.graph.order import Network, sequences_of_guides
from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.layouts import is_named_as_a_start, starts_in
from skillgraph.resolve.sequences import Names

_MOST = 3


def start_of(index: Index, edges: Iterable[Edge], *, heuristic: bool) -> tuple[str, ...]:
    """The ids that the config gives, or else the best few by the guides and the order."""
    parts = {part.id: part for part in index.catalog.parts}
    if index.catalog.config.workflow.start:
        return tuple(each for each in index.workflow.start if each in parts)
    pairs = [edge.order for edge in edges if edge.kind in WORKFLOW_KINDS and edge.support != "weak"]
    network, later = Network(pairs), {then for _, then in pairs}
    reach = {first: len(network.after(first)) for first in sorted({first for first, _ in pairs} - later)}
    heads = sorted((each for each in reach if parts[each].type != "agent"), key=lambda each: -reach[each])
    # A short chain at the side of a long one, or in a large collection, is no place to begin.
    heads = [each for each in heads if reach[each] * 2 > reach[heads[0]] and reach[each] * 20 >= len(parts)]
    if not heuristic:
        return tuple(heads[:_MOST])
    # A plugin's own README says where that plugin starts, which is not where a root of several does.
    is_one_kit, readmes = len(index.catalog.kits) == 1, {*index.catalog.readmes}
    guides = [path for path in index.guides if is_one_kit or "/" not in path or path not in readmes]
    told = [each for path in guides[:1] for each in index.of_file(index.guides[path], _told)]
    told_elsewhere = [each for path in guides[1:] for each in index.of_file(index.guides[path], _told)]
    sequences = [each for each in sequences_of_guides(index) if each.steps[0][0].location.path in guides]
    ordered = {first for first, _ in pairs}
    sequences = [
        it for it in sequences if not it.may_be_a_catalogue or it.steps[0][0].matches[0].id in ordered
    ]
    sequences.sort(key=lambda each: (len(each.steps) < 3, each.steps[0][0].location.path != guides[0]))
    backwards = Network((then, first) for first, then in pairs)

    def early(ids: Iterable[str]) -> Iterator[str]:
        """Those that have no more of the work before them than after."""
        return (each for each in ids if len(backwards.after(each)) <= len(network.after(each)))

    firsts = [each.steps[0][0].matches[0] for each in sequences]
    # Users type a skill or a command, if there is one.
    opening = [*islice(early(each.id for each in sorted(firsts, key=lambda it: it.type == "agent")), 1)]
    named = [each.id for each in parts.values() if is_named_as_a_start(each)]
    named = [each for each in named if each in (*told, *told_elsewhere, *heads)]
    best = [*told[:1], *opening, *named[:1], *early(told[1:2])]
    if len({*best}) < 2:
        best += [*islice(early(told_elsewhere), 1), *heads[: 1 if best else _MOST]]
    return tuple(each for each in dict.fromkeys(best) if each in parts)[:_MOST]


def _told(_: Index, file: IndexedFile) -> Iterator[str]:
    found = starts_in(Names(file.document, file.names[file.owner.id]))
    return iter(dict.fromkeys(each.matches[0].id for each in found))


TOLD = Question(_told, Index.all_guides)
