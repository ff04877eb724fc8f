"""The steps and links that are added, removed and changed."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from skillgraph.diffs.changes import FlowChange, LinkChange, Status, StepChange
from skillgraph.diffs.pairing import pair_by
from skillgraph.model.flow import Flow, Link, Step
from skillgraph.model.part import Part

_STEP_ASPECTS: dict[str, Callable[[Step], object]] = {
    "name": lambda step: step.label,
    "type": lambda step: step.type,
    "group": lambda step: step.parent,
    "description": lambda step: step.description,
    "timeout": lambda step: step.timeout,
    "reference": lambda step: step.reference and step.reference.name,
}
_FLOW_ASPECTS: dict[str, Callable[[Flow], object]] = {
    "name": lambda flow: flow.name,
    "format": lambda flow: flow.format,
    "description": lambda flow: flow.description,
    "entry": lambda flow: sorted(flow.entry),
    "required skills": lambda flow: sorted(each.name for each in flow.requires),
}


def flow_changes(
    before: Iterable[Flow], after: Iterable[Flow], new_path: Callable[[str], str]
) -> tuple[FlowChange, ...]:
    """Flows are paired by file, then as moved: by name, or by having the same steps."""
    old, new = list(before), list(after)
    pairs = pair_by(
        old, new, lambda flow: (new_path(flow.path), flow.name), lambda flow: (flow.path, flow.name)
    )
    pairs += pair_by(
        old, new, lambda flow: (new_path(flow.path), flow.part), lambda flow: (flow.path, flow.part)
    )
    for key in (_name_and_format, _step_definitions):
        pairs += pair_by(old, new, key, key)
    changes = [*map(_whole("removed"), old), *map(_whole("added"), new)]
    for earlier, later in pairs:
        change = flow_change(earlier, later)
        if new_path(earlier.path) != later.path:
            changes.append(
                replace(change or FlowChange(status="changed", flow=later, before=earlier), status="renamed")
            )
        elif change:
            changes.append(change)
    return tuple(sorted(changes, key=lambda change: change.flow.id))


def with_new_agent_names(flow: Flow, successors: Mapping[str, Part]) -> Flow:
    """A skill's phases have a step for each agent that they call. One that follows a rename is no change."""
    steps = dict(flow.steps_by_id)
    for step in flow.steps if flow.traits.is_inferred else ():
        named = step.reference
        agent = successors.get(named.target or "") if named and step.type == "agent" else None
        if named and agent and (new_id := f"agent:{agent.name}") not in flow.steps_by_id:
            steps[step.id] = replace(
                step, id=new_id, label=agent.name, reference=replace(named, name=agent.name)
            )
    links = (replace(link, target=steps[link.target].id) for link in flow.links)
    return replace(flow, steps=tuple(steps.values()), links=tuple(links))


def flow_change(before: Flow, after: Flow) -> FlowChange | None:
    """How one flow has changed, if at all. Order, layout and line numbers do not count."""
    steps, links = tuple(_step_changes(before, after)), tuple(_link_changes(before, after))
    aspects = tuple(name for name, read in _FLOW_ASPECTS.items() if read(before) != read(after))
    if not (steps or links or aspects):
        return None
    return FlowChange(status="changed", flow=after, before=before, aspects=aspects, steps=steps, links=links)


def _whole(status: Status) -> Callable[[Flow], FlowChange]:
    return lambda flow: FlowChange(
        status=status,
        flow=flow,
        steps=tuple(StepChange(status, step) for step in flow.steps),
        links=tuple(LinkChange(status, link) for link in flow.links),
    )


def _name_and_format(flow: Flow) -> Hashable:
    # Two skills' phases can well have one title.
    return None if flow.traits.is_inferred else (flow.name, flow.format)


def _step_definitions(flow: Flow) -> Hashable:
    return frozenset((step.id, step.label, step.digest) for step in flow.steps) or None


def _step_changes(before: Flow, after: Flow) -> Iterator[StepChange]:
    yield from (StepChange("added", step) for step in after.steps if step.id not in before.steps_by_id)
    yield from (StepChange("removed", step) for step in before.steps if step.id not in after.steps_by_id)
    for step in after.steps:
        if old := before.steps_by_id.get(step.id):
            aspects = tuple(name for name, read in _STEP_ASPECTS.items() if read(old) != read(step))
            # The digest covers prompts, code and settings, none of which may be shown.
            if aspects or old.digest != step.digest:
                yield StepChange("changed", step, aspects or ("definition",))


def _link_changes(before: Flow, after: Flow) -> Iterator[LinkChange]:
    def ends(link: Link) -> tuple[str, str]:
        return link.source, link.target

    old, new = list(before.links), list(after.links)
    pair_by(old, new, lambda link: link, lambda link: link)
    changed = pair_by(old, new, ends, ends)
    yield from (LinkChange("added", link) for link in new)
    yield from (LinkChange("removed", link) for link in old)
    yield from (LinkChange("changed", link, earlier) for earlier, link in changed)
