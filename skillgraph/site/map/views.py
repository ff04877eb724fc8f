"""Dividing a kit, or all kits, into views. A large one opens on its main parts, and has a view a group."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillgraph.model.part import Part
from skillgraph.site.map.network import Network
from skillgraph.wording import listing

_MOST_PARTS = 32
_MOST_GUESTS = 12
_MAIN_PARTS, _MAIN_GROUPS = 24, 4
# A smaller group shares its view with other small ones.
_SMALL_GROUP = 7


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

    def views(self, members: list[str], *, with_groups: bool) -> list[View]:
        """One view of them all, or else their main parts and then their groups."""
        if len(members) <= _MOST_PARTS:
            return [self._view("", members)] if members else []
        groups = sorted(self._groups(members), key=lambda group: (-len(group), group[0]))
        cores = self._cores(groups)
        main = sorted(part for core in cores for part in core)
        first = View("", main, [], cores) if main else self._view("", members[:_MAIN_PARTS])
        return [first, *(self._group_views(groups) if with_groups else ())]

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
        import networkx as nx

        # Numbers, because the order of a set of strings changes from run to run.
        number = {part: index for index, part in enumerate(component)}
        graph: nx.Graph[int] = nx.Graph()
        graph.add_weighted_edges_from(
            (number[part], number[other], weight)
            for part in component
            for other, weight in self._network.ties[part].items()
            if other in number and part < other
        )
        found = nx.community.louvain_communities(graph, seed=1, threshold=1e-3, max_level=6)
        if max(map(len, found)) > 0.9 * len(component):
            return [component]
        return [group for each in found for group in self._groups([component[n] for n in sorted(each)])]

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
