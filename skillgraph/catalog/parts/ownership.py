"""Which kits each file of parts belongs to or is built into."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from skillgraph.catalog.layout import Layout, PartFile, holder_of
from skillgraph.catalog.loads import Loading, Reach, singular_owner
from skillgraph.catalog.manifests.manifest import Listed, Manifest, report_missing
from skillgraph.catalog.parts import READERS
from skillgraph.catalog.search import glob_places
from skillgraph.model import paths
from skillgraph.model.part import PART_TYPES
from skillgraph.runtimes import DEFAULT_RUNTIME, PROJECT_FILES, RUNTIMES, project_of, project_pattern


def part_files(layout: Layout, loading: Loading, type: str) -> Iterator[PartFile]:
    """Each file of one type of part, once for each kit that holds it."""
    tree, listers = layout.tree, _listers(layout, type)
    seen: dict[tuple[str, str], str] = {}
    # Most files lie side by side with nothing to tell them apart, so their kits are looked up once.
    neighbours: dict[str, list[tuple[str, str, bool]]] = {}
    owns_folder = PART_TYPES[type].owns_folder
    offered = (path for path in loading.offered[type] if not layout.is_in_skill(path))
    found = filter(layout.reads, {*listers, *READERS[type].find(layout, offered)})
    # A file comes before the links to it, so that it is known by its own path.
    for path in sorted(sorted(found), key=tree.real.__contains__):
        folder = path.rpartition("/")[0]
        above, _, name = folder.rpartition("/")
        if (
            not (owns_folder and above)
            or name == "skills"
            or path in listers
            or folder in layout.manifests_at
        ):
            kits = _kits_of(layout, type, path, listers.get(path, []))
        elif above in neighbours:
            kits = neighbours[above]
        else:
            kits = neighbours[above] = _kits_of(layout, type, path, [])
        reaches, kit_ids = loading.reaches(type, path), {kit[0] for kit in kits}
        for kit in kits:
            file = _as_loaded(PartFile(type, path, *kit), reaches, kit_ids, listers.get(path, []), loading)
            if (identity := (file.kit_id, tree.file(path))) not in seen:
                seen[identity] = path
                yield file
            elif seen[identity] != path:
                layout.links_to.setdefault((file.kit_id, seen[identity]), []).append(file)


def _as_loaded(
    file: PartFile, reaches: list[Reach], kit_ids: set[str], listers: list[Manifest], loading: Loading
) -> PartFile:
    """A file with its loads, and with the runtime and plugin that its author had in mind."""
    # Where several kits hold the file, each has its own plugin's loads.
    if others := kit_ids - {file.kit_id}:
        reaches = [e for e in reaches if not (e.load.package and e.load.package.kit_id in others)]
    ranked = sorted(reaches, key=lambda each: (not each.load.is_meant, not each.loads))
    own = [each.load for each in ranked if each.load.path == file.path]
    packaged = (each for each in own if each.package and each.is_meant and each.package.kit_id == file.kit_id)
    lister = next((each for each in listers if each.id == file.kit_id and each.kind != "kit"), None)
    runtime, plugin = None, None
    if (lead := next(packaged, None)) and lead.package:
        runtime, plugin = RUNTIMES[lead.runtime], lead.package.name
    elif lister:  # Its runtime does not follow the path, which has a finding.
        runtime, plugin = lister.runtime, lister.name
    elif pattern := project_pattern(file.type, loading.layout.root_prefix + file.path):
        runtime = PROJECT_FILES[file.type][pattern]
    else:
        runtime = singular_owner(file.type, file.path)
    lead = lead or next((e for e in own if runtime is None or e.runtime == runtime.id), None)
    if lead:
        invocation = lead.invocation
    else:
        invocation = loading.invocation(runtime or DEFAULT_RUNTIME, file.type, file.path, plugin)
    loads = tuple(each.load for each in ranked if each.loads)
    return file._replace(runtime=runtime, plugin=plugin, invocation=invocation, loads=loads)


def _listers(layout: Layout, type: str) -> dict[str, list[Manifest]]:
    """The manifests that list each file, or that define such parts themselves."""
    listers = defaultdict(list)
    for manifest in layout.manifests:
        if type in manifest.inline:
            listers[manifest.path].append(manifest)
        for entry in manifest.listed.get(type, ()):
            found: Sequence[str] = _files_listed(layout, type, entry)
            for path in found:
                listers[path].append(manifest)
            # Claude Code takes a skill's folder for a command.
            found = found or (layout.skills_under(entry.path) if type == "command" else ())
            if not found or (
                "*" in entry.path and manifest.runtime and manifest.runtime.loader.reports_missing
            ):
                message = f"There is no {PART_TYPES[type].noun} at '{entry.written}'."
                report_missing(
                    layout.tree, entry, manifest.runtime, message, "shows an error for it, and loads the rest"
                )
    return listers


def _files_listed(layout: Layout, type: str, entry: Listed) -> list[str]:
    places = glob_places(layout, entry.path)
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
