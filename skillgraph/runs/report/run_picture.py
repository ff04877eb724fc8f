"""A run's flow, coloured by what happened to each step."""

from dataclasses import replace

from skillgraph.flows.picture import flow_picture
from skillgraph.model.flow import Flow
from skillgraph.output.picture.model import Arrow, Box, Picture
from skillgraph.runs.problems import blocked_steps
from skillgraph.runs.report.words import look_of, repeats
from skillgraph.runs.run import Run, RunStep
from skillgraph.runs.units import duration
from skillgraph.wording import shorten


def run_picture(run: Run, flow: Flow | None = None) -> Picture:
    """The picture of a run, or of `flow`, a focused part of the run's own."""
    flow = flow or run.flow
    picture = flow_picture(flow)
    blocked = blocked_steps(run)
    stubs = {step.id for step in flow.steps if step.stub}
    untaken = {step.id for step in run.steps if step.outcome == "not_taken"}

    def box_of(box: Box) -> Box:
        step = run.by_id.get(box.id)
        return _with_outcome(box, step, box.id in blocked, box.id in stubs) if step else box

    def arrow_of(arrow: Arrow) -> Arrow:
        return replace(arrow, stroke="dotted") if {arrow.source, arrow.target} & untaken else arrow

    arrows = tuple(map(arrow_of, picture.arrows))
    legend = (*picture.legend, ("dotted", "not taken")) if arrows != picture.arrows else picture.legend
    return replace(picture, boxes=tuple(map(box_of, picture.boxes)), arrows=arrows, legend=legend)


def _with_outcome(box: Box, step: RunStep, blocked: bool, is_stub: bool) -> Box:
    look = look_of(step, blocked)
    outcome = f"{look} in {duration(step.seconds)}" if step.seconds and look.tone == "green" else str(look)
    # What a step was allowed to do gives way to what it did.
    facts = [*repeats(step), *([step.detail] if step.detail and step.outcome != "not_taken" else [])]
    return replace(
        box,
        details=(outcome, *(box.details if is_stub else [", ".join(facts)] if facts else [])),
        tone=look.tone,
        dashed=box.dashed or step.outcome == "not_taken",
        tooltip=shorten(step.error, 300) if step.error and step.outcome != "succeeded" else box.tooltip,
    )
