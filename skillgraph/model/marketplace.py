"""Marketplaces: the lists from which a runtime installs plugins."""

from typing import NamedTuple


class MarketplaceEntry(NamedTuple):
    """A kit as a marketplace lists it. It is installed as `name@marketplace`."""

    name: str
    marketplace: str
    runtime: str


class RemoteEntry(NamedTuple):
    """A plugin that is hosted elsewhere. `source` is its repository, package or address."""

    name: str
    description: str | None
    source: str | None
    line: int


class Marketplace(NamedTuple):
    """A marketplace.json. Its local entries are on the kits that they list."""

    name: str
    description: str | None
    owner: str | None
    runtime: str
    path: str
    remote_entries: tuple[RemoteEntry, ...]
