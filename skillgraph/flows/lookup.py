"""The step that a user means."""

from skillgraph.errors import SkillgraphError
from skillgraph.flows.findings import quoted, step_name
from skillgraph.model.flow import Flow, Step
from skillgraph.wording import did_you_mean, listing


def step_named(flow: Flow, name: str) -> Step:
    """By id, else by label, as ids are often timestamps or UUIDs. Raises SkillgraphError unless one fits."""
    if name in flow.steps_by_id:
        return flow.steps_by_id[name]
    wanted = name.strip().casefold()
    matches = [step for step in flow.steps if wanted in (step.id.casefold(), step.label.casefold())]
    if len(matches) == 1:
        return matches[0]
    if matches:
        ids = listing([quoted(step.id) for step in matches])
        raise SkillgraphError(
            f"Several steps are called {quoted(name)}. Give an id: {ids}.", "ambiguous_step"
        )
    near = did_you_mean(name, [*flow.steps_by_id, *(step.label for step in flow.steps)])
    advice = near or f"Its steps are {listing([step_name(step) for step in flow.steps]) or 'none'}."
    raise SkillgraphError(f"{flow.path} has no step {quoted(name)}. {advice}", "unknown_step")
