"""All views of a site, and the one on which each kit opens."""

from typing import NamedTuple

from skillgraph.site.addresses import Addresses
from skillgraph.site.content import Content
from skillgraph.site.map.network import TOPICS, Network
from skillgraph.site.map.views import Divider, View

# The id of the scope that holds every kit.
ALL = "all"
# Little is declared if it is less than this share of a tab's arrows.
_ENOUGH_DECLARED = 0.4


class Series(NamedTuple):
    """The views of one scope in one network. `folder` holds their scripts, by number."""

    folder: str
    network: Network
    connected: list[str]
    views: list[View]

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
        """The tab that tells most, where what is declared tells more than what is read from prose."""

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
        in_prose = {end for ends, each in with_prose.arrows.items() if "heuristic" in each for end in ends}
        for scope in scopes.values():
            parts = [
                part.id for part in (content.parts_in[scope.kit_id] if scope.kit_id else content.whole.nodes)
            ]
            series = []
            for network in (declared,) if in_prose.isdisjoint(parts) else (declared, with_prose):
                connected = [part for part in parts if part in network.ties]
                views = dividers[network].views(connected, with_groups=scope.kit_id is not None)
                folder = f"maps/{topic.name}{'-prose' * (network is with_prose)}/{scope.id}"
                series.append(Series(folder, network, connected, views))
            if series[-1].views:
                is_little = series[0].pairs < _ENOUGH_DECLARED * series[-1].pairs
                scope.tabs[topic.name] = Tab(series[0], series[-1], is_little if fixed is None else fixed)
    return scopes | {None: next(iter(scopes.values()))} if scopes else {}
