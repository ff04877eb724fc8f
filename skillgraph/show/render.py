"""One part's profile, for a terminal and as `skills.show`."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from skillgraph.checks.formats import finding_lines, shown_findings
from skillgraph.graph.json import COST, EDGE, NODE, edge_data, node_data, role_data
from skillgraph.graph.parts import how_invoked
from skillgraph.model.part import NAMED_TYPES, PART_TYPES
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
from skillgraph.output.terminal import Painter, painter, table
from skillgraph.show.profile import Connection, Profile, Side
from skillgraph.wording import count, one_line, shorten

_WIDTH = 100
_MOST_ROWS = 25
_TITLES: dict[Side, str] = {
    "requires": "Requires",
    "required_by": "Required by",
    "before": "Typically follows",
    "after": "Typically precedes",
    "alternatives": "For other needs, use",
    "alternative_to": "Offered as an alternative by",
    "mentioned_by": "Mentioned by",
    "mentions": "Mentions",
}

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


def show_text(profile: Profile, *, colour: bool = False, verbose: bool = False) -> str:
    """A profile as text, with no empty section. `verbose` gives every row, and every line of evidence."""
    paint = painter(colour)
    connected = profile.connections
    sections = {
        title: list(_connection_rows(connected[side], paint, verbose)) for side, title in _TITLES.items()
    }
    sections["Flows"] = list(_flow_rows(profile, paint))
    sections["Files"] = list(_file_rows(profile, paint))
    sections["Findings"] = [
        finding_lines(each, paint) for each in shown_findings(profile.findings, verbose=verbose)
    ]
    lines = list(_header(profile, paint))
    if not any(connected.values()):
        lines += ["", "It names no other part, and none names it."]
    for title, rows in sections.items():
        shown = rows if verbose else rows[:_MOST_ROWS]
        if rows:
            lines += [
                "",
                paint(f"{title} ({len(rows):,})", "bold"),
                *(f"  {line}" for row in shown for line in row),
            ]
        if len(shown) < len(rows):
            lines.append("  " + paint(f"and {len(rows) - len(shown):,} more (-V shows all)", "dim"))
    return "\n".join(lines) + "\n"


def _header(profile: Profile, paint: Painter) -> Iterator[str]:
    part, tokens = profile.part, profile.cost
    yield f"{paint(part.name, 'bold')}  {paint(part.id, 'dim')}"
    yield from textwrap.wrap(one_line(part.description or ""), _WIDTH, break_on_hyphens=False)
    yield ""
    estimate = f"{tokens.listing:,} for its listing, {tokens.body:,} for its body"
    estimate += f", {tokens.files:,} for its files" if tokens.files else ""
    facts = {
        "Type": PART_TYPES[part.type].noun,
        "Invoked": how_invoked(part),
        "Role": part.role if part.role != "shipped" else None,
        "File": part.source_path,
        "Copies": ", ".join(part.copies),
        "Kit": part.kit_id + (f", inherited from {part.inherited_from}" if part.inherited_from else ""),
        "Category": part.category,
        "Tags": ", ".join(part.tags),
        "Runtimes": ", ".join(part.runtime_support),
        "Tokens": f"{estimate} (an estimate)" if any(tokens) else None,
    }
    yield from (f"  {label:10}{paint(value, '')}" for label, value in facts.items() if value)


def _connection_rows(connections: Sequence[Connection], paint: Painter, verbose: bool) -> Iterator[list[str]]:
    for member, confidence, locations, cue in connections:
        shown = locations if verbose else locations[:1]
        more = f", {count(len(locations), 'line')}" if len(shown) < len(locations) else ""
        by = f"  {paint(f'({cue})', 'dim')}" if cue else ""
        yield [
            f"{paint(member.id, 'blue')}  {confidence}{more}{by}",
            *(
                f"  {paint(f'{each.path}:{each.line}', 'dim')}  {shorten(each.quote, _WIDTH)}"
                for each in shown
            ),
        ]


def _flow_rows(profile: Profile, paint: Painter) -> Iterator[list[str]]:
    for flow, is_own, line in profile.flows:
        facts = f"{flow.traits.title}, {count(len(flow.own_steps), 'step')}"
        place = paint(f"{flow.path}:{line}" if line else flow.path, "dim")
        yield [f"{paint(flow.name, 'blue')}  {facts}{'' if is_own else ', needs this part'}  {place}"]


def _file_rows(profile: Profile, paint: Painter) -> Iterator[list[str]]:
    prefix = f"{profile.part.folder}/"
    rows = []
    for path, tokens, named_at in profile.files:
        facts = [] if tokens is None else [f"about {count(tokens, 'token')}"]
        if named_at:
            facts.append(f"named at {named_at.path.removeprefix(prefix)}:{named_at.line}")
        rows.append((paint(path.removeprefix(prefix), ""), paint(", ".join(facts), "dim")))
    return ([line] for line in table(rows, widest=60))


def show_json(profile: Profile) -> str:
    flows = [
        present(
            name=flow.name, format=flow.format, path=flow.path, steps=len(flow.own_steps), own=own, line=line
        )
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
        "skill": node_data(profile.part) | role_data(profile.part),
        **present(invocation=profile.part.invocation),
        "estimatedTokens": profile.cost._asdict(),
        **{key: _connections_data(sides[side]) for key, side in _SIDES.items()},
        "mentions": _connections_data(each for each in outgoing if each.part.id not in delegate_ids),
        "mentionedBy": _connections_data(each for each in incoming if each.part.type != "agent"),
        "agents": {
            "delegatesTo": _connections_data(delegates),
            "usedBy": _connections_data(each for each in incoming if each.part.type == "agent"),
        },
        "edges": [*map(edge_data, profile.edges)],
        "flows": flows,
        "files": files,
        "findings": [*map(finding_data, profile.findings)],
        "warnings": profile.warnings,
    }
    return envelope("skills.show", data)


def _merged(*sides: Iterable[Connection]) -> list[Connection]:
    found = {each.part.id: each for side in reversed(sides) for each in side}
    return [found[key] for key in sorted(found) if found[key].part.type in NAMED_TYPES]


def _connections_data(connections: Iterable[Connection]) -> list[dict[str, Any]]:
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
