"""A diff as JSON, with the schema of `skills.diff`."""

from collections.abc import Sequence
from typing import Any

from skillgraph.diffs.changes import (
    BREAKING_KINDS,
    STATUSES,
    Diff,
    FlowChange,
    LinkChange,
    PartChange,
    StepChange,
)
from skillgraph.flows.draw import link_data
from skillgraph.graph.json import EDGE, edge_data
from skillgraph.output.json import (
    BOOLEAN,
    FINDING,
    INTEGER,
    TEXT,
    Schema,
    array,
    envelope,
    finding_data,
    nullable,
    one_of,
    present,
    record,
)
from skillgraph.show.render import TOKENS

_PART_STATUSES = ("added", "removed", "changed")


def _by_status(item: Schema) -> Schema:
    return record(dict.fromkeys(_PART_STATUSES, array(item)))


_DETAIL = record(
    {"id": TEXT, "status": one_of(*STATUSES), "aspects": array(TEXT), "estimatedTokens": TOKENS},
    {"type": TEXT},
)
_PARTS = record(
    dict.fromkeys(_PART_STATUSES, array(TEXT))
    | {"renamed": array(record({"from": TEXT, "to": TEXT})), "details": array(_DETAIL)}
)
_LINK = {"source": TEXT, "target": TEXT, "kind": TEXT}
_FLOW = record(
    {
        "path": TEXT,
        "name": TEXT,
        "format": TEXT,
        "status": one_of(*STATUSES),
        "aspects": array(TEXT),
        "steps": _by_status(record({"id": TEXT, "label": TEXT, "type": TEXT}, {"aspects": array(TEXT)})),
        "links": _by_status(record(_LINK, {"label": TEXT, "before": record(_LINK, {"label": TEXT})})),
    },
    {"from": TEXT},
)
SCHEMA = record(
    {
        "base": TEXT,
        "parts": _PARTS,
        "skills": _PARTS,
        "agents": _PARTS,
        "edges": record({"added": array(EDGE), "removed": array(EDGE)}),
        "neighbours": array(TEXT),
        "flows": array(_FLOW),
        "findings": record({"new": array(FINDING), "fixed": array(FINDING)}),
        "estimatedTokens": record({"before": TOKENS, "after": TOKENS, "change": TOKENS}),
        "warnings": array(TEXT),
    },
    {
        "requiredBy": array(EDGE),
        "breaking": array(record({"kind": one_of(*BREAKING_KINDS), "subject": TEXT, "message": TEXT})),
        "versions": array(
            record({"kit": TEXT, "before": nullable(TEXT), "after": nullable(TEXT), "changed": BOOLEAN})
        ),
        "listing": record({"before": INTEGER, "after": INTEGER}),
    },
)


def diff_json(diff: Diff) -> str:
    before, after = diff.tokens_before, diff.tokens_after
    tokens = {"before": before, "after": after, "change": after.since(before)}
    data = {
        "base": diff.base,
        "breaking": [each._asdict() for each in diff.breaking],
        "versions": [
            {"kit": e.kit, "before": e.before, "after": e.after, "changed": e.changed} for e in diff.versions
        ],
        "listing": {"before": diff.listing_before, "after": diff.listing_after},
        "parts": _parts(diff.parts),
        "skills": _parts(diff.skills),
        "agents": _parts(diff.agents),
        "edges": {
            "added": [*map(edge_data, diff.added_edges)],
            "removed": [*map(edge_data, diff.removed_edges)],
        },
        "neighbours": [part.id for part in diff.neighbours],
        **present(requiredBy=[*map(edge_data, diff.required_by)] if diff.all_parts else None),
        "flows": [*map(_flow, diff.flows)],
        "findings": {
            "new": [*map(finding_data, diff.new_findings)],
            "fixed": [*map(finding_data, diff.fixed_findings)],
        },
        "estimatedTokens": {name: each._asdict() for name, each in tokens.items()},
        "warnings": diff.notes,
    }
    return envelope("skills.diff", data)


def _parts(changes: Sequence[PartChange]) -> dict[str, Any]:
    ids = {status: [each.id for each in changes if each.status == status] for status in _PART_STATUSES}
    renamed = [
        {"from": each.before.id, "to": each.id}
        for each in changes
        if each.before and each.status == "renamed"
    ]
    details = [
        {
            "id": each.id,
            "type": each.type,
            "status": each.status,
            "aspects": each.aspects,
            "estimatedTokens": each.tokens._asdict(),
        }
        for each in changes
    ]
    return {**ids, "renamed": renamed, "details": details}


def _flow(change: FlowChange) -> dict[str, Any]:
    flow, earlier = change.flow, change.before
    return {
        "path": flow.path,
        "name": flow.name,
        "format": flow.format,
        "status": change.status,
        **({"from": earlier.path} if earlier and earlier.path != flow.path else {}),
        "aspects": change.aspects,
        "steps": {
            status: [_step(each) for each in change.steps if each.status == status]
            for status in _PART_STATUSES
        },
        "links": {
            status: [_link_change(each) for each in change.links if each.status == status]
            for status in _PART_STATUSES
        },
    }


def _step(change: StepChange) -> dict[str, Any]:
    step = change.step
    return present(id=step.id, label=step.label, type=step.type, aspects=change.aspects or None)


def _link_change(change: LinkChange) -> dict[str, Any]:
    return link_data(change.link) | present(before=change.before and link_data(change.before))
