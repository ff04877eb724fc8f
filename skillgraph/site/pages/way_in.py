"""What the first screen teaches: where to start, the main line of work, and how the plugins connect."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from skillgraph.catalog.guides import is_called_a_guide
from skillgraph.catalog.pages import is_open
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.output.picture.layout import lay_out
from skillgraph.output.picture.model import Arrow, Box, Picture
from skillgraph.output.picture.svg import inline_svg
from skillgraph.site.content import Content
from skillgraph.site.pages.page import Link
from skillgraph.site.pages.planner import Planner
from skillgraph.wording import shorten

_MOST_STEPS, _MOST_GUIDES, _MOST_KITS = 20, 3, 10
_COLUMN_WIDTH = 500


def way_in(planner: Planner, kit_id: str | None) -> dict[str, Any] | None:
    """The main line of a kit or of the root, and the starts that come before it. None if it has neither."""
    content = planner.content
    line, nodes = content.main_lines[kit_id], content.nodes
    starts = [
        it for it in content.start if nodes[it].role == "shipped" and kit_id in (None, nodes[it].kit_id)
    ]
    if not content.catalog.config.workflow.start:
        # A guess that ranks below the line's own first step would only distract from it.
        starts = starts[: starts.index(line[0])] if line and line[0] in starts else starts[:1]

    def row(part_id: str) -> dict[str, Any]:
        return planner.card(nodes[part_id], kit_id) | {
            "description": shorten(nodes[part_id].description or "", 200)
        }

    steps = set(pairwise(line))
    edges = (edge for each in line for edge in content.relations_from[each] if edge.kind in WORKFLOW_KINDS)
    found = {
        "starts": [row(each) for each in starts if each not in line[:1]],
        "line": [*map(row, line[:_MOST_STEPS])],
        "more": len(line[_MOST_STEPS:]),
        "is_from_prose": bool(steps - {edge.order for edge in edges if edge.confidence != "heuristic"}),
    }
    return found if line or starts else None


def guides(planner: Planner) -> list[Link]:
    """The documents that are called a guide. One that is not published is linked in the repository."""
    content, found = planner.content, []
    for path in () if content.kit else filter(is_called_a_guide, content.index.guides):
        if path in planner.addresses.docs:
            found.append(planner.doc_link(path))
        elif (
            path.count("/") < 2
            and is_open(content.catalog, path)
            and (url := planner.targets.source_url(path))
        ):
            found.append((path, url))
    return found[:_MOST_GUIDES]


def kit_links(content: Content) -> dict[tuple[str, str], tuple[bool, int]]:
    """For each kit and another that it calls or leads to: whether that is declared, and how often said."""
    offered, found = {kit.id for kit in content.offered_kits}, dict[tuple[str, str], tuple[bool, int]]()
    with_prose = content.catalog.config.site.heuristic is not False
    ties = [
        (kit.id, it, True)
        for kit in content.kits
        for it in (*kit.ancestors[:1], *(d.kit_id for d in kit.dependencies))
    ]
    for edge in content.whole.edges:
        if edge.kind in ("requires", *WORKFLOW_KINDS) and edge.support != "weak":
            first, then = (content.nodes[end].kit_id for end in edge.order)
            ties.append((first, then, edge.confidence != "heuristic"))
    for first, then, is_declared in ties:
        if first != then and {first, then} <= offered and (is_declared or with_prose):
            was_declared, number = found.get((first, then), (False, 0))
            found[first, then] = (is_declared or was_declared, number + 1)
    return found


def kits_picture(planner: Planner, links: dict[tuple[str, str], tuple[bool, int]]) -> dict[str, Any] | None:
    """The kits that are most closely tied, few enough to read beside the install commands."""
    drawn: dict[str, None] = {}
    arrows: list[Arrow] = []
    for ends in sorted(links, key=lambda ends: (not links[ends][0], -links[ends][1], ends)):
        if len({*drawn, *ends}) <= _MOST_KITS and len(arrows) < _MOST_KITS * 3 // 2:
            drawn |= dict.fromkeys(ends)
            arrows.append(Arrow(*ends, stroke="solid" if links[ends][0] else "dotted"))

    boxes = tuple(Box(each, each, "rounded", href=planner.kit_links[each][1]) for each in drawn)
    picture = Picture("How they connect", boxes, tuple(arrows), direction="right")
    connected = len({end for ends in links for end in ends})
    has_prose = any(each.stroke == "dotted" for each in arrows)
    facts = {"kits_drawn": len(drawn), "kits_connected": connected, "kits_have_prose": has_prose}
    return {"kits_svg": partial(_svg, picture), **facts} if arrows else None


def _svg(picture: Picture) -> Markup:
    """Across if that fits the column, else the narrower way."""
    drawings = (
        (each, lay_out(each, _COLUMN_WIDTH)) for each in (picture, replace(picture, direction="down"))
    )
    return Markup(inline_svg(*min(drawings, key=lambda pair: max(pair[1].width, _COLUMN_WIDTH))))
