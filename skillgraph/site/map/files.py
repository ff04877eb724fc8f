"""The map's data as scripts, since a page opened from disk can load a script but cannot fetch."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from skillgraph.render.picture.layout import Layout, lay_out
from skillgraph.render.picture.model import Picture
from skillgraph.render.picture.svg import inline_svg
from skillgraph.site.addresses import Addresses
from skillgraph.site.content import Content
from skillgraph.site.jobs import Job, Output, encoded, text_file
from skillgraph.site.map.sheets import Sheet, Sheets
from skillgraph.site.map.views import Atlas, View
from skillgraph.site.sources import Sources

# About the map's window on a desktop.
_STAGE_WIDTH, _STAGE_HEIGHT = 840, 720


class Maps:
    """Both modes of the map."""

    def __init__(self, content: Content, addresses: Addresses, sources: Sources) -> None:
        self._content, self._addresses = content, addresses
        self._atlases = [Atlas(content, addresses, mentions=mentions) for mentions in (False, True)]
        self._sheets = [Sheets(content, addresses, sources, atlas) for atlas in self._atlases]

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
    picture, layout = _best_fit(sheet.picture)
    boxes = tuple(replace(box, href=f"{top}{box.href}") for box in picture.boxes)
    svg = inline_svg(replace(picture, boxes=boxes), layout, indexed=True) if boxes else ""
    return Markup(svg.replace("<svg ", f'<svg data-direction="{picture.direction}" ', 1))


def _best_fit(picture: Picture) -> tuple[Picture, Layout]:
    """Left to right, unless top to bottom lets the labels be clearly larger."""

    def scale(layout: Layout) -> float:
        return min(1, _STAGE_WIDTH / (layout.width or 1), _STAGE_HEIGHT / (layout.height or 1))

    across = replace(picture, direction="right")
    wide = lay_out(across)
    tall = lay_out(picture) if scale(wide) < 0.9 else wide
    return (picture, tall) if scale(tall) > scale(wide) * 1.1 else (across, wide)


def _view_script(address: str, sheet: Sheet) -> Output:
    return Output({address: encoded(_script(address, sheet.facts | {"svg": sheet_svg(sheet, "")}))})


def _script(address: str, data: object) -> str:
    return data_script(address, json.dumps(data, ensure_ascii=False, separators=(",", ":")))


def data_script(address: str, json_text: str) -> str:
    """A script that hands JSON to `skillgraph.load(address)`."""
    return f"skillgraph.loaded({json.dumps(address)},{json_text});\n"
