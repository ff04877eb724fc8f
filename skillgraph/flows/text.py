"""Plans and impacts for a terminal."""

import re
from itertools import groupby

from skillgraph.flows.plan import Impact, Plan
from skillgraph.model.flow import Step
from skillgraph.output.terminal import Painter, painter
from skillgraph.runs.units import duration
from skillgraph.wording import count, shorten

_GENERATED_ID = re.compile(r"[0-9]{10}|[0-9a-f]{8}-[0-9a-f]{4}-")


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
            line = f"  {paint('*', 'yellow') if step_id in critical else ' '} {_named(steps[step_id], paint)}"
            if slot := plan.slots.get(step_id):
                spare = f", {duration(slot.slack)} to spare" if slot.slack else ""
                line += "  " + paint(f"[{duration(slot.end - slot.start)}{spare}]", "dim")
            lines.append(line)
    length = count(len(critical), "step") if plan.seconds is None else duration(plan.seconds)
    path = paint(" -> ".join(_short_name(steps[each]) for each in plan.critical_path), "")
    lines += ["", f"{paint(f'* Critical path ({length}):', 'bold')} {path}"]
    return "\n".join([*lines, *(paint(caveat, "dim") for caveat in plan.caveats)]) + "\n"


def impact_text(impact: Impact, *, colour: bool = False) -> str:
    """The affected steps, by distance."""
    paint, steps = painter(colour), impact.flow.steps_by_id
    origin, number = _named(steps[impact.step], paint), len(impact.affected)
    if not number:
        return f"Nothing depends on {origin}.\n"
    lines = [f"{number:,} of {count(len(steps), 'step')} depend{'s' if number == 1 else ''} on {origin}", ""]
    for distance, group in groupby(impact.affected, lambda each: each.distance):
        lines.append(paint("Directly" if distance == 1 else f"{distance:,} links away", "bold"))
        lines += [f"  {_named(steps[each.id], paint)}" for each in group]
    return "\n".join(lines) + "\n"


def _named(step: Step, paint: Painter) -> str:
    return paint(step.id if step.label == step.id else f"{step.id} ({shorten(step.label, 70)})", "")


def _short_name(step: Step) -> str:
    """Its id, unless an editor made that up: a timestamp or a UUID tells a reader nothing."""
    return shorten(step.label, 40) if _GENERATED_ID.search(step.id) else step.id
