"""All the flows under a root, each with its owner and with what it names resolved."""

from dataclasses import replace
from functools import cached_property

from skillgraph.analysis.flows.copies import without_copies
from skillgraph.analysis.flows.owners import Owners, with_required_skills
from skillgraph.analysis.flows.sub_pipelines import SubPipelines
from skillgraph.analysis.resolve import Resolver
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import in_order
from skillgraph.model.flow import Flow, FoundFlows
from skillgraph.model.mention import Mention, Resolution
from skillgraph.model.part import Part
from skillgraph.read.flows.discovery import Discovery, discover
from skillgraph.read.flows.phases import phase_flows


class Collector:
    """One catalog's flows. Each index is built when it is first needed."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def everything(self, *, phases: bool) -> FoundFlows:
        """The files are read afresh on each call."""
        found = discover(self.catalog)
        standing, of_copies = without_copies(found.flows, found.kinds)
        sub_pipelines = SubPipelines(standing, found.registered)
        flows = []
        for flow in standing:
            kit_id, skill_id = self._owners.of(flow.path)
            flow = self._with_skills(sub_pipelines.resolve(flow, flow.path), flow.path)
            flows.append(replace(flow, kit_id=kit_id, skill_id=skill_id))
        if phases:
            flows += (flow for skill in self._owners.skills() for flow in self._phases_of(skill))
        return FoundFlows(
            flows=tuple(sorted(flows, key=lambda flow: (flow.path, flow.part))),
            findings=in_order(found.findings + of_copies),
            states=tuple(found.states),
            histories=tuple(found.histories),
        )

    def _phases_of(self, skill: Part) -> list[Flow]:
        """Its agents are resolved in its own kit, which matters for an inherited skill."""
        flows = phase_flows(
            skill.document,
            skill.name,
            skill.description,
            lambda mention: self._resolver.resolve(mention, skill.kit_id),
        )
        return [replace(flow, kit_id=skill.kit_id, skill_id=skill.id) for flow in flows]

    def resolve_named(self, flow: Flow, place: str) -> Flow:
        """A flow that was read by its own path, and that stands at `place` from the root."""
        if any(step.reference for step in flow.steps):
            sub_pipelines = self._sub_pipelines
            if place not in self._discovery.kinds:
                flows = [replace(flow, path=place), *self._discovery.flows]
                sub_pipelines = SubPipelines(flows, self._discovery.registered)
            flow = sub_pipelines.resolve(flow, place)
        return self._with_skills(flow, place)

    def resolve_at(self, mention: Mention, place: str) -> Resolution:
        """What a mention in the file at `place` names."""
        kit_id = self._kit_at(place)
        return Resolution("outside") if kit_id is None else self._resolver.resolve(mention, kit_id)

    def _with_skills(self, flow: Flow, place: str) -> Flow:
        kit_id = self._kit_at(place) if flow.requires else None
        return flow if kit_id is None else with_required_skills(flow, self._resolver, kit_id)

    def _kit_at(self, place: str) -> str | None:
        """The resolver looks out from a kit, so a file in none borrows the first."""
        return self._owners.of(place)[0] or next((kit.id for kit in self.catalog.kits), None)

    @cached_property
    def _owners(self) -> Owners:
        return Owners(self.catalog)

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.catalog)

    @cached_property
    def _discovery(self) -> Discovery:
        return discover(self.catalog)

    @cached_property
    def _sub_pipelines(self) -> SubPipelines:
        return SubPipelines(self._discovery.flows, self._discovery.registered)
