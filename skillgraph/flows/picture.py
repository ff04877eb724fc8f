"""A flow as a picture. A role has one shape in every format; colour only repeats what shape or text says."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from skillgraph.model.finding import Severity
from skillgraph.model.flow import FINISH, START, TRANSFER, Flow, Link, LinkKind, Role, Step
from skillgraph.output.picture.model import Arrow, Box, Group, Picture, Shape, Stroke, Tone
from skillgraph.wording import count, shorten_at_word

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
_LEGEND: dict[LinkKind, str] = {"optional": "the model may choose it", "delegates": "calls"}
_LONGEST_LINK_LABEL = 80
# How many findings of each severity each step has.
_Faults = Counter[tuple[str | None, Severity]]


def flow_picture(flow: Flow) -> Picture:
    """The picture of a flow. A step's box has the step's id.

    A container with steps in it is a frame: links enter at its first step and leave from a dot with its id.
    A for-each that has not run gains one box more, which stands for its children. What a step calls is
    in one box beside it, as arrows to a part that several steps call would cross the whole picture.
    """
    frames = {step.parent for step in flow.steps} & {step.id for step in flow.steps if not step.stub}
    faults = Counter((finding.step, finding.severity) for finding in flow.findings)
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
    calls = calls_by_step(flow)
    called = {part.id for _, parts in calls.values() for part in parts}
    for step in (step for step in flow.steps if step.id not in called):
        if step.id in frames:
            tone = _fault_tone(step, faults) or "plain"
            boxes.append(Box(step.id, "", "dot", tone=tone, group=_frame_id(step.id), tooltip=step.label))
        else:
            boxes.append(_box(step, faults, flow.traits.usual_type))
        if step.id in tasks:
            details = ("one task each, side by side", *(step.per_item or ()))
            boxes.append(Box(tasks[step.id], "Each item", SHAPES["model"], details, dashed=True))
            arrows.append(Arrow(step.id, tasks[step.id], "fan out"))
    ways_in = _ways_in(flow, frames)
    shortened = _link_labels(flow)
    for link in (link for link in flow.links if link.kind != "delegates"):
        source = tasks.get(link.source, link.source) if link.label == "join" else link.source
        arrows.append(_arrow(link, source, ways_in.get(link.target, link.target), shortened[link]))
    for caller, (box, parts) in calls.items():
        boxes.append(_calls_box(box, parts))
        arrows.append(Arrow(caller, box, stroke=_STROKES["delegates"], aside=True))
    missing = _missing_steps(flow)
    boxes += (Box(box, name, details=("missing",), tone="red", dashed=True) for name, box in missing.items())
    for link in dict.fromkeys(flow.broken_links):
        source, target = (missing.get(end, end) for end in (link.source, link.target))
        arrows.append(Arrow(source, ways_in.get(target, target), shortened[link], "dashed", "red"))
    arrows.extend(_ways_out(flow, frames))
    kinds = {link.kind for link in flow.links}
    return Picture(
        title=flow.name,
        boxes=tuple(boxes),
        arrows=tuple(arrows),
        groups=tuple(_groups(flow, frames, faults)),
        captions=flow.captions,
        legend=tuple((_STROKES[kind], meaning) for kind, meaning in _LEGEND.items() if kind in kinds),
    )


def calls_by_step(flow: Flow) -> dict[str, tuple[str, list[Step]]]:
    """For each step that calls any parts: the id of their box, and the parts."""
    parts = defaultdict(list)
    for link in flow.links:
        if link.kind == "delegates":
            parts[link.source].append(flow.steps_by_id[link.target])
    return {caller: (_spare_id(flow, f"calls {caller}"), each) for caller, each in parts.items()}


def _calls_box(box: str, parts: list[Step]) -> Box:
    types = Counter(part.type for part in parts)
    what = ", ".join(count(number, type) if parts[1:] else type for type, number in types.items())
    notes = (f"{part.label}: {note}" if parts[1:] else note for part in parts for note in part.notes)
    return Box(
        box,
        ", ".join(part.label for part in parts),
        SHAPES["model" if [*types] == ["agent"] else "subflow"],
        (what, *notes),
        "grey",
        dashed=not any(part.reference and part.reference.target for part in parts),
    )


def _fault_tone(step: Step, faults: _Faults) -> Tone | None:
    return "red" if faults[step.id, "error"] else "yellow" if faults[step.id, "warning"] else None


def _fault_notes(step: Step, faults: _Faults) -> list[str]:
    counts = [count(number, word) for word in ("error", "warning") if (number := faults[step.id, word])]
    return [f"⚠ {', '.join(counts)}"] if counts else []


def _missing_steps(flow: Flow) -> dict[str, str]:
    """The id of a box for each name that a broken link has in place of a step."""
    ends = (end for link in flow.broken_links for end in (link.source, link.target))
    return {end: _spare_id(flow, f"missing {end}") for end in ends if end not in flow.steps_by_id}


def _link_labels(flow: Flow) -> dict[Link, str | None]:
    """Labels that fit an arrow. Those of one step that differ only in what is cut get a number."""
    links = (*flow.links, *flow.broken_links)
    cut = {link: link.label and shorten_at_word(link.label, _LONGEST_LINK_LABEL) for link in links}
    alike: dict[tuple[str, str | None], dict[str | None, int]] = defaultdict(dict)
    for link, label in cut.items():
        numbers = alike[link.source, label]
        numbers.setdefault(link.label, len(numbers) + 1)
    return {
        link: f"{label} ({numbers[link.label]})" if len(numbers := alike[link.source, label]) > 1 else label
        for link, label in cut.items()
    }


def _box(step: Step, faults: _Faults, usual_type: str | None) -> Box:
    group = None if step.parent is None else _frame_id(step.parent)
    if step.stub:
        return Box(step.id, step.label, "flag", step.notes, "grey", dashed=True, group=group)
    if step.is_inner_start and not _fault_tone(step, faults):
        return Box(step.id, "", "dot", group=group)
    type_name = step.type.lower().replace("_", " ")
    is_plain = (
        step.type == usual_type or step.id in (START, FINISH, TRANSFER) or type_name == step.label.lower()
    )
    details = [*([] if is_plain else [type_name]), *step.notes, *_fault_notes(step, faults)]
    return Box(
        step.id,
        step.label,
        SHAPES[step.role],
        tuple(details),
        _fault_tone(step, faults) or _TONES.get(step.role, "plain"),
        group=group,
        tooltip=step.description,
    )


def _arrow(link: Link, source: str, target: str, label: str | None) -> Arrow:
    return Arrow(
        source,
        target,
        label,
        _STROKES.get(link.kind, "solid"),
        "red" if link.kind == "error" else "plain",
        back=link.kind == "loop",
    )


def _groups(flow: Flow, frames: set[str | None], faults: _Faults) -> Iterator[Group]:
    used = {step.parent for step in flow.steps}
    for fragment in flow.fragments:
        if fragment.id in used:
            yield Group(_frame_id(fragment.id), fragment.id)
    for step in flow.steps:
        if step.id in frames:
            label = f"{step.label} ({', '.join([step.type, *step.notes, *_fault_notes(step, faults)])})"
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
