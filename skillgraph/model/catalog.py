"""Everything found under a root. Paths are relative to the root, with forward slashes."""

import os
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from skillgraph.model.config import CONFIG_NAME, Config
from skillgraph.model.finding import Finding
from skillgraph.model.handlers import Handler
from skillgraph.model.loading import Load, Package
from skillgraph.model.part import Part, Role
from skillgraph.model.paths import files_under, is_markdown, last_part, parent, upwards


class MarketplaceEntry(NamedTuple):
    """A kit as a marketplace lists it. It is installed as `name@marketplace`."""

    name: str
    marketplace: str
    runtime: str


class RemoteEntry(NamedTuple):
    """A plugin that is hosted elsewhere. `source` is its repository, package or address."""

    name: str
    description: str | None
    source: str | None
    line: int


class Marketplace(NamedTuple):
    """A marketplace.json. Its local entries are on the kits that they list."""

    name: str
    description: str | None
    owner: str | None
    runtime: str
    path: str
    remote_entries: tuple[RemoteEntry, ...]


class Dependency(NamedTuple):
    """A kit that a plugin needs, and the place in a manifest that says so."""

    kit_id: str
    path: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Kit:
    """A group of skills. `ancestors` are the kits it inherits from, nearest first."""

    id: str
    path: str
    manifest: str | None = None
    is_plugin: bool = False
    description: str | None = None
    version: str | None = None
    ancestors: tuple[str, ...] = ()
    internal: bool = False
    prefixes: tuple[str, ...] = ()
    runtime_support: tuple[str, ...] = ()
    # Every runtime that its manifests and skill folders show, also those that `runtime_support` never names.
    runtimes: tuple[str, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    # The names of the plugins that it needs and that are not under the root.
    outside_dependencies: tuple[str, ...] = ()
    entries: tuple[MarketplaceEntry, ...] = ()
    # The files of the parts that a build copies into the plugin. They stay parts of their own kits.
    gathered: tuple[str, ...] = ()
    author: str | None = None
    license: str | None = None
    category: str | None = None
    keywords: tuple[str, ...] = ()
    homepage: str | None = None
    repository: str | None = None
    # A fault in a kit.yaml that may hide that this kit, or one that it extends, is internal.
    doubt: Finding | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class Catalog:
    """The kits under a root, and what went wrong in reading them.

    `parts` are sorted by id. `unlisted` holds those that exist but are no nodes of any graph: an internal
    kit's own, copies, and ones that a manifest does not export.
    `files` is every file seen, sorted.
    """

    root: Path
    name: str
    config: Config
    kits: tuple[Kit, ...] = ()
    marketplaces: tuple[Marketplace, ...] = ()
    # The plugins as each runtime installs them, and all that is loaded from those and from projects.
    packages: tuple[Package, ...] = field(default=(), repr=False)
    loads: tuple[Load, ...] = field(default=(), repr=False)
    handlers: tuple[Handler, ...] = field(default=(), repr=False)
    parts: tuple[Part, ...] = ()
    unlisted: tuple[Part, ...] = ()
    # The parts and kits of fixtures, templates and examples, read apart from the rest.
    samples: "Catalog | None" = field(default=None, repr=False)
    # The folders that hold a translation of other parts.
    translations: frozenset[str] = field(default=frozenset(), repr=False)
    # The files of namesakes, whose texts decide whether one is a copy of another.
    compared: frozenset[str] = field(default=frozenset(), repr=False)
    files: tuple[str, ...] = field(default=(), repr=False)
    findings: tuple[Finding, ...] = ()
    # Those of `findings` that bear on the graph of skills and agents.
    graph_findings: tuple[Finding, ...] = field(default=(), repr=False)
    # Where a SKILL.md is at the top of a repository: the only files that are that skill's.
    top_skill_files: frozenset[str] | None = field(default=None, repr=False)
    # The patterns of `exclude` that match nothing. They are about the config, and so in no diff or site.
    unmatched_excludes: tuple[Finding, ...] = field(default=(), repr=False)
    # What is wrong with each config or lock file under the root that could not be read.
    config_faults: tuple[str, ...] = field(default=(), repr=False)
    # Whether the walk met no link, no inner repository and no fault, so that `files` is all there is to it.
    is_plain_tree: bool = field(default=False, repr=False)
    # How many files are missing because git ignores them. None if git was not asked.
    ignored_files: int | None = field(default=None, repr=False)
    # The files that are missing because they are links to somewhere outside the project.
    foreign_files: tuple[str, ...] = field(default=(), repr=False)

    def has_file(self, path: str) -> bool:
        return self.files[(place := bisect_left(self.files, path)) : place + 1] == (path,)

    @cached_property
    def readmes(self) -> list[str]:
        """The READMEs of the root and of its kits, with their translations."""
        folders = {"", *(kit.path for kit in self.kits)}
        return [
            path
            for path in self.files
            if "EADME" in path or "eadme" in path
            if parent(path) in folders and last_part(path).lower().startswith("readme") and is_markdown(path)
        ]

    @property
    def config_path(self) -> str:
        """The path of the config from the root, which it may lie above; or where one would be read."""
        file = self.config.file or self.root / CONFIG_NAME
        return os.path.relpath(file, self.root).replace(os.sep, "/")

    def of_type(self, *types: str) -> tuple[Part, ...]:
        """The parts of these types."""
        return tuple(part for part in self.parts if part.type in types)

    @cached_property
    def skills(self) -> tuple[Part, ...]:
        return self.of_type("skill")

    @cached_property
    def agents(self) -> tuple[Part, ...]:
        return self.of_type("agent")

    @cached_property
    def commands(self) -> tuple[Part, ...]:
        return self.of_type("command")

    @cached_property
    def kits_by_id(self) -> dict[str, Kit]:
        return {kit.id: kit for kit in self.kits}

    @cached_property
    def copies(self) -> tuple[Part, ...]:
        """The mirrors and translations. A symbolic link is only a path in its original's `copies`."""
        return tuple(part for part in self.unlisted if part.role == "copy")

    def original_of(self, part: Part) -> Part | None:
        """The part that a copy is folded into, if that is still there. Any other part is its own."""
        return self._by_path.get(part.original or "") if part.role == "copy" else part

    def role_at(self, path: str) -> Role | None:
        """The role of the part that a file defines or is bundled with, or of a sample plugin around it."""
        part = self.part_at(path)
        if part and (part.folder or part.source_path == path):
            return part.role
        return next((self._foreign[each] for each in upwards(path) if each in self._foreign), None)

    @cached_property
    def has_only_its_own(self) -> bool:
        """Whether no path is a copy's, a sample's or an installed part's."""
        return not self._foreign and all(
            each.role in ("shipped", "project") for each in self._by_path.values()
        )

    def part_at(self, path: str) -> Part | None:
        """The part that a file defines or is bundled with."""
        if path in self._by_path or (folder := self.skill_folder_of(path)) is None:
            return self._by_path.get(path)
        return self._by_path[folder]

    @cached_property
    def _by_path(self) -> dict[str, Part]:
        """By its file and by a skill's folder, each part in the kit where it is at home."""
        parts = sorted(
            (*self.parts, *self.unlisted),
            key=lambda each: (not each.inherited_from, bool(each.document.utf8)),
        )
        return {part.source_path: part for part in parts} | {p.folder: p for p in parts if p.owns_folder}

    @cached_property
    def _foreign(self) -> dict[str, Role]:
        """The folders and files of samples, and the folders of installed plugins."""
        ours = {part.kit_id for part in (*self.parts, *self.unlisted) if part.role != "installed"}
        theirs = {part.kit_id for part in self.parts} - ours
        places: dict[str, Role] = {k.path: "installed" for k in self.kits if k.manifest and k.id in theirs}
        if self.samples:
            places |= dict.fromkeys(self.samples._by_path, "sample")
            places |= {kit.path: "sample" for kit in self.samples.kits if kit.manifest}
        places.pop("", None)
        return places

    def files_of(self, part: Part) -> list[str]:
        """The files bundled with a skill: all in its folder but its SKILL.md and skills nested in it."""
        return [
            path
            for path in (files_under(self.files, part.folder) if part.owns_folder else ())
            if path != part.source_path and self.skill_folder_of(path) == part.folder
        ]

    def skill_folder_of(self, path: str) -> str | None:
        """The folder of the nearest skill that holds a path."""
        folder = path
        while folder:
            folder = folder.rpartition("/")[0]
            if folder in self._skill_folders and (
                folder or self.top_skill_files is None or path in self.top_skill_files
            ):
                return folder
        return None

    @cached_property
    def _skill_folders(self) -> frozenset[str]:
        return frozenset(each.folder for each in (*self.parts, *self.unlisted) if each.owns_folder)
