"""Which files are skills, agents and commands, and which kits each belongs to."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.model import paths
from skillgraph.model.finding import Finding
from skillgraph.model.paths import files_under
from skillgraph.model.rules import kits as rules
from skillgraph.read.kits.manifests import GROUPS, Group, Listed, Manifest, is_manifest, read_manifest
from skillgraph.read.walk import RESOURCE_FOLDERS, Tree

RUNTIME_FOLDERS = {".claude": "claude-code", ".agents": "codex", ".codex": "codex", ".cursor": "cursor"}
_NOT_FOR_AGENTS = RESOURCE_FOLDERS | {"skills", "commands"}
_MANIFEST_ENDINGS = ("kit.yaml", "kit.yml", "plugin.json", "marketplace.json")
_PRECEDENCE = ("kit", "plugin", "entry")


class Owned(NamedTuple):
    """A file's place in one kit. It is not `exported` if the kit's manifest leaves it out."""

    group: Group
    path: str
    kit_id: str
    kit_folder: str
    exported: bool = True


class Ownership:
    """Sorts a tree's files into kits."""

    def __init__(self, tree: Tree, root_name: str, findings: list[Finding]) -> None:
        self._tree = tree
        self._root_name = root_name
        self._findings = findings
        self._skill_files = self._find_skill_files()
        self._holders = {holder for folder in self._skill_files if (holder := _holder(folder)) is not None}

        self._at: dict[str, list[Manifest]] = defaultdict(list)
        for path in tree.files:
            if path.endswith(_MANIFEST_ENDINGS) and is_manifest(path) and not self._is_resource(path):
                for manifest in read_manifest(tree, path, root_name, findings):
                    if manifest.origin is None or self._exists(manifest.origin, "plugin source"):
                        self._at[manifest.folder].append(manifest)
        self.manifests = [manifest for here in self._at.values() for manifest in _one_kit_a_folder(here)]

        self._listers: dict[tuple[Group, str], list[Manifest]] = defaultdict(list)
        for manifest in self.manifests:
            for group, entries in manifest.listed.items():
                for path in (path for entry in entries for path in self._files_listed(group, entry)):
                    self._listers[group, path].append(manifest)

    def members(self) -> Iterator[Owned]:
        """Each skill, agent and command, once for each kit that holds it."""
        candidates: dict[tuple[Group, str], None] = dict.fromkeys(self._listers)
        for path in self._skill_files.values():
            if not self._is_resource(path):
                candidates["skills", path] = None
        for path in self._tree.files:
            if ("agents/" in path or "commands/" in path) and (group := self._group_of(path)):
                candidates[group, path] = None

        seen: set[tuple[Group, str, str]] = set()
        # A file comes before the links to it, so that it is known by its own path.
        for group, path in sorted(candidates, key=lambda each: (each[1] in self._tree.real, each[1])):
            for owned in self._owners(group, path):
                identity = (group, owned.kit_id, self._tree.file(path))
                if identity not in seen:
                    seen.add(identity)
                    yield owned

    def _find_skill_files(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for path in self._tree.files:
            if path[-9:].lower() in ("/skill.md", "skill.md"):
                found.setdefault(paths.parent(path), path)  # Sorted, so SKILL.md comes before skill.md.
        # `commands/skill.md` is a command called `skill`.
        return {
            folder: path
            for folder, path in found.items()
            if path.endswith("SKILL.md") or paths.last_part(folder) not in ("commands", "agents")
        }

    def _is_resource(self, path: str) -> bool:
        """Whether a file is under a skill's `references`, `examples` and the like."""
        return any(
            paths.last_part(folder).lower() in RESOURCE_FOLDERS and paths.parent(folder) in self._skill_files
            for folder in paths.upwards(paths.parent(path))
        )

    def _group_of(self, path: str) -> Group | None:
        *folders, name = path.split("/")
        if not _is_definition(name) or self._is_resource(path):
            return None
        folder = paths.parent(path)
        # A skill may be called `agents`, and so may a subfolder of commands.
        if self._skill_files.get(folder) == path or (
            folder in self._skill_files and paths.last_part(folder) in GROUPS
        ):
            return None
        if folders[-1:] == ["agents"]:
            return "commands" if folders[-2:-1] == ["commands"] else "agents"
        if "agents" in folders and self._is_filed_agent(path):
            return "agents"
        return "commands" if "commands" in folders else None

    def _is_filed_agent(self, path: str) -> bool:
        """Whether a file is in a subfolder of a project's or a plugin's `agents/`, which runtimes search.

        Any other `agents/` with subfolders is more likely a program's source.
        """
        for folder in paths.upwards(paths.parent(path)):
            name = paths.last_part(folder)
            if folder in self._skill_files or folder in self._at or name in _NOT_FOR_AGENTS:
                return False
            if name == "agents":
                above = paths.parent(folder)
                return paths.last_part(above) in RUNTIME_FOLDERS or above in self._at
        return False

    def _owners(self, group: Group, path: str) -> list[Owned]:
        listers = self._listers.get((group, path), [])
        owners = [Owned(group, path, manifest.id, manifest.folder) for manifest in listers]
        folders = list(paths.upwards(paths.parent(path)))
        for folder in folders:
            if any(manifest.folder == folder for manifest in listers):
                return owners
            here = [manifest for manifest in self._at.get(folder, ()) if not manifest.shares_folder]
            if here:
                # A plugin's list replaces its own folder, not the one of the project that develops it.
                is_local = here[0].kind != "kit" and _in_runtime_folder(
                    paths.relative_to(path, folder), group
                )
                exported = is_local or not any(group in manifest.only for manifest in here)
                return [*owners, Owned(group, path, here[0].id, folder, exported)]
        if owners:
            return owners
        home = _holder(paths.parent(path), group)
        if home is None or not (
            group == "skills" or home in self._holders or _in_runtime_folder(path, group)
        ):
            home = next((folder for folder in folders if folder in self._holders), "")
        return [Owned(group, path, paths.last_part(home) or self._root_name, home)]

    def _files_listed(self, group: Group, entry: Listed) -> list[str]:
        if group == "skills":
            folder = paths.parent(entry.path) if entry.path.lower().endswith("skill.md") else entry.path
            if folder in self._skill_files:
                return [self._skill_files[folder]]
            below = files_under(self._tree.files, folder)
            found = [
                p for p in below if self._skill_files.get(paths.parent(p)) == p and not self._is_resource(p)
            ]
        else:
            found = [
                p for p in files_under(self._tree.files, entry.path) if _is_definition(paths.last_part(p))
            ]
            found += [p for p in (entry.path, entry.path + ".md") if self._is_file(p)]
        if not found:
            what = group.removesuffix("s")
            entry.source.report(rules.MISSING_EXPORT, entry.keys, f"There is no {what} at '{entry.written}'.")
        return found

    def _exists(self, entry: Listed, what: str) -> bool:
        if files_under(self._tree.files, entry.path):
            return True
        entry.source.report(rules.MISSING_EXPORT, entry.keys, f"The {what} '{entry.written}' does not exist.")
        return False

    def _is_file(self, path: str) -> bool:
        index = bisect_left(self._tree.files, path)
        return self._tree.files[index : index + 1] == [path]


def _one_kit_a_folder(here: list[Manifest]) -> list[Manifest]:
    """Manifests of one folder describe one kit, under the first one's ID, unless their lists divide it."""
    here.sort(key=lambda manifest: _PRECEDENCE.index(manifest.kind))
    whole = [manifest for manifest in here if not manifest.shares_folder]
    for manifest in whole[1:]:
        manifest.id = whole[0].id
        if manifest.kind != whole[0].kind or manifest.runtime != whole[0].runtime:
            manifest.only.clear()  # Only the leading manifest may leave something out.
    return here


def _holder(folder: str, group: Group = "skills") -> str | None:
    """The nearest folder above that holds `skills/`, or `.claude/skills/` and the like."""
    for each in paths.upwards(folder):
        if paths.last_part(each) == group:
            above = paths.parent(each)
            return paths.parent(above) if paths.last_part(above).startswith(".") else above
    return None


def _in_runtime_folder(path: str, group: Group) -> bool:
    """Whether a path is under `.claude/agents/` or the like."""
    return any(f"/{runtime}/{group}/" in f"/{path}" for runtime in RUNTIME_FOLDERS)


def _is_definition(name: str) -> bool:
    return name.lower().endswith(".md") and not name.lower().startswith(
        ("readme.", ".", "agents.md", "claude.md")
    )
