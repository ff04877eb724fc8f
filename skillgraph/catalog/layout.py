"""The files under a root as the readers of parts see them: where skills, kits and runtimes' files are."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skillgraph.catalog.documents import toml_document, workflow_document
from skillgraph.catalog.manifests import read_manifests
from skillgraph.catalog.roles import tree_of
from skillgraph.catalog.settings import Setting, has_settings, read_settings, without_settings
from skillgraph.files.document import read_document
from skillgraph.files.walk import Tree
from skillgraph.model import paths
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.handlers import Handler
from skillgraph.model.loading import Load
from skillgraph.model.part import RESOURCE_FOLDERS, NamedFile
from skillgraph.runtimes.runtime import Runtime


class PartFile(NamedTuple):
    """A file of parts, in one kit that holds it. It is not `exported` if the manifest leaves it out."""

    type: str
    path: str
    kit_id: str
    kit_folder: str
    exported: bool = True
    # The runtime whose own layout holds the file, and the plugin as part of which it is loaded.
    runtime: Runtime | None = None
    plugin: str | None = None
    # What a user of that runtime types, and each way in which any runtime loads the file.
    invocation: str | None = None
    loads: tuple[Load, ...] = ()

    @property
    def tree(self) -> str:
        return tree_of(self.path, self.kit_folder)


class Layout:
    """`root_prefix` is `.claude/` if the root is that folder, and likewise. `known` are documents of an
    earlier reading, by path, whose memory is shared if they are the same. Only the files that it `reads`
    can be parts or manifests.

    `findings` bear on the graph of skills and agents; `other_findings` are only for `check`.
    """

    def __init__(
        self,
        tree: Tree,
        root_name: str,
        root_prefix: str,
        known: Mapping[str, Document],
        reads: Callable[[str], bool] = bool,
    ) -> None:
        self.tree, self.files, self.reads = tree._replace(findings=[*tree.findings]), tree.files, reads
        self.root_name, self.root_prefix = root_name, root_prefix
        self.findings = self.tree.findings
        self.other_findings: list[Finding] = []
        # What is wrong with each lock file that cannot be read, so that what it locks is not known.
        self.lock_faults: list[str] = []
        self.handlers: list[Handler] = []
        self._known = known
        self._documents: dict[str, tuple[Document, list[Finding]]] = {}
        self._in_resources = {"": False}
        # The hooks and servers in the frontmatter of the documents read so far, by path and type.
        self.frontmatter_settings: dict[str, dict[str, Setting]] = {}
        # By the kit and path of a part's file: the symbolic links to it in that kit.
        self.links_to: dict[tuple[str, str], list[PartFile]] = {}
        # What each script of a hook or server names, as many handlers may share one script.
        self.named_by_script: dict[tuple[str, ...], list[NamedFile]] = {}
        self.hidden_files = [path for path in tree.files if root_prefix or path[0] == "." or "/." in path]

        # Each SKILL.md by its folder.
        self.skill_files = _skill_files(tree.files)
        self._skills = sorted(self.skill_files.values())
        # The folders that hold `skills/`, or `.claude/skills/` and the like.
        groups = {folder.rpartition("/")[0] for folder, path in self.skill_files.items() if reads(path)}
        holders = {holder_of(f"{folder}/", "skills") for folder in groups}
        self.skill_holders = {holder for holder in holders if holder is not None}
        self.manifests_at, self.market_files = read_manifests(
            self.tree, root_name, lambda path: self.is_resource(path) or not reads(path), self.other_findings
        )
        self.manifests = [manifest for here in self.manifests_at.values() for manifest in here]
        # The folders that are laid out as a plugin is. `.claude/skills/` alone does not make one.
        self.kit_folders = {*self.manifests_at} | {
            holder for holder in self.skill_holders if self.files_under(paths.normalised(holder, "skills"))
        }

    def is_file(self, path: str) -> bool:
        index = bisect_left(self.files, path)
        return self.files[index : index + 1] == [path]

    def exists(self, path: str) -> bool:
        """Whether anything is at a path, even what the walk leaves out."""
        return self.is_file(path) or os.path.lexists(f"{self.tree.root}/{path}")

    def files_under(self, folder: str) -> Sequence[str]:
        return paths.files_under(self.files, folder)

    def skills_under(self, folder: str) -> Sequence[str]:
        return paths.files_under(self._skills, folder)

    def is_resource(self, path: str) -> bool:
        """Whether a file is under a skill's `references`, `examples` and the like."""
        folder = path.rpartition("/")[0]
        if folder not in self._in_resources:
            above, _, name = folder.rpartition("/")
            is_one = name.lower() in RESOURCE_FOLDERS and above in self.skill_files
            self._in_resources[folder] = is_one or self.is_resource(folder)
        return self._in_resources[folder]

    def is_in_skill(self, path: str) -> bool:
        """Whether a file is bundled with a skill. A SKILL.md at the top of a kit bundles only resources."""
        for folder in paths.upwards(paths.parent(path)):
            if not folder or folder in self.kit_folders:
                break
            if folder in self.skill_files:
                return True
        return self.is_resource(path)

    def matching(self, folder: str, patterns: Iterable[str]) -> Iterator[str]:
        """The files that fit some patterns from a folder. One `*` stands for any path."""
        for pattern in patterns:
            start, star, end = pattern.partition("*")
            place = f"{folder}/{start}" if folder else start
            if star:
                yield from (path for path in self.files_under(place[:-1]) if path.endswith(end))
            elif self.is_file(place):
                yield place

    def document(self, path: str) -> tuple[Document, list[Finding]]:
        """A part's file and its faults, read once, with no hook or server in it. Raises UnreadableError."""
        if path.endswith(".json"):  # A manifest that holds a command itself.
            return Document(path, b""), []
        if path not in self._documents and path.endswith((".toml", ".js")):
            read = toml_document if path.endswith(".toml") else workflow_document
            self._documents[path] = read(self.tree.file(path), path)
        elif path not in self._documents:
            document, faults = read_document(self.tree.file(path), path)
            # Frontmatter with a fault may hold more than its fields show.
            if faults or has_settings(document):
                document, self.frontmatter_settings[path] = without_settings(document, self.other_findings)
            known = self._known.get(path)
            is_same = known and (known.utf8, known.has_bom) == (document.utf8, document.has_bom)
            self._documents[path] = known if known and is_same else document, faults
        return self._documents[path]

    def settings_at(self, path: str, ending: str) -> list[str]:
        """The file at a path that a manifest lists, or those of a folder that have an ending."""
        return (
            [path]
            if self.is_file(path)
            else [each for each in self.files_under(path) if each.endswith(ending)]
        )

    def settings(self, file: PartFile) -> list[Setting]:
        """Where a file defines hooks or servers: in frontmatter, in a kit's manifest, or as a whole."""
        if file.type in self.frontmatter_settings.get(file.path, ()):
            return [self.frontmatter_settings[file.path][file.type]]
        if manifests := [each for each in self.manifests if each.path == file.path]:
            own = (each for each in manifests if each.id == file.kit_id)
            return [setting for each in own for setting in each.inline.get(file.type, ())]
        return [read_settings(self.tree.file(file.path), file.path, self.other_findings)]


def holder_of(path: str, name: str) -> str | None:
    """The nearest folder above a file that holds `name/`, be it inside a hidden folder."""
    above, found, _ = f"/{path}".rpartition(f"/{name}/")
    if not found:
        return None
    return (paths.parent(above) if paths.last_part(above).startswith(".") else above)[1:]


def command_path(path: str) -> str:
    """A command's place among commands, without its ending: `git/ci` for `commands/git/ci.md`."""
    folder = next((each for each in ("/commands/", "/command/") if each in f"/{path}"), "/")
    return f"/{path}".rpartition(folder)[2].rpartition(".")[0]


def _skill_files(files: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for path in files:
        if path[-9:].lower() in ("/skill.md", "skill.md"):
            folder = paths.parent(path)
            # `commands/skill.md` is a command called `skill`.
            if path.endswith("SKILL.md") or paths.last_part(folder) not in ("commands", "agents"):
                found.setdefault(folder, path)  # Sorted, so SKILL.md comes before skill.md.
    return found
