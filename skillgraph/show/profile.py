"""Gathering one part's edges, flows, files and findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from skillgraph.checks.api import inspect
from skillgraph.checks.table import CHECK_QUESTIONS
from skillgraph.errors import SkillgraphError
from skillgraph.graph.relations import whole_graph, whole_graph_questions
from skillgraph.graph.select import matching_parts
from skillgraph.graph.tokens import estimate_tokens
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import Edge, Location
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES, Confidence
from skillgraph.model.tokens import Cost
from skillgraph.resolve.index import Index
from skillgraph.workspace import Workspace

Side = Literal[
    "before", "after", "requires", "required_by", "alternatives", "alternative_to", "mentions", "mentioned_by"
]


class Connection(NamedTuple):
    """Another part, and the lines that connect it, strongest first."""

    part: Part
    confidence: Confidence
    locations: tuple[Location, ...]
    cue: str | None = None


class FlowUse(NamedTuple):
    """A flow that is kept in the skill's folder (`is_own`), or else names the skill at `line`."""

    flow: Flow
    is_own: bool
    line: int | None = None


class BundledFile(NamedTuple):
    """A file in a skill's folder. Only Markdown has `tokens`. `named_at` is where it is first named."""

    path: str
    tokens: int | None
    named_at: Location | None


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A part with all that touches it. `before` and `after` are in workflow order, whoever states it."""

    part: Part
    cost: Cost
    edges: tuple[Edge, ...]
    connections: Mapping[Side, tuple[Connection, ...]]
    flows: tuple[FlowUse, ...]
    files: tuple[BundledFile, ...]
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]


# The side on which an edge of each kind is listed, if it leaves the part and if it enters it.
_SIDES: dict[str, tuple[Side, Side]] = {
    "typically_follows": ("before", "after"),
    "typically_precedes": ("after", "before"),
    "requires": ("requires", "required_by"),
    "alternative": ("alternatives", "alternative_to"),
    "related": ("mentions", "mentioned_by"),
}


def _connections_by_side(
    part: Part, edges: Iterable[Edge], nodes: dict[str, Part]
) -> dict[Side, tuple[Connection, ...]]:
    """The other ends of a part's edges, by side. An order that both parts state is one connection."""
    shared: dict[Side, dict[str, list[Edge]]] = defaultdict(lambda: defaultdict(list))
    for edge in edges:
        enters = edge.target == part.id
        shared[_SIDES[edge.kind][enters]][edge.source if enters else edge.target].append(edge)
    return {
        side: tuple(_connection(nodes[other], shared[side][other]) for other in sorted(shared[side]))
        for sides in _SIDES.values()
        for side in sides
    }


def _connection(other: Part, edges: list[Edge]) -> Connection:
    edges.sort(key=lambda edge: (CONFIDENCES.index(edge.confidence), edge.locations[0]))
    locations = dict.fromkeys(location for edge in edges for location in edge.locations)
    return Connection(other, edges[0].confidence, tuple(locations), edges[0].cue)


def _flow_uses(part: Part, flows: Iterable[Flow], own_paths: set[str], catalog: Catalog) -> Iterator[FlowUse]:
    for flow in flows:
        references = [*flow.requires, *(step.reference for step in flow.steps if step.reference)]
        naming = [each for each in references if each.target == part.id]
        if flow.path in own_paths or (
            flow.fragments and part.owns_folder and catalog.skill_folder_of(f"{flow.path}/") == part.folder
        ):
            yield FlowUse(flow, is_own=True)
        elif naming:
            yield FlowUse(flow, is_own=False, line=naming[0].line)


def _bundled(index: Index, part: Part, files: list[str]) -> Iterator[BundledFile]:
    named_at: dict[str, Location] = {}
    own = {file.path: file for file in index.files_of(part)}
    for file in own.values():
        for reference, (status, path, _) in file.paths:
            if status in ("found", "displaced") and path != file.path:
                named_at.setdefault(path, file.location(reference))
    for path in files:
        yield BundledFile(
            path, estimate_tokens(own[path].document.text) if path in own else None, named_at.get(path)
        )


def part_profile(catalog: Catalog, name: str) -> Profile:
    """The profile of the part that a name or path fits. Raises SkillgraphError if none does, or several."""
    matches = matching_parts(catalog, name)
    # A hook in a skill's frontmatter has the skill's path, but the file is the skill.
    texts = {each.source_path for each in matches if each.document.utf8}
    part, *others = (each for each in matches if each.document.utf8 or each.source_path not in texts)
    ids = ", ".join(each.id for each in (part, *others))
    # Kits that inherit a part share its file. Two hooks of one file are still two parts.
    if any((each.source_path, each.name) != (part.source_path, part.name) for each in others):
        raise SkillgraphError(f"'{name}' could mean {ids}. Give one of these ids.", "ambiguous_name")
    warning = f"'{name}' matches {ids}, which are one file. This is {part.id}."
    inspection = inspect(
        Workspace(
            catalog, prose=True, ahead=(*CHECK_QUESTIONS, *whole_graph_questions(heuristic=True)), cached=True
        )
    )
    graph = whole_graph(inspection.index, heuristic=True)
    edges = tuple(edge for edge in graph.edges if part.id in (edge.source, edge.target))
    files = catalog.files_of(part)
    own_paths = {part.source_path, *files}
    return Profile(
        part=part,
        cost=(graph.costs or {})[part.id],
        edges=edges,
        connections=_connections_by_side(part, edges, {node.id: node for node in graph.nodes}),
        flows=tuple(_flow_uses(part, inspection.flows, own_paths, catalog)),
        files=tuple(_bundled(inspection.index, part, files)),
        findings=tuple(finding for finding in inspection.findings() if finding.path in own_paths),
        warnings=(warning,) if others else (),
    )
