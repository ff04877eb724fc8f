"""The map's data as scripts, since a page opened from disk can load a script but cannot fetch."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal
from urllib.parse import quote

from markupsafe import Markup

from skillgraph.render.picture.layout.layered import ranks_of
from skillgraph.render.picture.model import Picture
from skillgraph.render.picture.shapes import measure_box
from skillgraph.render.picture.svg import inline_svg
from skillgraph.site.addresses import Addresses
from skillgraph.site.content import Content, grouped
from skillgraph.site.jobs import Job, Output, data_script, encoded, text_file
from skillgraph.site.link_targets import LinkTargets
from skillgraph.site.map.sheets import Sheet, Sheets
from skillgraph.site.map.views import Atlas, View

# About the map's window on a desktop.
_STAGE_WIDTH, _STAGE_HEIGHT = 840, 720


class Maps:
    """Both modes of the map."""

    def __init__(self, content: Content, addresses: Addresses, targets: LinkTargets) -> None:
        self._content, self._addresses = content, addresses
        self._atlases = [Atlas(content, addresses, mentions=mentions) for mentions in (False, True)]
        self._sheets = [Sheets(content, addresses, targets, atlas) for atlas in self._atlases]

    def opening(self, kit_id: str | None = None) -> dict[str, Any] | None:
        """What the home page, or a kit's, needs to show its map. None if it has no skills."""
        if not self._atlases[0].kits or (kit_id is not None and kit_id not in self._atlases[0].kits):
            return None
        views: list[View] = [atlas.top if kit_id is None else atlas.kits[kit_id] for atlas in self._atlases]
        mode = int(self._content.heuristic)
        return {
            "sheet": self._sheets[mode].of(views[mode]),
            "mentions": self._content.heuristic,
            "has_mentions": bool(views[1].skills),
        }

    def jobs(self) -> Iterator[Job]:
        for atlas, sheets in zip(self._atlases, self._sheets, strict=True):
            for view in atlas.views.values():
                address = f"maps/{atlas.mode}/{view.id}.js"
                yield Job(address, _view_script, (address, sheets.of(view)))
        index = {
            "top": self._atlases[0].top.id,
            "views": {atlas.mode: list(atlas.views) for atlas in self._atlases},
            "kits": [(view.id, view.title) for view in self._atlases[0].kits.values()],
            "skills": [
                [
                    skill.id,
                    skill.name,
                    skill.kit_id,
                    quote(self._addresses.nodes[skill.id]),
                    *(atlas.home.get(skill.id) for atlas in self._atlases),
                ]
                for skill in self._content.skills
            ],
        }
        yield Job("maps/index.js", text_file, ("maps/index.js", _script("maps/index.js", index)))


def sheet_svg(sheet: Sheet, top: str) -> Markup:
    """A view's picture, with its links starting from `top`."""
    if not sheet.picture.boxes:
        return Markup()
    boxes = tuple(replace(box, href=f"{top}{box.href}") for box in sheet.picture.boxes)
    picture = replace(sheet.picture, boxes=boxes, direction=_best_direction(sheet.picture))
    svg = inline_svg(picture, indexed=True)
    return Markup(svg.replace("<svg ", f'<svg data-direction="{picture.direction}" ', 1))


def _best_direction(picture: Picture) -> Literal["down", "right"]:
    """Left to right, unless top to bottom lets the labels be clearly larger.

    The sizes are estimates from the ranks, because laying out both ways would double the map's cost.
    """
    rank = ranks_of([box.id for box in picture.boxes], picture.arrows)
    by_rank = grouped(picture.boxes, lambda box: str(rank[box.id]))
    ranks = [[measure_box(box).width for box in boxes] for boxes in by_rank.values()]
    across = min(
        1, _STAGE_WIDTH / sum(max(each) + 45 for each in ranks), _STAGE_HEIGHT / (50 * max(map(len, ranks)))
    )
    down = min(
        1, _STAGE_WIDTH / max(sum(each) + 25 * len(each) for each in ranks), _STAGE_HEIGHT / (62 * len(ranks))
    )
    return "down" if down > across * 1.1 else "right"


def _view_script(address: str, sheet: Sheet) -> Output:
    return Output({address: encoded(_script(address, sheet.facts | {"svg": sheet_svg(sheet, "")}))})


def _script(address: str, data: object) -> str:
    return data_script(address, json.dumps(data, ensure_ascii=False, separators=(",", ":")))
