"""A part's procedures as flows: the steps that the scan found, with what each of them calls.

A call is a place that gives the graph a `requires` edge, so a flow and the graph cannot disagree.
"""

from collections.abc import Iterator
from dataclasses import replace

from skillgraph.flows.formats.table import with_traits
from skillgraph.graph.relations import statements_in
from skillgraph.model.flow import Dependency, Flow, Link, Step
from skillgraph.model.part import NAMED_TYPES
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.judge import Verdict
from skillgraph.runtimes import BUILT_IN_AGENTS, BUILT_IN_SKILLS
from skillgraph.scan.references.options import ALL_NAMES, Topic
from skillgraph.wording import one_line

TOPICS: tuple[Topic, ...] = (*ALL_NAMES, "phases")


def procedure_flows(index: Index, file: IndexedFile) -> Iterator[Flow]:
    """The main one has the name of its part, and any other that of its section too."""
    part, calls = file.owner, list(_calls(index, file))
    for procedure in file.facts.procedures or ():
        flow, called, links = procedure.flow, dict[str, Step](), list[Link]()
        for verdict in calls:
            if caller := procedure.step_at(verdict.reference.start):
                step = _called_step(verdict)
                called.setdefault(step.id, step)
                links.append(Link(source=caller, target=step.id, kind="delegates", waits=False))
        order = {step.id: number for number, step in enumerate(flow.steps)}
        links = sorted([*flow.links, *links], key=lambda link: -1 if link.waits else order[link.source])
        yield replace(
            with_traits(flow),
            name=one_line(part.name if procedure.is_main else f"{part.name}: {flow.name}"),
            description=part.description and one_line(part.description),
            steps=(*flow.steps, *called.values()),
            links=tuple(dict.fromkeys(links)),
            variant=flow.variant or ("Command in phases" if part.type == "command" else None),
        )


def _calls(index: Index, file: IndexedFile) -> Iterator[Verdict]:
    """The graph's calls, and those spelled out to what the root lacks, which the graph has no node for."""
    stated = {
        (each.location.line, each.target.id)
        for each in index.of_file(file, statements_in, True)
        if each.source is file.owner and each.kind == "requires" and each.target.type in NAMED_TYPES
    }
    for verdict in file.names[file.owner.id]:
        reference, target = verdict.reference, verdict.target
        if target and (reference.line, target.id) in stated:
            yield verdict
        elif not target and reference.form == "call" and reference.certain:
            yield from [verdict] * (verdict.stance in ("meant", "optional"))


def _called_step(verdict: Verdict) -> Step:
    reference, target = verdict.reference, verdict.target
    name, type = (target.name, target.type) if target else (reference.written, reference.wants or "skill")
    is_agent = type == "agent"
    is_built_in = name.lower() in (BUILT_IN_AGENTS if is_agent else BUILT_IN_SKILLS)
    lack = "several have this name" if verdict.matches else "built in" if is_built_in else "outside this kit"
    return Step(
        id=f"{type}:{name}",
        label=one_line(name),
        type=type,
        role="model" if is_agent else "subflow",
        notes=() if target else (lack,),
        reference=Dependency(
            "agent" if is_agent else "skill", name, target.id if target else None, reference.line
        ),
        line=reference.line,
    )
