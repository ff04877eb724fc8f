"""The map's data as scripts, since a page opened from disk can load a script but cannot fetch."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from skillgraph.graph.picture import part_box
from skillgraph.model.graph import Edge
from skillgraph.model.part import PART_TYPES
from skillgraph.output.picture.model import Box
from skillgraph.site import addresses as at
from skillgraph.site.content import Content, grouped
from skillgraph.site.jobs import Job, data_file
from skillgraph.site.link_targets import LinkTargets
from skillgraph.site.map.drawing import Sheet, view_script
from skillgraph.site.map.views import TOPICS, Scope, Series, View, scopes_of
from skillgraph.site.neighbours import GRADES, GROUPS, Tie, grade_of
from skillgraph.wording import shorten

_PARTS_A_FILE = 40
_MOST_PLACES = 30


class Maps:
    """The map of the home page and of each kit's."""

    def __init__(self, content: Content, addresses: at.Addresses, targets: LinkTargets) -> None:
        self._content, self._addresses, self._targets = content, addresses, targets
        self._scopes = scopes_of(content, addresses)
        self._offered = {kit.id for kit in content.offered_kits}
        self._numbers = {part.id: number for number, part in enumerate(content.whole.nodes)}

    def opening(self, kit_id: str | None) -> tuple[dict[str, Any] | None, Sheet | None]:
        """What map.html says of a page's first view, and its sheet. With no connection, there is no map."""
        scope = self._scopes.get(kit_id)
        if scope is None or scope.first_tab is None:
            return None, None
        series = scope.tabs[scope.first_tab].opening
        facts: dict[str, Any] = {"id": scope.id, "topics": TOPICS, "topic": series.network.topic}
        if not series.views:
            return facts, None
        sheet = self._sheet(scope, series, series.views[0])
        facts |= {
            "sources": sorted({each[0] for each in sheet.arrows.values()}),
            "drawn": len(series.views[0].members),
            "connected": len(series.connected),
        }
        return facts, sheet

    def jobs(self) -> Iterator[Job]:
        if not self._content.whole.edges:
            return
        scopes = {scope.id: scope for scope in self._scopes.values()}.values()
        for scope in scopes:
            in_use = (series for tab in scope.tabs.values() for series in (tab.declared, tab.with_prose))
            for series in {series.folder: series for series in in_use}.values():
                for number, view in enumerate(series.views):
                    address = f"{series.folder}.{number}.js"
                    yield Job(address, view_script, (address, self._sheet(scope, series, view)))
        yield from _panel_jobs(self._content, self._targets)
        index = {
            "groups": [each[:2] for each in GROUPS],
            "scopes": [*map(self._scope_row, scopes)],
            "parts": [*self._part_rows()],
        }
        yield Job("maps/index.js", data_file, ("maps/index.js", index))

    def _sheet(self, scope: Scope, series: Series, view: View) -> Sheet:
        nodes, network, inside = self._content.nodes, series.network, set(view.members)
        drawn = {*inside, *view.guests}
        is_framed = len({nodes[member].kit_id for member in inside}) > 1

        def box(part_id: str) -> Box:
            part, is_guest = nodes[part_id], part_id not in inside
            plain = part_box(part, part_id in self._content.places, is_framed)
            notes = [*plain.details]
            if is_guest:
                notes.append("in another group" if part.kit_id == scope.kit_id else f"in {part.kit_id}")
            elif undrawn := len(network.ties[part_id].keys() - drawn):
                notes.append(f"+{undrawn:,} more")
            notes += filter(None, [self._content.usage and self._content.usage.brief(part_id)])
            small_print = (" · ".join(notes),) if notes else ()
            tone = "accent" if part_id in series.line else "plain" if series.line else plain.tone
            return replace(
                plain, tone=tone, details=small_print, dashed=is_guest, href=self._addresses.urls[part_id]
            )

        arrows = {
            ends: network.arrows[ends]
            for member in view.members
            for other in network.ties[member]
            if other in drawn
            for ends in ((member, other), (other, member))
            if ends in network.arrows
        }
        title = f"{network.topic.title}: {view.title or scope.kit_id or 'all'}"
        boxes = tuple(map(box, (*view.members, *view.guests)))
        line = tuple(ends for ends in pairwise(series.line) if ends in arrows)
        return Sheet(title, boxes, arrows, view.cores, network.topic.name == "order", line)

    def _scope_row(self, scope: Scope) -> dict[str, Any]:
        def row(series: Series) -> dict[str, Any]:
            views = [[view.title, [self._numbers[each] for each in view.members]] for view in series.views]
            return {"folder": series.folder, "connected": len(series.connected), "views": views}

        tabs = {
            name: {"series": [row(tab.declared), row(tab.with_prose)], "prose": tab.opens_with_prose}
            for name, tab in scope.tabs.items()
        }
        url = quote(self._addresses.kits[scope.kit_id] if scope.kit_id else at.KITS)
        return {
            "id": scope.id,
            "kit": scope.kit_id,
            "url": url,
            "first": scope.first_tab,
            "tabs": tabs,
            "catalogue": f"{url}#page.filters" if scope.kit_id else at.CATALOGUE,
            "offered": scope.kit_id is None or scope.kit_id in self._offered,
        }

    def _part_rows(self) -> Iterator[list[Any]]:
        for part in self._content.whole.nodes:
            noun, file = PART_TYPES[part.type].noun, _panel_file(part.id, len(self._numbers))
            yield [part.id, part.name, noun, part.kit_id, self._addresses.urls[part.id], file]


def _panel_file(part_id: str, parts: int) -> int:
    """Which file has a part's details: a hash, so that a new part seldom moves the others."""
    return zlib.crc32(part_id.encode("utf-8", "replace")) % (1 << (parts // _PARTS_A_FILE).bit_length())


def _panel_jobs(content: Content, targets: LinkTargets) -> Iterator[Job]:
    """What the panel says of each part. It is apart from the pictures, so an edit of words redraws none."""

    def stated(edge: Edge) -> dict[str, Any]:
        places = [
            [grade_of(edge, confidence), quote, f"{path}:{line}", targets.source_url(path, line)]
            for (path, line, quote), confidence in zip(
                edge.locations[:_MOST_PLACES], edge.confidences, strict=False
            )
        ]
        more = len(edge.locations) - len(places)
        return {"other": edge.target, "kind": edge.kind, "places": places, "more": more}

    parts = content.whole.nodes
    for number, members in grouped(parts, lambda part: str(_panel_file(part.id, len(parts)))).items():
        details = {
            part.id: {
                "description": shorten(part.description or "", 400),
                "out": [*map(stated, content.relations_from[part.id])],
                "ties": [*map(_tie, content.neighbours.ties(part))],
            }
            for part in members
        }
        address = f"maps/parts/{number}.js"
        yield Job(address, data_file, (address, details))


def _tie(tie: Tie) -> list[Any]:
    """The group's number, the other part, whether the arrow leads to that, and the arrow's grades."""
    grades = {grade_of(edge, each) for edge in tie.edges for each in edge.confidences}
    is_onward = tie.edges[0].order[1] == tie.other.id
    return [GROUPS.index(tie.group), tie.other.id, is_onward, sorted(grades, key=GRADES.index)]
