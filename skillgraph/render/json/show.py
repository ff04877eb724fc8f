"""`skills.show`."""

from collections.abc import Iterable
from typing import Any

from skillgraph.model.profile import Connection, Profile
from skillgraph.model.reference import CONFIDENCES
from skillgraph.render.json.envelope import envelope, finding_data, present
from skillgraph.render.json.graph import NODE, node_data
from skillgraph.render.json.schema import BOOLEAN, FINDING, INTEGER, LINE, TEXT, array, one_of, record

_LOCATION = record({"path": TEXT, "line": LINE, "quote": TEXT})
_CONNECTIONS = array(
    record(
        {
            "id": TEXT,
            "name": TEXT,
            "type": one_of("skill", "agent", "command"),
            "confidence": one_of(*CONFIDENCES),
            "evidence": TEXT,
            "locations": array(_LOCATION),
        }
    )
)
_FLOW = record({"name": TEXT, "format": TEXT, "path": TEXT, "steps": INTEGER, "own": BOOLEAN}, {"line": LINE})
TOKENS = record({"listing": INTEGER, "body": INTEGER})
SCHEMA = record(
    {
        "skill": NODE,
        "estimatedTokens": TOKENS,
        **dict.fromkeys(("before", "after", "mentions", "mentionedBy"), _CONNECTIONS),
        "agents": record({"delegatesTo": _CONNECTIONS, "usedBy": _CONNECTIONS}),
        "flows": array(_FLOW),
        "files": array(record({"path": TEXT}, {"estimatedTokens": INTEGER, "namedAt": _LOCATION})),
        "findings": array(FINDING),
        "warnings": array(TEXT),
    }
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
    data = {
        "skill": node_data(profile.skill),
        "estimatedTokens": profile.tokens._asdict(),
        "before": _connections(profile.before),
        "after": _connections(profile.after),
        "mentions": _connections(profile.mentions),
        "mentionedBy": _connections(profile.mentioned_by),
        "agents": {
            "delegatesTo": _connections(profile.delegates_to),
            "usedBy": _connections(profile.used_by),
        },
        "flows": flows,
        "files": files,
        "findings": [*map(finding_data, profile.findings)],
        "warnings": profile.warnings,
    }
    return envelope("skills.show", data)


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
        for member, confidence, locations in connections
    ]
