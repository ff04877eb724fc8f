"""Resolves flows: the kit and skill that own each, and the pipelines and skills that it names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from skillgraph.flows.formats.faults import Suggester, quoted, step_name, with_findings
from skillgraph.flows.order import cycle_text, cyclic_groups, digraph, shortest_cycle
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Dependency, Flow, FoundFlows, Step
from skillgraph.model.paths import parent, upwards
from skillgraph.model.reference import Form, Reference
from skillgraph.model.rules import flows as rules
from skillgraph.resolve.names import NameResolver
from skillgraph.wording import count

# Spelling out a cycle takes a search of the graph, so only the first findings do.
_MOST_PATHS_SHOWN = 100


class FlowResolver:
    """Resolves flows against one catalog. Each index is built when it is first needed."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._sub_pipelines: SubPipelines | None = None

    def resolve_all(self, found: FoundFlows) -> list[Flow]:
        """The flows that were discovered under the root."""
        sub_pipelines = SubPipelines(found.flows, found.registered)
        flows = []
        for flow in found.flows:
            kit_id, skill_id = self._owners_of(flow.path)
            flow = self.with_skills(sub_pipelines.resolve(flow, flow.path), flow.path)
            flows.append(replace(flow, kit_id=kit_id, skill_id=skill_id))
        return flows

    def with_sub_pipelines(self, flow: Flow, place: str, found: FoundFlows) -> Flow:
        """A flow that was read by its own path, and that stands at `place` from the root."""
        if all(each.path != place for each in found.flows):
            return SubPipelines([replace(flow, path=place), *found.flows], found.registered).resolve(
                flow, place
            )
        self._sub_pipelines = self._sub_pipelines or SubPipelines(found.flows, found.registered)
        return self._sub_pipelines.resolve(flow, place)

    def with_skills(self, flow: Flow, place: str) -> Flow:
        """The flow at `place`, with the skills that it requires resolved."""
        kit_id = self.kit_at(place) if flow.requires else None
        return flow if kit_id is None else _with_required_skills(flow, self._resolver, kit_id)

    def kit_at(self, place: str) -> str | None:
        """The kit from which names are resolved. A file outside every kit uses the first."""
        return self._owners_of(place)[0] or next((kit.id for kit in self.catalog.kits), None)

    def _owners_of(self, path: str) -> tuple[str | None, str | None]:
        """The ids of the nearest kit and skill whose folders hold a path."""
        return next(filter(None, map(self._owners.get, upwards(path))), (None, None))

    @cached_property
    def _owners(self) -> dict[str, tuple[str | None, str | None]]:
        skills = [each for each in (*self.catalog.skills, *self.catalog.unlisted) if each.type == "skill"]
        owners: dict[str, tuple[str | None, str | None]] = {}
        # An inherited skill shares its folder with the one in the kit that it comes from, which wins.
        for skill in sorted(skills, key=lambda each: each.inherited_from is not None):
            owners.setdefault(skill.folder, (skill.kit_id, skill.id))
        for kit in self.catalog.kits:
            owners.setdefault(kit.path, (kit.id, None))
        return owners

    @cached_property
    def _resolver(self) -> NameResolver:
        return NameResolver(self.catalog)


def _with_required_skills(flow: Flow, resolver: NameResolver, kit_id: str) -> Flow:
    """A template with its `dependencies` resolved. One that is not here is installed from elsewhere."""

    def resolved(skill: Dependency) -> Dependency:
        prefix, _, name = skill.name.rpartition(":" if ":" in skill.name else "/")
        form: Form = "name" if not prefix else "prefixed" if ":" in skill.name else "path"
        target = resolver.resolve_in(Reference(form, name, prefix or None, skill.name), kit_id).target
        return replace(skill, target=target.id if target and target.type == "skill" else None)

    return replace(flow, requires=tuple(map(resolved, flow.requires)))


