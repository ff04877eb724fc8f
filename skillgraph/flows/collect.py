"""Gives flows their owners, and resolves the pipelines, skills and agents that they name."""

from dataclasses import replace
from functools import cached_property

from skillgraph.flows.owners import Owners, with_required_skills
from skillgraph.flows.sub_pipelines import SubPipelines
from skillgraph.model.catalog import Catalog
from skillgraph.model.flow import Flow, FoundFlows
from skillgraph.model.reference import Reference, Resolution
from skillgraph.resolve.names import NameResolver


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
            kit_id, skill_id = self.owners.of(flow.path)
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

    def resolve_at(self, reference: Reference, place: str) -> Resolution:
        """What a reference in the file at `place` names."""
        kit_id = self._kit_at(place)
        return Resolution("outside") if kit_id is None else self._resolver.resolve_in(reference, kit_id)

    def with_skills(self, flow: Flow, place: str) -> Flow:
        """The flow at `place`, with the skills that it requires resolved."""
        kit_id = self._kit_at(place) if flow.requires else None
        return flow if kit_id is None else with_required_skills(flow, self._resolver, kit_id)

    def _kit_at(self, place: str) -> str | None:
        """Names are resolved from within a kit, so a file outside every kit uses the first."""
        return self.owners.of(place)[0] or next((kit.id for kit in self.catalog.kits), None)

    @cached_property
    def owners(self) -> Owners:
        return Owners(self.catalog)

    @cached_property
    def _resolver(self) -> NameResolver:
        return NameResolver(self.catalog)
