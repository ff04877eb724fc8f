"""marketplace.json: each local entry is a manifest of the plugin that it points to."""

import re
from collections import Counter

from skillgraph.catalog.manifests.manifest import Manifest, listed_path, report_missing
from skillgraph.catalog.manifests.plugin import read_lists
from skillgraph.catalog.settings_file import Setting
from skillgraph.files.walk import Tree
from skillgraph.model import paths
from skillgraph.model.finding import Finding
from skillgraph.model.marketplace import Marketplace, RemoteEntry
from skillgraph.model.repository import without_credentials
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes.runtime import Runtime


def read_marketplace(
    setting: Setting,
    folder: str,
    runtime: Runtime,
    name: str,
    tree: Tree,
    other_findings: list[Finding],
) -> tuple[Marketplace, list[Manifest]]:
    entries, metadata = setting.at("plugins"), setting.at("metadata")
    if not isinstance(entries.value or [], list):
        entries.report(rules.MANIFEST, "'plugins' must be a list.")
    plugin_root = metadata.text("pluginRoot")
    local: list[Manifest] = []
    remote: list[RemoteEntry] = []
    for entry in entries.items() if isinstance(entries.value, list) else ():
        entry_name, source = entry.text("name"), entry.at("source")
        if source.text("source") == "local":
            source = source.at("path")
        if entry_name is None or not isinstance(source.value, str | dict):
            entry.report(rules.MANIFEST, "A marketplace entry needs a 'name' and a 'source'.")
        elif isinstance(source.value, dict) or re.match("git@|github:|.*://", source.value):
            entry.report(
                rules.REMOTE_PLUGIN,
                f"The plugin '{entry_name}' is hosted elsewhere, and is not read.",
                subject=entry_name,
            )
            remote.append(RemoteEntry(entry_name, entry.text("description"), address_in(source), entry.line))
        elif (place := _plugin_folder(source, folder, plugin_root, runtime, tree)) is not None:
            local.append(read_lists(Manifest("entry", entry_name, place, entry, runtime), other_findings))
    names = frozenset(filter(None, (entry.text("name") for entry in entries.items())))
    sharers = Counter(plugin.folder for plugin in local)
    for plugin in local:
        plugin.marketplace, plugin.marketplace_entries = name, names
        lists_parts = not plugin.listed.keys().isdisjoint(("skill", "agent", "command"))
        plugin.shares_folder = lists_parts and (sharers[plugin.folder] > 1 or plugin.folder == folder)
    description = setting.text("description") or metadata.text("description")
    owner = setting.at("owner").text("name") or setting.text("owner")
    return Marketplace(name, description, owner, runtime.id, setting.path, tuple(remote)), local


def address_in(setting: Setting) -> str | None:
    """A repository or an address, given as text or as an object, without its credentials."""
    keys = ("repo", "url", "package")
    address = (
        setting.value if isinstance(setting.value, str) else next(filter(None, map(setting.text, keys)), "")
    )
    return without_credentials(address) or None


def _plugin_folder(
    source: Setting, folder: str, plugin_root: str | None, runtime: Runtime, tree: Tree
) -> str | None:
    written = source.value
    if plugin_root:
        under_root = f"{plugin_root.rstrip('/')}/{written.removeprefix('./')}"
        is_there, is_under_root = (
            paths.files_under(tree.files, paths.normalised(folder, each)) for each in (written, under_root)
        )
        if "/" not in written and written != ".":
            written = under_root
        elif is_under_root and not is_there:  # The plugin is read where its author plainly means it.
            if runtime.needs_listed_paths:
                message = (
                    f"{runtime.title} will not find '{written}': 'pluginRoot' applies only to bare names."
                )
                source.report(rules.SOURCE_NOT_BARE, message, f"Write '{under_root}'.", subject=written)
            written = under_root
    for place in listed_path(folder, written, source):
        if paths.files_under(tree.files, place.path):
            return place.path
        report_missing(tree, place, runtime, f"The plugin source '{written}' does not exist.")
    return None
