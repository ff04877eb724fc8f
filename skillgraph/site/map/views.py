"""Dividing the skills into views. A large scope is an overview of kits or clusters, which open in turn."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.render.graph_picture import bundle_edges
from skillgraph.site.addresses import Addresses
from skillgraph.site.content import Content

TOP = "all"

_MOST_SKILLS = 48
_MOST_ARROWS = 130
# However dense a group this small is, splitting it would hide more than it shows.
_ALWAYS_WHOLE = 16
_MOST_PARTS = 30


@dataclass
class View:
    """A picture of `skills`, or of the views that are its `parts`. `skills` holds only connected ones."""

    id: str
    title: str
    skills: list[str]
    kit_id: str | None = None
    parts: list["View"] = field(default_factory=list)
    # The id and title of each view above it, the top first.
    trail: tuple[tuple[str, str], ...] = ()

    def walk(self) -> Iterator["View"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Atlas:
    """All views of one mode: declared edges alone, or with mentions too."""

    def __init__(self, content: Content, addresses: Addresses, *, mentions: bool) -> None:
        self.mode = "mentions" if mentions else "declared"
        self._content = content
        kinds = (*WORKFLOW_KINDS, "related") if mentions else WORKFLOW_KINDS
        self.bundles: dict[tuple[str, str], list[Edge]] = bundle_edges(
            edge for edge in content.graph.edges if edge.kind in kinds
        )
        self.after: dict[str, list[str]] = defaultdict(list)
        self.before: dict[str, list[str]] = defaultdict(list)
        for source, target in self.bundles:
            self.after[source].append(target)
            self.before[target].append(source)
        self.connected = {*self.after, *self.before}

        self.kits = {
            kit.id: self._divided(
                View(f"kit-{addresses.kit_slugs[kit.id]}", kit.id, self._connected_in(kit.id), kit.id)
            )
            for kit in content.kits
            if content.skills_in[kit.id]
        }
        self.top = self._top()
        self.views = {view.id: view for root in (self.top, *self.kits.values()) for view in root.walk()}
        for view in self.kits.values():
            view.trail = () if view is self.top else ((self.top.id, self.top.title),)
        for view in self.views.values():
            for part in view.parts:
                part.trail = (*view.trail, (view.id, view.title))
        # The smallest view that draws each skill.
        self.home = {
            skill: view.id for root in self.kits.values() for view in root.walk() for skill in view.skills
        }

    def _connected_in(self, kit_id: str) -> list[str]:
        return [skill.id for skill in self._content.skills_in[kit_id] if skill.id in self.connected]

    def _top(self) -> View:
        if len(self.kits) == 1:
            return next(iter(self.kits.values()))
        top = View(TOP, "All kits", [skill for view in self.kits.values() for skill in view.skills])
        if not self._is_readable(top.skills):
            top.parts = _shelved([view for view in self.kits.values() if view.skills], TOP)
        return top

    def _is_readable(self, skills: list[str]) -> bool:
        if not _ALWAYS_WHOLE < len(skills) <= _MOST_SKILLS:
            return len(skills) <= _ALWAYS_WHOLE
        return len(self._arrows_among(skills)) <= _MOST_ARROWS

    def _arrows_among(self, skills: list[str]) -> list[tuple[str, str]]:
        inside = set(skills)
        return [(skill, other) for skill in skills for other in self.after.get(skill, ()) if other in inside]

    def _divided(self, view: View) -> View:
        if not self._is_readable(view.skills):
            parts = [
                self._divided(View(f"{view.id}.{number}", self._name(cluster), cluster, view.kit_id))
                for number, cluster in enumerate(self._clusters(view.skills), 1)
            ]
            view.parts = _shelved(parts, view.id)
        return view

    def _clusters(self, skills: list[str]) -> list[list[str]]:
        """At least two groups, with few arrows between them."""
        import networkx as nx

        # Numbers, because the order of a set of strings changes from run to run.
        number = {skill: index for index, skill in enumerate(skills)}
        network: nx.Graph[int] = nx.Graph()
        network.add_nodes_from(range(len(skills)))
        network.add_edges_from((number[one], number[other]) for one, other in self._arrows_among(skills))
        found = nx.community.louvain_communities(network, seed=1, threshold=1e-3, max_level=6)
        communities = sorted(map(sorted, found), key=lambda members: (-len(members), members[0]))
        size = min(_MOST_SKILLS * 2 // 3, (len(skills) + 1) // 2)
        if len(communities[0]) > 0.9 * len(skills):  # A hub or a clique has no clusters: go by name.
            return [skills[start : start + size] for start in range(0, len(skills), size)]
        clusters: list[list[int]] = []
        for members in communities:
            if clusters and len(members) < 6 and len(clusters[-1]) + len(members) <= size:
                clusters[-1] += members
            else:
                clusters.append(members)
        return [[skills[index] for index in sorted(members)] for members in clusters]

    def _name(self, cluster: list[str]) -> str:
        uses = Counter(end for arrow in self._arrows_among(cluster) for end in arrow)
        return f"Around {self._content.nodes[max(cluster, key=uses.__getitem__)].name}"


def _shelved(parts: list[View], parent_id: str) -> list[View]:
    """No more parts than one picture can show: too many go onto shelves, in order."""
    while len(parts) > _MOST_PARTS:
        size = min(_MOST_PARTS, max(8, -(-len(parts) // 12)))
        shelves = [parts[start : start + size] for start in range(0, len(parts), size)]
        parent_id += ".s"
        parts = [
            View(
                f"{parent_id}{number}",
                f"{shelf[0].title.partition(' … ')[0]} … {shelf[-1].title.rpartition(' … ')[2]}",
                [skill for view in shelf for skill in view.skills],
                parts=shelf,
            )
            if len(shelf) > 1
            else shelf[0]
            for number, shelf in enumerate(shelves, 1)
        ]
    return parts
