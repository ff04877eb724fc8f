"""One view as a picture and the facts that the map's script shows beside it."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple
from urllib.parse import quote

from skillgraph.model.graph import Edge
from skillgraph.model.reference import CONFIDENCES
from skillgraph.render.graph_picture import STROKES, edge_arrow
from skillgraph.render.picture.model import Arrow, Box, Group, Picture
from skillgraph.site.addresses import KITS, Addresses
from skillgraph.site.content import Content
from skillgraph.site.link_targets import LinkTargets
from skillgraph.site.map.views import Atlas, View
from skillgraph.wording import count, shorten

_MOST_LISTED = 40
_MOST_GUESTS = 8
_MOST_SAMPLES = 6


class Sheet(NamedTuple):
    """Links are from the site's top. `facts` has a `boxes` and an `arrows` list in the picture's order."""

    picture: Picture
    facts: dict[str, Any]


class Sheets:
    """Makes the sheet of any view of one atlas."""

    def __init__(self, content: Content, addresses: Addresses, targets: LinkTargets, atlas: Atlas) -> None:
        self._content, self._addresses, self._targets, self._atlas = content, addresses, targets, atlas

    def of(self, view: View) -> Sheet:
        picture, facts = self._overview(view) if view.parts else self._skills(view)
        atlas = self._atlas
        is_kit = view.kit_id is not None and atlas.kits[view.kit_id] is view
        scope = (
            self._content.skills
            if view is atlas.top
            else self._content.skills_in[view.kit_id]
            if is_kit
            else []
        )
        alone = [skill.id for skill in scope if skill.id not in atlas.connected]
        facts |= {
            "id": view.id,
            "mode": atlas.mode,
            "title": view.title,
            "trail": view.trail,
            "unconnected": [self._link(skill) for skill in alone[:_MOST_LISTED]],
            "unconnectedCount": len(alone),
        }
        return Sheet(picture, facts)

    def _link(self, skill_id: str) -> dict[str, str]:
        node = self._content.nodes[skill_id]
        return {
            "id": skill_id,
            "name": node.name,
            "kit": node.kit_id,
            "url": quote(self._addresses.nodes[skill_id]),
        }

    def _skills(self, view: View) -> Sheet:
        atlas, nodes, inside = self._atlas, self._content.nodes, set(view.skills)
        ties = {skill: (atlas.before.get(skill, []), atlas.after.get(skill, [])) for skill in view.skills}
        # Neighbours in other views are drawn too, while they are few; the panel always lists them.
        guests = sorted({other for sides in ties.values() for side in sides for other in side} - inside)
        guests = guests if len(guests) <= _MOST_GUESTS else []
        drawn = {*inside, *guests}
        ends = sorted(
            {(skill, other) for skill, (_, after) in ties.items() for other in after if other in drawn}
            | {(guest, other) for guest in guests for other in atlas.after.get(guest, ()) if other in inside}
        )
        kits = list(dict.fromkeys(nodes[skill].kit_id for skill in view.skills))
        boxes, facts = [], []
        for skill in (*view.skills, *guests):
            node, link = nodes[skill], self._link(skill)
            if skill in inside:
                boxes.append(
                    Box(skill, node.name, group=node.kit_id if len(kits) > 1 else None, href=link["url"])
                )
            else:
                where = "another cluster" if node.kit_id == view.kit_id else node.kit_id
                boxes.append(Box(skill, node.name, details=(f"in {where}",), dashed=True, href=link["url"]))
            sides = {"before": atlas.before.get(skill, []), "after": atlas.after.get(skill, [])}
            facts.append(
                link
                | {"description": shorten(node.description or "", 400), "guest": skill not in inside}
                | {side: self._neighbours(skill, side, others) for side, others in sides.items()}
                | {f"{side}Count": len(others) for side, others in sides.items()}
            )
        arrows = tuple(edge_arrow(atlas.bundles[pair][0]) for pair in ends)
        groups = tuple(Group(kit, kit) for kit in kits if len(kits) > 1)
        arrow_facts = [self._arrow(pair, atlas.bundles[pair]) for pair in ends]
        return Sheet(
            Picture(f"Map of {view.title}", tuple(boxes), arrows, groups),
            {"boxes": facts, "arrows": arrow_facts},
        )

    def _neighbours(self, skill: str, side: str, others: list[str]) -> list[list[Any]]:
        """Each neighbour's id, name and kit, and the kinds of evidence for it."""
        nodes, bundles = self._content.nodes, self._atlas.bundles
        return [
            [
                other,
                nodes[other].name,
                nodes[other].kit_id,
                _sorts(bundles[(other, skill) if side == "before" else (skill, other)]),
            ]
            for other in others[:_MOST_LISTED]
        ]

    def _overview(self, view: View) -> Sheet:
        atlas = self._atlas
        part_of = {skill: part.id for part in view.parts for skill in part.skills}
        between: dict[tuple[str, str], list[Edge]] = defaultdict(list)
        for skill, part in part_of.items():
            for other in atlas.after.get(skill, ()):
                if part_of.get(other, part) != part:
                    between[part, part_of[other]] += atlas.bundles[skill, other]
        # Nearly every large cluster touches every other, so only the busiest arrows are drawn.
        busiest = Counter({pair: len(edges) for pair, edges in between.items()}).most_common(
            len(view.parts) * 3 // 2
        )
        ends = sorted(pair for pair, _ in busiest)
        boxes = tuple(
            Box(
                part.id,
                part.title,
                "rounded",
                (count(len(part.skills), "connected skill"),),
                "accent",
                href=quote(self._addresses.kits.get(part.kit_id or "", KITS)),
            )
            for part in view.parts
        )
        strongest = {pair: min((e.confidence for e in between[pair]), key=CONFIDENCES.index) for pair in ends}
        arrows = tuple(Arrow(*pair, stroke=STROKES[strongest[pair]]) for pair in ends)
        captions = (f"The {len(ends)} busiest of {len(between):,} links between groups are drawn.",)
        facts = {
            "boxes": [{"id": box.id, "name": box.label, "url": box.href, "opens": True} for box in boxes],
            "arrows": [self._arrow(pair, between[pair]) for pair in ends],
        }
        return Sheet(
            Picture(f"Map of {view.title}", boxes, arrows, captions=captions * (len(ends) < len(between))),
            facts,
        )

    def _arrow(self, ends: tuple[str, str], edges: list[Edge]) -> dict[str, Any]:
        nodes = self._content.nodes
        samples = [
            {
                "source": nodes[edge.source].name,
                "target": nodes[edge.target].name,
                "kind": edge.kind,
                "confidence": edge.confidence,
                "quote": edge.evidence,
                "place": f"{edge.locations[0].path}:{edge.locations[0].line}",
                "url": self._targets.source_url(*edge.locations[0][:2]),
            }
            for edge in edges[:_MOST_SAMPLES]
        ]
        return {"from": ends[0], "to": ends[1], "sorts": _sorts(edges), "count": len(edges), "edges": samples}


def _sorts(edges: list[Edge]) -> list[tuple[str, str]]:
    return sorted({(edge.kind, edge.confidence) for edge in edges})
