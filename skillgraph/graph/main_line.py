"""The main line of work: one path through the order, which a newcomer can follow from its first step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.model.part import Part

_FEWEST_STEPS = 3
# What a step adds to a line. One that a lone witness gives costs a little, so it only joins better ones.
_IN_THE_README, _BORNE_OUT, _SAID_ONCE, _HINTED = 8, 4, -1, -3


def steps_among(parts: Iterable[Part]) -> set[str]:
    """The ids of the parts that may be steps of a main line: those that a user gets, and runs."""
    return {part.id for part in parts if part.type in ("skill", "command") and part.role == "shipped"}


def main_line(edges: Iterable[Edge], start: Sequence[str] = ()) -> list[str]:
    """The ids along the best-supported path. There may be none, and it takes no weak step."""
    orders = [each for each in edges if each.kind in WORKFLOW_KINDS and each.support != "weak"]
    sure = ((edge, worth) for edge in orders if (worth := _worth(edge)))
    # Where nothing is borne out, one guide is all that there is.
    return _line(sure, start) or _line(((e, 1) for e in orders if e.support != "medium"), start)


def _worth(edge: Edge) -> int | None:
    files = {location.path for location in edge.locations}
    if edge.support == "medium":
        return _HINTED if edge.locations[1:] else None
    if edge.support is None or any(path.lower().startswith("readme") for path in files):
        return _IN_THE_README
    return _BORNE_OUT if len(files) > 1 else _SAID_ONCE


def _line(steps: Iterable[tuple[Edge, int]], start: Sequence[str]) -> list[str]:
    """It begins at a `start`, unless that loses half of its worth."""
    onward: dict[str, dict[str, int]] = defaultdict(dict)
    for edge, worth in steps:
        first, then = edge.order
        onward[first][then] = max(worth, onward[first].get(then, worth))
    if not onward:
        return []
    best = _best_paths(onward, [*start, *sorted(onward)])
    most = max(sorted(onward), key=lambda each: best[each][0])
    step: str | None = next((each for each in start if best[each][0] * 2 > best[most][0]), most)
    line = []
    while step:
        line.append(step)
        step = best[step][1]
    return line if len(line) >= _FEWEST_STEPS else []


def _best_paths(onward: dict[str, dict[str, int]], roots: list[str]) -> dict[str, tuple[int, str | None]]:
    """For each part, the worth of the best path from it and its next step. A way back is not followed."""
    best: dict[str, tuple[int, str | None]] = {}
    entered: set[str] = set()
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        part, is_ready = pending.pop()
        ahead = onward.get(part, {})
        if is_ready:
            ways = ((worth + best[then][0], then) for then, worth in sorted(ahead.items()) if then in best)
            best[part] = max([(0, None), *ways], key=lambda way: way[0])
        elif part not in entered:
            entered.add(part)
            pending += [(part, True), *((then, False) for then in sorted(ahead, reverse=True))]
    return best
