"""Reading a root into a catalog: the walk, then each kit with its manifests and its parts."""

from collections import defaultdict
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from skillgraph.catalog.kits import ancestors_of, make_kit, misspelt_parent
from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.linked_samples import linked_samples
from skillgraph.catalog.loads import Loading
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.part_roles import PartRoles
from skillgraph.catalog.parts import READERS
from skillgraph.catalog.parts.definition import Definition, joined, with_inherited, with_loads_of_copies
from skillgraph.catalog.parts.naming import duplicate_names, make_parts, prefixes_of
from skillgraph.catalog.parts.ownership import gathered_files, part_files
from skillgraph.catalog.parts.scripts import report_missing_programs
from skillgraph.catalog.parts.skills import cut_listings
from skillgraph.catalog.roles import (
    SAMPLE_FOLDERS,
    Samples,
    StatedRoles,
    reading_faults_by_role,
    top_skill_files,
)
from skillgraph.errors import SkillgraphError
from skillgraph.files.config import read_config
from skillgraph.files.excludes import Excludes
from skillgraph.files.gate import is_foreign
from skillgraph.files.text import UnreadableError
from skillgraph.files.walk import Tree, is_inside, walk
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.config import CONFIG_NAME, Config
from skillgraph.model.finding import in_order
from skillgraph.model.part import NAMED_TYPES, PART_TYPES, Part
from skillgraph.model.rules import kits as rules
from skillgraph.model.rules.files import UNREADABLE
from skillgraph.runtimes import RUNTIME_FOLDERS


def read_catalog(root: Path, config: Config, like: Catalog | None = None) -> Catalog:
    """Everything under a resolved root. Files that are the same in `like` share their memory with it."""
    tree, excludes, faults = _walk_sources(root, config)
    catalog = _read_tree(tree, root, config, like)
    faults += catalog.config_faults
    unmatched = tuple(excludes.unmatched())
    is_plain = not (tree.real or tree.has_repositories or tree.findings)
    return replace(catalog, unmatched_excludes=unmatched, config_faults=faults, is_plain_tree=is_plain)


def without_ignored(catalog: Catalog) -> Catalog:
    """The catalog as it may go into a site or a tracked file: read again without what git ignores,
    and without the skills that links bring in from outside the project.

    Raises SkillgraphError if the root is in a work tree and git cannot be asked.
    """
    root, config = catalog.root, catalog.config
    if catalog.ignored_files is not None:
        return catalog
    from skillgraph.files.ignored import IgnoredByGit

    ignored = () if config.site.include_ignored else (IgnoredByGit(root),)
    if catalog.is_plain_tree and not any(each.may_hide_any(catalog.files) for each in ignored):
        return replace(catalog, ignored_files=0)
    whole, excludes, faults = _walk_sources(root, config)
    outside = (path for path, real in whole.real.items() if not is_inside(real, whole.root))
    foreign = tuple(sorted(path for path in outside if is_foreign(root, whole.real[path])))
    tree = walk(root, excludes, *ignored, *[partial(is_foreign, root)] * bool(foreign))
    if (tree.files, tree.findings) != (whole.files, whole.findings):
        # A kit stays internal, though the file that makes it so is ignored.
        internal = {kit.id for kit in catalog.kits if kit.internal}
        read = _read_tree(tree, root, config, catalog, internal)
        faults += read.config_faults
        catalog = replace(read, unmatched_excludes=catalog.unmatched_excludes, config_faults=faults)
    missing = len(whole.files) - len(tree.files)
    return replace(catalog, ignored_files=missing - len(foreign), foreign_files=foreign)


def _walk_sources(root: Path, config: Config) -> tuple[Tree, Excludes, tuple[str, ...]]:
    """The files that no config excludes, be it one in a folder under the root, and the faults of those."""
    excludes = Excludes(root, config)
    tree, nested, faults = walk(root, excludes), [], {}
    for path in (path for path in tree.files if path.endswith(f"/{CONFIG_NAME}")):
        try:
            nested.append(read_config(root / path))
        except SkillgraphError as error:  # It may be a sample, so it stops only what publishes.
            faults[path] = str(error)
    if any(each.exclude for each in nested):
        excludes = Excludes(root, config, nested)
        tree = walk(root, excludes)
    message = "This config has a fault, so its exclude is not applied."
    advice = "Run `skills check` beside it to see the fault."
    tree.findings.extend(UNREADABLE.at(path, None, message, advice) for path in faults)
    return tree, excludes, tuple(fault for path, fault in faults.items() if path in tree.files)


