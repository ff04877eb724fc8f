"""`skills.needs`."""

from typing import Any

from skillgraph.graph.json import COST, EDGE, edge_data
from skillgraph.graph.needs import Need, Needs
from skillgraph.model.part import PART_TYPES
from skillgraph.model.reference import CONFIDENCES
from skillgraph.output.json import BOOLEAN, TEXT, array, envelope, nullable, one_of, present, record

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
