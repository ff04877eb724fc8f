"""A diff for reading in a terminal."""

from collections.abc import Iterable, Iterator

from skillgraph.checks.text import finding_lines, lines_by_cause, shown_findings
from skillgraph.diffs import words
from skillgraph.diffs.changes import Diff, PartChange, Status
from skillgraph.output.terminal import Painter, Style, painter
from skillgraph.wording import listing

_STYLES: dict[Status, Style] = {"added": "green", "removed": "red", "renamed": "blue", "changed": "yellow"}


def diff_text(diff: Diff, *, colour: bool = False, verbose: bool = False) -> str:
    """What has changed, with the new findings and the counts last, where a terminal leaves them in view."""
    paint = painter(colour)
    summary = words.summary(diff, verbose=verbose)
    if not summary:
        return paint(f"No changes against {diff.base}.", "green") + "\n"
    sections = {
        **{f"{title}s": _members(changes, paint) for title, changes in words.by_type(diff)},
        "Edges": (
            _row(paint, status, f"{edge.source} {edge.kind} {edge.target}", words.stated_at(edge))
            for status, edge in words.edge_changes(diff)
        ),
        "What requires a change": (
            "  ".join(
                [
                    paint(f"{edge.source} requires {edge.target}", ""),
                    paint(f"{fate}; {words.stated_at(edge)}", "dim"),
                ]
            )
            for edge, fate in words.requirements(diff)
        ),
        "Next to a change": (paint(member.id, "") for member in words.other_neighbours(diff)),
        "Flows": _flows(diff, paint),
        "Fixed findings": (
            finding_lines(each, paint)[0] for each in shown_findings(diff.fixed_findings, verbose=verbose)
        ),
        "New findings": lines_by_cause(
            shown_findings(diff.new_findings, verbose=verbose), paint, verbose=verbose
        ),
    }
    lines: list[str] = []
    for title, section in sections.items():
        if rows := [f"  {row}" for row in section]:
            lines += [paint(title, "bold"), *rows, ""]
    lines += filter(None, [words.token_totals(diff)])
    lines.append(
        paint(f"Against {diff.base}. {'. '.join(summary)}.", "red" if diff.has_new_errors else "bold")
    )
    return "\n".join(lines) + "\n"


def _row(paint: Painter, status: Status, name: str, detail: str) -> str:
    row = f"{paint(status, _STYLES[status])}{' ' * (9 - len(status))}{paint(name, '')}"
    return f"{row}  {paint(detail, 'dim')}" if detail else row


def _members(changes: Iterable[PartChange], paint: Painter) -> Iterator[str]:
    for change in changes:
        name = " → ".join(filter(None, [words.earlier_id(change), change.id]))
        tokens = words.token_change(change.tokens)
        details = [listing(change.aspects), tokens and f"tokens: {tokens}"]
        yield _row(paint, change.status, name, "; ".join(filter(None, details)))


def _flows(diff: Diff, paint: Painter) -> Iterator[str]:
    for change in diff.flows:
        yield _row(paint, change.status, change.flow.id, words.flow_facts(change))
        yield from (f"  {_row(paint, *row)}" for row in words.flow_rows(change))
