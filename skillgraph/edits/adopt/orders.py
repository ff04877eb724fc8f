"""The order that prose implies, and that the default graph does not show yet."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from skillgraph.edits.patch import Remark
from skillgraph.graph.edges import graph_of
from skillgraph.graph.relations import is_about_a_step, statements_of
from skillgraph.model.graph import WORKFLOW_KINDS, Location, Statement
from skillgraph.model.part import Part
from skillgraph.resolve.index import Index

_FEWEST_IN_A_GUIDE = 8
_AS_A_GUIDE = "but it is a guide to its kit and may be speaking of others, so this is left out"


class Order(NamedTuple):
    """`first` comes before `then`. It is `source`, one of the two, that says so."""

    first: Part
    then: Part
    source: Part
    where: Location

    @property
    def words(self) -> str:
        return f"{self.first.name} comes before {self.then.name}"

    def remark(self, more: str = "") -> Remark:
        return Remark(*self.where, f"{self.words}{more}.")


def undeclared_orders(index: Index, chosen: Collection[Part]) -> tuple[list[Order], list[Remark]]:
    """Those between two skills, of which one is `chosen`, and the places where the evidence is in doubt."""
    skills, wanted = {skill.id for skill in index.catalog.skills}, {part.id for part in chosen}
    declared = {edge.order for edge in graph_of(index, heuristic=False, agents=False).edges}
    between_skills = [
        each
        for each in statements_of(index)
        if each.source.id in skills and each.target.id in skills and each.source is not each.target
    ]
    stated = [each for each in between_skills if each.source.id in wanted or each.target.id in wanted]
    calls = {(each.source.id, each.target.id) for each in stated if each.kind == "requires"}
    said: dict[tuple[str, str], list[Statement]] = defaultdict(list)
    guides = _guides(index, between_skills)
    for each in sorted(stated, key=lambda each: (each.source.id in guides, each.is_aside, each.location)):
        pair = each.source.id, each.target.id
        if each.kind in WORKFLOW_KINDS and not (pair in calls and is_about_a_step(each)):
            said[pair[::-1] if each.kind == "typically_follows" else pair].append(each)

    orders, conflicts = [], []
    for pair, (best, *_) in sorted(said.items()):
        if pair in declared or any(each.confidence == "explicit" for each in said[pair]):
            continue
        first, then = sorted((best.source, best.target), key=lambda part: part.id != pair[0])
        order = Order(first, then, best.source, best.location)
        if best.source.id in guides:
            conflicts.append(order.remark(f", says {best.source.name}, {_AS_A_GUIDE}"))
        elif against := [each for each in said.get(pair[::-1], ()) if each.source.id not in guides]:
            path, line, _ = against[0].location
            conflicts.append(order.remark(f" here, but after it at {path}:{line}, so this is left out"))
        else:
            orders.append(order)
    return orders, conflicts


def _guides(index: Index, statements: list[Statement]) -> set[str]:
    """The skills that name half of their kit. A router's "then" and "before" are seldom about itself."""
    sizes = Counter(skill.kit_id for skill in index.catalog.skills)
    pairs = {
        (each.source.id, each.target.id) for each in statements if each.source.kit_id == each.target.kit_id
    }
    named = Counter(source for source, _ in pairs)
    return {
        skill.id
        for skill in index.catalog.skills
        if named[skill.id] >= max(_FEWEST_IN_A_GUIDE, sizes[skill.kit_id] // 2)
    }
