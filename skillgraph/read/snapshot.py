"""A root as it was at a commit, in a scratch folder, so that the usual readers can read it."""

import contextlib
import errno
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import MARKDOWN_ENDINGS, last_part, normalised, parent, upwards
from skillgraph.read.git import Entry, Repository
from skillgraph.read.listing import DiskListing
from skillgraph.read.parts.scripts import SCRIPT_ENDINGS
from skillgraph.read.walk import SKIPPED_FOLDERS
from skillgraph.wording import listing

# Outside the skills' own folders, other files matter only by being there.
_READ_ENDINGS = (*MARKDOWN_ENDINGS, *SCRIPT_ENDINGS, ".mdc", ".json", ".jsonl", ".toml", ".yaml", ".yml")
# A name is too long, is in no encoding that the disk takes, or is a folder's in another letter case.
_BAD_NAME = (errno.ENAMETOOLONG, errno.EILSEQ, errno.EINVAL, errno.EISDIR, errno.ENOTDIR, errno.ENOENT)
_IS_WINDOWS = os.name == "nt"
# Windows refuses these, or takes them for a device, a stream of another file, or another name.
_REFUSED_BY_WINDOWS = re.compile(
    r"""[\x00-\x1f<>:"|?*\\] | [. ](?:/|$)
    | (?:^|/)(?:con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³])[ ]*(?:[./]|$)""",
    re.I | re.VERBOSE,
)


class Snapshot:
    """Writes the root, and what its symbolic links lead to, under `scratch`.

    `uncompared` are the paths under the root that git has no past for: ignored files, and submodules whose
    earlier commit is not at hand. `notes` name the latter.
    """

    def __init__(self, repository: Repository, commit: str, root: Path, scratch: Path) -> None:
        self._top = repository.top
        self._copy = scratch / (self._top.name or "top")
        self._prefix = normalised("", root.relative_to(self._top).as_posix())
        self._untracked = set(repository.ignored())
        self._paths: list[str] = []
        self._left_empty: dict[str, tuple[Repository, Entry]] = {}
        self._unwritten: list[str] = []
        self.root = self._copy / self._prefix
        self.notes: list[str] = []

        (self._copy / ".git").mkdir(parents=True)
        self.root.mkdir(parents=True, exist_ok=True)
        links: dict[str, str] = {}
        self._export(repository, commit, "", self._prefix, links)
        if not any(_is_under(path, self._prefix) for path in self._paths):
            if not self._untracked.isdisjoint(upwards(self._prefix)):
                message = (
                    f"git ignores {self._prefix}, so it has no earlier state. Give a folder as the base."
                )
                raise SkillgraphError(message, "untracked_root")
            self.notes.append(
                f"The base has nothing at {self._prefix or 'all'}, so everything counts as added."
            )
        # Links come last, so that nothing is ever written through one.
        for path, target in links.items():
            self._link(path, target)
        if self._unwritten:
            paths = listing(sorted(self._unwritten))
            self.notes.append(f"Left out of the base, as this system allows no such file name: {paths}.")

    def complete(self, paths: Iterable[str]) -> None:
        """Give some files under the root their content, if they were taken to matter only by being there."""
        for path in paths:
            if left := self._left_empty.pop(normalised(self._prefix, path), None):
                [content] = left[0].contents([left[1]])
                self._write_file(left[1].path, content)

    @property
    def uncompared(self) -> list[str]:
        inside = (path for path in self._untracked if _is_under(path, self._prefix) and path != self._prefix)
        return sorted(
            path.removeprefix(f"{self._prefix}/" if self._prefix else "")
            for path in inside
            if SKIPPED_FOLDERS.isdisjoint(path.split("/"))
        )

    def listing(self, catalog: Catalog) -> DiskListing:
        """For a catalog of `root`: a listing that also knows the rest of the commit."""
        return _CommitListing(catalog, self._top, self._prefix, self._paths, self._untracked)

    def _export(
        self, repository: Repository, commit: str, at: str, wanted: str, links: dict[str, str]
    ) -> None:
        """Write what is under `wanted` of a commit of the repository or submodule that stands `at` a path."""
        entries = [
            entry._replace(path=f"{at}/{entry.path}" if at else entry.path)
            for entry in repository.entries(commit)
            if _is_safe(entry.path)
        ]
        self._paths += [entry.path for entry in entries]
        symbolic = [entry for entry in entries if entry.is_link]
        targets = dict(zip(symbolic, map(os.fsdecode, repository.contents(symbolic)), strict=True))
        places = _reached(wanted, targets)
        chosen = [
            entry
            for entry in entries
            if not places.isdisjoint(upwards(entry.path)) or (not entry.is_file and _holds_any(entry, places))
        ]
        # git for Windows does not check such a file out either.
        refused = {entry.path for entry in chosen if _IS_WINDOWS and _REFUSED_BY_WINDOWS.search(entry.path)}
        self._unwritten += refused
        chosen = [entry for entry in chosen if entry.path not in refused]
        for folder in {parent(entry.path) for entry in chosen}:
            with contextlib.suppress(OSError):  # Its files then fail too, and say why.
                (self._copy / folder).mkdir(parents=True, exist_ok=True)
        self._write(repository, [entry for entry in chosen if entry.is_file])
        links |= {entry.path: targets[entry] for entry in chosen if entry.is_link}
        self._untracked |= {entry.path for entry in entries if entry.is_submodule}
        for entry in chosen:
            if entry.is_submodule:
                self._export_submodule(entry, links)

    def _export_submodule(self, entry: Entry, links: dict[str, str]) -> None:
        folder = self._top / entry.path
        submodule = Repository(folder) if (folder / ".git").exists() else None
        if submodule and submodule.find(entry.object):
            self._untracked.remove(entry.path)
            self._export(submodule, entry.object, entry.path, entry.path, links)
        elif submodule:
            self.notes.append(f"The submodule {entry.path} is left out: its earlier commit is not fetched.")

    def _write(self, repository: Repository, files: list[Entry]) -> None:
        files = [entry for entry in files if SKIPPED_FOLDERS.isdisjoint(entry.path.split("/"))]
        skills = {parent(entry.path) for entry in files if last_part(entry.path).lower() == "skill.md"}
        read = []
        for entry in files:
            may_be_script = "." not in last_part(entry.path)
            if (
                may_be_script
                or entry.path.lower().endswith(_READ_ENDINGS)
                or not skills.isdisjoint(upwards(entry.path))
            ):
                read.append(entry)
            else:
                self._left_empty[entry.path] = repository, entry
                self._write_file(entry.path, b"")
        for entry, content in zip(read, repository.contents(read), strict=True):
            self._write_file(entry.path, content)

    def _write_file(self, path: str, content: bytes) -> None:
        try:
            (self._copy / path).write_bytes(content)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            self._unwritten.append(path)

    def _link(self, path: str, target: str) -> None:
        # One that leaves the repository has no past here, so it leads where it leads today.
        if normalised(parent(path), target).startswith(".."):
            target = os.path.normpath(self._top / parent(path) / target)
        # Windows may refuse, and then git has not made the link in the work tree either.
        with contextlib.suppress(OSError, ValueError):
            os.symlink(target, self._copy / path, (self._copy / parent(path) / target).is_dir())


