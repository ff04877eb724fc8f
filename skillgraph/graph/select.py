"""Finding the parts that a user names, and narrowing a graph to what was asked for."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.graph import EDGE_KINDS, Graph
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.resolve.names import fold
from skillgraph.wording import did_you_mean, nearest

_WAYS_TO_MATCH: tuple[Callable[[Part], str], ...] = (
    lambda node: node.id,
    lambda node: node.name,
    lambda node: node.folder_name,
    lambda node: node.slug,
)


def select_graph(
    graph: Graph,
    *,
    kit: str | None = None,
    types: Iterable[str] = (),
    edge_kinds: Iterable[str] = (),
    skill: str | None = None,
    depth: int | None = None,
    upstream: bool = False,
    downstream: bool = False,
) -> Graph:
    """A part of a graph: one kit's nodes, some types of part, some kinds of edge, then what one part reaches.

    `depth`, `upstream` and `downstream` narrow `skill`, which stands for every node that it fits. An unknown
    kit raises SkillgraphError; an unknown kind or skill adds a warning.
    """
    if kit is not None:
        require_kit(graph.kits, kit)
        graph = only_nodes(graph, {node.id for node in graph.nodes if node.kit_id == kit})
    if wanted := {types} if isinstance(types, str) else set(types):
        graph = only_nodes(graph, {node.id for node in graph.nodes if node.type in wanted})
    if kinds := dict.fromkeys([edge_kinds] if isinstance(edge_kinds, str) else edge_kinds):
        graph = replace(graph, edges=tuple(edge for edge in graph.edges if edge.kind in kinds))
        for unknown in (kind for kind in kinds if kind not in EDGE_KINDS):
            graph = _warned(graph, f"Unknown edge kind '{unknown}'. The kinds are {', '.join(EDGE_KINDS)}.")
    if skill is None:
        return graph
    matches = match_nodes(graph.nodes, skill)
    if not matches:
        return _warned(
            graph, f"No skill matches '{skill}', so the whole graph is kept.{near_names(graph.nodes, skill)}"
        )
    graph = _warned(graph, *namesake_warnings(skill, matches))
    return only_nodes(graph, _reach(graph, [node.id for node in matches], depth, upstream, downstream))


def require_kit(kits: Sequence[Kit], kit_id: str) -> None:
    """Raise unless this is the ID of a kit that has nodes of its own."""
    public = [kit.id for kit in kits if not kit.internal]
    if kit_id not in public:
        internal = any(kit.id == kit_id for kit in kits)
        problem = f"The kit '{kit_id}' is internal." if internal else f"There is no kit '{kit_id}'."
        known = f"The kits are: {', '.join(public)}." if public else "The root holds no kits."
        raise SkillgraphError(
            " ".join(filter(None, [problem, did_you_mean(kit_id, public), known])), "unknown_kit"
        )


def match_nodes(nodes: Sequence[Part], name: str) -> list[Part]:
    """All the nodes that a user may mean: by id, else name, folder, slug, `kit:name` or path from the root.

    Every command that takes a part's name asks this. It answers for all of them, or refuses.
    """
    path = name.replace("\\", "/").removeprefix("./").rstrip("/")
    return _match_name(nodes, name) or [
        node
        for node in nodes
        if path in (node.source_path, node.owns_folder and node.folder) or node.id == f"{node.kit_id}/{path}"
    ]


def namesake_warnings(name: str, matches: Sequence[Part]) -> list[str]:
    """What to say beside an answer that covers several parts."""
    ids = ", ".join(part.id for part in matches)
    return [f"'{name}' matches {ids}; the answer is for all of them."] if len(matches) > 1 else []


def _match_name(nodes: Sequence[Part], name: str) -> list[Part]:
    for spelling, compare in ((name, str), (fold(name).strip("/$"), fold)):
        # A skill that fits in any way comes before a command or agent of that very name.
        for group in ([node for node in nodes if node.type == "skill"], nodes):
            for way in _WAYS_TO_MATCH:
                if spelling and any(compare(way(node)) == spelling for node in group):
                    matches = [node for node in nodes if compare(way(node)) == spelling]
                    return sorted(matches, key=lambda node: ([*PART_TYPES].index(node.type), node.id))
    if by_alias := [node for node in nodes if name in (*node.aliases, node.invocation)]:
        return by_alias
    kit_id, _, rest = fold(name).lstrip("/$").partition(":")
    in_kit = [node for node in nodes if fold(node.kit_id) == kit_id] if rest else []
    return _match_name(in_kit, rest) if in_kit else []


def matching_parts(catalog: Catalog, name: str) -> list[Part]:
    """The parts that fit a name, or a path from here or from the root. Raises if none does."""
    name = from_root(catalog, name)
    if matches := match_nodes(catalog.parts, name):
        return matches
    if originals := {e.id: e for e in map(catalog.original_of, match_nodes(catalog.copies, name)) if e}:
        return [part for part in catalog.parts if part.id in originals]
    advice = near_names(catalog.parts, name) or " `skills list` shows them all."
    if hidden := match_nodes(catalog.unlisted, name):
        why = (
            "that is a copy with no original" if hidden[0].role == "copy" else "no kit exports or inherits it"
        )
        advice = f" It is at {hidden[0].source_path}, but {why}."
    elif catalog.samples and (samples := match_nodes(catalog.samples.parts, name)):
        advice = f" The one at {samples[0].source_path} is a sample. If it ships, say so in roles.shipped."
    elif not catalog.parts:
        advice = f" No SKILL.md was found under {catalog.root}; choose another folder with --root."
    raise SkillgraphError(f"No skill or other part matches '{name}'.{advice}", "unknown_skill")


def near_names(nodes: Sequence[Part], name: str) -> str:
    """A sentence that offers the nearest names, with a space before it, or nothing."""
    known = {way(node): node.name for node in nodes for way in _WAYS_TO_MATCH[1:]}
    near = dict.fromkeys(known[each] for each in nearest(name.rpartition("/")[2], known, 6))
    return f" Near names: {', '.join([*near][:3])}." if near else ""


def _reach(graph: Graph, starts: list[str], depth: int | None, upstream: bool, downstream: bool) -> set[str]:
    import networkx as nx

    network: nx.DiGraph[str] = nx.DiGraph(edge.order for edge in graph.edges)
    network.add_nodes_from(starts)
    views: list[nx.Graph[str]] = [network.reverse(copy=False)] if upstream else []
    if downstream:
        views.append(network)
    return {
        node
        for view in views or [network.to_undirected(as_view=True)]
        for start in starts
        for node in nx.single_source_shortest_path_length(view, start, cutoff=depth)
    }


def only_nodes(graph: Graph, kept: Collection[str]) -> Graph:
    """The nodes with some ids, and the edges among them."""
    return replace(
        graph,
        nodes=tuple(node for node in graph.nodes if node.id in kept),
        edges=tuple(edge for edge in graph.edges if edge.source in kept and edge.target in kept),
        start=tuple(each for each in graph.start if each in kept),
    )


def _warned(graph: Graph, *warnings: str) -> Graph:
    return replace(graph, warnings=(*graph.warnings, *warnings))


def from_root(catalog: Catalog, name: str) -> str:
    """A path from the current folder as one from the root. Any other name stays as it is."""
    whole = Path(os.path.abspath(name))
    is_path = ("/" in name or os.sep in name) and os.path.exists(whole) and whole.is_relative_to(catalog.root)
    return whole.relative_to(catalog.root).as_posix() if is_path else name
