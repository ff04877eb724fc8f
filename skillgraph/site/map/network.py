"""The map's topics, and the arrows that each of them has."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.model.reference import CONFIDENCES, Confidence

Ends = tuple[str, str]


class Topic(NamedTuple):
    """A tab of the map. `worth` is how much a part on it tells a visitor, for choosing the first tab."""

    name: str
    title: str
    meaning: str
    kinds: tuple[str, ...]
    worth: float


TOPICS = (
    Topic("order", "Order of work", "An arrow leads to what comes next.", WORKFLOW_KINDS, 2),
    Topic("needs", "What needs what", "An arrow leads to what a part calls or loads.", ("requires",), 1.2),
    Topic(
        "mentions",
        "See also",
        "An arrow leads to what a part mentions, or offers in its place.",
        ("alternative", "related"),
        0.4,
    ),
)


class Network:
    """The arrows of one topic, with or without those that were read from prose."""

    def __init__(self, edges: Iterable[Edge], topic: Topic, *, prose: bool) -> None:
        self.topic = topic
        stated: dict[Ends, list[Confidence]] = defaultdict(list)
        for edge in edges:
            if edge.kind in topic.kinds and (prose or edge.confidence != "heuristic"):
                stated[edge.order] += (each for each in edge.confidences if prose or each != "heuristic")
        # For each arrow, the confidence of every statement behind it, strongest first.
        self.arrows = {ends: tuple(sorted(each, key=CONFIDENCES.index)) for ends, each in stated.items()}
        # Each part's neighbours on either side. A declared tie counts double.
        self.ties: dict[str, dict[str, int]] = {}
        for (source, target), confidences in sorted(self.arrows.items()):
            for one, other in ((source, target), (target, source)):
                ties = self.ties.setdefault(one, {})
                ties[other] = max(ties.get(other, 0), 1 if confidences[0] == "heuristic" else 2)

    def strength(self, part: str, among: Collection[str]) -> int:
        """How strongly a part is tied to a set of others."""
        return sum(weight for other, weight in self.ties[part].items() if other in among)

    def components(self, parts: list[str]) -> list[list[str]]:
        """The sets of these parts that arrows among them hold together."""
        unseen, components = set(parts), []
        for start in parts:
            if start in unseen:
                unseen.remove(start)
                components.append(found := [start])
                for part in found:
                    nearest = [other for other in self.ties[part] if other in unseen]
                    unseen.difference_update(nearest)
                    found += nearest
        return [sorted(component) for component in components]
