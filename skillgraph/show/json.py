"""`skills.show`."""

from collections.abc import Iterable
from typing import Any

from skillgraph.graph.json import COST, EDGE, NODE, edge_data, node_data
from skillgraph.model.part import PART_TYPES
from skillgraph.model.reference import CONFIDENCES
from skillgraph.output.json import (
    BOOLEAN,
    FINDING,
    INTEGER,
    LINE,
    TEXT,
    array,
    envelope,
    finding_data,
    one_of,
    present,
    record,
)
from skillgraph.show.profile import Connection, Profile, Side

_LOCATION = record({"path": TEXT, "line": LINE, "quote": TEXT})
_CONNECTIONS = array(
    record(
        {
            "id": TEXT,
            "name": TEXT,
            "type": one_of(*PART_TYPES),
            "confidence": one_of(*CONFIDENCES),
            "evidence": TEXT,
            "locations": array(_LOCATION),
        }
    )
)
_FLOW = record({"name": TEXT, "format": TEXT, "path": TEXT, "steps": INTEGER, "own": BOOLEAN}, {"line": LINE})
TOKENS = record({"listing": INTEGER, "body": INTEGER})
_SIDES: dict[str, Side] = {
    "before": "before",
    "after": "after",
    "requires": "requires",
    "requiredBy": "required_by",
    "alternatives": "alternatives",
}
SCHEMA = record(
    {
        "skill": NODE,
        "estimatedTokens": COST,
        **dict.fromkeys((*_SIDES, "mentions", "mentionedBy"), _CONNECTIONS),
        "agents": record({"delegatesTo": _CONNECTIONS, "usedBy": _CONNECTIONS}),
        "flows": array(_FLOW),
        "files": array(record({"path": TEXT}, {"estimatedTokens": INTEGER, "namedAt": _LOCATION})),
        "findings": array(FINDING),
        "edges": array(EDGE),
        "warnings": array(TEXT),
    },
    {"invocation": TEXT},
)


def show_json(profile: Profile) -> str:
    flows = [
        present(name=flow.name, format=flow.format, path=flow.path, steps=len(flow.steps), own=own, line=line)
        for flow, own, line in profile.flows
    ]
    files = [
        present(path=path, estimatedTokens=tokens, namedAt=named_at and named_at._asdict())
        for path, tokens, named_at in profile.files
    ]
    sides = profile.connections
    # These four lists are older than the kinds, and hold skills, agents and commands by their type alone.
    outgoing = _merged(*(sides[side] for side in ("requires", "alternatives", "mentions")))
    incoming = _merged(*(sides[side] for side in ("required_by", "alternative_to", "mentioned_by")))
    delegates = [each for each in sides["requires"] if each.part.type == "agent"]
    delegate_ids = {each.part.id for each in delegates}
    data = {
        "skill": node_data(profile.part),
        **present(invocation=profile.part.invocation),
        "estimatedTokens": profile.cost._asdict(),
        **{key: _connections(sides[side]) for key, side in _SIDES.items()},
        "mentions": _connections(each for each in outgoing if each.part.id not in delegate_ids),
        "mentionedBy": _connections(each for each in incoming if each.part.type != "agent"),
        "agents": {
            "delegatesTo": _connections(delegates),
            "usedBy": _connections(each for each in incoming if each.part.type == "agent"),
        },
        "edges": [*map(edge_data, profile.edges)],
        "flows": flows,
        "files": files,
        "findings": [*map(finding_data, profile.findings)],
        "warnings": [],
    }
    return envelope("skills.show", data)


def _merged(*sides: Iterable[Connection]) -> list[Connection]:
    found = {each.part.id: each for side in reversed(sides) for each in side}
    return [found[key] for key in sorted(found) if found[key].part.type in ("skill", "agent", "command")]


def _connections(connections: Iterable[Connection]) -> list[dict[str, Any]]:
    return [
        {
            "id": member.id,
            "name": member.name,
            "type": member.type,
            "confidence": confidence,
            "evidence": locations[0].quote,
            "locations": [location._asdict() for location in locations],
        }
        for member, confidence, locations, _ in connections
    ]
