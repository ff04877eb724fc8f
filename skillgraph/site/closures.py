"""What every part pulls in, all at once. `needs.py` answers for a few parts, with the reasons.

A walk from each part would take quadratic time where most parts lead to most others. Here a set is the
bits of an integer, and parts that need each other share one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skillgraph.model.graph import Graph
from skillgraph.model.part import Part
from skillgraph.model.tokens import Cost


class _Sets(NamedTuple):
    """For each part's id, a bit for each of the `members` that it reaches."""

    members: list[Part]
    reached: dict[str, int]

    def of(self, parts: Sequence[Part]) -> Iterator[Part]:
        bits = 0
        for part in parts:
            bits |= self.reached[part.id]
        while bits:
            yield self.members[(bits & -bits).bit_length() - 1]
            bits &= bits - 1


class Closures:
    """Each part of a graph of all parts, with all that it requires through any number of steps."""

    def __init__(self, graph: Graph, *, prose: bool = True) -> None:
        self._nodes = graph.nodes
        edges = (each for each in graph.edges if prose or each.confidence != "heuristic")
        self._circles = _circles([(each.source, each.target) for each in edges if each.kind == "requires"])
        self._costs = graph.costs or {}
        self._parts = self._sets(lambda part: part.id)

    @cached_property
    def _kits(self) -> _Sets:
        return self._sets(lambda part: part.kit_id)

    @cached_property
    def _files(self) -> _Sets:
        """A file that several kits inherit counts once."""
        return self._sets(lambda part: (part.source_path, bool(part.document.utf8)))

    @cached_property
    def _digits(self) -> list[list[int]]:
        costs = [self._costs[each.id] if each.document.utf8 else Cost() for each in self._files.members]
        return [_binary_digits(column) for column in zip(*costs, strict=True)]

    def count(self, part: Part) -> int:
        """How many other parts it pulls in."""
        return self._parts.reached[part.id].bit_count() - 1

    def parts(self, part: Part) -> list[Part]:
        """Those parts, by id."""
        return [each for each in self._parts.of([part]) if each is not part]

    def kits(self, parts: Sequence[Part]) -> list[str]:
        """The kits of some parts and of all that they pull in."""
        return [each.kit_id for each in self._kits.of(parts)]

    def cost(self, part: Part) -> Cost:
        """Its tokens with those of all that it pulls in."""
        files = self._files.reached[part.id]
        return Cost(
            *(
                sum((files & ones).bit_count() << place for place, ones in enumerate(digits))
                for digits in self._digits
            )
        )

    def _sets(self, key: Callable[[Part], Hashable]) -> _Sets:
        """Parts with the same key are one member."""
        members = {key(part): part for part in self._nodes}
        numbers = {each: number for number, each in enumerate(members)}
        reached = {part.id: 1 << numbers[key(part)] for part in self._nodes}
        for circle, needed in self._circles:
            bits = 0
            for part_id in (*circle, *needed):
                bits |= reached[part_id]
            reached.update(dict.fromkeys(circle, bits))
        return _Sets([*members.values()], reached)


def _circles(pairs: list[tuple[str, str]]) -> list[tuple[list[str], set[str]]]:
    """Each largest set of parts that all need each other, with what it needs. What is needed comes first.

    This is Kosaraju's algorithm. Most rebuilds of a site would import networkx for nothing else.
    """
    needs, needed_by = defaultdict(set), defaultdict(set)
    for source, target in pairs:
        needs[source].add(target)
        needed_by[target].add(source)
    # Depth first, against the arrows: the last part to be finished needs nothing outside its circle.
    finished, unplaced = [], set()
    pending = [(part, False) for part in needed_by]
    while pending:
        part, is_finished = pending.pop()
        if is_finished:
            finished.append(part)
        elif part not in unplaced:
            unplaced.add(part)
            pending += [(part, True), *((each, False) for each in needed_by[part])]
    circles = []
    for start in filter(unplaced.__contains__, reversed(finished)):
        circle = [start]
        unplaced.remove(start)
        for part in circle:
            circle += needs[part] & unplaced
            unplaced -= needs[part]
        circles.append((circle, {needed for part in circle for needed in needs[part]}))
    return circles


def _binary_digits(numbers: Sequence[int]) -> list[int]:
    """For each binary place, the set of the numbers that have a 1 there. Any set's sum follows from them."""
    return [
        int("".join("01"[number >> place & 1] for number in reversed(numbers)), 2)
        for place in range(max(numbers).bit_length())
    ]