def _read_tree(
    tree: Tree, root: Path, config: Config, like: Catalog | None, internal: Container[str] = ()
) -> Catalog:
    # A root of `.claude` or `.claude/skills` is named after the project that holds it.
    inner = root.parent if root.name == "skills" and root.parent.name in RUNTIME_FOLDERS else root
    project = inner.parent if inner.name in RUNTIME_FOLDERS else root
    prefix = "".join(f"{name}/" for name in root.relative_to(project).parts)
    known = {part.source_path: part.document for part in like.parts if part.document.utf8} if like else {}
    layout_of = partial(
        Layout, root_name=config.name or project.name or "root", root_prefix=prefix, known=known
    )
    stated = StatedRoles(config, root)
    # A root that is a runtime's folder, or the `skills/` in one, holds only what is loaded.
    for names in SAMPLE_FOLDERS[-1:] if prefix else SAMPLE_FOLDERS:
        samples = Samples(tree.files, names, stated)
        while True:
            layout = _without_samples(partial(layout_of, tree), samples)
            catalog = _CatalogBuilder(layout, stated).catalog(root, config, internal)
            if sample_files := [*filter(samples.holds, tree.files)]:
                apart = layout_of(Tree(tree.root, sample_files, tree.real, []))
                catalog = replace(catalog, samples=_CatalogBuilder(apart, None).catalog(root, config, ()))
            is_repository = len(layout.skill_files) > 1 or layout.manifests or (root / ".git").exists()
            if "" in layout.skill_files and is_repository:
                owned = top_skill_files(root, catalog.files, layout.skill_files[""])
                catalog = replace(catalog, top_skill_files=owned)
            if not samples.rescue(linked_samples(catalog)):
                break
        if not sample_files or any(part.type in NAMED_TYPES or part.plugin for part in catalog.parts):
            break
    return replace(
        catalog,
        findings=in_order(reading_faults_by_role(catalog.findings, catalog)),
        graph_findings=in_order(reading_faults_by_role(catalog.graph_findings, catalog)),
    )


def _without_samples(layout_of: Callable[..., Layout], samples: Samples) -> Layout:
    """What a manifest loads is no sample, and may hold manifests that load more."""
    while True:
        layout = layout_of(reads=lambda path: not samples.holds(path))
        listed = (each for manifest in layout.manifests for own in manifest.listed.values() for each in own)
        loaded = [*layout.manifests_at, *(each.path.partition("*")[0].rstrip("/") for each in listed)]
        if not samples.rescue(loaded):
            return layout


