"""The map's topics, and the views into which each kit is divided: its main parts, then a view a group."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from skillgraph.files.cache import cached_json
from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.model.part import Part
from skillgraph.site.addresses import Addresses
from skillgraph.site.content import Content
from skillgraph.site.neighbours import FROM_PROSE, GRADES, Grade, grade_of
from skillgraph.wording import listing

Ends = tuple[str, str]

_MOST_PARTS = 32
_MOST_GUESTS = 12
_MAIN_PARTS, _MAIN_GROUPS = 24, 4
# A smaller group shares its view with other small ones.
_SMALL_GROUP = 7

# An order with more parts than this opens on its main line, with up to so many of its branches.
_PLAIN_ORDER, _BRANCHES = 14, 8
_WEIGHTS: dict[Grade, int] = {"explicit": 2, "derived": 2, "backed": 2}

# The id of the scope that holds every kit.
ALL = "all"
# Little is declared if it is less than this share of a tab's arrows.
_ENOUGH_DECLARED = 0.4


class Topic(NamedTuple):
    """A tab of the map. `worth` is how much a part on it tells a visitor, for choosing the first tab."""

    name: str
    title: str
    meaning: str
    kinds: tuple[str, ...]
    worth: float


TOPICS = (
    Topic("order", "Order of work", "An arrow leads to what comes next.", WORKFLOW_KINDS, 2),
    Topic("needs", "What needs what", "An arrow leads to what a part calls or loads.", ("requires",), 1.2),
    Topic(
        "mentions",
        "See also",
        "An arrow leads to what a part mentions, or offers in its place.",
        ("alternative", "related"),
        0.4,
    ),
)


class Network:
    """The arrows of one topic, with or without those that were read from prose."""

    def __init__(self, edges: Iterable[Edge], topic: Topic, *, prose: bool) -> None:
        self.topic = topic
        stated: dict[Ends, list[Grade]] = defaultdict(list)
        for edge in edges:
            if edge.kind in topic.kinds and (prose or edge.confidence != "heuristic"):
                stated[edge.order] += (
                    grade_of(edge, each) for each in edge.confidences if prose or each != "heuristic"
                )
        # For each arrow, the grade of every statement behind it, strongest first.
        self.arrows = {ends: tuple(sorted(each, key=GRADES.index)) for ends, each in stated.items()}
        # Each part's neighbours on either side. A declared or well-supported tie counts double.
        self.ties: dict[str, dict[str, int]] = {}
        for (source, target), grades in sorted(self.arrows.items()):
            for one, other in ((source, target), (target, source)):
                ties = self.ties.setdefault(one, {})
                ties[other] = max(ties.get(other, 0), _WEIGHTS.get(grades[0], 1))

    def strength(self, part: str, among: Collection[str]) -> int:
        """How strongly a part is tied to a set of others."""
        return sum(weight for other, weight in self.ties[part].items() if other in among)

    def components(self, parts: list[str]) -> list[list[str]]:
        """The sets of these parts that arrows among them hold together."""
        unseen, components = set(parts), []
        for start in parts:
            if start in unseen:
                unseen.remove(start)
                components.append(found := [start])
                for part in found:
                    nearest = [other for other in self.ties[part] if other in unseen]
                    unseen.difference_update(nearest)
                    found += nearest
        return [sorted(component) for component in components]


class View(NamedTuple):
    """One picture. `guests` are neighbours that belong elsewhere. A first view has no title.

    A view of main parts has `cores`: its members, by the group that they are the middle of.
    """

    title: str
    members: list[str]
    guests: list[str]
    cores: tuple[list[str], ...] = ()


class Divider:
    """Makes the views of any set of one network's parts."""

    def __init__(self, network: Network, parts: Mapping[str, Part]) -> None:
        self._network, self._parts = network, parts
        self._split_before: dict[tuple[str, ...], list[list[str]]] = {}

    def views(self, members: list[str], line: list[str], *, with_groups: bool) -> list[View]:
        """One view of them all, or else their main parts and then their groups."""
        main = self._around(line, members) if line and len(members) > _PLAIN_ORDER else members
        is_a_choice = len(main) * 2 < len(members) or len(main) <= _MOST_PARTS < len(members)
        lead = [View("", main, [])] if is_a_choice else []
        if len(members) <= _MOST_PARTS:
            return [*lead, self._view("All parts" if lead else "", members)] if members else []
        groups = sorted(self._groups(members), key=lambda group: (-len(group), group[0]))
        cores = self._cores(groups)
        main = sorted(part for core in cores for part in core)
        first = View("", main, [], cores) if main else self._view("", members[:_MAIN_PARTS])
        return [*(lead or [first]), *(self._group_views(groups) if with_groups else ())]

    def _around(self, line: list[str], members: list[str]) -> list[str]:
        """A main line, and the parts that the most statements tie to it for sure."""
        arrows, steps = self._network.arrows, line[:_MOST_PARTS]
        said: Counter[str] = Counter()
        for step in steps:
            for other in sorted(self._network.ties[step].keys() & set(members) - set(line)):
                grades = (*arrows.get((step, other), ()), *arrows.get((other, step), ()))
                said[other] += sum(grade in _WEIGHTS for grade in grades)
        room = min(_BRANCHES, max(0, _MAIN_PARTS - len(steps)))
        return sorted([*steps, *(part for part, number in said.most_common(room) if number)])

    def _view(self, title: str, members: list[str]) -> View:
        ties, inside = self._network.ties, set(members)
        strongest: Counter[str] = Counter()
        total: Counter[str] = Counter()
        for member in members:
            for other, weight in ties[member].items():
                if other not in inside:
                    strongest[other] = max(strongest[other], weight)
                    total[other] += weight
        guests = sorted(total, key=lambda guest: (-strongest[guest], -total[guest], guest))
        return View(title, members, sorted(guests[:_MOST_GUESTS]))

    def _groups(self, members: list[str]) -> Iterator[list[str]]:
        """Groups that each hang together. One stays large only if it is a star or a clique."""
        for component in self._network.components(members):
            if len(component) <= _MOST_PARTS:
                yield component
                continue
            if (key := tuple(component)) not in self._split_before:
                self._split_before[key] = self._split(component)
            yield from self._split_before[key]

    def _split(self, component: list[str]) -> list[list[str]]:
        # Numbers, because the order of a set of strings changes from run to run.
        number = {part: index for index, part in enumerate(component)}
        ties = [
            (number[part], number[other], weight)
            for part in component
            for other, weight in self._network.ties[part].items()
            if other in number and part < other
        ]
        found = cached_json(_communities, ties)  # This spares a rebuild the import of networkx.
        if max(map(len, found)) > 0.9 * len(component):
            return [component]
        return [group for each in found for group in self._groups([component[n] for n in each])]

    def _cores(self, groups: list[list[str]]) -> tuple[list[str], ...]:
        """The middle of each of the largest groups: its hub, and what is most closely tied to that."""
        network, cores = self._network, list[list[str]]()
        share = _MAIN_PARTS // min(len(groups), _MAIN_GROUPS)
        for group in groups:
            room = min(share, len(group), _MAIN_PARTS - sum(map(len, cores)))
            if room < 2:
                break
            inside = set(group)
            strength = {part: network.strength(part, inside) for part in group}
            core = {max(group, key=strength.__getitem__)}
            while len(core) < room:
                nearest = sorted({other for part in core for other in network.ties[part]} & inside - core)
                core.add(max(nearest, key=lambda part: strength[part] + network.strength(part, core)))
            cores.append(sorted(core))
        return tuple(cores)

    def _group_views(self, groups: list[list[str]]) -> Iterator[View]:
        shelves: list[list[list[str]]] = []
        for group in groups:
            if len(group) >= _SMALL_GROUP:
                pages = -(-len(group) // _MOST_PARTS)
                size, hub = -(-len(group) // pages), self._hub(group)
                for page in range(pages):
                    title = f"Around {hub}" + f", {page + 1} of {pages}" * (pages > 1)
                    yield self._view(title, group[page * size : (page + 1) * size])
            elif shelves and sum(map(len, shelves[-1])) + len(group) <= _MAIN_PARTS:
                shelves[-1].append(group)
            else:
                shelves.append([group])
        for shelf in shelves:
            hubs = listing([*map(self._hub, shelf)], 2)
            title = f"Small groups: {hubs}" if len(shelf) > 1 else f"Around {hubs}"
            yield self._view(title, sorted(part for group in shelf for part in group))

    def _hub(self, group: list[str]) -> str:
        inside = set(group)
        return self._parts[max(group, key=lambda part: self._network.strength(part, inside))].name


class Series(NamedTuple):
    """The views of one scope in one network. `folder` holds their scripts, by number."""

    folder: str
    network: Network
    connected: list[str]
    views: list[View]
    # The main line of work, if this network has all its arrows.
    line: list[str]

    @property
    def pairs(self) -> int:
        """How many pairs of parts its arrows join, counted from each end that is in the scope."""
        return sum(len(self.network.ties[part]) for part in self.connected)


class Tab(NamedTuple):
    """One topic of a scope. Where prose adds no arrow, its two series are the same."""

    declared: Series
    with_prose: Series
    opens_with_prose: bool

    @property
    def opening(self) -> Series:
        return self.with_prose if self.opens_with_prose else self.declared


class Scope(NamedTuple):
    """A kit, or all kits. It has a tab for each topic in which one of its parts has an arrow."""

    id: str
    kit_id: str | None
    tabs: dict[str, Tab]

    @property
    def first_tab(self) -> str | None:
        """The order, if it has a main line. Else the tab that tells most, where prose tells less."""
        if "order" in self.tabs and self.tabs["order"].opening.line:
            return "order"

        def worth(tab: Tab) -> tuple[float, int]:
            reached = len(tab.opening.connected) + len(tab.declared.connected)
            return reached * tab.declared.network.topic.worth, len(tab.with_prose.connected)

        return max(self.tabs, key=lambda name: worth(self.tabs[name]), default=None)


def scopes_of(content: Content, addresses: Addresses) -> dict[str | None, Scope]:
    """Each kit's scope by the kit's id, and under None that of the home page."""
    fixed = content.catalog.config.site.heuristic
    fixed = (content.heuristic or None) if fixed is None else fixed
    scopes: dict[str | None, Scope] = {
        kit.id: Scope(f"kit-{addresses.kit_slugs[kit.id]}", kit.id, {}) for kit in content.kits
    }
    if len(scopes) > 1:
        scopes = {None: Scope(ALL, None, {})} | scopes
    for topic in TOPICS:
        declared, with_prose = (Network(content.whole.edges, topic, prose=each) for each in (False, True))
        dividers = {each: Divider(each, content.nodes) for each in (declared, with_prose)}
        in_prose = {end for ends, each in with_prose.arrows.items() if each[-1] in FROM_PROSE for end in ends}
        for scope in scopes.values():
            parts = [
                part.id for part in (content.parts_in[scope.kit_id] if scope.kit_id else content.whole.nodes)
            ]
            series = []
            for network in (declared,) if in_prose.isdisjoint(parts) else (declared, with_prose):
                connected = [part for part in parts if part in network.ties]
                line = content.main_lines[scope.kit_id] if topic.name == "order" else []
                line = line if all(ends in network.arrows for ends in pairwise(line)) else []
                views = dividers[network].views(connected, line, with_groups=scope.kit_id is not None)
                folder = f"maps/{topic.name}{'-prose' * (network is with_prose)}/{scope.id}"
                series.append(Series(folder, network, connected, views, line))
            if series[-1].views:
                is_little = series[0].pairs < _ENOUGH_DECLARED * series[-1].pairs
                scope.tabs[topic.name] = Tab(series[0], series[-1], is_little if fixed is None else fixed)
    return scopes | {None: next(iter(scopes.values()))} if scopes else {}


def _communities(ties: list[tuple[int, int, int]]) -> list[list[int]]:
    """The groups that hang together. Each tie is two numbers and a weight."""
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from(ties)
    return [*map(sorted, nx.community.louvain_communities(graph, seed=1, threshold=1e-3, max_level=6))]
