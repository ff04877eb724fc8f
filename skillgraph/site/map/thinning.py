"""Choosing which arrows of a dense view are drawn at rest. The others appear when their part is chosen."""

from collections import defaultdict
from collections.abc import Mapping

from skillgraph.model.reference import CONFIDENCES, Confidence
from skillgraph.site.map.network import Ends

# Arrows for each box: up to the first, all are drawn, and past it they are thinned to the second.
_WHOLE, _THINNED = 1.4, 1.15
_ALWAYS_WHOLE = 14


def main_arrows(arrows: Mapping[Ends, tuple[Confidence, ...]]) -> set[Ends]:
    """Enough to hold together all that was together, the best attested first, and then no shortcuts."""
    boxes = {end for ends in arrows for end in ends}
    if len(arrows) <= max(_ALWAYS_WHOLE, _WHOLE * len(boxes)):
        return set(arrows)
    ranked = sorted(arrows, key=lambda ends: (CONFIDENCES.index(arrows[ends][0]), -len(arrows[ends]), ends))
    direct = _without_shortcuts(ranked)
    island = {box: {box} for box in boxes}
    kept = set()
    for source, target in direct:
        if island[source] is not island[target]:
            kept.add((source, target))
            joined = island[source] | island[target]
            island |= dict.fromkeys(joined, joined)
    for source, target in direct:
        if len(kept) < _THINNED * len(boxes) and (target, source) not in kept:
            kept.add((source, target))
    return kept


def _without_shortcuts(ranked: list[Ends]) -> list[Ends]:
    """The weakest first, an arrow goes if two others lead the same way."""
    onward = defaultdict(set)
    for source, target in ranked:
        onward[source].add(target)
    for source, target in reversed(ranked):
        if any(target in onward[step] for step in onward[source]):
            onward[source].remove(target)
    return [(source, target) for source, target in ranked if target in onward[source]]
