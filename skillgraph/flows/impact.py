"""`skills impact`: all that depends on one step, as data, text and JSON."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from skillgraph.flows.focus import step_named
from skillgraph.flows.order import distances, order_of
from skillgraph.flows.plan import step_line
from skillgraph.model.flow import Flow
from skillgraph.output.json import FINDING, INTEGER, TEXT, array, envelope, finding_data, record
from skillgraph.output.terminal import painter
from skillgraph.wording import count

SCHEMA = record(
    {
        "name": TEXT,
        "step": TEXT,
        "affected": array(record({"id": TEXT, "distance": INTEGER})),
        "findings": array(FINDING),
    }
)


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


def flow_impact(flow: Flow, step: str) -> Impact:
    """All that depends on a step, given by id or label. Raises SkillgraphError if there is no such step."""
    origin = step_named(flow, step).id
    graph = order_of(flow)
    # It is the phase that depends on its agent.
    graph.add_edges_from((link.target, link.source) for link in flow.links if link.kind == "delegates")
    affected = [Affected(*each) for each in distances(graph, [origin]).items() if each[0] != origin]
    affected.sort(key=lambda each: (each.distance, each.id))
    return Impact(flow=flow, step=origin, affected=tuple(affected))


def impact_text(impact: Impact, *, colour: bool = False) -> str:
    """The affected steps, by distance."""
    paint, steps = painter(colour), impact.flow.steps_by_id
    origin, number = step_line(steps[impact.step], paint), len(impact.affected)
    if not number:
        return f"Nothing depends on {origin}.\n"
    lines = [f"{number:,} of {count(len(steps), 'step')} depend{'s' if number == 1 else ''} on {origin}", ""]
    for distance, group in groupby(impact.affected, lambda each: each.distance):
        lines.append(paint("Directly" if distance == 1 else f"{distance:,} links away", "bold"))
        lines += [f"  {step_line(steps[each.id], paint)}" for each in group]
    return "\n".join(lines) + "\n"


def impact_json(impact: Impact) -> str:
    """Nearest first, then by id."""
    data = {
        "name": impact.flow.name,
        "step": impact.step,
        "affected": [each._asdict() for each in impact.affected],
        "findings": [finding_data(finding) for finding in impact.flow.findings],
    }
    return envelope("skills.impact", data)
