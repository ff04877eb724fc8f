"""`skills plan`: the order in which a flow's steps can run, as data, text and JSON."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.flows.order import cycle_text, cycles, order_of
from skillgraph.model.flow import Flow, Step
from skillgraph.output.json import FINDING, NUMBER, TEXT, array, envelope, finding_data, nullable, record
from skillgraph.output.terminal import Painter, painter
from skillgraph.output.units import duration
from skillgraph.wording import count, listing, shorten

_GENERATED_ID = re.compile(r"[0-9]{10}|[0-9a-f]{8}-[0-9a-f]{4}-")

SCHEMA = record(
    {
        "name": TEXT,
        "stages": array(array(TEXT)),
        "criticalPath": array(TEXT),
        "seconds": nullable(NUMBER),
        "schedule": array(record({"id": TEXT, "start": NUMBER, "end": NUMBER, "slack": NUMBER})),
        "caveats": array(TEXT),
        "findings": array(FINDING),
    }
)


class Slot(NamedTuple):
    """When a step runs if each one takes all its timeout, in seconds from the start.

    `slack` is how much later it could end without delaying the whole.
    """

    start: float
    end: float
    slack: float


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Stages of steps that can run together, and the longest path through them.

    A flow with no timeouts has no `seconds` and no `slots`; its critical path is the one of most steps.
    """

    flow: Flow
    stages: tuple[tuple[str, ...], ...]
    critical_path: tuple[str, ...]
    seconds: float | None
    slots: Mapping[str, Slot]
    # For each step, the steps that it waits for.
    waits_for: Mapping[str, tuple[str, ...]]
    # What the figures leave out.
    caveats: tuple[str, ...] = ()


def plan_flow(flow: Flow) -> Plan:
    """The stages that can run together, and the critical path. Raises SkillgraphError on a cycle."""
    import networkx

    graph = order_of(flow)
    # An agent is who does a phase, not a step of its own.
    graph.remove_nodes_from(link.target for link in flow.links if link.kind == "delegates")
    if not graph:
        raise SkillgraphError(f"{flow.path} has no steps to plan.", "empty_flow")
    try:
        stages = tuple(tuple(sorted(stage)) for stage in networkx.topological_generations(graph))
    except networkx.NetworkXUnfeasible:
        if flow.traits.is_conversation:
            names = cycle_text([flow.steps_by_id[each].label for each in next(cycles(graph))])
            message = (
                f"{flow.path} is a conversation, so it has no order to plan. It can go in a cycle: {names}."
            )
            raise SkillgraphError(message, "cycle") from None
        cycle = listing([cycle_text(each) for each in cycles(graph)], 3)
        message = f"{flow.path} has no order to plan, as its steps form a cycle: {cycle}."
        raise SkillgraphError(message, "cycle") from None

    order = [step_id for stage in stages for step_id in stage]
    is_timed = all(flow.steps_by_id[step_id].timeout is not None for step_id in order)
    length = {step_id: (flow.steps_by_id[step_id].timeout or 0) if is_timed else 1 for step_id in order}
    waits_for = {step_id: tuple(sorted(graph.pred[step_id])) for step_id in order}
    end: dict[str, float] = {}
    for step_id in order:
        end[step_id] = _rounded(max((end[each] for each in waits_for[step_id]), default=0) + length[step_id])
    total = max(end.values())
    latest_start: dict[str, float] = {}
    for step_id in reversed(order):
        latest_end = min((latest_start[each] for each in graph.succ[step_id]), default=total)
        latest_start[step_id] = latest_end - length[step_id]

    path = [max(sorted(step_id for step_id in order if not graph.succ[step_id]), key=end.__getitem__)]
    while waits_for[path[-1]]:
        path.append(max(waits_for[path[-1]], key=end.__getitem__))
    starts = {step_id: _rounded(end[step_id] - length[step_id]) for step_id in order if is_timed}
    return Plan(
        flow=flow,
        stages=stages,
        critical_path=tuple(reversed(path)),
        seconds=total if is_timed else None,
        slots={
            each: Slot(start, end[each], _rounded(latest_start[each] - start))
            for each, start in starts.items()
        },
        waits_for=waits_for,
        caveats=tuple(_caveats(flow, is_timed)),
    )


def _rounded(seconds: float) -> float:
    """Rounded, to drop the floating-point error of a sum."""
    rounded = round(seconds, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def _caveats(flow: Flow, is_timed: bool) -> Iterator[str]:
    kinds = {link.kind for link in flow.links}
    if is_timed:
        yield "Times are timeouts (60 s where none is set), for one attempt of each step."
    else:
        yield "This format has no timeouts, so the critical path is the one with the most steps."
    if kinds & {"branch", "optional", "error"}:
        yield "All branches are shown, though a run takes only some."
    if "loop" in kinds or any(step.first_child for step in flow.steps):
        yield "Loops count once."
    if is_timed and any(step.role == "human" for step in flow.steps):
        yield "An approval counts as its timeout_seconds, if it has any; one that has none can wait for ever."
    if is_timed and any(step.role == "subflow" for step in flow.steps):
        yield "A sub-pipeline counts as the timeout of the step that runs it."


def plan_text(plan: Plan, *, colour: bool = False) -> str:
    """The stages, with a star on each step of the critical path."""
    paint, steps = painter(colour), plan.flow.steps_by_id
    critical = set(plan.critical_path)
    size = f"{count(len(plan.waits_for), 'step')} in {count(len(plan.stages), 'stage')}"
    widest = max(map(len, plan.stages))
    pace = f"up to {widest:,} at once" if widest > 1 else "one at a time"
    lines = [f"{paint(plan.flow.name, 'bold')}: {size}, {pace}", ""]
    for number, stage in enumerate(plan.stages, 1):
        lines.append(paint(f"Stage {number}", "bold"))
        for step_id in stage:
            line = (
                f"  {paint('*', 'yellow') if step_id in critical else ' '} {step_line(steps[step_id], paint)}"
            )
            if slot := plan.slots.get(step_id):
                spare = f", {duration(slot.slack)} to spare" if slot.slack else ""
                line += "  " + paint(f"[{duration(slot.end - slot.start)}{spare}]", "dim")
            lines.append(line)
    length = count(len(critical), "step") if plan.seconds is None else duration(plan.seconds)
    path = paint(" -> ".join(_short_name(steps[each]) for each in plan.critical_path), "")
    lines += ["", f"{paint(f'* Critical path ({length}):', 'bold')} {path}"]
    return "\n".join([*lines, *(paint(caveat, "dim") for caveat in plan.caveats)]) + "\n"


def step_line(step: Step, paint: Painter) -> str:
    """A step's id and label, for a terminal."""
    return paint(step.id if step.label == step.id else f"{step.id} ({shorten(step.label, 70)})", "")


def _short_name(step: Step) -> str:
    """Its id, unless an editor made that up: a timestamp or a UUID tells a reader nothing."""
    return shorten(step.label, 40) if _GENERATED_ID.search(step.id) else step.id


def plan_json(plan: Plan) -> str:
    """`seconds` is null and `schedule` is empty for a format that has no timeouts."""
    data = {
        "name": plan.flow.name,
        "stages": plan.stages,
        "criticalPath": plan.critical_path,
        "seconds": plan.seconds,
        "schedule": [{"id": step_id, **slot._asdict()} for step_id, slot in plan.slots.items()],
        "caveats": plan.caveats,
        "findings": [finding_data(finding) for finding in plan.flow.findings],
    }
    return envelope("skills.plan", data)
