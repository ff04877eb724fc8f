"""`skills.embed`."""

from collections.abc import Sequence
from dataclasses import asdict

from skillgraph.edits.embed.region import Region
from skillgraph.output.json import BOOLEAN, LINE, TEXT, array, envelope, record

_REGION = record({"path": TEXT, "line": LINE, "command": TEXT, "stale": BOOLEAN, "warnings": array(TEXT)})
SCHEMA = record({"regions": array(_REGION), "written": array(TEXT)})


def embed_json(regions: Sequence[Region], *, check: bool) -> str:
    written = dict.fromkeys(region.path for region in regions if region.stale and not check)
    return envelope("skills.embed", {"regions": [*map(asdict, regions)], "written": [*written]})
