"""Whose each part is: shipped, the project's own, installed from elsewhere, or a copy of another.

The evidence counts in this order: the config, lock files, what the root's manifests load, and last the names
of folders. Samples are set apart before any part is read, in `roles.py`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.roles import StatedRoles, is_project_file, language_of
from skillgraph.catalog.settings import read_settings
from skillgraph.model import paths
from skillgraph.model.document import as_list
from skillgraph.model.part import NAMED_TYPES, Role
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import project_pattern
from skillgraph.runtimes.installers import APM_LOCK, APM_MODULES, SKILLS_LOCK

# Two namesakes with less of their text in common are two parts, unless a whole folder mirrors another.
_LEAST_SHARED_LINES = 0.5
_FEWEST_IN_A_MIRROR = 3
# A thousand kits may share a name. The likeliest originals come first, and only those are compared.
_MOST_COMPARED = 40


class PartRoles:
    """The roles of all that a layout defines. `Catalog` explains `translations` and `compared`."""

    def __init__(self, layout: Layout, definitions: Sequence[Definition], stated: StatedRoles) -> None:
        self._layout, self._stated = layout, stated
        self._kit_yaml = {each.id for each in layout.manifests if each.kind == "kit"}
        self._locked = frozenset(_locked_places(layout))
        named = [each for each in definitions if each.file.type in NAMED_TYPES]
        self._has_package = self._offers_a_package(definitions)

        groups: dict[tuple[str, str], list[Definition]] = defaultdict(list)
        for each in named:
            groups[each.file.type, each.folder_name].append(each)
            # A build for another runtime may put a prefix before the folder's name.
            if each.name != each.folder_name and each.folder_name.endswith(f"-{each.name}"):
                groups[each.file.type, each.name].append(each)
        namesakes = [same for same in groups.values() if len(same) > 1]
        # The parts in each tree, and the skills right in each folder, by type and name.
        self._held: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for each in named if namesakes else ():
            for folder in (each.file.tree, _shelf(each.file)):
                self._held[folder].add((each.file.type, each.folder_name))
        self.translations = frozenset(self._translations(named))

        # By the kit and path of a copy, and by the path of an original.
        self._originals: dict[tuple[str, str], str] = {}
        self._copies: dict[str, list[str]] = defaultdict(list)
        self.compared: set[str] = set()
        for same in namesakes:
            self._fold(same)

    def assign(self, definition: Definition) -> Definition:
        """A definition with its role, and with its copies or its original."""
        file = definition.file
        role, original = self._role(file), self._originals.get((file.kit_id, file.path))
        copies = [each.path for each in self._layout.links_to.get((file.kit_id, file.path), ())]
        if file.type in NAMED_TYPES:
            copies += self._copies.get(file.path, ())
        if original:
            return definition._replace(role="copy", original=original)
        if role == "shipped" and not copies:
            return definition
        return definition._replace(role=role, copies=tuple(sorted({*copies})))

    def _role(self, file: PartFile) -> Role:
        if stated := self._stated.of(file.path):
            return stated
        if self._is_installed(file):
            return "installed"
        if self.translations and file.tree in self.translations:
            return "copy"
        return "project" if self._has_package and self._is_for_contributors(file) else "shipped"

    def _is_installed(self, file: PartFile) -> bool:
        if APM_MODULES in file.path and APM_MODULES in file.path.split("/"):
            return True
        return bool(self._locked) and not self._locked.isdisjoint(paths.upwards(file.path))

    def _is_packaged(self, file: PartFile) -> bool:
        return bool(file.plugin) or file.kit_id in self._kit_yaml

    def _is_for_contributors(self, file: PartFile) -> bool:
        """Whether only those who work in the checkout get a file, by any path to it."""
        return all(
            not self._is_packaged(each)
            and not self._layout.root_prefix
            and (is_project_file(each.path) or project_pattern(each.type, each.path))
            for each in (file, *self._layout.links_to.get((file.kit_id, file.path), ()))
        )

    def _offers_a_package(self, definitions: Sequence[Definition]) -> bool:
        """A plugin, a kit or a folder of skills. One stray SKILL.md among a project's own skills is none."""
        balance = 0
        for file in (each.file for each in definitions if each.file.type != "instructions"):
            if self._is_installed(file) or self._stated.of(file.path) not in (None, "shipped"):
                continue
            if self._is_packaged(file):
                return True
            if file.type == "skill":
                is_offered = not self._is_for_contributors(file)
                if is_offered and (file.path.count("/") < 2 or "/skills/" in f"/{file.path}"):
                    return True
                balance += 1 if is_offered else -1
        return balance > 0

    def _mirrors(self, folder: str, other: str, fewest: int = _FEWEST_IN_A_MIRROR) -> bool:
        """Whether most of the parts in a folder have a namesake in another."""
        shared = len(self._held[folder] & self._held[other])
        return shared >= fewest and shared * 2 >= len(self._held[folder])

    def _translations(self, named: Sequence[Definition]) -> Iterator[str]:
        """`docs/ja` says that it is one. `qa` must also repeat the parts of a folder above it."""
        trees = {each.file.tree for each in named}
        loaded = {each.file.tree for each in named if each.file.plugin}
        certain = {tree for tree in trees - loaded if language_of(tree) == "certain"}
        if certain and any(each.file.tree not in certain for each in named):
            yield from certain - self._layout.manifests_at.keys()
        for tree in trees - loaded:
            if language_of(tree) == "possible":
                above = paths.upwards(paths.parent(tree))
                yield from [tree] * any(self._mirrors(tree, each, 1) for each in above)

    def _fold(self, namesakes: list[Definition]) -> None:
        originals: list[Definition] = []
        in_kit: dict[str, list[Definition]] = defaultdict(list)
        for each in sorted(namesakes, key=lambda each: self._standing(each.file)):
            file = each.file
            if (file.kit_id, file.path) in self._originals:
                continue
            # Two plugins that each ship a part of one name keep both.
            stays_in_kit = self._is_packaged(file) and self._stated.of(file.path) != "copy"
            candidates = (
                in_kit[file.kit_id][:_MOST_COMPARED] + originals[: 0 if stays_in_kit else _MOST_COMPARED]
            )
            self.compared.update(e.file.path for e in (each, *candidates) if candidates)
            # Of several that would do, the one with its very text.
            candidates.sort(key=lambda other: other.document.utf8 != each.document.utf8)
            if original := next((other for other in candidates if self._is_copy(each, other)), None):
                self._originals[file.kit_id, file.path] = original.file.path
                links = self._layout.links_to.get((file.kit_id, file.path), ())
                self._copies[original.file.path] += [file.path, *(link.path for link in links)]
            elif file.exported and self._role(file) != "copy":
                originals.append(each)
                in_kit[file.kit_id].append(each)

    def _standing(self, file: PartFile) -> tuple[object, ...]:
        """Of a part and its copies, the one that sorts first is the original."""
        role = self._role(file)
        return (
            role == "copy",
            self._stated.of(file.path) is None,
            role == "installed",
            not file.exported,
            not file.plugin,
            not self._is_packaged(file),
            is_project_file(file.path),
            file.path in self._layout.tree.real,
            file.runtime.rank if file.runtime else float("inf"),
            file.path.count("/"),
            file.path,
        )

    def _is_copy(self, one: Definition, original: Definition) -> bool:
        file, other = one.file, original.file
        stated = self._stated.of(file.path)
        if file.path == other.path or stated not in (None, "copy"):
            return False
        if self._role(file) == "copy":
            return True
        if file.kit_id == other.kit_id:
            if file.tree == other.tree:
                # As in `skills/codex/plan` below `skills/plan`. Groups side by side must share text too.
                shelf, its_shelf = _shelf(file), _shelf(other)
                is_mirror = shelf != its_shelf and self._mirrors(shelf, its_shelf)
                return is_mirror and (shelf.startswith(its_shelf) or _is_alike(one, original))
            if file.plugin and file.runtime is other.runtime:
                return self._mirrors(file.tree, other.tree)
            if is_project_file(file.path) and is_project_file(other.path):
                return True
        elif not self._is_packaged(other) and is_project_file(file.path) <= is_project_file(other.path):
            return False  # Two kits with no manifests, of which neither ships more than the other.
        return self._mirrors(file.tree, other.tree) or _is_alike(one, original)


