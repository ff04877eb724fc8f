"""Everything that a site shows, gathered before any page is written so that all pages agree."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from skillgraph.analysis.index import Index
from skillgraph.analysis.runs.compare import later_saves
from skillgraph.analysis.tokens import estimate_tokens
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.comparison import RunSeries
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import Edge, Graph
from skillgraph.model.part import Part
from skillgraph.model.run import Run

Item = TypeVar("Item")

_NUMBER = re.compile(r"[0-9]+")


def grouped(items: Iterable[Item], key: Callable[[Item], str | None]) -> defaultdict[str | None, list[Item]]:
    """Items by a key, in their order."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _natural(name: str) -> str:
    """A key that sorts names as a reader would: `step-2` before `step-10`, whatever the case."""
    return _NUMBER.sub(lambda number: number[0].zfill(12), name.casefold())


@dataclass(frozen=True, kw_only=True)
class Content:
    """`whole` has every part and all that is read from prose; `graph` is the default graph with its agents
    and mentions. Neither depends on `heuristic`, as the two JSON texts do.
    """

    catalog: Catalog
    index: Index
    graph: Graph
    whole: Graph
    graph_json: str
    whole_json: str
    heuristic: bool
    flows: tuple[Flow, ...]
    runs: tuple[Run, ...]
    series: tuple[RunSeries, ...]
    unreadable_runs: tuple[Finding, ...]
    findings: tuple[Finding, ...]

    @property
    def title(self) -> str:
        alone = self.only_kit.id if self.only_kit else None
        return self.catalog.config.site.title or alone or self.catalog.name

    @property
    def description(self) -> str | None:
        alone = self.only_kit.description if self.only_kit else None
        return self.catalog.config.site.description or alone

    @cached_property
    def nodes(self) -> dict[str, Part]:
        """Every part, by id."""
        return {node.id: node for node in self.whole.nodes}

    @cached_property
    def skills(self) -> list[Part]:
        found = (node for node in self.graph.nodes if node.type == "skill")
        return sorted(found, key=lambda skill: (_natural(skill.name), skill.id))

    @cached_property
    def agents(self) -> list[Part]:
        return [node for node in self.graph.nodes if node.type == "agent"]

    @cached_property
    def commands(self) -> list[Part]:
        found = (node for node in self.whole.nodes if node.type == "command")
        return sorted(found, key=lambda command: (_natural(command.name), command.id))

    @cached_property
    def kits(self) -> list[Kit]:
        """The kits that hold a part of any type. Each has a page."""
        used = {node.kit_id for node in self.whole.nodes}
        return sorted((kit for kit in self.catalog.kits if kit.id in used), key=lambda kit: _natural(kit.id))

    @cached_property
    def offered_kits(self) -> list[Kit]:
        """The kits to choose from. A repository's own CLAUDE.md makes a kit too, but nobody comes for it."""
        used = {node.kit_id for node in self.whole.nodes if node.type != "instructions"}
        return [kit for kit in self.kits if kit.id in used or kit.is_plugin]

    @property
    def only_kit(self) -> Kit | None:
        return self.offered_kits[0] if len(self.offered_kits) == 1 else None

    @cached_property
    def parts_in(self) -> defaultdict[str | None, list[Part]]:
        """A kit's parts of every type, by id."""
        return grouped(self.whole.nodes, lambda part: part.kit_id)

    @cached_property
    def commands_in(self) -> defaultdict[str | None, list[Part]]:
        return grouped(self.commands, lambda command: command.kit_id)

    @cached_property
    def skills_in(self) -> defaultdict[str | None, list[Part]]:
        return grouped(self.skills, lambda skill: skill.kit_id)

    @cached_property
    def agents_in(self) -> defaultdict[str | None, list[Part]]:
        return grouped(self.agents, lambda agent: agent.kit_id)

    @cached_property
    def edges_from(self) -> defaultdict[str | None, list[Edge]]:
        return grouped(self.graph.edges, lambda edge: edge.source)

    @cached_property
    def edges_to(self) -> defaultdict[str | None, list[Edge]]:
        return grouped(self.graph.edges, lambda edge: edge.target)

    @cached_property
    def relations_from(self) -> defaultdict[str | None, list[Edge]]:
        """The edges of `whole`, by the part that states them."""
        return grouped(self.whole.edges, lambda edge: edge.source)

    @cached_property
    def relations_to(self) -> defaultdict[str | None, list[Edge]]:
        return grouped(self.whole.edges, lambda edge: edge.target)

    @cached_property
    def findings_in(self) -> defaultdict[str | None, list[Finding]]:
        """Errors and warnings by file."""
        return grouped((each for each in self.findings if each.severity != "info"), lambda each: each.path)

    @cached_property
    def flows_in_folder(self) -> defaultdict[str | None, list[Flow]]:
        """Flows by the folder of the skill that holds them, which every kit that inherits it shares."""
        held = (flow for flow in self.flows if flow.command_id is None)
        return grouped(held, lambda flow: self.catalog.skill_folder_of(flow.path))

    @cached_property
    def flows_of_command(self) -> defaultdict[str | None, list[Flow]]:
        """The flows that each command's phases make, by the command's id."""
        return grouped(self.flows, lambda flow: flow.command_id)

    @property
    def has_runs(self) -> bool:
        return bool(self.runs or self.series or self.unreadable_runs)

    @cached_property
    def later_saves(self) -> dict[str, str]:
        """For each state that a later save of the same run outdates, the path of the last save."""
        return later_saves(self.runs)

    @cached_property
    def flows_naming(self) -> defaultdict[str | None, list[Flow]]:
        """Flows by the agent, skill or pipeline that they name."""
        flows = defaultdict(list)
        for flow in self.flows:
            references = [*flow.requires, *(step.reference for step in flow.steps if step.reference)]
            for target in {reference.target for reference in references}:
                flows[target].append(flow)
        return flows

    @cached_property
    def tokens(self) -> dict[str, int]:
        """The estimated tokens of each skill's body."""
        return {skill.id: estimate_tokens(skill.document.body) for skill in self.skills}
