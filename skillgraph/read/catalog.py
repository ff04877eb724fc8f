"""Putting the kits together: their manifests, their own parts and what they inherit."""

from collections import defaultdict
from pathlib import Path

from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.config import Config
from skillgraph.model.finding import in_order
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.rules import kits as rules
from skillgraph.model.runtimes import RUNTIME_FOLDERS
from skillgraph.read.kits.inheritance import ancestors_of, with_inherited
from skillgraph.read.kits.layout import Layout
from skillgraph.read.kits.manifests import Manifest
from skillgraph.read.kits.naming import duplicate_names, make_parts, prefixes_of
from skillgraph.read.kits.ownership import part_files
from skillgraph.read.parts import READERS
from skillgraph.read.parts.definition import Definition
from skillgraph.read.text import UnreadableError
from skillgraph.read.walk import walk


def read_catalog(root: Path, config: Config, like: Catalog | None = None) -> Catalog:
    """Everything under a resolved root. Files that are the same in `like` share their memory with it."""
    # A root of `.claude` or `.claude/skills` is named after the project that holds it.
    named = root.parent if root.name == "skills" and root.parent.name in RUNTIME_FOLDERS else root
    name = config.name or (named.parent if named.name in RUNTIME_FOLDERS else named).name or "root"
    known = {part.source_path: part.document for part in like.parts} if like else {}
    return _CatalogBuilder(Layout(walk(root, config.exclude), name, known)).catalog(root, config)


class _CatalogBuilder:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._findings = layout, layout.findings
        self._runtimes_in_folder = _runtimes_by_folder(layout.files)
        # These two are by kit ID; the definitions by kit ID, type and whether they are exported.
        self._manifests: dict[str, list[Manifest]] = defaultdict(list)
        self._folders: dict[str, str] = {}
        self._definitions: dict[tuple[str, str, bool], list[Definition]] = defaultdict(list)
        for manifest in layout.manifests:
            self._add_manifest(manifest)
        for type in PART_TYPES:
            for file in part_files(layout, type):
                try:
                    for definition in READERS[type].read(layout, file):
                        self._add(definition)
                except UnreadableError as error:
                    self._findings.append(error.finding)

    def catalog(self, root: Path, config: Config) -> Catalog:
        leading = {kit_id: next(iter(self._manifests[kit_id]), None) for kit_id in self._folders}
        ancestors = {kit_id: ancestors_of(kit_id, leading, self._findings) for kit_id in sorted(leading)}
        extended = {ancestor for line in ancestors.values() for ancestor in line}

        kits: list[Kit] = []
        listed: list[Part] = []
        unlisted: list[Part] = []
        for kit_id, line in ancestors.items():
            held = {
                type: with_inherited([self._definitions[each, type, True] for each in (kit_id, *line)])
                for type in PART_TYPES
            }
            kit = self._kit(kit_id, line, held["skill"], internal=kit_id == "core" and kit_id in extended)
            kits.append(kit)
            for type, definitions in held.items():
                (unlisted if kit.internal else listed).extend(make_parts(kit, definitions))
                unlisted += make_parts(kit, self._definitions[kit_id, type, False])
                if PART_TYPES[type].states_name:
                    self._findings += duplicate_names(self._definitions[kit_id, type, True])
        listed.sort(key=lambda part: part.id)
        return Catalog(
            root=root,
            name=self._layout.root_name,
            config=config,
            kits=tuple(kits),
            parts=tuple(listed),
            unlisted=tuple(unlisted),
            files=tuple(self._layout.files),
            findings=in_order(self._findings),
        )

    def _add_manifest(self, manifest: Manifest) -> None:
        self._manifests[manifest.id].append(manifest)
        if self._folders.setdefault(manifest.id, manifest.folder) != manifest.folder:
            other = self._manifests[manifest.id][0].path
            message = f"The kit ID '{manifest.id}' is also given by {other}; both are read as one kit."
            self._findings.append(rules.DUPLICATE_KIT.at(manifest.path, None, message, "Rename one of them."))

    def _add(self, definition: Definition) -> None:
        file = definition.file
        self._folders.setdefault(file.kit_id, file.kit_folder)
        self._definitions[file.kit_id, file.type, file.exported].append(definition)
        if not file.exported and PART_TYPES[file.type].states_name:
            among = f"the {PART_TYPES[file.type].plural} that {self._manifests[file.kit_id][0].path} lists"
            message = f"'{definition.folder_name}' is not among {among}, so it is left out."
            self._findings.append(rules.UNEXPORTED.at(file.path, None, message))

    def _kit(
        self, kit_id: str, ancestors: tuple[str, ...], skills: list[Definition], *, internal: bool
    ) -> Kit:
        manifests, folder = self._manifests[kit_id], self._folders[kit_id]
        runtimes = {each.runtime for each in manifests if each.runtime} | self._runtimes_in_folder[folder]
        return Kit(
            id=kit_id,
            path=folder,
            manifest=manifests[0].path if manifests else None,
            is_plugin=any(manifest.kind != "kit" for manifest in manifests),
            description=next((manifest.description for manifest in manifests if manifest.description), None),
            version=next((manifest.version for manifest in manifests if manifest.version), None),
            ancestors=ancestors,
            internal=internal or any(manifest.internal for manifest in manifests),
            prefixes=prefixes_of(skills),
            runtime_support=tuple(sorted(runtimes)),
        )


def _runtimes_by_folder(files: list[str]) -> dict[str, set[str]]:
    """The runtimes whose own skills folder, such as `.claude/skills`, each folder holds."""
    runtimes = defaultdict(set)
    for path in files:
        if path.startswith(".") or "/." in path:
            for name, runtime in RUNTIME_FOLDERS.items():
                holder, found, _ = f"/{path}".partition(f"/{name}/skills/")
                if found:
                    runtimes[holder.lstrip("/")].add(runtime.id)
    return runtimes