class _CommitListing(DiskListing):
    def __init__(
        self, catalog: Catalog, top: Path, prefix: str, paths: list[str], untracked: set[str]
    ) -> None:
        super().__init__(catalog)
        self._work_tree, self._prefix, self._untracked = top, prefix, untracked
        self._folders: dict[str, set[str]] = defaultdict(set)
        for path in (*paths, *untracked):
            while path and last_part(path) not in self._folders[parent(path)]:
                self._folders[parent(path)].add(last_part(path))
                path = parent(path)

    def list_folder(self, folder: str) -> list[str]:
        path = normalised(self._prefix, folder)
        # What git does not track is taken to have been as it is today.
        if path.startswith("..") or not self._untracked.isdisjoint(upwards(path)):
            return super().list_folder(str(self._work_tree / path))
        return list(self._folders.get(path, ())) or super().list_folder(folder)


def _reached(start: str, targets: dict[Entry, str]) -> set[str]:
    """A path, and all that the symbolic links under it lead to."""
    places, pending = {start}, dict(targets)
    while met := [
        link for link in pending if not places.isdisjoint(upwards(link.path)) or _holds_any(link, places)
    ]:
        places |= {normalised(parent(link.path), pending.pop(link)) for link in met}
    return places


def _holds_any(entry: Entry, places: set[str]) -> bool:
    return any(_is_under(place, entry.path) for place in places)


def _is_under(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _is_safe(path: str) -> bool:
    """git refuses to check out such a path, but a commit can still hold one."""
    parts = path.replace("\\", "/").lower().split("/")
    return not {"", ".", "..", ".git"} & set(parts) and not Path(path).drive
