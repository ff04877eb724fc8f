"""Skill graphs, flow diagrams, checks and a documentation site for kits of agent skills.

The names in `__all__` are the public API. Everything else is private, and may change in any release.
Each name is imported on first use, so that a program pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from skillgraph._version import __version__

if TYPE_CHECKING:
    from skillgraph.analysis.edges import build_graph
    from skillgraph.analysis.network import to_networkx
    from skillgraph.analysis.select import select_graph
    from skillgraph.api.catalog import load_catalog, load_config
    from skillgraph.api.graph import render_graph

_HOMES = {
    "analysis.edges": ("build_graph",),
    "analysis.network": ("to_networkx",),
    "analysis.select": ("select_graph",),
    "api.catalog": ("load_catalog", "load_config"),
    "api.graph": ("render_graph",),
}
__all__ = [
    "__version__",
    "build_graph",
    "load_catalog",
    "load_config",
    "render_graph",
    "select_graph",
    "to_networkx",
]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
