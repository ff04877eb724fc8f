"""kit.yaml, plugin.json and marketplace.json, read into one shape."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from skillgraph import limits
from skillgraph.model import paths
from skillgraph.model.document import KeyPath, as_list, as_text, field_at
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.part import PART_TYPES
from skillgraph.model.rules import kits as rules
from skillgraph.model.runtimes import RUNTIMES
from skillgraph.read.json_data import JsonLines, load_json
from skillgraph.read.text import UnreadableError, read_text
from skillgraph.read.walk import Tree
from skillgraph.read.yaml_data import load_yaml
from skillgraph.wording import nearest, shorten

# The types of part that a manifest can list, by its key for them.
_LISTED_TYPES = {each.plural: each.name for each in PART_TYPES.values()}
# The keys of kit.yaml that decide what a kit holds. Others are free.
_KIT_KEYS = ("extends", "exports", "overrides", "internal")
KIT_FILES = ("kit.yaml", "kit.yml")
# A plugin's or a marketplace's manifest, from its folder, and the runtime that reads it.
PLUGIN_FILES = {path: each.id for each in RUNTIMES.values() for path in (*each.manifests, *each.marketplaces)}
MANIFEST_NAMES = tuple({paths.last_part(path) for path in (*KIT_FILES, *PLUGIN_FILES)})


class Listed(NamedTuple):
    """A path that a manifest lists, and how to report a fault in it."""

    path: str
    written: str
    file: "ManifestFile"
    keys: KeyPath


@dataclass(eq=False)
class Manifest:
    """A claim to be a kit. A type in `only` has no parts but those `listed`."""

    kind: Literal["kit", "plugin", "entry"]
    id: str
    folder: str
    path: str
    description: str | None = None
    version: str | None = None
    runtime: str | None = None
    extends: list[str] = field(default_factory=list)
    extends_line: int | None = None
    stated_name: str | None = None
    internal: bool = False
    listed: dict[str, list[Listed]] = field(default_factory=dict)
    only: set[str] = field(default_factory=set)
    # For a marketplace entry: its `source`, and whether it owns only what it lists there.
    origin: Listed | None = None
    shares_folder: bool = False


class ManifestFile(NamedTuple):
    path: str
    line_of: Callable[..., int | None]
    findings: list[Finding]

    def report(self, rule: Rule, keys: KeyPath, message: str, suggestion: str | None = None) -> None:
        self.findings.append(rule.at(self.path, self.line_of(*keys), message, suggestion))

    def resolve(self, folder: str, written: str, keys: KeyPath) -> list[Listed]:
        path = paths.join(folder, written.replace("${CLAUDE_PLUGIN_ROOT}", "."))
        if path is None:
            self.report(
                rules.PATH_OUTSIDE_ROOT, keys, f"The path '{written}' leaves the root, and is not read."
            )
            return []
        return [Listed(path, written, self, keys)]


def is_manifest(path: str) -> bool:
    """Whether a path is one of the three kinds of manifest."""
    return paths.last_part(path) in KIT_FILES or "/".join(path.split("/")[-2:]) in PLUGIN_FILES


def kits_extended_by(kit_file: Path) -> list[str]:
    """What a kit.yaml says under `extends`."""
    data, _ = _load(Tree(str(kit_file.parent), [], {}, []), kit_file.name, [])
    return as_list(data.get("extends"))


def read_manifest(tree: Tree, path: str, root_name: str, findings: list[Finding]) -> list[Manifest]:
    """The kits that a manifest declares. An unreadable kit or plugin is still one, named after its folder."""
    data, source = _load(tree, path, findings)
    if paths.last_part(path) in KIT_FILES:
        folder = paths.parent(path)
        return [_kit(data, source, folder, paths.last_part(folder) or root_name)]
    folder = paths.parent(paths.parent(path))
    if path.endswith("marketplace.json"):
        return _marketplace(data, source, folder)
    name = as_text(data.get("name")) or paths.last_part(folder) or root_name
    return [_plugin(Manifest("plugin", name, folder, path), data, source, ())]


def _load(tree: Tree, path: str, findings: list[Finding]) -> tuple[dict[str, Any], ManifestFile]:
    source = ManifestFile(path, lambda *keys: None, findings)
    try:
        text, encoding_findings = read_text(tree.file(path), path, limits.MANIFEST_BYTES)
        findings += encoding_findings
        if path.endswith(".json"):
            data, source = load_json(text, path), source._replace(line_of=JsonLines(text).line_of)
        else:
            data, lines, _ = load_yaml(text, path, nulls=True)
            source = source._replace(line_of=lambda *keys: lines.get(keys, 1))
    except UnreadableError as error:
        findings.append(error.finding)
        return {}, source
    if data is not None and not isinstance(data, dict):
        source.report(
            rules.MANIFEST, (), "The manifest is not a mapping of keys to values, so it was not read."
        )
    return data if isinstance(data, dict) else {}, source


def _kit(data: dict[str, Any], source: ManifestFile, folder: str, name: str) -> Manifest:
    kit = Manifest(
        "kit", name, folder, source.path, as_text(data.get("description")), as_text(data.get("version"))
    )
    kit.stated_name = as_text(data.get("name"))
    _report_slips(data, _KIT_KEYS, source)
    kit.extends, kit.extends_line = as_list(data.get("extends")), source.line_of("extends")
    if data.get("extends") and not kit.extends:
        source.report(rules.MANIFEST, ("extends",), "'extends' must be the name of a kit.")
    kit.internal = str(data.get("internal")).lower() in ("true", "yes", "on")
    for section in ("exports", "overrides"):
        if not isinstance(data.get(section) or {}, dict):
            source.report(rules.MANIFEST, (section,), f"'{section}' must hold groups, such as 'skills:'.")
        _report_slips(data.get(section), tuple(_LISTED_TYPES), source, section)
        for group, type in _LISTED_TYPES.items():
            entries = field_at(data, section, group)
            if entries is None:
                continue
            if section == "exports":
                kit.only.add(type)
            listed = kit.listed.setdefault(type, [])
            for index, entry in enumerate(
                entries if isinstance(entries, list) else as_list(entries) or [entries]
            ):
                listed += _export(entry, source, folder, (section, group, index))
    return kit


def _report_slips(data: Any, keys: tuple[str, ...], source: ManifestFile, *at: str) -> None:
    """A misspelt key would change a kit in silence."""
    for written in data if isinstance(data, dict) else ():
        word = unicodedata.normalize("NFKC", str(written)).strip().lower()
        if written in keys or not any(word[:3] == key[:3] for key in keys):
            continue
        for key in nearest(word, [key for key in keys if key not in data]):
            # `external` and `imports` are other words, not slips.
            if word[:3] == key[:3] and abs(len(word) - len(key)) <= 1:
                message = f"The key '{shorten(str(written), 80)}' is not read."
                source.report(rules.MANIFEST, (*at, written), message, f"Did you mean '{key}'?")


def _export(entry: Any, source: ManifestFile, folder: str, keys: tuple[str, str, int]) -> list[Listed]:
    path = as_text(field_at(entry, "path"))
    written = path or as_text(field_at(entry, "name")) or as_text(entry)
    if written is None:
        source.report(rules.MANIFEST, keys, f"An entry of {keys[0]}.{keys[1]} has neither a name nor a path.")
        return []
    # A bare name stands for the usual place.
    base = folder if path or "/" in written else paths.join(folder, keys[1]) or ""
    return source.resolve(base, written, keys)


def _plugin(plugin: Manifest, data: dict[str, Any], source: ManifestFile, at: KeyPath) -> Manifest:
    plugin.description, plugin.version = as_text(data.get("description")), as_text(data.get("version"))
    plugin.runtime = PLUGIN_FILES["/".join(source.path.split("/")[-2:])]
    for group, type in _LISTED_TYPES.items():
        value = data.get(group)
        if value is None:
            continue
        if group == "commands" and isinstance(value, dict):  # Each is inline, or gives its file.
            for name, command in value.items():
                if file := as_text(field_at(command, "source")):
                    found = source.resolve(plugin.folder, file, (*at, group, name))
                    plugin.listed.setdefault(type, []).extend(found)
            continue
        if group != "skills":
            plugin.only.add(type)
        listed = plugin.listed.setdefault(type, [])
        for index, written in enumerate(value if isinstance(value, list) else [value]):
            if (
                group == "skills"
                and isinstance(written, str)
                and paths.join("", written) == "skills"
                and not at
            ):
                continue  # The usual folder, which generated manifests name whether or not it exists.
            if isinstance(written, str):
                listed += source.resolve(plugin.folder, written, (*at, group, index))
            else:
                source.report(
                    rules.MANIFEST, (*at, group, index), f"'{group}' must be a path or a list of paths."
                )
    return plugin


def _marketplace(data: dict[str, Any], source: ManifestFile, folder: str) -> list[Manifest]:
    entries = data.get("plugins", [])
    if not isinstance(entries, list):
        source.report(rules.MANIFEST, ("plugins",), "'plugins' must be a list.")
        return []
    plugin_root = as_text(field_at(data, "metadata", "pluginRoot"))
    found = []
    for index, entry in enumerate(entries):
        at: KeyPath = ("plugins", index)
        name, origin = as_text(field_at(entry, "name")), field_at(entry, "source")
        if name is None or not isinstance(origin, str | dict):
            source.report(rules.MANIFEST, at, "A marketplace entry needs a 'name' and a 'source'.")
        elif isinstance(origin, dict) or "://" in origin or origin.startswith(("git@", "github:")):
            source.report(
                rules.REMOTE_PLUGIN, at, f"The plugin '{name}' is hosted elsewhere, and is not read."
            )
        else:
            # Real marketplaces also repeat the plugin root in each source.
            repeated = plugin_root and f"{paths.join('', origin)}/".startswith(
                f"{paths.join('', plugin_root)}/"
            )
            written = origin
            if plugin_root and not repeated:
                written = f"{plugin_root.rstrip('/')}/{origin.removeprefix('./')}"
            for place in source.resolve(folder, written, (*at, "source")):
                plugin = _plugin(Manifest("entry", name, place.path, source.path), entry, source, at)
                plugin.origin = place
                found.append(plugin)
    folders = Counter(plugin.folder for plugin in found)
    for plugin in found:
        plugin.shares_folder = bool(plugin.listed) and (folders[plugin.folder] > 1 or plugin.folder == folder)
    return found
