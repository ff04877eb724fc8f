"""One part's profile for reading in a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from skillgraph.checks.text import finding_lines, shown_findings
from skillgraph.graph.parts_text import how_invoked
from skillgraph.model.part import PART_TYPES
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


def show_text(profile: Profile, *, colour: bool = False, verbose: bool = False) -> str:
    """Sections with nothing in them are left out. `verbose` gives every row, and every line of evidence."""
    paint = painter(colour)
    connected = profile.connections
    sections = {title: list(_connections(connected[side], paint, verbose)) for side, title in _TITLES.items()}
    sections["Flows"] = list(_flows(profile, paint))
    sections["Files"] = list(_files(profile, paint))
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
        "File": part.source_path,
        "Kit": part.kit_id + (f", inherited from {part.inherited_from}" if part.inherited_from else ""),
        "Category": part.category,
        "Tags": ", ".join(part.tags),
        "Runtimes": ", ".join(part.runtime_support),
        "Tokens": f"{estimate} (an estimate)" if any(tokens) else None,
    }
    yield from (f"  {label:10}{paint(value, '')}" for label, value in facts.items() if value)


def _connections(connections: Sequence[Connection], paint: Painter, verbose: bool) -> Iterator[list[str]]:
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


def _flows(profile: Profile, paint: Painter) -> Iterator[list[str]]:
    for flow, is_own, line in profile.flows:
        facts = f"{flow.traits.title}, {count(len(flow.steps), 'step')}"
        place = paint(f"{flow.path}:{line}" if line else flow.path, "dim")
        yield [f"{paint(flow.name, 'blue')}  {facts}{'' if is_own else ', needs this part'}  {place}"]


def _files(profile: Profile, paint: Painter) -> Iterator[list[str]]:
    prefix = f"{profile.part.folder}/"
    rows = []
    for path, tokens, named_at in profile.files:
        facts = [] if tokens is None else [f"about {count(tokens, 'token')}"]
        if named_at:
            facts.append(f"named at {named_at.path.removeprefix(prefix)}:{named_at.line}")
        rows.append((paint(path.removeprefix(prefix), ""), paint(", ".join(facts), "dim")))
    return ([line] for line in table(rows, widest=60))
