"""Pictures of only what has changed, in the graph or in a flow."""

from dataclasses import replace

from skillgraph.diffs.changes import Diff, FlowChange, Status
from skillgraph.diffs.text import earlier_id, link_detail
from skillgraph.flows.picture import SHAPES
from skillgraph.graph.picture import bundle_edges, part_box
from skillgraph.model.flow import Link, Step
from skillgraph.model.graph import Edge
from skillgraph.model.part import Part
from skillgraph.output.picture.model import Arrow, Box, Picture, Stroke, Tone
from skillgraph.wording import count, shorten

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
