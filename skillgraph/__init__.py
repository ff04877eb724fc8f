"""Skill graphs, flow diagrams, checks and a documentation site for kits of agent skills.

The names in `__all__` are the public API. Everything else is private, and may change in any release.
Each name is imported on first use, so that a program pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from skillgraph._version import __version__

if TYPE_CHECKING:
    from skillgraph.analysis.network import to_networkx
    from skillgraph.analysis.select import select_graph
    from skillgraph.api.adopt import adopt
    from skillgraph.api.catalog import load_catalog, load_config
    from skillgraph.api.check import check
    from skillgraph.api.diff import diff, render_diff
    from skillgraph.api.embed import embed
    from skillgraph.api.flows import check_flows, flow_impact, plan_flow, read_flow, read_flows, render_flow
    from skillgraph.api.found import find_flows, find_runs
    from skillgraph.api.graph import build_graph, render_graph
    from skillgraph.api.mend import mend
    from skillgraph.api.parts import list_parts, needs, render_needs, render_parts
    from skillgraph.api.patch import apply_patch, render_patch
    from skillgraph.api.rename import rename
    from skillgraph.api.runs import compare_runs, read_run, render_comparison, render_gantt, render_report
    from skillgraph.api.site import build_site
    from skillgraph.errors import SkillgraphError
    from skillgraph.model.catalog import Catalog, Kit
    from skillgraph.model.comparison import Comparison
    from skillgraph.model.config import Config
    from skillgraph.model.diff import Diff
    from skillgraph.model.finding import Finding
    from skillgraph.model.flow import Flow, Link, Step
    from skillgraph.model.graph import Edge, Graph, Location
    from skillgraph.model.needs import Needs
    from skillgraph.model.part import Agent, Part, Skill
    from skillgraph.model.patch import Patch
    from skillgraph.model.plan import Impact, Plan
    from skillgraph.model.region import Region
    from skillgraph.model.run import Run, RunStep
    from skillgraph.model.site import BuiltSite

_HOMES = {
    "analysis.network": "to_networkx",
    "analysis.select": "select_graph",
    "api.adopt": "adopt",
    "api.catalog": "load_catalog load_config",
    "api.check": "check",
    "api.diff": "diff render_diff",
    "api.embed": "embed",
    "api.flows": "check_flows flow_impact plan_flow read_flow read_flows render_flow",
    "api.found": "find_flows find_runs",
    "api.graph": "build_graph render_graph",
    "api.mend": "mend",
    "api.patch": "apply_patch render_patch",
    "api.rename": "rename",
    "api.runs": "compare_runs read_run render_comparison render_gantt render_report",
    "api.site": "build_site",
    "errors": "SkillgraphError",
    "model.catalog": "Catalog Kit",
    "model.comparison": "Comparison",
    "model.config": "Config",
    "model.diff": "Diff",
    "model.finding": "Finding",
    "model.flow": "Flow Link Step",
    "model.graph": "Edge Graph Location",
    "model.part": "Agent Part Skill",
    "model.needs": "Needs",
    "api.parts": "list_parts needs render_needs render_parts",
    "model.patch": "Patch",
    "model.plan": "Impact Plan",
    "model.region": "Region",
    "model.run": "Run RunStep",
    "model.site": "BuiltSite",
}
__all__ = [
    "Agent",
    "BuiltSite",
    "Catalog",
    "Comparison",
    "Config",
    "Diff",
    "Edge",
    "Finding",
    "Flow",
    "Graph",
    "Impact",
    "Kit",
    "Link",
    "Location",
    "Needs",
    "Part",
    "Patch",
    "Plan",
    "Region",
    "Run",
    "RunStep",
    "Skill",
    "SkillgraphError",
    "Step",
    "__version__",
    "adopt",
    "apply_patch",
    "build_graph",
    "build_site",
    "check",
    "check_flows",
    "compare_runs",
    "diff",
    "embed",
    "find_flows",
    "find_runs",
    "flow_impact",
    "list_parts",
    "load_catalog",
    "load_config",
    "mend",
    "needs",
    "plan_flow",
    "read_flow",
    "read_flows",
    "read_run",
    "rename",
    "render_comparison",
    "render_diff",
    "render_flow",
    "render_gantt",
    "render_graph",
    "render_needs",
    "render_parts",
    "render_patch",
    "render_report",
    "select_graph",
    "to_networkx",
]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return list(__all__)
