"""The command in a marker of `skills embed`, and the Markdown that it gives.

A marker is data from a repository, so it may only choose what to show, from the catalog's own files.
"""

import argparse
import os
import shlex
from argparse import Namespace
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NoReturn

from skillgraph.catalog.build import read_catalog
from skillgraph.catalog.load import publishable
from skillgraph.edits.api import top_of
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import is_hidden, project_of
from skillgraph.flows.discovery import find_flows
from skillgraph.graph.api import build_graph, graph_output
from skillgraph.graph.main_line_picture import main_line_picture
from skillgraph.graph.needs import needs, needs_markdown, render_needs
from skillgraph.graph.parts import list_parts, render_parts
from skillgraph.graph.select import match_nodes, near_names, select_graph
from skillgraph.model.catalog import Catalog
from skillgraph.model.flow import Flow
from skillgraph.model.graph import EDGE_KINDS
from skillgraph.model.part import PART_TYPES, ROLES
from skillgraph.model.paths import normalised
from skillgraph.output.markdown import fence
from skillgraph.output.picture.formats import draw
from skillgraph.runs.api import draw_flow_or_run
from skillgraph.runs.discovery import find_runs
from skillgraph.runs.flow_or_run import part_index
from skillgraph.runs.run import Run
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import did_you_mean, shorten

Content = tuple[str, tuple[str, ...]]
# The name of a kit that would otherwise take that of the clone's folder.
_ANY_CLONE = "this repository"