class _CatalogBuilder:
    """With no `stated` roles, all that the layout holds are samples."""

    def __init__(self, layout: Layout, stated: StatedRoles | None) -> None:
        self._layout, self._findings = layout, layout.findings
        # These two are by kit ID; the definitions by kit ID, type and whether they are exported.
        self._manifests: dict[str, list[Manifest]] = defaultdict(list)
        self._folders: dict[str, str] = {}
        self._definitions: dict[tuple[str, str, bool], list[Definition]] = defaultdict(list)
        for manifest in layout.manifests:
            self._add_manifest(manifest)
        # Reading these in one run is faster than reading each in the midst of other work.
        for path in filter(layout.reads, READERS["skill"].find(layout, ())):
            with suppress(UnreadableError):
                layout.document(path)
        self._loading = Loading(layout)
        for type in PART_TYPES:
            for file in part_files(layout, self._loading, type):
                self._read(file)
        everything = [each for definitions in self._definitions.values() for each in definitions]
        roles = PartRoles(layout, everything, stated) if stated else None
        self._roles = roles
        loads = {(each.file.type, each.file.path): each.file.loads for each in everything}
        for key, definitions in self._definitions.items():
            definitions[:] = (roles.assign(e) if roles else e._replace(role="sample") for e in definitions)
            definitions[:] = (with_loads_of_copies(each, loads) for each in definitions)
            if PART_TYPES[key[1]].in_settings:
                definitions[:] = joined(definitions)

    def catalog(self, root: Path, config: Config, internal: Container[str]) -> Catalog:
        layout = self._layout
        leading = {kit_id: next(iter(self._manifests[kit_id]), None) for kit_id in self._folders}
        ancestors = {kit_id: ancestors_of(kit_id, leading, self._findings) for kit_id in sorted(leading)}
        extended = {ancestor for line in ancestors.values() for ancestor in line}
        runtimes = _runtimes_by_folder(layout.hidden_files)
        kit_ids = {manifest.name: manifest.id for manifest in layout.manifests}

        kits: list[Kit] = []
        listed: list[Part] = []
        unlisted: list[Part] = []
        for kit_id, line in ancestors.items():
            held = {
                type: with_inherited([self._definitions[each, type, True] for each in (kit_id, *line)])
                for type in PART_TYPES
            }
            folder = self._folder_of(kit_id)
            kit = make_kit(
                kit_id,
                folder,
                self._manifests[kit_id],
                ancestors=line,
                internal=kit_id in internal or (kit_id == "core" and kit_id in extended),
                prefixes=prefixes_of(held["skill"]),
                project_runtimes=runtimes[folder],
                kit_ids=kit_ids,
                gathered=tuple(dict.fromkeys(gathered_files(layout, self._manifests[kit_id]))),
            )
            if kit_id == "core" and not (kit.internal or kit.doubt):
                kit = replace(kit, doubt=misspelt_parent(kit_id, leading[kit_id], self._findings))
            kits.append(kit)
            for part in make_parts(kit, held):
                (unlisted if kit.internal or part.role == "copy" else listed).append(part)
            unlisted += make_parts(kit, {type: self._definitions[kit_id, type, False] for type in PART_TYPES})
            for type in PART_TYPES.values():
                if type.states_name:
                    self._findings += duplicate_names(self._definitions[kit_id, type.name, True])
        own = [each for definitions in self._definitions.values() for each in definitions]
        layout.other_findings += self._loading.strays({layout.tree.file(each.file.path) for each in own})
        layout.other_findings += cut_listings(own)
        for package in self._loading.packages:
            report_missing_programs(layout, package)
        listed.sort(key=lambda part: part.id)
        return Catalog(
            root=root,
            name=layout.root_name,
            config=config,
            kits=tuple(kits),
            marketplaces=tuple(each.marketplace for each in layout.market_files),
            packages=tuple(self._loading.packages),
            handlers=tuple(layout.handlers),
            loads=tuple(self._loading.loads),
            parts=tuple(listed),
            unlisted=tuple(unlisted),
            translations=self._roles.translations if self._roles else frozenset(),
            compared=frozenset(self._roles.compared if self._roles else ()),
            files=tuple(layout.files),
            findings=in_order([*self._findings, *layout.other_findings]),
            graph_findings=in_order(self._findings),
            config_faults=tuple(layout.lock_faults),
        )

    def _folder_of(self, kit_id: str) -> str:
        """A plugin with no skills may have the name of its repository, which holds them."""
        homes = [e.file.kit_folder for e in self._definitions[kit_id, "skill", True] if e.role != "copy"]
        own = self._folders[kit_id]
        has_parts = any(
            e.file.plugin for t in ("command", "agent") for e in self._definitions[kit_id, t, True]
        )
        return own if own in homes or not homes or has_parts else homes[0]

    def _add_manifest(self, manifest: Manifest) -> None:
        self._manifests[manifest.id].append(manifest)
        if self._folders.setdefault(manifest.id, manifest.folder) != manifest.folder:
            other, file = self._manifests[manifest.id][0].path, self._layout.tree.file
            if any(file(each.path) == file(manifest.path) for each in self._manifests[manifest.id][:-1]):
                return  # A symbolic link reaches the same plugin again.
            # A build may make a folder for each runtime, or one from the manifest at the top.
            apart = [each for each in self._manifests[manifest.id] if each.folder != manifest.folder]
            clashes = manifest.folder and any(e.folder and e.runtime is manifest.runtime for e in apart)
            rule = rules.DUPLICATE_KIT if clashes else rules.DUPLICATE_KIT.as_note
            message = f"The kit ID '{manifest.id}' is also given by {other}; both are read as one kit."
            self._findings.append(
                rule.at(manifest.path, None, message, "Rename one of them.", subject=manifest.id)
            )

    def _read(self, file: PartFile) -> None:
        type, layout = PART_TYPES[file.type], self._layout
        try:
            definitions = list(READERS[file.type].read(layout, file))
        except UnreadableError as error:
            (layout.findings if type.states_name else layout.other_findings).append(error.finding)
            return
        if not definitions:
            return
        self._folders.setdefault(file.kit_id, file.kit_folder)
        self._definitions[file.kit_id, file.type, file.exported] += definitions
        if not file.exported and type.states_name:
            among = f"the {type.plural} that {self._manifests[file.kit_id][0].path} lists"
            message = f"'{definitions[0].folder_name}' is not among {among}, so it is left out."
            self._findings.append(rules.UNEXPORTED.at(file.path, None, message, subject=definitions[0].name))
        for inner in () if type.in_settings else layout.frontmatter_settings.get(file.path, ()):
            loads = file.loads[:1]  # Frontmatter's hooks and servers are written for one runtime.
            self._read(file._replace(type=inner, invocation=None, loads=loads))


def _runtimes_by_folder(hidden_files: list[str]) -> dict[str, set[str]]:
    """The runtimes whose own skills folder, such as `.claude/skills`, each folder holds."""
    runtimes = defaultdict(set)
    for above in {f"/{path}".partition("/skills/")[0] for path in hidden_files if "/skills/" in path}:
        holder, _, name = above.rpartition("/")
        if name in RUNTIME_FOLDERS:
            runtimes[holder[1:]].add(RUNTIME_FOLDERS[name].id)
    return runtimes
