"""The sets of parts that all lead to each other."""

from collections import defaultdict
from collections.abc import Iterable


def circles_of(pairs: Iterable[tuple[str, str]]) -> list[tuple[list[str], set[str]]]:
    """Each largest set of parts that all need each other, with what it needs. What is needed comes first.

    This is Kosaraju's algorithm. Importing networkx for it would take longer than checking most roots.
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
