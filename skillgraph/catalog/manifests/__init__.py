"""Finding the manifests under a root, and reading each by its kind."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from skillgraph.catalog.manifests.kit_yaml import read_kit
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.manifests.plugin import read_lists, read_marketplace
from skillgraph.catalog.settings import read_settings
from skillgraph.files.walk import Tree
from skillgraph.model import paths
from skillgraph.model.catalog import Marketplace
from skillgraph.model.document import as_list
from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import PROJECT_FILES, RUNTIMES, SHARED_MANIFEST, SHARED_SCHEMA_HOST, project_pattern

KIT_FILES = ("kit.yaml", "kit.yml")
# A plugin's or a marketplace's manifest, from its folder, and the runtime that reads it.
PLUGIN_FILES = {path: each for each in RUNTIMES.values() for path in (*each.manifests, *each.marketplaces)}
# The shared manifest is last, because the others' paths end as it does.
_PLACES = (*KIT_FILES, *PLUGIN_FILES, SHARED_MANIFEST)
_NAMES = tuple({paths.last_part(place) for place in _PLACES})


def is_settings_file(file: Path) -> bool:
    """Whether a file that is not Markdown is, by its path, a manifest or a file of parts."""
    path = file.absolute().as_posix()
    place = _place_of(path)
    if place == SHARED_MANIFEST:
        return is_shared_manifest(file)
    in_runtime_folder = any(project_pattern(type, path) for type in PROJECT_FILES if type != "skill")
    is_command = file.suffix == ".toml" and "commands" in file.absolute().parts
    return bool(place) or in_runtime_folder or is_command or file.name in ("hooks.json", "mcp.json")


def is_shared_manifest(file: Path) -> bool:
    """Whether a bare plugin.json is there, and is an agent's plugin rather than another program's."""
    return SHARED_SCHEMA_HOST in (read_settings(str(file), file.name, []).text("$schema") or "")


def kits_extended_by(kit_file: Path) -> list[str]:
    """What a kit.yaml says under `extends`."""
    return as_list(read_settings(str(kit_file), kit_file.name, []).at("extends").value)


def read_manifests(
    tree: Tree, root_name: str, is_skipped: Callable[[str], bool], other_findings: list[Finding]
) -> tuple[dict[str, list[Manifest]], list[Marketplace]]:
    """The manifests of each folder, the leading one first, and the marketplaces.

    An unreadable kit or plugin is still one, named after its folder.
    """
    by_folder: dict[str, list[Manifest]] = defaultdict(list)
    marketplaces = []
    for path in [path for path in tree.files if path.endswith(_NAMES)]:
        place = _place_of(path)
        if place is None or is_skipped(path):
            continue
        if place == SHARED_MANIFEST and not is_shared_manifest(Path(tree.file(path))):
            continue
        setting = read_settings(tree.file(path), path, tree.findings)
        if not isinstance(setting.value, dict | None):
            setting.report(
                rules.MANIFEST, "The manifest is not a mapping of keys to values, so it was not read."
            )
        folder, runtime = path.removesuffix(place).rstrip("/"), PLUGIN_FILES.get(place)
        folder_name = paths.last_part(folder) or root_name
        name = setting.text("name") or folder_name
        if place in KIT_FILES:
            found = [read_kit(setting, folder, folder_name, tree.file(path))]
        elif runtime and place in runtime.marketplaces:
            marketplace, found = read_marketplace(setting, folder, runtime, name, tree, other_findings)
            marketplaces.append(marketplace)
        else:
            found = [read_lists(Manifest("plugin", name, folder, setting, runtime), other_findings)]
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
