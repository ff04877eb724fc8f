"""A picture of a large graph that a README has room for: its main line, and the best arrows around that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from skillgraph.graph.main_line import main_line, steps_among
from skillgraph.graph.picture import graph_picture, relations_picture
from skillgraph.graph.select import only_nodes
from skillgraph.model.graph import WORKFLOW_KINDS, Graph
from skillgraph.output.picture.model import Picture
from skillgraph.wording import count

_LARGE, _BOXES, _FEWEST_ARROWS = 60, 20, 4
# An arrow beside the line ranks by its number of witnesses, plus this. One with no support was declared.
_BONUS = {None: 2, "strong": -1.5, "medium": -2.5}
Pair = tuple[str, str]


def main_line_picture(graph: Graph) -> Picture | None:
    """None if the whole graph can be followed, or has too little order to stand for it."""
    picture_of = relations_picture if graph.has_all_parts else graph_picture
    if len(picture_of(graph).arrows) <= _LARGE:
        return None
    edges = [edge for edge in graph.edges if edge.kind in WORKFLOW_KINDS and edge.support in _BONUS]
    witnesses = Counter(edge.order for edge in edges for _ in edge.locations)
    edges.sort(key=lambda edge: _BONUS[edge.support])
    worth = {edge.order: witnesses[edge.order] + _BONUS[edge.support] for edge in edges}
    ranked = sorted(worth, key=lambda pair: (-worth[pair], pair))
    # A graph that was narrowed to agents, or to another role, has its line among those.
    steps = steps_among(graph.nodes) or {node.id for node in graph.nodes}
    line = main_line((edge for edge in edges if steps.issuperset(edge.order)), graph.start)[: 2 * _BOXES]
    if len(pairs := _without_shortcuts(_around(line, ranked), {*pairwise(line)})) < _FEWEST_ARROWS:
        return None
    drawn = replace(graph, edges=tuple(edge for edge in edges if edge.order in pairs))
    drawn = only_nodes(drawn, {end for pair in pairs for end in pair})
    caption = f"The main line: {len(drawn.nodes):,} of {count(len(graph.nodes), 'part')}."
    picture = picture_of(drawn)
    # A long line is only legible downwards, as a page is narrow.
    return replace(picture, direction="down", captions=(caption, *picture.captions))


def _around(line: Sequence[str], ranked: Sequence[Pair]) -> list[Pair]:
    """The arrows among a line's parts and, while there is room, those that the best arrows join to it."""
    parts = set(line)
    while len(parts) < _BOXES and (rest := [pair for pair in ranked if not parts.issuperset(pair)]):
        parts.update(next((pair for pair in rest if not parts.isdisjoint(pair)), rest[0]))
    return [pair for pair in ranked if parts.issuperset(pair)]


def _without_shortcuts(ranked: Sequence[Pair], kept: set[Pair]) -> set[Pair]:
    """The arrows to be `kept`, and those that no detour shows too. The weakest go first."""
    import networkx

    order: networkx.DiGraph[str] = networkx.DiGraph(ranked)
    for pair in reversed(ranked):
        order.remove_edge(*pair)
        if pair in kept or not networkx.has_path(order, *pair):
            order.add_edge(*pair)
    return set(order.edges)