def whole_number(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number


_FLAG: dict[str, Any] = {"action": "store_true"}
_ROLES: dict[str, Any] = {"action": "append", "default": [], "choices": (*ROLES, "all")}
_TYPES: dict[str, Any] = {"action": "append", "default": [], "choices": PART_TYPES}
_CHOICE_OF_PARTS: dict[str, dict[str, Any]] = {
    "--kit": {},
    "--type": _TYPES,
    "--role": _ROLES,
    "--runtime": {"choices": RUNTIMES},
    "--tag": {"action": "append", "default": []},
}
# All but `count` and `--whole` are as on the command line. None names a file to write, or shows a value that
# may be secret.
MARKER_COMMANDS: dict[str, dict[str, dict[str, Any]]] = {
    "graph": {
        **dict.fromkeys(("--all", "--heuristic", "--agents", "--upstream", "--downstream", "--whole"), _FLAG),
        "--kit": {},
        "--type": _TYPES,
        "--role": _ROLES,
        "--runtime": {"choices": RUNTIMES},
        "--edge-kind": {"action": "append", "default": [], "choices": EDGE_KINDS},
        "--skill": {},
        "--depth": {"type": whole_number},
        "--format": {"choices": ["mermaid"]},
    },
    "list": {**_CHOICE_OF_PARTS, "--format": {"choices": ["markdown"]}},
    "count": _CHOICE_OF_PARTS,
    "needs": {
        "PART": {"nargs": "+"},
        "--reverse": _FLAG,
        "--declared": _FLAG,
        "--depth": {"type": whole_number},
        "--format": {"choices": ["markdown", "mermaid"]},
    },
    "diagram": {
        "PATH": {},
        "--focus": {},
        "--depth": {"type": whole_number},
        "--part": {"type": whole_number},
        "--format": {"choices": ["mermaid"]},
    },
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        flags = ", ".join(MARKER_COMMANDS[self.prog])
        raise SkillgraphError(
            f"In a marker, {self.prog} takes {flags}: {shorten(message, 200)}.", "bad_marker"
        )


def parse_command(command: str) -> argparse.Namespace:
    """A marker's arguments by their names, and its command as `name`. Raises SkillgraphError."""
    try:
        name, *arguments = shlex.split(command.replace("\\", "/")) or [""]
    except ValueError:
        raise SkillgraphError("A quote in the marker is never closed.", "bad_marker") from None
    if name not in MARKER_COMMANDS:
        message = f"A marker can name {', '.join(MARKER_COMMANDS)}, but not '{shorten(name, 40)}'."
        raise SkillgraphError(message, "bad_marker")
    return _parser(name).parse_args(arguments, argparse.Namespace(name=name))


@cache
def _parser(name: str) -> _Parser:
    parser = _Parser(name, add_help=False, allow_abbrev=False)
    for argument, settings in MARKER_COMMANDS[name].items():
        parser.add_argument(argument, **settings)
    return parser


class RegionContents:
    """The Markdown for each marker, the same whatever the clone's folder is called."""

    def __init__(self, catalog: Catalog) -> None:
        self._given = _Commands(publishable(catalog))
        is_named_by_clone = not catalog.config.name and catalog.name == top_of(catalog.root).name
        self._folder_name = catalog.name if is_named_by_clone else None

    @cached_property
    def _unnamed(self) -> "_Commands":
        catalog = self._given.catalog
        config = replace(catalog.config, name=_ANY_CLONE)
        return _Commands(publishable(read_catalog(catalog.root, config, catalog)))

    def of(self, command: str, folder: Path, *, inline: bool) -> Content:
        """The Markdown for a marker's command in a file of `folder`, and any warnings."""
        given = parse_command(command)
        if inline and given.name != "count":
            message = f"Only count can be inline. For {given.name}, put each marker alone on one line."
            raise SkillgraphError(message, "bad_marker")
        if self._folder_name is None:
            return self._given.of(given, folder)
        try:
            return self._unnamed.of(given, folder)
        except SkillgraphError:
            text, warnings = self._given.of(given, folder)
        warning = f"This marker names the folder '{self._folder_name}', which a clone may not have."
        return text, (*warnings, f"{warning} Set name in skillgraph.toml.")


class _Commands:
    """What each command gives for one catalog. Regions that ask for the same graph share it."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._whole_graph = cache(lambda **choices: build_graph(catalog, **choices))
        self._flows = cache(lambda: find_flows(catalog))

    def of(self, given: Namespace, folder: Path) -> Content:
        ways = {
            "graph": self._graph,
            "list": self._list,
            "count": self._list,
            "needs": self._needs,
            "diagram": self._diagram,
        }
        return ways[given.name](given, folder)

    def _graph(self, given: Namespace, folder: Path) -> Content:
        if given.skill is None and (given.depth is not None or given.upstream or given.downstream):
            raise SkillgraphError(
                "--depth, --upstream and --downstream narrow --skill: give it too.", "bad_marker"
            )
        whole = self._whole_graph(
            heuristic=given.heuristic,
            agents=given.agents,
            all_parts=given.all,
            roles=tuple(given.role),
            runtime=given.runtime,
        )
        graph = select_graph(whole, kit=given.kit, types=given.type, edge_kinds=given.edge_kind)
        # `graph` itself goes on with the whole graph, which here would hide a rename.
        if given.skill is not None and not match_nodes(graph.nodes, given.skill):
            message = f"No part of this graph matches '{shorten(given.skill, 80)}'."
            raise SkillgraphError(message + near_names(graph.nodes, given.skill), "unknown_skill")
        graph = select_graph(
            graph, skill=given.skill, depth=given.depth, upstream=given.upstream, downstream=given.downstream
        )
        picture = None if given.whole or given.skill else main_line_picture(graph)
        text, notes = draw(picture, "mermaid") if picture else graph_output(graph, "mermaid")
        return fence(text, "mermaid"), (*graph.warnings[len(whole.warnings) :], *notes)

    def _list(self, given: Namespace, folder: Path) -> Content:
        parts = list_parts(
            self.catalog,
            kit=given.kit,
            types=given.type,
            tags=given.tag,
            roles=given.role,
            runtime=given.runtime,
        )
        if given.name == "count":
            return str(len(parts.nodes)), ()
        text = render_parts(parts, format="markdown", link_base=_relative_path(folder, self.catalog.root))
        return text, () if parts.nodes else ("No part fits, so the table is empty.",)

    def _needs(self, given: Namespace, folder: Path) -> Content:
        result = needs(
            self.catalog, given.PART, reverse=given.reverse, declared=given.declared, depth=given.depth
        )
        if given.format == "mermaid":
            return fence(render_needs(result, format="mermaid"), "mermaid"), result.warnings
        return needs_markdown(result, link_base=_relative_path(folder, self.catalog.root)), result.warnings

    def _diagram(self, given: Namespace, folder: Path) -> Content:
        if given.depth is not None and given.focus is None:
            raise SkillgraphError("--depth needs --focus.", "bad_marker")
        subjects = self._subjects_at(given.PATH, folder)
        subject = subjects[part_index(given.PATH, len(subjects), 1 if given.part is None else given.part)]
        drawing = draw_flow_or_run(subject, "mermaid", given.focus, 1 if given.depth is None else given.depth)
        return fence(drawing.text, "mermaid"), drawing.notes

    def _subjects_at(self, written: str, folder: Path) -> list[Flow] | list[Run]:
        """The path only chooses among what was found under the root. It is never opened."""
        root, found = self.catalog.root, self._flows()
        for start in (folder, root, project_of(root)):
            path = _relative_path(root, start / written)
            if is_hidden(path):
                continue
            places = {normalised("", path).lower(), normalised(path, "skill.md").lower()}
            if flows := [flow for flow in found.flows if flow.path.lower() in places]:
                return flows
            if path in found.states:
                runs = find_runs(self.catalog, flows=found).runs
                if runs := tuple(run for run in runs if run.path == path):
                    return list(runs)
        known = {_relative_path(folder, root / flow.path) for flow in found.flows if not is_hidden(flow.path)}
        message = f"'{shorten(written, 200)}' is no flow or run under the root."
        raise SkillgraphError(" ".join(filter(None, [message, did_you_mean(written, known)])), "not_a_flow")


def _relative_path(start: Path, end: Path) -> str:
    return Path(os.path.relpath(end, start)).as_posix()
