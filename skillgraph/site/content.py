"""Everything that a site shows, gathered before any page is written so that all pages agree."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from skillgraph.catalog.roles import main_readmes, opens_its_folder
from skillgraph.graph.budget import listing_sizes
from skillgraph.graph.edges import graph_of
from skillgraph.graph.json import graph_json
from skillgraph.graph.kept import Shape
from skillgraph.graph.main_line import main_line, steps_among
from skillgraph.graph.relations import whole_graph
from skillgraph.graph.select import select_graph
from skillgraph.model.catalog import Catalog, Kit, Marketplace, RemoteEntry
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import WORKFLOW_KINDS, Graph
from skillgraph.model.part import Part
from skillgraph.model.paths import parent, relative_to
from skillgraph.model.repository import Repository
from skillgraph.model.tokens import Cost, ListingSize
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.runs.compare import later_saves
from skillgraph.runs.comparison import RunSeries
from skillgraph.runs.run import Run
from skillgraph.runtimes import RUNTIMES
from skillgraph.site.closures import Closures, TotalCosts
from skillgraph.site.neighbours import EdgesAt, Neighbours, WorkOrder, work_order
from skillgraph.site.titles import title_of
from skillgraph.site.usage import SiteUsage

Key = TypeVar("Key")
Item = TypeVar("Item")

_NUMBER = re.compile(r"[0-9]+")


class _Groups(dict[Key, list[Item]]):
    """Lists by key. A missing one is empty and is not added, so the preview's threads can share them."""

    def __missing__(self, key: Key) -> list[Item]:
        return []


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Items by a key, in their order."""
    groups = _Groups[Key, Item]()
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _natural(name: str) -> str:
    """A key that sorts names as a reader would: `step-2` before `step-10`, whatever the case."""
    return _NUMBER.sub(lambda number: number[0].zfill(12), name.casefold())


def _kept(*more: str) -> Callable[[Callable[["Content"], Item]], "cached_property[Item]"]:
    """A property that outlasts edits. It rests only on `more`, and on the parts without their texts."""
    given = attrgetter("kit", *more)
    return lambda work: cached_property(
        lambda self: self.index.memory.value(work, given(self), lambda: work(self))
    )


@dataclass(frozen=True, kw_only=True)
class Content:
    """What a site shows. `whole` has every part and all prose; only the JSON depends on `heuristic`."""

    catalog: Catalog
    index: Index
    whole: Graph
    shape: Shape
    heuristic: bool
    repository: Repository | None
    # The other Markdown to publish, and the one kit that `--kit` chose.
    chosen_pages: tuple[str, ...]
    kit: str | None
    flows: tuple[Flow, ...]
    runs: tuple[Run, ...]
    series: tuple[RunSeries, ...]
    unreadable_runs: tuple[Finding, ...]
    findings: tuple[Finding, ...]
    # Applies the config and silencing comments to the findings that only a build can make.
    wanted: Callable[[Iterable[Finding]], tuple[Finding, ...]]
    usage: SiteUsage | None = None
    # Whether one of a graph's warnings may be published.
    shows_warning: Callable[[str], bool] = bool

    @cached_property
    def title(self) -> str:
        """The config's, else a manifest's name, else the README's title, else the folder's name."""
        config, kit = self.catalog.config, self.only_kit
        own = kit.id if kit else self._marketplace and self._marketplace.name
        is_stated = config.name or (kit.manifest or kit.entries or self.kit if kit else own)
        readme = None if is_stated else self.readmes.get(None)
        written = readme and title_of(self.file_at(readme))
        return config.site.title or written or own or self.catalog.name

    @property
    def description(self) -> str | None:
        of_kit = self.only_kit and self.only_kit.description
        of_marketplace = self._marketplace and self._marketplace.description
        return self.catalog.config.site.description or of_kit or of_marketplace

    @cached_property
    def _marketplace(self) -> Marketplace | None:
        """The one that stands for the whole root."""
        found = () if self.kit else self.catalog.marketplaces
        at_top = (each for each in found if each.path in RUNTIMES[each.runtime].marketplaces)
        return next(at_top, found[0] if len({each.name for each in found}) == 1 else None)

    @cached_property
    def listings(self) -> dict[str, ListingSize]:
        """What each kit's descriptions take in every conversation."""
        return listing_sizes(self.catalog)

    @cached_property
    def remote_entries(self) -> list[tuple[Marketplace, RemoteEntry]]:
        """The plugins that a marketplace lists and that are hosted elsewhere, each once."""
        found = () if self.kit else reversed(self.catalog.marketplaces)
        by_name = {entry.name: (each, entry) for each in found for entry in each.remote_entries}
        return [by_name[name] for name in sorted(by_name, key=_natural)]

    @cached_property
    def readmes(self) -> dict[str | None, str]:
        """The README that introduces each kit's page, and under None the home page's. None is shown twice."""
        found = main_readmes(self.catalog).items()
        in_folder = {folder: path for folder, path in found if path in self.index.documents}
        at_top = None if self.kit else in_folder.get("")
        home = at_top or (in_folder.get(self.only_kit.path) if self.only_kit else None)
        of_kits: dict[str | None, str] = {
            kit.id: in_folder[kit.path] for kit in self.kits if in_folder.get(kit.path, home) != home
        }
        return {None: home, **of_kits} if home else of_kits

    @cached_property
    def docs(self) -> list[str]:
        """Those of the `chosen_pages` that have no other page: by folder, with a folder's README first."""
        free = {*self.index.documents} | {n.source_path for n in self.whole.nodes if n.type == "instructions"}
        found = free.intersection(self.chosen_pages).difference(self.readmes.values())
        return sorted(
            found,
            key=lambda path: (_natural(parent(path)), not opens_its_folder(path), _natural(path), path),
        )

    def file_at(self, path: str) -> IndexedFile:
        return self.index.files.get(path) or self.index.documents[path]

    @property
    def faults(self) -> list[Finding]:
        """The errors and warnings."""
        return [finding for finding in self.findings if finding.severity != "info"]

    @property
    def graph_json(self) -> str:
        graph = graph_of(self.index, heuristic=self.heuristic, agents=False)
        return self._json(select_graph(graph, kit=self.kit))

    @property
    def whole_json(self) -> str:
        if self.heuristic:
            return self._json(self.whole)
        return self._json(select_graph(whole_graph(self.index, heuristic=False), kit=self.kit))

    def _json(self, graph: Graph) -> str:
        return graph_json(replace(graph, warnings=tuple(filter(self.shows_warning, graph.warnings))))

    @_kept()
    def nodes(self) -> dict[str, Part]:
        """Every part, by id."""
        return {node.id: node for node in self.whole.nodes}

    @_kept()
    def skills(self) -> list[Part]:
        found = (node for node in self.whole.nodes if node.type == "skill")
        return sorted(found, key=lambda skill: (_natural(skill.name), skill.id))

    @_kept()
    def agents(self) -> list[Part]:
        return [node for node in self.whole.nodes if node.type == "agent"]

    @_kept()
    def commands(self) -> list[Part]:
        found = (node for node in self.whole.nodes if node.type == "command")
        return sorted(found, key=lambda command: (_natural(command.name), command.id))

    @_kept()
    def kits(self) -> list[Kit]:
        """The kits that hold a part of any type, or that a marketplace lists. Each has a page."""
        used = {node.kit_id for node in self.whole.nodes}
        listed = (kit for kit in self.catalog.kits if kit.entries and not kit.internal)
        used.update(kit.id for kit in listed if self.kit in (None, kit.id))
        return sorted((kit for kit in self.catalog.kits if kit.id in used), key=lambda kit: _natural(kit.id))

    @_kept()
    def offered_kits(self) -> list[Kit]:
        """The kits to choose from. A repository's own `.claude` makes a kit too, but nobody comes for it."""
        parts = [node for node in self.whole.nodes if node.type != "instructions"]
        shipped = {part.kit_id for part in parts if part.role == "shipped"}
        theirs = {part.kit_id for part in parts if part.role == "installed"}
        offered = [k for k in self.kits if k.id in shipped or (k.is_plugin and k.id not in theirs)]
        return offered or [kit for kit in self.kits if any(part.kit_id == kit.id for part in parts)]

    @property
    def only_kit(self) -> Kit | None:
        return self.offered_kits[0] if len(self.offered_kits) == 1 and not self.remote_entries else None

    @_kept()
    def parts_in(self) -> dict[str, list[Part]]:
        """A kit's parts of every type, by id."""
        return grouped(self.whole.nodes, lambda part: part.kit_id)

    @_kept()
    def gathered_in(self) -> dict[str, list[Part]]:
        """For each kit, the parts of other kits that a build copies into it."""
        # An agent's file brings the hooks and servers of its frontmatter too.
        at = grouped((each for each in self.whole.nodes if not each.inherited_from), lambda p: p.source_path)
        return {
            kit.id: [part for path in kit.gathered for part in at[path] if part.kit_id != kit.id]
            for kit in self.kits
        }

    def installed_with(self, kit_id: str) -> list[Part]:
        """All that a visitor gets with a kit."""
        own = (
            part for part in self.parts_in[kit_id] if part.type != "instructions" and part.role == "shipped"
        )
        return [*own, *self.gathered_in[kit_id]]

    @_kept()
    def automatic_in(self) -> dict[str, list[Part]]:
        """The hooks and servers that come with each kit, which run by themselves."""
        return {kit.id: [each for each in self.installed_with(kit.id) if each.facts] for kit in self.kits}

    @_kept()
    def members_in(self) -> dict[str, list[Part]]:
        """A kit's parts that have a page: its skills, then its commands, then its agents."""
        return grouped((*self.skills, *self.commands, *self.agents), lambda part: part.kit_id)

    @_kept("shape")
    def _edge_numbers(self) -> tuple[dict[str, list[int]], ...]:
        edges = self.whole.edges
        numbers = [*range(len(edges))]
        return grouped(numbers, lambda it: edges[it].source), grouped(numbers, lambda it: edges[it].target)

    @cached_property
    def relations_from(self) -> EdgesAt:
        """The edges of `whole`, by the part that states them."""
        return EdgesAt(self.whole.edges, self._edge_numbers[0])

    @cached_property
    def relations_to(self) -> EdgesAt:
        return EdgesAt(self.whole.edges, self._edge_numbers[1])

    def findings_in(self, path: str) -> tuple[Finding, ...]:
        """Those of one file, notes too."""
        start, end = (
            find(self.findings, path, key=attrgetter("path")) for find in (bisect_left, bisect_right)
        )
        return self.findings[start:end]

    def faults_in(self, path: str) -> list[Finding]:
        return [each for each in self.findings_in(path) if each.severity != "info"]

    @cached_property
    def reading_faults(self) -> dict[str | None, list[Finding]]:
        """What went wrong in reading each file, even if the user has silenced it."""
        return grouped(self.catalog.findings, lambda each: each.path)

    @cached_property
    def flows_in_folder(self) -> dict[str | None, list[Flow]]:
        """Flows by the folder of the skill that holds them, which every kit that inherits it shares."""
        held = (flow for flow in self.flows if flow.command_id is None)
        return grouped(held, lambda flow: self.catalog.skill_folder_of(flow.path))

    @cached_property
    def flows_of_command(self) -> dict[str | None, list[Flow]]:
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
    def flows_naming(self) -> dict[str | None, list[Flow]]:
        """Flows by the agent, skill or pipeline that they name."""
        flows = defaultdict(list)
        for flow in self.flows:
            references = [*flow.requires, *(step.reference for step in flow.steps if step.reference)]
            for target in {reference.target for reference in references}:
                flows[target].append(flow)
        return flows

    @property
    def costs(self) -> Mapping[str, Cost]:
        """Each part's estimated tokens."""
        return self.whole.costs or {}

    @_kept("shape")
    def closures(self) -> Closures:
        return Closures(self.whole)

    @cached_property
    def start(self) -> tuple[str, ...]:
        """Where a newcomer begins. With `site.heuristic = false`, only the config can say."""
        config = self.catalog.config
        return self.whole.start if config.workflow.start or config.site.heuristic is not False else ()

    @_kept("shape")
    def main_lines(self) -> dict[str | None, list[str]]:
        """The main line of work by kit, and under None the root's."""
        with_prose = self.catalog.config.site.heuristic is not False
        steps = steps_among((*self.skills, *self.commands))
        edges = [
            edge
            for edge in self.whole.edges
            if edge.kind in WORKFLOW_KINDS and steps.issuperset(edge.order)
            if with_prose or edge.confidence != "heuristic"
        ]
        within = grouped(edges, lambda edge: frozenset(self.nodes[end].kit_id for end in edge.order))
        lines = {kit.id: main_line(within[frozenset([kit.id])], self.start) for kit in self.kits}
        return dict([(None, main_line(edges, self.start)), *lines.items()])

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.nodes, self.relations_from, self.relations_to, self._work_order)

    @_kept("shape")
    def _work_order(self) -> WorkOrder:
        return work_order(self.nodes, self.whole.edges, self.main_lines.values())

    @cached_property
    def total_costs(self) -> TotalCosts:
        return TotalCosts(self.closures, self.costs)

    @_kept("shape")
    def sure_closures(self) -> Closures:
        """Without what was only read from prose."""
        return Closures(self.whole, prose=False)

    @_kept()
    def named(self) -> dict[str | None, list[Part]]:
        """Skills, commands and agents by their names, without case."""
        return grouped((*self.skills, *self.commands, *self.agents), lambda part: part.name.casefold())

    @_kept()
    def places(self) -> dict[str, str]:
        """By id, the path that tells a part from others of its kit, type and name."""
        uses = Counter((part.kit_id, part.type, part.name) for part in self.whole.nodes)
        return {
            part.id: relative_to(
                part.folder if part.owns_folder else part.source_path,
                self.catalog.kits_by_id[part.kit_id].path,
            )
            for part in self.whole.nodes
            if uses[part.kit_id, part.type, part.name] > 1
        }
