"""A file's procedures as flows: named after their part, and with the agents that they hand work to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from skillgraph.model.flow import Dependency, Flow, Link, Step
from skillgraph.model.reference import Reference, Resolution
from skillgraph.runtimes import BUILT_IN_AGENTS
from skillgraph.scan.facts import Procedure
from skillgraph.wording import one_line

Resolve = Callable[[Reference], Resolution]


def procedure_flows(
    procedures: Sequence[Procedure], name: str, description: str | None, resolve: Resolve
) -> Iterator[Flow]:
    for flow, delegations in procedures:
        agents: dict[str, Step] = {}
        links = []
        for step_id, reference in delegations:
            resolution = resolve(reference)
            if resolution.matches or reference.certain:
                step = _agent_step(reference, resolution)
                agents.setdefault(step.id, step)
                links.append(Link(source=step_id, target=step.id, kind="delegates", waits=False))
        order = {step.id: number for number, step in enumerate(flow.steps)}
        links = sorted([*flow.links, *links], key=lambda link: -1 if link.waits else order[link.source])
        yield replace(
            flow,
            name=one_line(f"{name}: {flow.name}" if len(procedures) > 1 else name),
            description=description and one_line(description),
            steps=(*flow.steps, *agents.values()),
            links=tuple(dict.fromkeys(links)),
        )


def _agent_step(reference: Reference, resolution: Resolution) -> Step:
    agent = resolution.target
    name = agent.name if agent else reference.written
    return Step(
        id=f"agent:{name}",
        label=one_line(name),
        type="agent",
        role="model",
        notes=() if agent else ("built in" if name.lower() in BUILT_IN_AGENTS else "outside this kit",),
        reference=Dependency("agent", name, agent.id if agent else None, reference.line),
        line=reference.line,
    )
