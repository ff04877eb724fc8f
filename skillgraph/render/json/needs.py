"""`skills.needs`."""

from typing import Any

from skillgraph.model.needs import Need, Needs
from skillgraph.model.part import PART_TYPES
from skillgraph.model.reference import CONFIDENCES
from skillgraph.render.json.envelope import envelope, present
from skillgraph.render.json.graph import COST, EDGE, edge_data
from skillgraph.render.json.schema import BOOLEAN, TEXT, array, nullable, one_of, record

_PART = record(
    {
        "id": TEXT,
        "name": TEXT,
        "type": one_of(*PART_TYPES),
        "via": nullable(TEXT),
        "confidence": one_of(*CONFIDENCES),
        "estimatedTokens": COST,
    },
    {"edge": EDGE},
)
SCHEMA = record(
    {
        "reverse": BOOLEAN,
        "parts": array(_PART),
        **dict.fromkeys(("files", "kits", "otherKits", "warnings"), array(TEXT)),
        "estimatedTokens": COST,
        "namedBy": array(EDGE),
    }
)


def needs_json(needs: Needs) -> str:
    data = {
        "reverse": needs.reverse,
        "parts": [*map(_part, needs.parts)],
        "files": needs.files,
        "kits": needs.kits,
        "otherKits": needs.other_kits,
        "estimatedTokens": needs.tokens._asdict(),
        "namedBy": [*map(edge_data, needs.named_by)],
        "warnings": needs.warnings,
    }
    return envelope("skills.needs", data)


def _part(need: Need) -> dict[str, Any]:
    part, via, edge, confidence, cost = need
    known = {"id": part.id, "name": part.name, "type": part.type, "via": via, "confidence": confidence}
    return known | present(estimatedTokens=cost._asdict(), edge=edge and edge_data(edge))
