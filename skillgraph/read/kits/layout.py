"""The files under a root as the readers of parts see them: where the skills and the manifests are."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skillgraph.model import paths
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules
from skillgraph.read.document import read_document
from skillgraph.read.kits.manifests import MANIFEST_NAMES, Manifest, is_manifest, read_manifest
from skillgraph.read.walk import RESOURCE_FOLDERS, Tree

_PRECEDENCE = ("kit", "plugin", "entry")


class PartFile(NamedTuple):
    """A file of parts, in one kit that holds it. It is not `exported` if the manifest leaves it out."""

    type: str
    path: str
    kit_id: str
    kit_folder: str
    exported: bool = True


class Layout:
    """`known` are documents of an earlier reading, by path, whose memory is shared if they are the same."""

    def __init__(self, tree: Tree, root_name: str, known: Mapping[str, Document]) -> None:
        self.tree, self.files, self.findings = tree, tree.files, tree.findings
        self.root_name = root_name
        self._known = known
        self._documents: dict[str, tuple[Document, list[Finding]]] = {}
        # Each SKILL.md by its folder.
        self.skill_files = _skill_files(tree.files)
        # The folders that hold `skills/`, or `.claude/skills/` and the like.
        self.skill_holders = {holder_of(path, "skills") for path in self.skill_files.values()} - {None}
        self._in_resources = {"": False}

        self.manifests_at: dict[str, list[Manifest]] = defaultdict(list)
        for path in tree.files:
            if path.endswith(MANIFEST_NAMES) and is_manifest(path) and not self.is_resource(path):
                for manifest in read_manifest(tree, path, root_name, self.findings):
                    if (origin := manifest.origin) and not self.files_under(origin.path):
                        message = f"The plugin source '{origin.written}' does not exist."
                        origin.file.report(rules.MISSING_EXPORT, origin.keys, message)
                    else:
                        self.manifests_at[manifest.folder].append(manifest)
        self.manifests = [each for here in self.manifests_at.values() for each in _as_one_kit(here)]

    def is_file(self, path: str) -> bool:
        index = bisect_left(self.files, path)
        return self.files[index : index + 1] == [path]

    def files_under(self, folder: str) -> Sequence[str]:
        return paths.files_under(self.files, folder)

    def is_resource(self, path: str) -> bool:
        """Whether a file is under a skill's `references`, `examples` and the like."""
        folder = path.rpartition("/")[0]
        if folder not in self._in_resources:
            above, _, name = folder.rpartition("/")
            is_one = name.lower() in RESOURCE_FOLDERS and above in self.skill_files
            self._in_resources[folder] = is_one or self.is_resource(folder)
        return self._in_resources[folder]

    def markdown(self, path: str) -> tuple[Document, list[Finding]]:
        """A Markdown file and its faults, read once. Raises UnreadableError."""
        if path not in self._documents:
            document, faults = read_document(self.tree.file(path), path)
            known = self._known.get(path)
            self._documents[path] = known if known and known.utf8 == document.utf8 else document, faults
        return self._documents[path]


def holder_of(path: str, name: str) -> str | None:
    """The nearest folder above a file that holds `name/`, be it inside a hidden folder."""
    above, found, _ = f"/{path}".rpartition(f"/{name}/")
    if not found:
        return None
    return (paths.parent(above) if paths.last_part(above).startswith(".") else above)[1:]


def _skill_files(files: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for path in files:
        if path[-9:].lower() in ("/skill.md", "skill.md"):
            folder = paths.parent(path)
            # `commands/skill.md` is a command called `skill`.
            if path.endswith("SKILL.md") or paths.last_part(folder) not in ("commands", "agents"):
                found.setdefault(folder, path)  # Sorted, so SKILL.md comes before skill.md.
    return found


def _as_one_kit(here: list[Manifest]) -> list[Manifest]:
    """Manifests of one folder describe one kit, under the first one's ID, unless their lists divide it."""
    here.sort(key=lambda manifest: _PRECEDENCE.index(manifest.kind))
    whole = [manifest for manifest in here if not manifest.shares_folder]
    for manifest in whole[1:]:
        manifest.id = whole[0].id
        if manifest.kind != whole[0].kind or manifest.runtime != whole[0].runtime:
            manifest.only.clear()  # Only the leading manifest may leave something out.
    return here
