"""A run's flow, coloured by what happened to each step: all of it, or the telling part of a large one."""

from dataclasses import replace
from itertools import chain, islice

from skillgraph.flows.picture import flow_picture
from skillgraph.model.flow import Flow
from skillgraph.output.picture.model import Arrow, Box, Picture
from skillgraph.output.units import duration
from skillgraph.runs.assess import Assessment
from skillgraph.runs.order import blocked_steps
from skillgraph.runs.outline import look_of_activity
from skillgraph.runs.run import Run, RunStep
from skillgraph.runs.words import look_of, repeats

_MOST_STEPS = 60
_MOST_LINKS = 150
_STEPS_IN_PART = 20


def run_picture(run: Run, flow: Flow | None = None) -> Picture:
    """The picture of a run, or of `flow`, a focused part of the run's own."""
    flow = flow or run.flow
    picture = flow_picture(flow)
    if run.conversation:
        return replace(picture, boxes=tuple(_with_kind(box, run) for box in picture.boxes), direction="right")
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


def _with_kind(box: Box, run: Run) -> Box:
    activity = run.by_id[box.id].activity if box.id in run.by_id else None
    details = (" · ".join(box.details).replace("mcp", "server", 1),) if box.details else ()
    return replace(box, details=details, tone=look_of_activity(activity).tone) if activity else box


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
    )


def report_picture(assessment: Assessment) -> Picture:
    """Of a large run, the worst problems and their neighbours, or else the end of the critical path."""
    run, flow = assessment.run, assessment.run.flow
    if run.conversation or (len(flow.steps) <= _MOST_STEPS and len(flow.links) <= _MOST_LINKS):
        return run_picture(run)
    running = [step for step in assessment.steps if step.outcome == "running"]
    around = [(each.step, each.blocks + each.went_on) for each in assessment.problems[:5]]
    around = around or [(step, ()) for step in running[:5]]
    if around:
        what = "around those that need attention" if assessment.problems else "around those that are running"
        wanted = list(
            chain.from_iterable(
                [step.id, *step.depends_on[:2], *(each.id for each in after[:3])] for step, after in around
            )
        )
    elif assessment.critical_path:
        what, wanted = "at the end of the critical path", list(assessment.critical_path[-10:])
    else:
        what, wanted = "at the start", [step.id for step in assessment.steps[:10]]
    kept = set(islice(dict.fromkeys(wanted), _STEPS_IN_PART))
    caption = f"{len(kept)} of {len(flow.steps):,} steps, {what}. The diagram command draws them all."
    part = replace(
        flow,
        steps=tuple(step for step in flow.steps if step.id in kept),
        links=tuple(link for link in flow.links if link.source in kept and link.target in kept)[:_MOST_LINKS],
        captions=(caption,),
    )
    return run_picture(run, part)


def step_to_open_on(assessment: Assessment) -> str | None:
    """The worst problem, or else a step that is running."""
    running = (step for step in assessment.steps if step.outcome == "running")
    return next((step.id for step in chain((each.step for each in assessment.problems), running)), None)
