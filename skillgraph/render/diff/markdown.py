"""A diff as a pull-request comment."""

from collections.abc import Iterator, Sequence

from skillgraph.model.diff import Diff, MemberChange
from skillgraph.model.finding import SEVERITIES, Finding
from skillgraph.render.diff import words
from skillgraph.render.diff.pictures import flow_change_picture, graph_change_picture
from skillgraph.render.findings_text import shown_findings
from skillgraph.render.markdown_text import code, escape, fence, table
from skillgraph.render.picture.formats import draw_mermaid
from skillgraph.render.picture.model import Picture
from skillgraph.wording import count, listing, shorten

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
        yield from self._findings("New findings", diff.new_findings, advice=True)
        yield from self._picture(graph_change_picture(diff))
        yield from self._members("Skills", diff.skills)
        yield from self._members("Agents", diff.agents)
        edges = [
            [status, _code(edge.source), edge.kind, _code(edge.target), _code(f"{at.path}:{at.line}")]
            for status, edge in words.edge_changes(diff)
            for at in edge.locations[:1]
        ]
        yield from self._section("Edges", ["Change", "From", "Kind", "To", "Stated at"], edges)
        if diff.neighbours and self._most:
            yield "### Next to a change"
            yield listing([_code(member.id) for member in diff.neighbours], self._most)
        yield from self._flows()
        yield from self._findings("Fixed findings", diff.fixed_findings, advice=False)

    def _findings(self, title: str, findings: Sequence[Finding], *, advice: bool) -> Iterator[str]:
        shown = shown_findings(findings, verbose=self._verbose)
        shown.sort(key=lambda finding: SEVERITIES.index(finding.severity))
        rows = [
            [
                each.severity,
                _code(each.place),
                " ".join([_text(each.message), _text(each.suggestion or "") if advice else ""]).strip(),
                code(each.code),
            ]
            for each in shown
        ]
        yield from self._section(title, ["Severity", "Where", "What", "Rule"], rows, folds=not advice)

    def _members(self, title: str, changes: Sequence[MemberChange]) -> Iterator[str]:
        rows = [
            [
                change.status,
                " → ".join(map(_code, filter(None, [words.earlier_id(change), change.id]))),
                _text(listing(change.aspects)),
                words.token_change(change.tokens),
            ]
            for change in changes
        ]
        yield from self._section(
            title, ["Change", title.removesuffix("s"), "What differs", "Estimated tokens"], rows
        )

    def _flows(self) -> Iterator[str]:
        flows = self._diff.flows
        for change in flows[: self._most]:
            yield f"### Flow {_code(change.flow.id)}: {change.status}"
            yield _text(f"{change.flow.name} ({words.flow_facts(change)})")
            yield from self._picture(flow_change_picture(change))
            rows = [[status, _text(name), _text(detail)] for status, name, detail in words.flow_rows(change)]
            yield from self._table(["Change", "Step or link", "Detail"], rows, folds=True)
        if len(flows) > self._most:
            yield _more(len(flows) - self._most, "more flow")

    def _picture(self, picture: Picture | None) -> Iterator[str]:
        if picture and self._most > 1:
            yield fence(draw_mermaid(picture, _PICTURE_CHARACTERS).text, "mermaid")

    def _section(
        self, title: str, headers: list[str], rows: list[list[str]], *, folds: bool = True
    ) -> Iterator[str]:
        if rows:
            yield f"### {title}"
            yield from self._table(headers, rows, folds=folds)

    def _table(self, headers: list[str], rows: list[list[str]], *, folds: bool) -> Iterator[str]:
        shown = rows[: self._most]
        if folds and len(shown) >= _FOLDED_FROM:
            yield f"<details><summary>{count(len(shown), 'row')}</summary>"
            yield table(headers, shown)
            yield "</details>"
        elif shown:
            yield table(headers, shown)
        if len(rows) > len(shown):
            yield _more(len(rows) - len(shown), "more row")


def _more(number: int, noun: str) -> str:
    return f"{count(number, noun)} did not fit in a comment. `skills diff` prints them all."


def _text(text: str) -> str:
    return escape(shorten(text, _LONGEST_CELL))


def _code(text: str) -> str:
    return code(shorten(text, _LONGEST_CELL))
