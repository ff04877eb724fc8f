"""The picture in a report: the whole flow, or the part that matters of one too large to read."""

from dataclasses import replace
from itertools import chain, islice

from skillgraph.output.picture.model import Picture
from skillgraph.runs.assess import Assessment
from skillgraph.runs.report.run_picture import run_picture

_MOST_STEPS = 60
_MOST_LINKS = 150
_STEPS_IN_PART = 20


def report_picture(assessment: Assessment) -> Picture:
    """Of a large run, the worst problems and their neighbours, or else the end of the critical path."""
    run, flow = assessment.run, assessment.run.flow
    if len(flow.steps) <= _MOST_STEPS and len(flow.links) <= _MOST_LINKS:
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
