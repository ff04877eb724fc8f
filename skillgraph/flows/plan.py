"""The order in which a flow's steps can run, and what depends on one of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.flows.order import cycle_text, cycles, order_of
from skillgraph.model.flow import Flow
from skillgraph.wording import listing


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


class Affected(NamedTuple):
    """A step, and the fewest links that lead to it."""

    id: str
    distance: int


@dataclass(frozen=True, kw_only=True)
class Impact:
    """All that depends on `step`, nearest first."""

    flow: Flow
    step: str
    affected: tuple[Affected, ...]


def plan(flow: Flow) -> Plan:
    """Put each step in the earliest stage that it can run in. Raises SkillgraphError on a cycle."""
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