class SubPipelines:
    """Looks a reference up by `pipeline_name`, then in the registries, then by file name.

    Among several matches, the one that shares the most folders with the referring file wins.
    """

    def __init__(self, flows: Iterable[Flow], registered: Sequence[tuple[str, tuple[str, ...]]]) -> None:
        self._pipelines = {flow.path: flow for flow in flows if flow.traits.is_called_by_name}
        self._names = {flow.name for flow in self._pipelines.values()}
        by_ending: dict[tuple[str, ...], str] = {}
        for path in self._pipelines:
            parts = PurePosixPath(path).parts
            for start in range(len(parts)):
                by_ending.setdefault(parts[start:], path)
        aliases = [("name", flow.name, path) for path, flow in self._pipelines.items()]
        aliases += [("file", PurePosixPath(path).stem, path) for path in self._pipelines]
        for name, parts in registered:
            # A registry's paths are another machine's, so only their ends can match.
            endings = (parts[start:] for start in range(max(0, len(parts) - 30), len(parts)))
            if match := next(filter(None, map(by_ending.get, endings)), None):
                aliases.append(("registry", name, match))
        self._index: dict[tuple[str, str, str], str] = {}
        for way, name, path in aliases:
            for folder in upwards(parent(path)):
                self._index.setdefault((way, _key(name), folder), path)
        inclusions = [
            (path, target)
            for path, flow in self._pipelines.items()
            for step in flow.steps
            if step.reference and (target := self._find(step.reference.name, path))
        ]
        self._graph = digraph((), inclusions) if inclusions else None
        self._group_of = {
            path: group for group in (cyclic_groups(self._graph) if self._graph else ()) for path in group
        }
        self._paths_shown = 0
        self._suggester = Suggester()

    def resolve(self, flow: Flow, place: str) -> Flow:
        """A pipeline with its references resolved. `place` is its path from the root."""
        if not flow.traits.is_called_by_name or not any(step.reference for step in flow.steps):
            return flow
        steps = []
        findings: list[Finding] = []
        for step in flow.steps:
            if step.reference:
                inner = self._pipelines.get(self._find(step.reference.name, place) or "")
                findings += self._faults(flow.path, place, step, step.reference, inner)
                what = (
                    f"{inner.name} ({count(len(inner.steps), 'step')})"
                    if inner
                    else f"{step.reference.name} (not found)"
                )
                reference = replace(step.reference, target=inner.path if inner else None)
                step = replace(step, reference=reference, notes=(f"runs {what}", *step.notes))
            steps.append(step)
        return with_findings(replace(flow, steps=tuple(steps)), findings)

    def _find(self, name: str, place: str) -> str | None:
        stem = PurePosixPath(name.replace("\\", "/")).name.removesuffix(".json")
        for way, key in (("name", _key(name)), ("registry", _key(name)), ("file", _key(stem))):
            for folder in upwards(parent(place)):
                if path := self._index.get((way, key, folder)):
                    return path
        return None

    def _faults(
        self, path: str, place: str, step: Step, ref: Dependency, inner: Flow | None
    ) -> Iterator[Finding]:
        runs = f"Step {step_name(step)} runs the pipeline {quoted(ref.name)}"
        if inner is None:
            advice = self._suggester.nearest(ref.name, self._names, "Put it under the root, or give --root.")
            message = f"{runs}, which is not under the root."
            yield rules.SUB_PIPELINE_MISSING.at(path, ref.line, message, advice, step=step.id)
            return
        if self._graph and inner.path in (group := self._group_of.get(place, ())):
            message = f"{runs}, so this pipeline includes itself"
            self._paths_shown += 1
            if self._paths_shown <= _MOST_PATHS_SHOWN:
                cycle = shortest_cycle(self._graph, group, place, inner.path)
                message += f": {cycle_text([self._pipelines[each].name for each in cycle])}"
            advice = "Move the shared steps into a pipeline of their own."
            yield rules.SELF_INCLUSION.at(path, ref.line, f"{message}.", advice, step=step.id)
        for read in ref.reads:
            if read not in inner.steps_by_id:
                advice = self._suggester.nearest(read, inner.steps_by_id, f"Name a step of {inner.path}.")
                message = f"{runs}, which has no step {quoted(read)} for its 'outputs' to read."
                yield rules.EXPRESSION.at(path, ref.line, message, advice, step=step.id)


def _key(name: str) -> str:
    """A name as the orchestrator compares it."""
    return re.sub(r"[ -]", "_", name.lower())
