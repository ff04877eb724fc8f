"""Finding the manifests under a root, and reading each by its kind."""

from collections import defaultdict
from collections.abc import Callable, Container
from pathlib import Path

from skillgraph.catalog.manifests.kit_yaml import read_kit
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.manifests.plugin import MarketFile, read_lists, read_marketplace
from skillgraph.catalog.settings import Setting, read_settings
from skillgraph.files.walk import Tree
from skillgraph.model import paths
from skillgraph.model.document import as_list
from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import (
    PROJECT_FILES,
    RUNTIMES,
    SHARED_MANIFEST,
    SHARED_MARKETPLACE,
    SHARED_SCHEMA_HOST,
    project_pattern,
)
from skillgraph.runtimes.loader import AGENT_PLUGIN
from skillgraph.runtimes.runtime import Runtime

KIT_FILES = ("kit.yaml", "kit.yml")
# A plugin's or a marketplace's manifest, from its folder, and the runtime that reads it.
PLUGIN_FILES = {path: each for each in RUNTIMES.values() for path in (*each.manifests, *each.marketplaces)}
# The shared names are last, because the others' paths end as they do.
_PLACES = (*KIT_FILES, *PLUGIN_FILES, SHARED_MARKETPLACE, SHARED_MANIFEST)
_NAMES = tuple({paths.last_part(place) for place in _PLACES})


def is_settings_file(file: Path) -> bool:
    """Whether a file that is not Markdown is, by its path, a manifest or a file of parts."""
    path = file.absolute().as_posix()
    place = _place_of(path)
    if place == SHARED_MANIFEST:
        return is_shared_manifest(file)
    in_runtime_folder = any(project_pattern(type, path) for type in PROJECT_FILES if type != "skill")
    is_command = file.suffix == ".toml" and "commands" in file.absolute().parts
    return (
        place not in (None, SHARED_MARKETPLACE)
        or in_runtime_folder
        or is_command
        or file.name in ("hooks.json", "mcp.json")
    )


def is_shared_manifest(file: Path) -> bool:
    """Whether a bare plugin.json is there, and is an agent's plugin rather than another program's."""
    return SHARED_SCHEMA_HOST in (read_settings(str(file), file.name, []).text("$schema") or "")


def kits_extended_by(kit_file: Path) -> list[str]:
    """What a kit.yaml says under `extends`."""
    return as_list(read_settings(str(kit_file), kit_file.name, []).at("extends").value)


def read_manifests(
    tree: Tree, root_name: str, is_skipped: Callable[[str], bool], other_findings: list[Finding]
) -> tuple[dict[str, list[Manifest]], list[MarketFile]]:
    """The manifests of each folder, the leading one first, and the marketplaces.

    An unreadable kit or plugin is still one, named after its folder.
    """
    by_folder: dict[str, list[Manifest]] = defaultdict(list)
    marketplaces = []
    places = {path: place for path in tree.files if path.endswith(_NAMES) and (place := _place_of(path))}
    # Whether a bare plugin.json is a plugin's may rest on the others.
    for path, place in sorted(places.items(), key=lambda each: each[1] == SHARED_MANIFEST):
        if is_skipped(path):
            continue
        folder, runtime = path.removesuffix(place).rstrip("/"), PLUGIN_FILES.get(place)
        faults: list[Finding] = []
        setting = read_settings(tree.file(path), path, faults)._replace(findings=tree.findings)
        if place == SHARED_MANIFEST and SHARED_SCHEMA_HOST in (setting.text("$schema") or ""):
            place = AGENT_PLUGIN
        elif place in (SHARED_MANIFEST, SHARED_MARKETPLACE):
            if not _is_for_agents(setting, place, folder, tree, by_folder):
                continue
            # Beside another runtime's manifest or entry, it does not show whom it is for.
            runtime = None if place == SHARED_MANIFEST and folder in by_folder else _reader_of(place)
        tree.findings.extend(faults)
        if not isinstance(setting.value, dict | None):
            setting.report(
                rules.MANIFEST, "The manifest is not a mapping of keys to values, so it was not read."
            )
        folder_name = paths.last_part(folder) or root_name
        name = setting.text("name") or folder_name
        if place in KIT_FILES:
            found = [read_kit(setting, folder, folder_name, tree.file(path))]
        elif runtime and place in (*runtime.marketplaces, SHARED_MARKETPLACE):
            marketplaces.append(read_marketplace(setting, folder, runtime, place, name, tree, other_findings))
            found = marketplaces[-1].entries
        else:
            found = [read_lists(Manifest("plugin", name, folder, setting, runtime, place), other_findings)]
        for manifest in found:
            by_folder[manifest.folder].append(manifest)
    for folder, here in by_folder.items():
        _make_one_kit(here)
        # It holds only some of its repository's parts, so the two must not be read as one kit.
        is_namesake = folder and here[0].id in (root_name, *paths.parent(folder).split("/"))
        if is_namesake and any(manifest.gathers for manifest in here):
            for manifest in here:
                manifest.id += "-plugin"
    return dict(by_folder), marketplaces


def _place_of(path: str) -> str | None:
    return next((place for place in _PLACES if f"/{path}".endswith(f"/{place}")), None)


def _reader_of(place: str) -> Runtime:
    return next(e for e in RUNTIMES.values() if place in (*e.loader.manifests, *e.loader.marketplaces))


def _is_for_agents(setting: Setting, place: str, folder: str, tree: Tree, kits: Container[str]) -> bool:
    """Whether a bare plugin.json or marketplace.json is an agent's, by its shape and its neighbours."""
    if place == SHARED_MARKETPLACE:
        return (
            not folder and bool(setting.at("owner").value) and isinstance(setting.at("plugins").value, list)
        )
    if folder in kits:
        return True
    if paths.last_part(folder).startswith(".") or (setting.value and " " in (setting.text("name") or " ")):
        return False
    listed = (each for key in ("skills", "agents") for each in (key, *as_list(setting.at(key).value)))
    places = filter(None, (paths.join(folder, each) for each in listed))
    beside = (path for each in places for path in (each, *paths.files_under(tree.files, each)))
    return any(path.endswith(("/SKILL.md", ".agent.md")) for path in beside)


def _make_one_kit(here: list[Manifest]) -> None:
    """Manifests of one folder describe one kit, under the first one's ID, unless their lists divide it."""
    here.sort(key=_precedence)
    whole = [manifest for manifest in here if not manifest.shares_folder]
    for manifest in whole[1:]:
        manifest.id = whole[0].id
        if manifest.kind != whole[0].kind or manifest.runtime != whole[0].runtime:
            manifest.only.clear()  # Only the leading manifest may leave something out.


def _precedence(manifest: Manifest) -> tuple[bool, int, int]:
    """kit.yaml leads. A manifest for a further runtime must not rename a kit that has an entry already."""
    runtime = manifest.runtime
    is_further = manifest.kind != "kit" and not (runtime and runtime.in_runtime_support)
    order = list(RUNTIMES).index(runtime.id) if runtime else len(RUNTIMES)
    return is_further, ("kit", "plugin", "entry").index(manifest.kind), order
