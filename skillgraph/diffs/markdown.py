"""A diff as a pull-request comment."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from skillgraph.checks.text import shown_findings
from skillgraph.diffs import words
from skillgraph.diffs.changes import Diff, PartChange, Status
from skillgraph.diffs.pictures import flow_change_picture, graph_change_picture
from skillgraph.model.finding import SEVERITIES, Finding
from skillgraph.model.graph import Edge
from skillgraph.output.markdown import code, escape, fence, table
from skillgraph.output.picture.mermaid import draw_mermaid
from skillgraph.output.picture.model import Picture
from skillgraph.wording import count, listing, shorten

Item = TypeVar("Item")

# GitHub counts characters. Counting bytes is safe by any measure.
COMMENT_BYTES = 65_536
# Lets a job find its earlier comment, and replace it.
MARKER = "<!-- skillgraph-diff -->"

_ROW_LIMITS = (200, 100, 50, 25, 10, 5, 2, 1, 0)
_FOLDED_FROM = 15
_PICTURE_CHARACTERS = 12_000
_LONGEST_CELL = 300


def diff_markdown(diff: Diff, *, verbose: bool = False) -> str:
    """New findings, a picture, then the lists, each cut as short as the whole needs it to be."""
    for most in _ROW_LIMITS:
        text = "\n\n".join(_Comment(diff, most, verbose).blocks()) + "\n"
        if len(text.encode("utf-8", "replace")) <= COMMENT_BYTES:
            break
    return text


class _Comment:
    def __init__(self, diff: Diff, most_rows: int, verbose: bool) -> None:
        self._diff, self._most, self._verbose = diff, most_rows, verbose

    def blocks(self) -> Iterator[str]:
        diff = self._diff
        yield f"{MARKER}\n## Skill changes against {_code(diff.base)}"
        summary = words.summary(diff, verbose=self._verbose)
        if summary and diff.has_new_errors:
            summary[0] = f"**{summary[0]}**"
        lines = [*summary, *filter(None, [words.token_totals(diff)])]
        yield "\n".join(f"- {line.rstrip('.')}" for line in lines) if summary else "No changes."
        yield from (f"> {_text(note)}" for note in diff.notes[: self._most])
        yield from self._findings("New findings", diff.new_findings, is_new=True)
        yield from self._picture(graph_change_picture(diff))
        for title, changes in words.by_type(diff):
            headers = ["Change", title, "What differs", "Estimated tokens"]
            yield from self._table(f"{title}s", headers, changes, _member_row)
        headers = ["Part", "Requires", "Which is", "Stated at"]
        yield from self._table(
            "What requires a change", headers, list(words.requirements(diff)), _requirement_row
        )
        headers = ["Change", "From", "Kind", "To", "Stated at"]
        yield from self._table("Edges", headers, list(words.edge_changes(diff)), _edge_row)
        if (neighbours := words.other_neighbours(diff)) and self._most:
            yield "### Next to a change"
            yield listing([_code(member.id) for member in neighbours], self._most)
        yield from self._flows()
        yield from self._findings("Fixed findings", diff.fixed_findings, is_new=False)

    def _findings(self, title: str, findings: Sequence[Finding], *, is_new: bool) -> Iterator[str]:
        shown = shown_findings(findings, verbose=self._verbose)
        shown.sort(key=lambda finding: SEVERITIES.index(finding.severity))
        row = partial(_finding_row, with_advice=is_new)
        yield from self._table(title, ["Severity", "Where", "What", "Rule"], shown, row, folds=not is_new)

    def _flows(self) -> Iterator[str]:
        flows = self._diff.flows
        for change in flows[: self._most]:
            yield f"### Flow {_code(change.flow.id)}: {change.status}"
            yield _text(f"{change.flow.name} ({words.flow_facts(change)})")
            yield from self._picture(flow_change_picture(change))
            rows = list(words.flow_rows(change))
            yield from self._table(
                "", ["Change", "Step or link", "Detail"], rows, lambda row: [*map(_text, row)]
            )
        if len(flows) > self._most:
            yield _more(len(flows) - self._most, "more flow")

    def _picture(self, picture: Picture | None) -> Iterator[str]:
        if picture and self._most > 1:
            yield fence(draw_mermaid(picture, _PICTURE_CHARACTERS).text, "mermaid")

    def _table(
        self,
        title: str,
        headers: list[str],
        items: Sequence[Item],
        row: Callable[[Item], list[str]],
        *,
        folds: bool = True,
    ) -> Iterator[str]:
        if title and items:
            yield f"### {title}"
        rows = [row(item) for item in items[: self._most]]
        if folds and len(rows) >= _FOLDED_FROM:
            yield f"<details><summary>{count(len(rows), 'row')}</summary>"
            yield table(headers, rows)
            yield "</details>"
        elif rows:
            yield table(headers, rows)
        if len(items) > len(rows):
            yield _more(len(items) - len(rows), "more row")


def _finding_row(finding: Finding, *, with_advice: bool) -> list[str]:
    advice = f" {_text(finding.suggestion)}" if with_advice and finding.suggestion else ""
    return [finding.severity, _code(finding.place), _text(finding.message) + advice, code(finding.code)]


def _member_row(change: PartChange) -> list[str]:
    ids = " → ".join(map(_code, filter(None, [words.earlier_id(change), change.id])))
    return [change.status, ids, _text(listing(change.aspects)), words.token_change(change.tokens)]


def _edge_row(change: tuple[Status, Edge]) -> list[str]:
    status, edge = change
    return [status, _code(edge.source), edge.kind, _code(edge.target), _code(words.stated_at(edge))]


def _requirement_row(requirement: tuple[Edge, str]) -> list[str]:
    edge, fate = requirement
    place = _code(words.stated_at(edge)) + " (read from prose)" * (edge.confidence == "heuristic")
    return [_code(edge.source), _code(edge.target), fate, place]


def _more(number: int, noun: str) -> str:
    return f"{count(number, noun)} did not fit in a comment. `skills diff` prints them all."


def _text(text: str) -> str:
    return escape(shorten(text, _LONGEST_CELL))


def _code(text: str) -> str:
    return code(shorten(text, _LONGEST_CELL))
