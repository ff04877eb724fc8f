"""plugin.json and marketplace.json. A marketplace's local entry is one more manifest of its plugin."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.catalog.manifests.manifest import Manifest, listed_path, report_missing
from skillgraph.catalog.settings import Setting
from skillgraph.files.walk import Tree
from skillgraph.model import paths
from skillgraph.model.catalog import Marketplace, RemoteEntry
from skillgraph.model.document import as_list, field_at
from skillgraph.model.finding import Finding
from skillgraph.model.part import NAMED_TYPES, PART_TYPES, PartType
from skillgraph.model.repository import without_credentials
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes.loader import Loader
from skillgraph.runtimes.runtime import Runtime


class MarketFile(NamedTuple):
    """A marketplace as read: its `place` in its `folder`, its local `entries`, and the `names` of all."""

    marketplace: Marketplace
    setting: Setting
    runtime: Runtime
    folder: str
    place: str
    entries: list[Manifest]
    names: frozenset[str]


def read_lists(plugin: Manifest, other_findings: list[Finding]) -> Manifest:
    """Fill in a plugin's lists. Faults that cannot change the graph of skills go to `other_findings`."""
    loader = plugin.runtime.loader if plugin.runtime else Loader()
    for type in PART_TYPES.values():
        setting = plugin.setting.at(loader.list_keys.get(type.name, type.manifest_key))
        if setting.value is None:
            continue
        if type.name not in NAMED_TYPES:
            setting = setting._replace(findings=other_findings)
        listed = plugin.listed.setdefault(type.name, [])
        if type.name == "command" and isinstance(setting.value, dict):  # Each is inline, or gives its file.
            for command in map(setting.at, setting.value):
                if file := command.text("source"):
                    listed += listed_path(plugin.folder, file, command)
                elif command.text("content"):
                    plugin.inline.setdefault(type.name, []).append(command)
            continue
        # A skill that is left out stays a node, since any runtime's user can install it singly.
        is_replaced = loader.lists.get(type.name) == "replaces" and type.name in ("agent", "command")
        if is_replaced and (plugin.kind == "plugin" or loader.entry_lists == "stand in"):
            plugin.only.add(type.name)
        for item in setting.items():
            if isinstance(item.value, dict) and type.in_settings:
                plugin.inline.setdefault(type.name, []).append(item)
            elif not is_path(item, type):
                item.report(rules.MANIFEST, f"'{type.manifest_key}' must be a path or a list of paths.")
            elif type.in_settings and "://" in item.value:
                continue  # A bundle that is fetched. Its address is not ours to show.
            # Generated manifests name the usual folder of skills whether or not it exists.
            elif (plugin.kind, type.name, paths.join("", item.value)) != ("plugin", "skill", "skills"):
                listed += listed_path(plugin.folder, item.value, item)
    plugin.gathers += _under_extensions(plugin.setting.at("extensions").value)
    return plugin


def is_path(item: Setting, type: PartType) -> bool:
    """Among hooks and servers, a text with a space may be a command line, which is never to be quoted."""
    return isinstance(item.value, str) and not (type.in_settings and len(item.value.split()) > 1)


def _under_extensions(extensions: object) -> Iterator[tuple[str, str]]:
    """No runtime reads the lists under a tool's own key. They are for the build that fills the plugin."""
    for lists in extensions.values() if isinstance(extensions, dict) else ():
        for type in NAMED_TYPES:
            yield from ((type, each) for each in as_list(field_at(lists, PART_TYPES[type].manifest_key)))


def read_marketplace(
    setting: Setting,
    folder: str,
    runtime: Runtime,
    place: str,
    name: str,
    tree: Tree,
    other_findings: list[Finding],
) -> MarketFile:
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
        elif (home := _plugin_folder(source, folder, plugin_root, runtime, tree)) is not None:
            local.append(read_lists(Manifest("entry", entry_name, home, entry, runtime), other_findings))
    names = frozenset(filter(None, (entry.text("name") for entry in entries.items())))
    sharers = Counter(plugin.folder for plugin in local)
    for plugin in local:
        plugin.marketplace = name
        lists_parts = not plugin.listed.keys().isdisjoint(NAMED_TYPES)
        plugin.shares_folder = lists_parts and (sharers[plugin.folder] > 1 or plugin.folder == folder)
    description = setting.text("description") or metadata.text("description")
    owner = setting.at("owner").text("name") or setting.text("owner")
    marketplace = Marketplace(name, description, owner, runtime.id, setting.path, tuple(remote))
    return MarketFile(marketplace, setting, runtime, folder, place, local, names)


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
        # The plugin is read where its author plainly means it, whether or not a runtime finds it there.
        if ("/" not in written and written != ".") or (is_under_root and not is_there):
            written = under_root
    for place in listed_path(folder, written, source):
        if paths.files_under(tree.files, place.path):
            return place.path
        report_missing(
            tree, place, runtime, f"The plugin source '{written}' does not exist.", "cannot install it"
        )
    return None
