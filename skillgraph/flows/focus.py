"""The step that a user names, and the part of a flow around it, with stubs for what leads in and out."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from skillgraph.errors import SkillgraphError
from skillgraph.flows.formats.faults import quoted, step_name
from skillgraph.flows.order import digraph, distances
from skillgraph.model.flow import Flow, Link, Step
from skillgraph.wording import count, did_you_mean, listing

_MOST_STUBS = 5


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


def focus(flow: Flow, step: str, depth: int = 1) -> Flow:
    """The steps within `depth` links before or after one. A container comes with all that it holds."""
    centre = step_named(flow, step)
    graph = digraph(flow.steps_by_id, ((link.source, link.target) for link in flow.links))
    kept = {
        step_id
        for direction in (graph, graph.reverse(copy=False))
        for step_id, distance in distances(direction, [centre.id]).items()
        if distance <= depth
    }
    kept |= {each.id for each in flow.steps if centre.id in _containers(flow, each)}
    part = part_of(flow, kept)
    shown = sum(not each.stub for each in part.steps)
    caption = f"Around {centre.label}: {shown:,} of {count(len(flow.steps), 'step')}."
    caption += " Flags stand for the rest." if shown < len(part.steps) else ""
    return replace(part, captions=(*flow.captions, caption))


def part_of(flow: Flow, step_ids: Collection[str]) -> Flow:
    """These steps and their containers. Each other step that is linked to one of them becomes a stub."""
    frames = {frame for each in step_ids for frame in _containers(flow, flow.steps_by_id[each])}
    kept = {*step_ids, *frames}
    links = [link for link in flow.links if link.source in kept and link.target in kept]
    # The links that cross the border, by the step inside and whether they leave it.
    crossing: dict[tuple[str, bool], list[Link]] = defaultdict(list)
    for link in flow.links:
        if (leaves := link.source in kept) != (link.target in kept):
            crossing[link.source if leaves else link.target, leaves].append(link)
    bundles = []
    for (inside, leaves), crossed in crossing.items():
        others = {link.target if leaves else link.source for link in crossed}
        if len(others) <= _MOST_STUBS:
            links += crossed
            continue
        stub_id = f"$more {'after' if leaves else 'before'} {inside}"
        bundles.append(Step(id=stub_id, label=count(len(others), "more step"), type="stub", stub=True))
        links.append(Link(source=inside, target=stub_id) if leaves else Link(source=stub_id, target=inside))
    linked = {end for link in links for end in (link.source, link.target)}
    linked |= {flow.steps_by_id[frame].first_child or frame for frame in frames}
    steps = [
        step
        if step.id in kept
        else replace(step, stub=True, notes=(), parent=step.parent if step.parent in frames else None)
        for step in flow.steps
        if step.id in kept or step.id in linked
    ]
    entry = tuple(each for each in flow.entry if each in kept)
    broken = tuple(link for link in flow.broken_links if link.source in kept or link.target in kept)
    return replace(flow, steps=(*steps, *bundles), links=tuple(links), entry=entry, broken_links=broken)


def _containers(flow: Flow, step: Step) -> Iterator[str]:
    while step.parent is not None and step.parent in flow.steps_by_id:
        yield step.parent
        step = flow.steps_by_id[step.parent]
