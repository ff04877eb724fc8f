"""Which kits each file of parts belongs to or is built into, and which runtime's layout holds it."""

from collections import defaultdict
from collections.abc import Iterator

from skillgraph.catalog.layout import Layout, PartFile, holder_of
from skillgraph.catalog.manifests.manifest import Listed, Manifest, report_missing
from skillgraph.catalog.parts import READERS
from skillgraph.files.globs import glob_matcher
from skillgraph.model import paths
from skillgraph.model.part import PART_TYPES
from skillgraph.runtimes import PROJECT_FILES, SHARED_PLUGIN_FILES, project_of, project_pattern


def part_files(layout: Layout, type: str) -> Iterator[PartFile]:
    """Each file of one type of part, once for each kit that holds it."""
    tree, listers = layout.tree, _listers(layout, type)
    seen: dict[tuple[str, str], str] = {}
    # Most files lie side by side with nothing to tell them apart, so their kits are looked up once.
    neighbours: dict[str, list[PartFile]] = {}
    owns_folder = PART_TYPES[type].owns_folder
    # A file comes before the links to it, so that it is known by its own path.
    for path in sorted(
        sorted(filter(layout.reads, {*listers, *READERS[type].find(layout)})), key=tree.real.__contains__
    ):
        folder = path.rpartition("/")[0]
        above, _, name = folder.rpartition("/")
        if (
            not (owns_folder and above)
            or name == "skills"
            or path in listers
            or folder in layout.manifests_at
        ):
            files = _in_each_kit(layout, type, path, listers.get(path, []))
        elif above in neighbours:
            files = [PartFile(type, path, *each[2:]) for each in neighbours[above]]
        else:
            files = neighbours[above] = _in_each_kit(layout, type, path, [])
        for file in files:
            if (identity := (file.kit_id, tree.file(path))) not in seen:
                seen[identity] = path
                yield file
            elif seen[identity] != path:
                layout.links_to.setdefault((file.kit_id, seen[identity]), []).append(file)


def _in_each_kit(layout: Layout, type: str, path: str, listers: list[Manifest]) -> list[PartFile]:
    pattern = project_pattern(type, layout.root_prefix + path)
    project_runtime = PROJECT_FILES[type][pattern] if pattern else None
    files = []
    for kit_id, folder, exported in _kits_of(layout, type, path, listers):
        here = layout.manifests_at.get(folder, ())
        plugin = next(
            (each for each in here if each.id == kit_id and _loads(each, type, path, listers)), None
        )
        runtime, name = (plugin.runtime, plugin.name) if plugin else (project_runtime, None)
        files.append(PartFile(type, path, kit_id, folder, exported, runtime, name))
    return files


def _listers(layout: Layout, type: str) -> dict[str, list[Manifest]]:
    """The manifests that list each file, or that define such parts themselves."""
    listers = defaultdict(list)
    for manifest in layout.manifests:
        if type in manifest.inline:
            listers[manifest.path].append(manifest)
        for entry in manifest.listed.get(type, ()):
            found = _files_listed(layout, type, entry)
            for path in found:
                listers[path].append(manifest)
            if not found:
                message = f"There is no {PART_TYPES[type].noun} at '{entry.written}'."
                report_missing(layout.tree, entry, manifest.runtime, message)
    return listers


def _files_listed(layout: Layout, type: str, entry: Listed) -> list[str]:
    places = [entry.path]
    if "*" in entry.path:
        fits, above = glob_matcher([f"/{entry.path}"]), paths.parent(entry.path.partition("*")[0])
        below = {each for path in layout.files_under(above) for each in paths.upwards(path)}
        places = [each for each in below if each and fits(each) and not fits(paths.parent(each))]
    return list({path: None for place in places for path in READERS[type].find_listed(layout, place)})


def _kits_of(layout: Layout, type: str, path: str, listers: list[Manifest]) -> list[tuple[str, str, bool]]:
    """The kits that list a file, and the nearest above it: each one's ID, folder, and if it exports it."""
    kits = [(manifest.id, manifest.folder, True) for manifest in listers]
    for folder in paths.upwards(paths.parent(path)) if layout.manifests else ():
        if listers and any(manifest.folder == folder for manifest in listers):
            return kits
        if folder in layout.manifests_at and (
            here := [manifest for manifest in layout.manifests_at[folder] if not manifest.shares_folder]
        ):
            # A plugin's list replaces its own folder, not the one of the project that develops it.
            exported = not any(type in manifest.only for manifest in here) or (
                here[0].kind != "kit" and project_of(paths.relative_to(path, folder)) is not None
            )
            return [*kits, (here[0].id, folder, exported)]
    if kits:
        return kits
    home = _folder_without_manifest(layout, type, path)
    return [(paths.last_part(home) or layout.root_name, home, True)]


def _folder_without_manifest(layout: Layout, type: str, path: str) -> str:
    home = holder_of(path, PART_TYPES[type].plural)
    if home is not None and (type == "skill" or home in layout.skill_holders):
        return home
    if type != "skill" and not layout.is_in_skill(path) and (project := project_of(path)) is not None:
        return project
    return next((each for each in paths.upwards(paths.parent(path)) if each in layout.skill_holders), "")


def _loads(manifest: Manifest, type: str, path: str, listers: list[Manifest]) -> bool:
    """Whether a file is loaded as part of a plugin: it is listed, or stands in the usual place."""
    if manifest.kind == "kit" or manifest in listers:
        return manifest.kind != "kit"
    inside = paths.relative_to(path, manifest.folder)
    for pattern in (manifest.runtime.plugin_files if manifest.runtime else SHARED_PLUGIN_FILES).get(type, ()):
        start, star, end = pattern.partition("*")
        if inside == pattern or (star and inside.startswith(start) and inside.endswith(end)):
            return True
    return False


def gathered_files(layout: Layout, manifests: list[Manifest]) -> Iterator[str]:
    """Each listed path counts from the nearest folder above the plugin that has it.

    One that leads nowhere is no fault, since only the build knows what it means.
    """
    for manifest in manifests:
        for type, written in manifest.gathers:
            # The build drops the `.agent` of `NAME.agent.md`.
            spellings = (written, written.removesuffix(".md") + ".agent.md")
            places = (
                paths.join(folder, each) for folder in paths.upwards(manifest.folder) for each in spellings
            )
            found = (READERS[type].find_listed(layout, place) for place in places if place)
            yield from next(filter(None, found), ())
