"""Skill graphs, flow diagrams, checks and a documentation site for kits of agent skills.

The names in `__all__` are the public API. Everything else is private, and may change in any release.
Each name is imported on first use, so that a program pays only for what it calls.
"""

import ast
import inspect
import sys
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from skillgraph._version import __version__

if TYPE_CHECKING:
    from skillgraph.catalog.load import load_catalog, load_config
    from skillgraph.checks.api import check
    from skillgraph.diffs.api import diff, render_diff
    from skillgraph.diffs.changes import Diff
    from skillgraph.edits.adopt import adopt
    from skillgraph.edits.api import apply_patch
    from skillgraph.edits.embed import Region, embed
    from skillgraph.edits.init import init
    from skillgraph.edits.mend import mend
    from skillgraph.edits.patch import Patch, render_patch
    from skillgraph.edits.rename.api import rename
    from skillgraph.errors import SkillgraphError
    from skillgraph.flows.discovery import find_flows
    from skillgraph.flows.draw import render_flow
    from skillgraph.flows.impact import Impact, flow_impact
    from skillgraph.flows.plan import Plan, plan_flow
    from skillgraph.graph.api import build_graph, render_graph
    from skillgraph.graph.needs import Needs, needs, render_needs
    from skillgraph.graph.parts import list_parts, render_parts
    from skillgraph.graph.select import select_graph
    from skillgraph.graph.text import to_networkx
    from skillgraph.model.catalog import Catalog, Kit
    from skillgraph.model.config import Config
    from skillgraph.model.finding import Finding
    from skillgraph.model.flow import Flow, Link, Step
    from skillgraph.model.graph import Edge, Graph, Location
    from skillgraph.model.part import Agent, Part, Skill
    from skillgraph.runs.api import compare_runs, render_comparison, render_gantt, render_report
    from skillgraph.runs.comparison import Comparison
    from skillgraph.runs.discovery import find_runs
    from skillgraph.runs.flow_or_run import check_flows, read_flow, read_flows, read_run
    from skillgraph.runs.run import Run, RunStep
    from skillgraph.site.build import BuiltSite, build_site
    from skillgraph.usage.api import read_usage, render_usage
    from skillgraph.usage.model import Usage

__all__ = [
    "Agent", "BuiltSite", "Catalog", "Comparison", "Config", "Diff", "Edge", "Finding", "Flow", "Graph",
    "Impact", "Kit", "Link", "Location", "Needs", "Part", "Patch", "Plan", "Region", "Run", "RunStep",
    "Skill", "SkillgraphError", "Step", "Usage", "__version__", "adopt", "apply_patch", "build_graph",
    "build_site", "check", "check_flows", "compare_runs", "diff", "embed", "find_flows", "find_runs",
    "flow_impact", "init", "list_parts", "load_catalog", "load_config", "mend", "needs", "plan_flow",
    "read_flow", "read_flows", "read_run", "read_usage", "rename", "render_comparison", "render_diff",
    "render_flow", "render_gantt", "render_graph", "render_needs", "render_parts", "render_patch",
    "render_report", "render_usage", "select_graph", "to_networkx",
]  # fmt: skip


@cache
def _modules() -> dict[str, str]:
    """Where the imports above find each name. Type checkers read the same lines, so the two agree."""
    source = ast.parse(inspect.getsource(sys.modules[__name__]))
    imports = (each for node in source.body if isinstance(node, ast.If) for each in node.body)
    return {
        each.name: node.module or ""
        for node in imports
        if isinstance(node, ast.ImportFrom)
        for each in node.names
    }


def __getattr__(name: str) -> object:
    """Run the one import that gives a name."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return globals().setdefault(name, getattr(import_module(_modules()[name]), name))


def __dir__() -> list[str]:
    return list(__all__)
