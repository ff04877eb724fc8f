"""Skill graphs, flow diagrams, checks and a documentation site for kits of agent skills.

The names in `__all__` are the public API. Everything else is private, and may change in any release.
Each name is imported on first use, so that a program pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from skillgraph._version import __version__

if TYPE_CHECKING:
    from skillgraph.catalog.load import load_catalog, load_config
    from skillgraph.checks.api import check
    from skillgraph.diffs.api import diff, render_diff
    from skillgraph.diffs.changes import Diff
    from skillgraph.edits.adopt.api import adopt
    from skillgraph.edits.api import apply_patch, render_patch
    from skillgraph.edits.embed.api import embed
    from skillgraph.edits.embed.region import Region
    from skillgraph.edits.mend import mend
    from skillgraph.edits.patch import Patch
    from skillgraph.edits.rename.api import rename
    from skillgraph.errors import SkillgraphError
    from skillgraph.flows.api import check_flows, flow_impact, plan_flow, read_flow, read_flows, render_flow
    from skillgraph.flows.found import find_flows, find_runs
    from skillgraph.flows.plan import Impact, Plan
    from skillgraph.graph.api import build_graph, render_graph
    from skillgraph.graph.needs import Needs
    from skillgraph.graph.network import to_networkx
    from skillgraph.graph.parts import list_parts, needs, render_needs, render_parts
    from skillgraph.graph.select import select_graph
    from skillgraph.model.catalog import Catalog, Kit
    from skillgraph.model.config import Config
    from skillgraph.model.finding import Finding
    from skillgraph.model.flow import Flow, Link, Step
    from skillgraph.model.graph import Edge, Graph, Location
    from skillgraph.model.part import Agent, Part, Skill
    from skillgraph.runs.api import compare_runs, read_run, render_comparison, render_gantt, render_report
    from skillgraph.runs.comparison import Comparison
    from skillgraph.runs.run import Run, RunStep
    from skillgraph.site.api import build_site
    from skillgraph.site.built_site import BuiltSite

_HOMES = {
    "graph.network": "to_networkx",
    "graph.select": "select_graph",
    "edits.adopt.api": "adopt",
    "catalog.load": "load_catalog load_config",
    "checks.api": "check",
    "diffs.api": "diff render_diff",
    "edits.embed.api": "embed",
    "flows.api": "check_flows flow_impact plan_flow read_flow read_flows render_flow",
    "flows.found": "find_flows find_runs",
    "graph.api": "build_graph render_graph",
    "edits.mend": "mend",
    "edits.api": "apply_patch render_patch",
    "edits.rename.api": "rename",
    "runs.api": "compare_runs read_run render_comparison render_gantt render_report",
    "site.api": "build_site",
    "errors": "SkillgraphError",
    "model.catalog": "Catalog Kit",
    "runs.comparison": "Comparison",
    "model.config": "Config",
    "diffs.changes": "Diff",
    "model.finding": "Finding",
    "model.flow": "Flow Link Step",
    "model.graph": "Edge Graph Location",
    "model.part": "Agent Part Skill",
    "graph.needs": "Needs",
    "graph.parts": "list_parts needs render_needs render_parts",
    "edits.patch": "Patch",
    "flows.plan": "Impact Plan",
    "edits.embed.region": "Region",
    "runs.run": "Run RunStep",
    "site.built_site": "BuiltSite",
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
