"""A flow as a picture. A role has one shape in every format; colour only repeats what shape or text says."""

from collections import Counter
from collections.abc import Iterator

from skillgraph.model.flow import FINISH, START, TRANSFER, Flow, Link, LinkKind, Role, Step
from skillgraph.render.picture.model import Arrow, Box, Group, Picture, Shape, Stroke, Tone
from skillgraph.wording import count, shorten

SHAPES: dict[Role, Shape] = {
    "start": "stadium",
    "end": "double",
    "decision": "diamond",
    "human": "trapezoid",
    "tool": "hexagon",
    "code": "parallelogram",
    "model": "rounded",
    "subflow": "subroutine",
    "step": "rectangle",
}
_TONES: dict[Role, Tone] = {"start": "grey", "end": "grey", "decision": "accent", "human": "yellow"}
_STROKES: dict[LinkKind, Stroke] = {
    "optional": "dashed",
    "error": "dashed",
    "delegates": "dotted",
    "loop": "thick",
}
_LEGEND: dict[LinkKind, str] = {"optional": "the model may choose it", "delegates": "delegates to an agent"}
_LONGEST_LINK_LABEL = 80


def flow_picture(flow: Flow) -> Picture:
    """The picture of a flow. A step's box has the step's id.

    A container with steps in it is a frame: links enter at its first step and leave from a dot with its id.
    A for-each that has not run gains one box more, which stands for its children.
    """
    frames = {step.parent for step in flow.steps} & {step.id for step in flow.steps if not step.stub}
    errors = Counter(finding.step for finding in flow.findings if finding.severity == "error")
    tasks = {
        step.id: _spare_id(flow, step.id)
        for step in flow.steps
        if step.per_item is not None and not step.stub
    }
    boxes: list[Box] = []
    arrows: list[Arrow] = []
    if flow.traits.needs_start_box and flow.entry:
        start = _spare_id(flow, START)
        boxes.append(Box(start, "Start", SHAPES["start"], tone=_TONES["start"]))
        arrows.append(Arrow(start, flow.entry[0], "inferred entry" if flow.entry_inferred else None))
    for step in flow.steps:
        if step.id in frames:
            boxes.append(Box(step.id, "", "dot", group=_frame_id(step.id), tooltip=step.label))
        else:
            boxes.append(_box(step, errors[step.id], flow.traits.usual_type))
        if step.id in tasks:
            details = ("one task each, side by side", *(step.per_item or ()))
            boxes.append(Box(tasks[step.id], "Each item", SHAPES["model"], details, dashed=True))
            arrows.append(Arrow(step.id, tasks[step.id], "fan out"))
    ways_in = _ways_in(flow, frames)
    for link in flow.links:
        source = tasks.get(link.source, link.source) if link.label == "join" else link.source
        arrows.append(_arrow(link, source, ways_in.get(link.target, link.target)))
    arrows.extend(_ways_out(flow, frames))
    kinds = {link.kind for link in flow.links}
    return Picture(
        title=flow.name,
        boxes=tuple(boxes),
        arrows=tuple(arrows),
        groups=tuple(_groups(flow, frames)),
        captions=flow.captions,
        legend=tuple((_STROKES[kind], meaning) for kind, meaning in _LEGEND.items() if kind in kinds),
    )


def _box(step: Step, errors: int, usual_type: str | None) -> Box:
    group = None if step.parent is None else _frame_id(step.parent)
    if step.stub:
        return Box(step.id, step.label, "flag", step.notes, "grey", dashed=True, group=group)
    if step.is_inner_start and not errors:
        return Box(step.id, "", "dot", group=group)
    type_name = step.type.lower().replace("_", " ")
    is_plain = (
        step.type == usual_type or step.id in (START, FINISH, TRANSFER) or type_name == step.label.lower()
    )
    details = [*([] if is_plain else [type_name]), *step.notes]
    if errors:
        details.append(f"⚠ {count(errors, 'error')}")
    return Box(
        step.id,
        step.label,
        SHAPES[step.role],
        tuple(details),
        "red" if errors else _TONES.get(step.role, "plain"),
        dashed=step.reference is not None and step.reference.kind == "agent" and not step.reference.target,
        group=group,
        tooltip=step.description,
    )


def _arrow(link: Link, source: str, target: str) -> Arrow:
    return Arrow(
        source,
        target,
        link.label and shorten(link.label, _LONGEST_LINK_LABEL),
        _STROKES.get(link.kind, "solid"),
        "red" if link.kind == "error" else "plain",
        back=link.kind == "loop",
    )


def _groups(flow: Flow, frames: set[str | None]) -> Iterator[Group]:
    used = {step.parent for step in flow.steps}
    for fragment in flow.fragments:
        if fragment.id in used:
            yield Group(_frame_id(fragment.id), fragment.id)
    for step in flow.steps:
        if step.id in frames:
            label = f"{step.label} ({', '.join([step.type, *step.notes])})"
            yield Group(_frame_id(step.id), label, None if step.parent is None else _frame_id(step.parent))


def _ways_in(flow: Flow, frames: set[str | None]) -> dict[str, str]:
    """For each frame, the box where links into it end."""
    ways: dict[str, str] = {}
    for step in flow.steps:
        inner = step
        while inner.id in frames and inner.first_child and inner.first_child in flow.steps_by_id:
            inner = flow.steps_by_id[inner.first_child]
        if inner is not step:
            ways[step.id] = inner.id
    return ways


def _ways_out(flow: Flow, frames: set[str | None]) -> Iterator[Arrow]:
    """Arrows from the last steps in each frame to its dot, so that what follows is drawn after them."""
    continued = {link.source for link in flow.links}
    for step in flow.steps:
        if step.parent is not None and step.parent in frames and step.id not in continued and not step.stub:
            yield Arrow(step.id, step.parent, stroke="dotted")


def _frame_id(parent: str) -> str:
    return f"frame {parent}"


def _spare_id(flow: Flow, step_id: str) -> str:
    spare = f"{step_id} #n"
    while spare in flow.steps_by_id:
        spare += "'"
    return spare
