"""What some parts pull in, or what pulls them in."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from skillgraph.model.graph import Edge, Graph
from skillgraph.model.part import Part
from skillgraph.model.paths import files_under
from skillgraph.model.reference import CONFIDENCES, Confidence
from skillgraph.model.tokens import Cost
from skillgraph.resolve.index import Index


class Need(NamedTuple):
    """A part, and the one `via` which it is reached by `edge`. Those that were asked for have neither.

    `confidence` is the lowest on the way to it.
    """

    part: Part
    via: str | None
    edge: Edge | None
    confidence: Confidence
    cost: Cost


@dataclass(frozen=True, kw_only=True)
class Needs:
    """The `parts` that were asked for, then all that they require; with `reverse`, all that requires them.

    `kits` start with those of the parts asked for. `named_by` has, for `reverse`, the other edges that
    would lose their target.
    """

    parts: tuple[Need, ...]
    reverse: bool
    files: tuple[str, ...]
    kits: tuple[str, ...]
    tokens: Cost
    edges: tuple[Edge, ...]
    named_by: tuple[Edge, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def other_kits(self) -> tuple[str, ...]:
        """The kits beside those of the parts that were asked for."""
        own = {need.part.kit_id for need in self.parts if need.via is None}
        return tuple(kit for kit in self.kits if kit not in own)


class Requirements:
    """The `requires` edges of a graph of all parts, ready to be followed from any of them."""

    def __init__(self, graph: Graph, *, reverse: bool = False) -> None:
        self._nodes = {node.id: node for node in graph.nodes}
        self._costs = graph.costs or {}
        self._next: dict[str, list[tuple[str, Edge]]] = defaultdict(list)
        for edge in graph.edges:
            if edge.kind == "requires":
                here, there = (edge.target, edge.source) if reverse else (edge.source, edge.target)
                self._next[here].append((there, edge))

    def reached_from(self, parts: Sequence[Part]) -> list[Need]:
        """The parts, then all that they lead to, each by the surest way and then the shortest."""
        order = count()
        queue = [
            (0, 0, next(order), Need(part, None, None, "explicit", self._costs[part.id])) for part in parts
        ]
        found: dict[str, Need] = {}
        while queue:
            doubt, steps, _, need = heapq.heappop(queue)
            if found.setdefault(need.part.id, need) is not need:
                continue
            for there, edge in self._next[need.part.id]:
                if there not in found:
                    weakest = max(doubt, CONFIDENCES.index(edge.confidence))
                    further = Need(
                        self._nodes[there], need.part.id, edge, CONFIDENCES[weakest], self._costs[there]
                    )
                    heapq.heappush(queue, (weakest, steps + 1, next(order), further))
        return list(found.values())


def total_cost(needs: Sequence[Need]) -> Cost:
    """A file that several kits inherit counts once."""
    costs = {need.part.source_path: need.cost for need in needs if need.part.document.utf8}
    return Cost(*map(sum, zip(*costs.values(), strict=True)))


def needs_of(index: Index, graph: Graph, parts: Sequence[Part], *, reverse: bool) -> Needs:
    found = Requirements(graph, reverse=reverse).reached_from(parts)
    asked, reached = {part.id for part in parts}, {need.part.id for need in found}
    kits = list(dict.fromkeys(need.part.kit_id for need in found))
    known = index.catalog.kits_by_id
    # A runtime installs a plugin's dependencies with it. The list grows as it is read.
    for kit_id in () if reverse else kits:
        kits += (each.kit_id for each in known[kit_id].dependencies if each.kit_id not in kits)
    outside = dict.fromkeys(
        name for kit_id in kits for name in known[kit_id].outside_dependencies if not reverse
    )
    return Needs(
        parts=tuple(found),
        reverse=reverse,
        files=tuple(dict.fromkeys(path for need in found for path in _files(index, need.part, reverse))),
        kits=(*kits, *outside),
        tokens=total_cost(found),
        edges=tuple(e for e in graph.edges if e.kind == "requires" and {e.source, e.target} <= reached),
        named_by=tuple(e for e in graph.edges if reverse and e.target in asked and e.source not in reached),
    )


def _files(index: Index, part: Part, own_only: bool) -> Iterator[str]:
    yield part.source_path
    if not own_only:
        yield from index.catalog.files_of(part)
        yield from files_named_by(index, part)


def files_named_by(index: Index, part: Part) -> Iterator[str]:
    """The files that a part names, and that no part defines."""
    catalog, imported = index.catalog, index.imports_of(part)
    named = [*(each.target for each in part.named_files), *(file.path for file in imported)]
    for file in (*index.files_of(part), *imported) if part.document.utf8 else ():
        named += (
            path
            for reference, (status, path, _) in file.paths
            # A path in prose may be the user's own `README.md`, which this repository happens to have too.
            if status == "found" and (reference.form in ("link", "variable") or "/" in reference.name)
        )
    for path in named:
        is_file = path in files_under(catalog.files, path.rpartition("/")[0])
        if is_file and (path not in index.files or index.files[path].is_bundled):
            yield path
