"""The whole graph across edits. Most edits only move its evidence, and then nothing is weighed again."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from skillgraph.graph.order import sequences_in
from skillgraph.graph.relations import statements_in, warnings_of, whole_graph
from skillgraph.graph.start import TOLD
from skillgraph.graph.tokens import cost_of
from skillgraph.model.graph import Graph, Location
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile


class Shape:
    """Stands for a graph's nodes, edges and start, whatever their lines. It is equal only to itself."""

    def __init__(self, graph: Graph) -> None:
        self._edges = graph.edges

    @cached_property
    def edges_stated_in(self) -> dict[str, set[int]]:
        numbers = defaultdict(set)
        for number, edge in enumerate(self._edges):
            for each in edge.locations:
                numbers[each.path].add(number)
        return numbers


def kept_graph(index: Index) -> tuple[Graph, Shape]:
    """`whole_graph` with prose, and its shape."""
    last: list[tuple[Index, Graph, Shape]] = index.memory.value(kept_graph, None, list)
    if last and (graph := _moved(index, *last[0])):
        shape = last[0][2]
    else:
        last.clear()
        shape = Shape(graph := whole_graph(index, heuristic=True))
    last[:] = [(index, graph, shape)]
    return graph, shape


def _moved(index: Index, earlier: Index, graph: Graph, shape: Shape) -> Graph | None:
    """The earlier graph with today's lines and costs. None if any file now says something else."""
    edges, costs, moves = [*graph.edges], {**(graph.costs or {})}, dict[Location, Location]()
    for old, new in zip(earlier.every_file(), index.every_file(), strict=True):
        if old is not new:
            (said, places), (says, new_places) = _said(earlier, old, old), _said(index, new, old)
            if said != says:
                return None
            moves.update(zip(places, new_places, strict=True))
            costs.update((part.id, cost_of(part, index)) for part in new.owners if part.id in costs)
    paths = {old.path for old, new in moves.items() if old != new}
    for number in {number for path in paths for number in shape.edges_stated_in.get(path, ())}:
        edge = edges[number]
        edges[number] = replace(edge, locations=tuple(moves.get(each, each) for each in edge.locations))
    return replace(graph, edges=tuple(edges), costs=costs, warnings=warnings_of(index))


def _said(index: Index, file: IndexedFile, like: IndexedFile) -> tuple[list[object], list[Location]]:
    """All that the graph takes from a file, with only the order of its lines; and the places themselves."""
    said: list[object] = []
    places: list[Location] = []
    for each in () if file.is_document else index.of_file(file, statements_in, True):
        said.append({**each._asdict(), "location": None})
        places.append(each.location)
    for sequence in sequences_in(index, file, like):
        steps = [[(name.matches[0].id, name.owner.id) for name in step] for step in sequence.steps]
        said.append({**sequence._asdict(), "steps": steps})
        places += (name.location for step in sequence.steps for name in step)
    if file.path in index.guides and file.is_document:
        said.append(index.of_file(file, TOLD.work))
    ranks = {line: rank for rank, line in enumerate(sorted({each.line for each in places}))}
    return [*said, *((ranks[each.line], each.quote) for each in places)], places
