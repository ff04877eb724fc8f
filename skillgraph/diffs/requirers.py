"""What requires the parts that a change touches, and so is worth trying again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from skillgraph.diffs.changes import PartChange
from skillgraph.model.graph import Edge


def required_by(changes: Sequence[PartChange], edges: Iterable[Edge]) -> tuple[Edge, ...]:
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
