"""What the panel says of each part. It is kept apart from the pictures, so an edit of words redraws none."""

import zlib
from collections.abc import Iterator
from typing import Any

from skillgraph.model.graph import Edge
from skillgraph.site.content import Content, grouped
from skillgraph.site.jobs import Job, data_file
from skillgraph.site.link_targets import LinkTargets
from skillgraph.wording import shorten

_PARTS_A_FILE = 40
_MOST_PLACES = 30


def file_number(part_id: str, parts: int) -> int:
    """By a hash, so that a new part seldom moves the others."""
    return zlib.crc32(part_id.encode("utf-8", "replace")) % (1 << (parts // _PARTS_A_FILE).bit_length())


def jobs(content: Content, targets: LinkTargets) -> Iterator[Job]:
    def stated(edge: Edge) -> dict[str, Any]:
        places = [
            [confidence, quote, f"{path}:{line}", targets.source_url(path, line)]
            for (path, line, quote), confidence in zip(
                edge.locations[:_MOST_PLACES], edge.confidences, strict=False
            )
        ]
        return _tie(edge, edge.target) | {"places": places, "more": len(edge.locations) - len(places)}

    parts = content.whole.nodes
    for number, members in grouped(parts, lambda part: str(file_number(part.id, len(parts)))).items():
        details = {
            part.id: {
                "description": shorten(part.description or "", 400),
                "out": [*map(stated, content.relations_from[part.id])],
                "in": [_tie(edge, edge.source) for edge in content.relations_to[part.id]],
            }
            for part in members
        }
        address = f"maps/parts/{number}.js"
        yield Job(address, data_file, (address, details))


def _tie(edge: Edge, other: str) -> dict[str, Any]:
    return {"other": other, "kind": edge.kind, "sources": [*dict.fromkeys(edge.confidences)]}
