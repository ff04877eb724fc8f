"""Which kits each file of parts belongs to."""

from collections import defaultdict
from collections.abc import Iterator

from skillgraph.model import paths
from skillgraph.model.part import PART_TYPES
from skillgraph.model.rules import kits as rules
from skillgraph.model.runtimes import RUNTIME_FOLDERS
from skillgraph.read.kits.layout import Layout, PartFile, holder_of
from skillgraph.read.kits.manifests import Manifest
from skillgraph.read.parts import READERS


def part_files(layout: Layout, type: str) -> Iterator[PartFile]:
    """Each file of one type of part, once for each kit that holds it."""
    tree, listers = layout.tree, _listers(layout, type)
    seen: set[tuple[str, str]] = set()
    # A file comes before the links to it, so that it is known by its own path.
    for path in sorted({*listers, *READERS[type].find(layout)}, key=lambda each: (each in tree.real, each)):
        for file in _in_each_kit(layout, type, path, listers.get(path, [])):
            if (identity := (file.kit_id, tree.file(path))) not in seen:
                seen.add(identity)
                yield file


def _listers(layout: Layout, type: str) -> dict[str, list[Manifest]]:
    """The manifests that list each file."""
    listers = defaultdict(list)
    for manifest in layout.manifests:
        for entry in manifest.listed.get(type, ()):
            found = READERS[type].find_listed(layout, entry.path)
            for path in found:
                listers[path].append(manifest)
            if not found:
                message = f"There is no {type} at '{entry.written}'."
                entry.file.report(rules.MISSING_EXPORT, entry.keys, message)
    return listers


def _in_each_kit(layout: Layout, type: str, path: str, listers: list[Manifest]) -> list[PartFile]:
    """The kits that list a file, and the nearest kit above it."""
    files = [PartFile(type, path, manifest.id, manifest.folder) for manifest in listers]
    for folder in paths.upwards(paths.parent(path)) if layout.manifests else ():
        if listers and any(manifest.folder == folder for manifest in listers):
            return files
        if folder in layout.manifests_at and (
            here := [manifest for manifest in layout.manifests_at[folder] if not manifest.shares_folder]
        ):
            # A plugin's list replaces its own folder, not the one of the project that develops it.
            exported = not any(type in manifest.only for manifest in here) or (
                here[0].kind != "kit" and _in_runtime_folder(paths.relative_to(path, folder), type)
            )
            return [*files, PartFile(type, path, here[0].id, folder, exported)]
    if files:
        return files
    home = _folder_without_manifest(layout, type, path)
    return [PartFile(type, path, paths.last_part(home) or layout.root_name, home)]


def _folder_without_manifest(layout: Layout, type: str, path: str) -> str:
    home = holder_of(path, PART_TYPES[type].plural)
    if home is not None and (
        type == "skill" or home in layout.skill_holders or _in_runtime_folder(path, type)
    ):
        return home
    return next((each for each in paths.upwards(paths.parent(path)) if each in layout.skill_holders), "")


def _in_runtime_folder(path: str, type: str) -> bool:
    """Whether a path is under `.claude/agents/` or the like."""
    return any(f"/{folder}/{PART_TYPES[type].plural}/" in f"/{path}" for folder in RUNTIME_FOLDERS)
