"""A diff for reading in a terminal, and the wording that its Markdown shares."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from skillgraph.checks.formats import finding_lines, lines_by_cause, shown_findings, tally
from skillgraph.diffs.changes import STATUSES, Diff, FlowChange, LinkChange, PartChange, Status
from skillgraph.model.finding import SEVERITIES, Finding
from skillgraph.model.flow import Link, Step
from skillgraph.model.graph import Edge
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.rules import references as rules
from skillgraph.model.tokens import NO_TOKENS, Tokens
from skillgraph.output.terminal import Painter, Style, painter
from skillgraph.wording import count, listing, shorten

_STYLES: dict[Status, Style] = {"added": "green", "removed": "red", "renamed": "blue", "changed": "yellow"}
_LONGEST_LABEL = 80
# The rules for what worked before a change.
BROKEN = (rules.BROKEN_BY_CHANGE.code, rules.STALE_NAME.code)
_MOST_ROWS = 12
_USES = ("requires", "delegates_to", "uses")


def diff_text(diff: Diff, *, colour: bool = False, verbose: bool = False) -> str:
    """New findings, what users will notice, what has changed, and last the counts. `verbose` cuts nothing."""
    paint = painter(colour)
    phrases = summary(diff, verbose=verbose)
    if not phrases:
        return paint(f"No changes against {diff.base}.", "green") + "\n"

    def cut(rows: Iterable[str]) -> list[str]:
        shown = list(rows)
        if verbose or len(shown) <= _MOST_ROWS + 1:
            return shown
        return [*shown[:_MOST_ROWS], paint(f"and {len(shown) - _MOST_ROWS:,} more (-V shows all)", "dim")]

    users = direct_users(diff)
    sections = {
        "New findings": lines_by_cause(worst_first(diff.new_findings, verbose), paint, verbose=verbose),
        "What users will notice": cut(paint(each.message, "") for each in diff.breaking),
        "Versions": cut(paint(each, "") for each in version_lines(diff)),
        "Listing": (paint(each, "") for each in listing_lines(diff)),
        **{f"{title}s": cut(_part_rows(changes, users, paint)) for title, changes in by_type(diff)},
        "Edges": cut(
            _row(paint, status, f"{edge.source} {edge.kind} {edge.target}", stated_at(edge))
            for status, edge in edge_changes(diff)
        ),
        "What requires a change": (
            f"{paint(f'{edge.source} requires {edge.target}', '')}  "
            + paint(f"{fate}; {stated_at(edge)}", "dim")
            for edge, fate in requirements(diff)
            if verbose
        ),
        "Next to a change": cut(paint(part.id, "") for part in other_neighbours(diff, verbose)),
        "Flows": cut(_flows(diff, paint)) if diff.parts else _flows(diff, paint),
        "Fixed findings": cut(
            finding_lines(each, paint)[0] for each in shown_findings(diff.fixed_findings, verbose=verbose)
        ),
    }
    lines: list[str] = []
    for title, section in sections.items():
        if rows := [f"  {row}" for row in section]:
            lines += [paint(title, "bold"), *rows, ""]
    lines += filter(None, [token_totals(diff)])
    lines.append(
        paint(f"Against {diff.base}. {'. '.join(phrases)}.", "red" if diff.has_new_errors else "bold")
    )
    return "\n".join(lines) + "\n"


def worst_first(findings: Iterable[Finding], verbose: bool) -> list[Finding]:
    """By severity, and within one, what worked before the change comes before what never did."""
    return sorted(
        shown_findings(findings, verbose=verbose),
        key=lambda each: (SEVERITIES.index(each.severity), each.code not in BROKEN),
    )


def version_lines(diff: Diff) -> Iterator[str]:
    """Those that have not moved come first. A plugin with no version is updated with each commit."""
    for each in sorted(diff.versions, key=lambda each: each.changed):
        if each.changed:
            yield f"'{each.kit}' goes from {each.before or 'no version'} to {each.after or 'no version'}."
        elif each.after:
            result = f", so users of {listing(each.waiting)} get no update" * bool(each.waiting)
            yield f"'{each.kit}' is still {each.after}{result}."


def listing_lines(diff: Diff) -> Iterator[str]:
    before, after = diff.listing_before, diff.listing_after
    if before != after:
        yield f"Descriptions in every conversation: {before:,} → {after:,} characters ({after - before:+,})."


def direct_users(diff: Diff) -> dict[str, list[str]]:
    """By the id of a part: the others that call it, or did until it was removed."""
    gone = {change.id for change in diff.parts if change.status == "removed"}
    today = {earlier: change.id for change in diff.parts if (earlier := earlier_id(change))}
    users: dict[str, set[str]] = defaultdict(set)
    for edge in (*diff.kept_edges, *diff.added_edges, *(e for e in diff.removed_edges if e.target in gone)):
        if edge.kind in _USES and edge.source not in gone:
            users[edge.target].add(today.get(edge.source, edge.source))
    return {target: sorted(sources) for target, sources in users.items()}


def _row(paint: Painter, status: Status, name: str, detail: str) -> str:
    row = f"{paint(status, _STYLES[status])}{' ' * (9 - len(status))}{paint(name, '')}"
    return f"{row}  {paint(detail, 'dim')}" if detail else row


def _part_rows(changes: Iterable[PartChange], users: dict[str, list[str]], paint: Painter) -> Iterator[str]:
    for change in changes:
        name = " → ".join(filter(None, [earlier_id(change), change.id]))
        tokens = token_change(change.tokens)
        used_by = listing(users.get(change.id, []), 5)
        details = [listing(change.aspects), tokens and f"tokens: {tokens}", used_by and f"used by {used_by}"]
        yield _row(paint, change.status, name, "; ".join(filter(None, details)))


def _flows(diff: Diff, paint: Painter) -> Iterator[str]:
    for change in diff.flows:
        yield _row(paint, change.status, change.flow.id, flow_facts(change))
        yield from (f"  {_row(paint, *row)}" for row in flow_rows(change))


def summary(diff: Diff, *, verbose: bool) -> list[str]:
    """One phrase for each kind of thing that has changed, findings first. Empty if nothing has."""
    new = tally(shown_findings(diff.new_findings, verbose=verbose))
    fixed = tally(shown_findings(diff.fixed_findings, verbose=verbose))
    edges: list[Status] = [status for status, _ in edge_changes(diff)]
    phrases = [
        new and f"New: {new}",
        fixed and f"Fixed: {fixed}",
        f"Users will notice {count(len(diff.breaking), 'change')}" if diff.breaking else "",
        _counts("Versions", ("changed" for each in diff.versions if each.changed)),
        *(_counts(f"{title}s", (each.status for each in changes)) for title, changes in by_type(diff)),
        _counts("Edges", edges),
        _counts("Flows", (change.status for change in diff.flows)),
    ]
    plugins = len([*version_lines(diff)])
    return [*filter(None, phrases)] or [f"Files of no part changed in {count(plugins, 'plugin')}"] * bool(
        plugins
    )


def by_type(diff: Diff) -> Iterator[tuple[str, tuple[PartChange, ...]]]:
    """Each type of part as a title in the singular, with its changes."""
    for name, each in PART_TYPES.items():
        yield each.noun[0].upper() + each.noun[1:], diff.of_type(name)


def requirements(diff: Diff) -> Iterator[tuple[Edge, str]]:
    """Each edge that leads to a change, and what has become of the part that it requires."""
    statuses = {change.id: change.status for change in diff.parts if change.status != "added"}
    for edge in diff.required_by:
        yield edge, statuses.get(edge.target, "affected")


def other_neighbours(diff: Diff, verbose: bool) -> list[Part]:
    """Those that are not listed already as users of a change."""
    users = direct_users(diff)
    listed = {user for change in diff.parts for user in users.get(change.id, ())}
    listed.update(part.id for part in diff.requirers if verbose)
    return [part for part in diff.neighbours if part.id not in listed]


def stated_at(edge: Edge) -> str:
    return f"{edge.locations[0].path}:{edge.locations[0].line}"


def edge_changes(diff: Diff) -> Iterator[tuple[Status, Edge]]:
    yield from (("added", edge) for edge in diff.added_edges)
    yield from (("removed", edge) for edge in diff.removed_edges)


def earlier_id(change: PartChange) -> str | None:
    return change.before.id if change.before and change.status == "renamed" else None


def token_change(tokens: Tokens) -> str:
    """`listing +3, body -120`, without the part that is the same."""
    return ", ".join(f"{part} {number:+,}" for part, number in tokens._asdict().items() if number)


def token_totals(diff: Diff) -> str | None:
    before, after = diff.tokens_before, diff.tokens_after
    change = after.since(before)
    if change == NO_TOKENS:
        return None
    return (
        f"Estimated tokens: listings {before.listing:,} → {after.listing:,} ({change.listing:+,}), "
        f"bodies {before.body:,} → {after.body:,} ({change.body:+,})."
    )


def flow_facts(change: FlowChange) -> str:
    facts = [change.flow.traits.title]
    if change.before is None:
        facts.append(count(len(change.flow.own_steps), "step"))
    elif change.status == "renamed":
        facts.append(f"was {change.before.path}")
    if change.aspects:
        facts.append(f"changed {listing(change.aspects)}")
    return ", ".join(facts)


def flow_rows(change: FlowChange) -> Iterator[tuple[Status, str, str]]:
    """Each changed step and link as its status, its name and a detail. A whole new or lost flow has none."""
    if change.before is None:
        return
    for status, step, aspects in change.steps:
        yield status, f"step {_step_name(step)}", listing(aspects)
    steps = {**change.before.steps_by_id, **change.flow.steps_by_id}
    for each in change.links:
        source, target = (_step_name(steps[end]) for end in (each.link.source, each.link.target))
        yield each.status, f"link {source} → {target}", link_detail(each)


def link_detail(change: LinkChange) -> str:
    if change.before is None:
        return _link_words(change.link)
    return f"{_link_words(change.link) or 'plain'} (was {_link_words(change.before) or 'plain'})"


def _link_words(link: Link) -> str:
    words = [link.kind if link.kind != "next" else "", shorten(link.label or "", _LONGEST_LABEL)]
    return ": ".join(filter(None, words)) + (
        " without waiting" if not link.waits and link.kind in ("next", "branch") else ""
    )


def _step_name(step: Step) -> str:
    name = shorten(step.id, _LONGEST_LABEL)
    return name if step.label == step.id else f"{name} ({shorten(step.label, _LONGEST_LABEL)})"


def _counts(title: str, statuses: Iterable[Status]) -> str:
    counts = Counter(statuses)
    parts = [f"{counts[status]:,} {status}" for status in STATUSES if counts[status]]
    return f"{title}: {', '.join(parts)}" if parts else ""
