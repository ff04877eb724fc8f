"""A diff as a pull-request comment, with pictures of only what has changed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from skillgraph.checks.formats import shown_findings
from skillgraph.diffs.changes import Diff, FlowChange, PartChange, Status
from skillgraph.diffs.text import (
    by_type,
    earlier_id,
    edge_changes,
    flow_facts,
    flow_rows,
    link_detail,
    other_neighbours,
    requirements,
    stated_at,
    summary,
    token_change,
    token_totals,
)
from skillgraph.flows.picture import SHAPES
from skillgraph.graph.picture import bundle_edges, part_box
from skillgraph.model.finding import SEVERITIES, Finding
from skillgraph.model.flow import Link, Step
from skillgraph.model.graph import Edge
from skillgraph.model.part import Part
from skillgraph.output.markdown import code, escape, fence, table
from skillgraph.output.picture.mermaid import draw_mermaid
from skillgraph.output.picture.model import Arrow, Box, Picture, Stroke, Tone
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
_TONES: dict[Status, Tone] = {"added": "green", "removed": "red", "renamed": "blue", "changed": "yellow"}
_STROKES: dict[Status, Stroke] = {"added": "thick", "removed": "dashed", "changed": "thick"}
_NOUNS = {
    "related": "mention",
    "delegates_to": "delegation",
    "uses": "use",
    "requires": "requirement",
    "alternative": "alternative",
}
_CONTEXT_LABELS = {"requires": "requires", "alternative": "or instead"}
# More unchanged arrows than this would hide the changed ones.
_MOST_CONTEXT = 12
_LONGEST_LABEL = 60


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
        phrases = summary(diff, verbose=self._verbose)
        if phrases and diff.has_new_errors:
            phrases[0] = f"**{phrases[0]}**"
        lines = [*phrases, *filter(None, [token_totals(diff)])]
        yield "\n".join(f"- {line.rstrip('.')}" for line in lines) if phrases else "No changes."
        yield from (f"> {_text(note)}" for note in diff.notes[: self._most])
        yield from self._findings("New findings", diff.new_findings, is_new=True)
        yield from self._picture(graph_change_picture(diff))
        for title, changes in by_type(diff):
            headers = ["Change", title, "What differs", "Estimated tokens"]
            yield from self._table(f"{title}s", headers, changes, _part_row)
        headers = ["Part", "Requires", "Which is", "Stated at"]
        yield from self._table("What requires a change", headers, list(requirements(diff)), _requirement_row)
        headers = ["Change", "From", "Kind", "To", "Stated at"]
        yield from self._table("Edges", headers, list(edge_changes(diff)), _edge_row)
        if (neighbours := other_neighbours(diff)) and self._most:
            yield "### Next to a change"
            yield listing([_code(part.id) for part in neighbours], self._most)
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
            yield _text(f"{change.flow.name} ({flow_facts(change)})")
            yield from self._picture(flow_change_picture(change))
            rows = list(flow_rows(change))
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


def _part_row(change: PartChange) -> list[str]:
    ids = " → ".join(map(_code, filter(None, [earlier_id(change), change.id])))
    return [change.status, ids, _text(listing(change.aspects)), token_change(change.tokens)]


def _edge_row(change: tuple[Status, Edge]) -> list[str]:
    status, edge = change
    return [status, _code(edge.source), edge.kind, _code(edge.target), _code(stated_at(edge))]


def _requirement_row(requirement: tuple[Edge, str]) -> list[str]:
    edge, fate = requirement
    place = _code(stated_at(edge)) + " (read from prose)" * (edge.confidence == "heuristic")
    return [_code(edge.source), _code(edge.target), fate, place]


def _more(number: int, noun: str) -> str:
    return f"{count(number, noun)} did not fit in a comment. `skills diff` prints them all."


def _text(text: str) -> str:
    return escape(shorten(text, _LONGEST_CELL))


def _code(text: str) -> str:
    return code(shorten(text, _LONGEST_CELL))


# Each change is said in words too, so none rests on colour.
def graph_change_picture(diff: Diff) -> Picture | None:
    """Changed parts and edges, in workflow order. None if the graph has kept its shape.

    In the graph of all parts, an edited part is drawn too, with what requires it.
    """
    changes = {each.id: each for each in diff.parts if diff.all_parts or each.type in ("skill", "agent")}
    today = {earlier: change.id for change in changes.values() if (earlier := earlier_id(change))}
    removed = [
        replace(edge, source=today.get(edge.source, edge.source), target=today.get(edge.target, edge.target))
        for edge in diff.removed_edges
    ]
    kept = bundle_edges(diff.kept_edges)
    arrows = [
        _edge_arrow(edges[0], status, stated_again=ends in kept)
        for status, group in zip(_STROKES, (diff.added_edges, removed), strict=False)
        for ends, edges in bundle_edges(group).items()
    ]
    drawn = {(arrow.source, arrow.target) for arrow in arrows}
    # An edit inside a skill moves nothing in the graph, so the lists say all there is to say about it.
    moved = {key for key, change in changes.items() if diff.all_parts or change.status != "changed"}
    required = {edge.order: _context_arrow([edge]) for edge in diff.required_by if edge.order not in drawn}
    context = [
        _context_arrow(edges)
        for ends, edges in kept.items()
        if ends not in drawn and ends not in required and moved.intersection(ends)
    ]
    # The nearest come first, and the list under the picture has the rest.
    arrows += [*required.values()][:_MOST_CONTEXT]
    if len(context) + len(required) <= _MOST_CONTEXT:
        arrows, captions = arrows + context, list[str]()
    else:
        left_out = len(context) + max(0, len(required) - _MOST_CONTEXT)
        captions = [f"Not drawn: {count(left_out, 'unchanged edge')} next to these."]
    shown = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    if len(moved - shown) <= _MOST_CONTEXT:
        shown |= moved
    elif shown:
        captions.append(f"Not drawn: {len(moved - shown):,} more that have no changed edge.")
    if not shown:
        return None
    members = {member.id: member for member in (*diff.neighbours, *diff.requirers)}
    members |= {key: member for key, change in changes.items() if (member := change.after or change.before)}
    several_kits = len({member.kit_id for member in members.values()}) > 1
    boxes = []
    for key in sorted(shown):
        box = _member_box(members[key], several_kits)
        if change := changes.get(key):
            old = change.before if change.status == "renamed" else None
            was = old and (old.name if old.name != box.label else old.id)
            box = _marked(box, change.status, f"was {was}" if was else None)
        boxes.append(box)
    return Picture(
        "Changes to the skill graph", tuple(boxes), tuple(arrows), direction="right", captions=tuple(captions)
    )


def flow_change_picture(change: FlowChange) -> Picture | None:
    """The steps and links that have changed, and the steps that lead into and out of them."""
    if change.before is None or not change.changes_shape:
        return None
    steps = {**change.before.steps_by_id, **change.flow.steps_by_id}
    statuses = {each.step.id: each.status for each in change.steps}
    affected = {end for each in change.links for end in (each.link.source, each.link.target)}
    affected |= {key for key, status in statuses.items() if status != "changed"}
    arrows = [
        replace(
            _link_arrow(each.link),
            label=_change_label(each.status, link_detail(each)),
            stroke=_STROKES[each.status],
            tone=_TONES[each.status],
        )
        for each in change.links
    ]
    changed = {each.link for each in change.links}
    kept = [_link_arrow(link) for link in change.flow.links if link not in changed]
    arrows += [arrow for arrow in kept if arrow.source in affected and arrow.target in affected]
    ways = [arrow for arrow in kept if (arrow.source in affected) != (arrow.target in affected)]
    captions = _left_out(ways, "link")
    arrows += [] if captions else ways
    shown = affected | {end for arrow in arrows for end in (arrow.source, arrow.target)}
    boxes = [
        _step_box(step, statuses.get(key), key in affected) for key, step in steps.items() if key in shown
    ]
    return Picture(f"Changes to {change.flow.name}", tuple(boxes), tuple(arrows), captions=captions)


def _left_out(context: list[Arrow], noun: str) -> tuple[str, ...]:
    too_many = len(context) > _MOST_CONTEXT
    return (f"Not drawn: {count(len(context), f'unchanged {noun}')} next to these.",) if too_many else ()


def _edge_arrow(edge: Edge, status: Status, *, stated_again: bool) -> Arrow:
    """If another statement gives the same arrow, it is only this statement that comes or goes."""
    noun = _NOUNS.get(edge.kind, "one statement" if stated_again else "")
    return Arrow(*edge.order, f"{noun} {status}".strip(), _STROKES[status], _TONES[status])


def _context_arrow(edges: list[Edge]) -> Arrow:
    edge = next((each for each in edges if each.kind != "related"), edges[0])
    return Arrow(*edge.order, _CONTEXT_LABELS.get(edge.kind), "dotted" if edge.kind == "related" else "solid")


def _member_box(member: Part, with_kit: bool) -> Box:
    """Its shape gives its type, as colour here gives what has become of it."""
    box = part_box(member, in_kit=False)
    return replace(box, details=box.details + (member.kit_id,) * with_kit, tone="plain")


def _step_box(step: Step, status: Status | None, is_affected: bool) -> Box:
    box = Box(step.id, step.label or step.type, SHAPES[step.role], tone="plain" if is_affected else "grey")
    return _marked(box, status) if status else box


def _marked(box: Box, status: Status, detail: str | None = None) -> Box:
    return replace(
        box, details=(*box.details, detail or status), tone=_TONES[status], dashed=status == "removed"
    )


def _link_arrow(link: Link) -> Arrow:
    return Arrow(
        link.source, link.target, link.label and shorten(link.label, _LONGEST_LABEL), back=link.kind == "loop"
    )


def _change_label(status: Status, detail: str) -> str:
    return f"{status}: {shorten(detail, _LONGEST_LABEL)}" if detail else status