def _shelf(file: PartFile) -> str:
    """The folder in which a part stands beside others, with a slash to tell it from a tree."""
    folder = paths.parent(file.path)
    return f"{paths.parent(folder) if file.type == 'skill' else folder}/"


def _is_alike(one: Definition, other: Definition) -> bool:
    description = one.document.fields.get("description")
    if description and description == other.document.fields.get("description"):
        return True
    return one.document.shared_lines(other.document) >= _LEAST_SHARED_LINES


def _locked_places(layout: Layout) -> Iterator[str]:
    """The files and folders that lock files say were installed. One with a fault locks nothing."""
    for path in [path for path in layout.files if path.endswith((SKILLS_LOCK, APM_LOCK))]:
        folder, _, name = path.rpartition("/")
        if name not in (SKILLS_LOCK, APM_LOCK) or not layout.reads(path):
            continue
        earlier = len(layout.other_findings)
        lock = read_settings(layout.tree.file(path), path, layout.other_findings)
        key, shape = ("skills", dict) if name == SKILLS_LOCK else ("dependencies", list)
        entries = lock.at(key)
        if not isinstance(lock.value, dict | None) or not isinstance(entries.value, shape | None):
            entries.report(rules.MANIFEST, f"The lock file's '{key}' cannot be read, so it locks nothing.")
        if len(layout.other_findings) > earlier and not isinstance(entries.value, shape):
            layout.lock_faults.append(str(layout.other_findings[-1]))
        elif name == APM_LOCK:
            deployed = (
                each for entry in entries.items() for each in as_list(entry.at("deployed_files").value)
            )
            yield from filter(None, (paths.join(folder, each) for each in deployed))
        else:
            for skill in layout.skill_files if entries.value else ():
                runtime_folder, _, inside = paths.relative_to(skill, folder).partition("/skills/")
                is_beside = runtime_folder.startswith(".") and skill.startswith(folder)
                yield from [skill] * (is_beside and entries.at(inside).value is not None)
