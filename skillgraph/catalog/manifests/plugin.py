"""What a plugin's manifest lists. An entry of a marketplace has the same keys."""

from collections.abc import Iterator

from skillgraph.catalog.manifests.manifest import Manifest, listed_path
from skillgraph.model import paths
from skillgraph.model.document import as_list, field_at
from skillgraph.model.finding import Finding
from skillgraph.model.part import PART_TYPES
from skillgraph.model.rules import kits as rules

# A list of these replaces the usual folder. Any other adds to it.
_REPLACING = ("agent", "command")


def read_lists(plugin: Manifest, other_findings: list[Finding]) -> Manifest:
    """Fill in a plugin's lists. Faults that cannot change the graph of skills go to `other_findings`."""
    for type in PART_TYPES.values():
        setting = plugin.setting.at(type.manifest_key)
        if setting.value is None:
            continue
        if type.name not in ("skill", *_REPLACING):
            setting = setting._replace(findings=other_findings)
        listed = plugin.listed.setdefault(type.name, [])
        if type.name == "command" and isinstance(setting.value, dict):  # Each is inline, or gives its file.
            for command in map(setting.at, setting.value):
                if file := command.text("source"):
                    listed += listed_path(plugin.folder, file, command)
            continue
        if type.name in _REPLACING:
            plugin.only.add(type.name)
        for item in setting.items():
            if isinstance(item.value, dict) and type.in_settings:
                plugin.inline.setdefault(type.name, []).append(item)
            elif not isinstance(item.value, str):
                item.report(rules.MANIFEST, f"'{type.manifest_key}' must be a path or a list of paths.")
            elif type.in_settings and "://" in item.value:
                continue  # A bundle that is fetched. Its address is not ours to show.
            # Generated manifests name the usual folder of skills whether or not it exists.
            elif (plugin.kind, type.name, paths.join("", item.value)) != ("plugin", "skill", "skills"):
                listed += listed_path(plugin.folder, item.value, item)
    plugin.gathers += _under_extensions(plugin.setting.at("extensions").value)
    return plugin


def _under_extensions(extensions: object) -> Iterator[tuple[str, str]]:
    """No runtime reads the lists under a tool's own key. They are for the build that fills the plugin."""
    for lists in extensions.values() if isinstance(extensions, dict) else ():
        for type in ("skill", *_REPLACING):
            yield from ((type, each) for each in as_list(field_at(lists, PART_TYPES[type].manifest_key)))
