"""The tools of a plugin's own server, which get other names once it is installed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.checks.installed.shared import line_at, meant_loads, once_a_file, packages_of, title_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.loading import Package
from skillgraph.model.rules import installing as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.runtimes import RUNTIMES, TOOL_PREFIX

_TOOL = re.compile(rf"(?<![\w-]){TOOL_PREFIX}([\w-]+?)(?=__|(?![\w-]))", re.ASCII)
_EFFECTS = {
    "tools": "the agent does not get the tool",
    "allowed-tools": "its user is still asked for permission",
    "disallowedTools": "the tool is not withheld",
}


def scoped_servers(catalog: Catalog, package: Package) -> dict[str, str]:
    """Each of a package's servers as it stands in a tool's name: in a project, and once installed."""
    form = RUNTIMES[package.runtime].plugin_server
    servers = (
        each.name
        for each in (catalog.handlers if form else ())
        if each.type == "mcp" and not each.path.endswith(".md") and package in packages_of(each.loads)
    )
    return {_in_tool(each): _in_tool(form.format(plugin=package.name, server=each)) for each in servers}


def _in_tool(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def unscoped_tools(index: Index, file: IndexedFile) -> Iterator[Finding]:
    return once_a_file(_unscoped_tools(index, file) if TOOL_PREFIX.encode() in file.document.utf8 else ())


def _unscoped_tools(index: Index, file: IndexedFile) -> Iterator[Finding]:
    document, loads = file.document, meant_loads(file)
    packages = [each for each in packages_of(loads) if RUNTIMES[each.runtime].plugin_server]
    if not packages:
        return
    servers, text = scoped_servers(index.catalog, packages[0]), document.text
    keys = sorted((line, keys[0]) for keys, line in document.field_lines.items() if len(keys) == 1)
    uses = [
        (found, line_at(text, found.start()))
        for found in _TOOL.finditer(text)
        if found[1] in servers and TOOL_PREFIX + servers[found[1]] not in text
    ]
    for found, line in uses:
        server, key = found[1], next((key for at, key in reversed(keys) if at <= line), "")
        effect = (
            _EFFECTS.get(str(key)) if found.start() < document.body_start and not file.is_bundled else None
        )
        rule = rules.TOOL_UNSCOPED if effect else rules.TOOL_UNSCOPED.as_note
        scoped = TOOL_PREFIX + servers[server]
        cause = f"{title_of(packages[0])} calls the tools of this plugin's server '{scoped}__...'"
        message = f"{cause}, so '{found[0]}' fits none, and {effect or 'a model must guess which is meant'}."
        advice = f"Write '{scoped}' for '{found[0]}'."
        finding = rule.at(file.path, line, message, advice, subject=server, cause=f"{cause}.")
        # Another runtime, a project or another plugin has the tool under another name, and needs that too.
        users = {(e.runtime, e.package and e.package.name) for e in file.owner.loads if e.is_meant}
        is_sole = len(users) == 1
        yield replace(finding, edits=((found.start(1), server, servers[server]),) * is_sole)
