"""A part's neighbours, as its page and the map list them: the surest first, then in the order of work."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.model.part import Part
from skillgraph.model.reference import Confidence
from skillgraph.output.picture.layout import ranks_of
from skillgraph.output.picture.model import Arrow, Stroke

# How far an arrow can be trusted, the most first. The last three were read from prose.
Grade = Literal["explicit", "derived", "backed", "heuristic", "weak"]
GRADES: tuple[Grade, ...] = get_args(Grade)
FROM_PROSE = GRADES[2:]
STROKES: dict[Grade, Stroke] = dict(
    zip(GRADES, ("thick", "solid", "dashed", "dotted", "dotted"), strict=True)
)


class Group(NamedTuple):
    """A list of neighbours: the map's topic for it, and the kinds of edge from the part and to it."""

    title: str
    topic: str
    outward: str | None
    inward: str | None


GROUPS = (
    Group("Before it", "order", "typically_follows", "typically_precedes"),
    Group("After it", "order", "typically_precedes", "typically_follows"),
    Group("It needs", "needs", "requires", None),
    Group("Needed by", "needs", None, "requires"),
    Group("Use instead", "mentions", "alternative", None),
    Group("Alternative to", "mentions", None, "alternative"),
    Group("Mentions", "mentions", "related", None),
    Group("Mentioned by", "mentions", None, "related"),
)
BEFORE, AFTER, NEEDS, NEEDED_BY, INSTEAD, ALTERNATIVE_TO, MENTIONS, MENTIONED_BY = GROUPS
_GROUP_OF = {(group.outward, True): group for group in GROUPS} | {
    (group.inward, False): group for group in GROUPS
}


def grade_of(edge: Edge, confidence: Confidence | None = None) -> Grade:
    """That of an edge, or of one of its statements."""
    if (confidence := confidence or edge.confidence) != "heuristic":
        return confidence
    return "backed" if edge.support == "strong" else "weak" if edge.support == "weak" else "heuristic"


class Tie(NamedTuple):
    """All that puts another part in one group. The surest edge is first."""

    group: Group
    other: Part
    edges: list[Edge]

    @property
    def grade(self) -> Grade:
        return grade_of(self.edges[0])

    @property
    def doubt(self) -> int:
        """0 for what is declared or well supported, then 1 and 2."""
        return max(0, GRADES.index(self.grade) - 2)


class EdgesAt:
    """The edges at each part, by their numbers, which hold for every graph of the same shape."""

    def __init__(self, edges: Sequence[Edge], numbers: Mapping[str, list[int]]) -> None:
        self._edges, self._numbers = edges, numbers

    def __getitem__(self, part_id: str) -> list[Edge]:
        return [self._edges[number] for number in self._numbers[part_id]]


class WorkOrder(NamedTuple):
    """How late in the work each part comes, and the steps of the main lines."""

    ranks: Mapping[str, int]
    on_a_line: set[tuple[str, str]]


def work_order(parts: Mapping[str, Part], edges: Iterable[Edge], lines: Iterable[list[str]]) -> WorkOrder:
    arrows = [Arrow(*edge.order) for edge in edges if edge.kind in WORKFLOW_KINDS]
    return WorkOrder(ranks_of(parts, arrows), {ends for line in lines for ends in pairwise(line)})


class Neighbours:
    def __init__(
        self, parts: Mapping[str, Part], edges_from: EdgesAt, edges_to: EdgesAt, order: WorkOrder
    ) -> None:
        self._parts, self._from, self._to = parts, edges_from, edges_to
        self._rank, self._on_a_line = order

    def ties(self, part: Part) -> list[Tie]:
        """In the order in which they are listed. A neighbour may have several."""
        found: dict[tuple[Group, str], list[Edge]] = defaultdict(list)
        for is_own, edges in ((True, self._from[part.id]), (False, self._to[part.id])):
            for edge in edges:
                if group := _GROUP_OF.get((edge.kind, is_own)):
                    found[group, edge.target if is_own else edge.source].append(edge)

        def place(tie: Tie) -> tuple[object, ...]:
            # Where the workflow does not decide, the order is that in which the part names them.
            places = (each for edge in tie.edges for each in edge.locations if each.path == part.source_path)
            stated = min(((each.line, each.quote.find(tie.other.slug)) for each in places), default=(1e9, 0))
            other, is_aside = tie.other, tie.grade in FROM_PROSE and tie.edges[0].order not in self._on_a_line
            return (
                GROUPS.index(tie.group),
                is_aside,
                tie.doubt,
                self._rank[other.id],
                stated,
                other.name.casefold(),
                other.id,
            )

        ties = (
            Tie(group, self._parts[other], sorted(edges, key=lambda edge: GRADES.index(grade_of(edge))))
            for (group, other), edges in found.items()
        )
        return sorted(ties, key=place)

    def each_once(self, part: Part) -> list[tuple[Tie, list[Tie]]]:
        """For each neighbour, the tie that says most, and its others."""
        ties, by_other = self.ties(part), defaultdict[str, list[Tie]](list)
        for tie in sorted(ties, key=lambda tie: (tie.group in (MENTIONS, MENTIONED_BY), tie.doubt)):
            by_other[tie.other.id].append(tie)
        return [(tie, by_other[tie.other.id][1:]) for tie in ties if tie is by_other[tie.other.id][0]]
