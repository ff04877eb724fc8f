"""What every part pulls in, all at once. `needs.py` answers for a few parts, with the reasons.

A walk from each part would take quadratic time where most parts lead to most others. Here a set is the
bits of an integer, and parts that need each other share one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from skillgraph.files.cache import cached_json
from skillgraph.graph.circles import circles_of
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
        arrows = [(each.source, each.target) for each in edges if each.kind == "requires"]
        self._circles = cached_json(circles_of, arrows)  # This spares a rebuild the import of networkx.
        self._needs: dict[str, list[str]] = defaultdict(list)
        for source, target in arrows:
            self._needs[source].append(target)
        self._parts = self._sets(lambda part: part.id)

    @cached_property
    def _kits(self) -> _Sets:
        return self._sets(lambda part: part.kit_id)

    @cached_property
    def files(self) -> _Sets:
        """A file that several kits inherit counts once."""
        return self._sets(lambda part: (part.source_path, bool(part.document.utf8)))

    def count(self, part: Part) -> int:
        """How many other parts it pulls in."""
        return self._parts.reached[part.id].bit_count() - 1

    def parts(self, part: Part) -> list[Part]:
        """Those parts, by id."""
        return [each for each in self._parts.of([part]) if each is not part]

    def kits(self, parts: Sequence[Part]) -> list[str]:
        """The kits of some parts and of all that they pull in."""
        return [each.kit_id for each in self._kits.of(parts)]

    def _sets(self, key: Callable[[Part], Hashable]) -> _Sets:
        """Parts with the same key are one member."""
        members = {key(part): part for part in self._nodes}
        numbers = {each: number for number, each in enumerate(members)}
        reached = {part.id: 1 << numbers[key(part)] for part in self._nodes}
        for circle in self._circles:
            bits = 0
            for part_id in (*circle, *(each for member in circle for each in self._needs[member])):
                bits |= reached[part_id]
            reached.update(dict.fromkeys(circle, bits))
        return _Sets([*members.values()], reached)


class TotalCosts:
    """Each part's tokens with those of all that it pulls in."""

    def __init__(self, closures: Closures, costs: Mapping[str, Cost]) -> None:
        self._reached = closures.files.reached
        own = [costs[each.id] if each.document.utf8 else Cost() for each in closures.files.members]
        self._digits = [_binary_digits(column) for column in zip(*own, strict=True)]

    def of(self, part: Part) -> Cost:
        files = self._reached[part.id]
        return Cost(
            *(
                sum((files & ones).bit_count() << place for place, ones in enumerate(digits))
                for digits in self._digits
            )
        )


def _binary_digits(numbers: Sequence[int]) -> list[int]:
    """For each binary place, the set of the numbers that have a 1 there. Any set's sum follows from them."""
    width = max(numbers).bit_length()
    written = "".join(map(format, reversed(numbers), repeat(f"0{width}b")))
    return [int(written[width - 1 - place :: width], 2) for place in range(width)]
