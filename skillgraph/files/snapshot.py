"""A root as it was at a commit, in a scratch folder, so that the usual readers can read it."""

import contextlib
import errno
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.contents import LFS_POINTER, have_same_content
from skillgraph.files.git import Entry, Repository
from skillgraph.files.listing import Listing
from skillgraph.files.walk import SKIPPED_FOLDERS, walk
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import MARKDOWN_ENDINGS, last_part, normalised, parent, relative_to, upwards
from skillgraph.wording import listing

# Outside the skills' own folders, other files matter only by being there.
_READ_ENDINGS = (*MARKDOWN_ENDINGS, ".mdc", ".json", ".jsonl", ".toml", ".yaml", ".yml")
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

    A file that has not changed since is copied from the work tree, so that nothing which git does on checkout
    counts as a change. `notes` name what had to be left out.
    """

    def __init__(
        self, repository: Repository, commit: str, root: Path, scratch: Path, script_endings: tuple[str, ...]
    ) -> None:
        self._read_endings = (*_READ_ENDINGS, *script_endings)
        self._top = repository.top
        self._copy = scratch / (self._top.name or "top")
        self._prefix = normalised("", root.relative_to(self._top).as_posix())
        self._entries: dict[Entry, Repository] = {}
        self._unchanged: set[str] = set()
        # What git has no past for: ignored files, empty folders, and submodules that are not at hand.
        self._untracked: set[str] = set()
        self._unfetched: list[Entry] = []
        self._left_empty: dict[str, Entry] = {}
        self._unwritten: list[str] = []
        self.root = self._copy / self._prefix
        self.notes: list[str] = []

        (self._copy / ".git").mkdir(parents=True)
        self.root.mkdir(parents=True, exist_ok=True)
        self._gather(repository, commit, "")
        self._paths = [entry.path for entry in self._entries]
        if not any(_is_under(path, self._prefix) for path in self._paths):
            if not set(repository.ignored()).isdisjoint(upwards(self._prefix)):
                message = (
                    f"git ignores {self._prefix}, so it has no earlier state. Give a folder as the base."
                )
                raise SkillgraphError(message, "untracked_root")
            self.notes.append(
                f"The base has nothing at {self._prefix or 'all'}, so everything counts as added."
            )
        self._export()
        if self._unwritten:
            paths = listing(sorted(self._unwritten))
            self.notes.append(f"Left out of the base, as this system allows no such file name: {paths}.")

    def complete(self, paths: Iterable[str]) -> None:
        """Give some files under the root their content, if they were taken to matter only by being there."""
        places = (self._real(self._copy, normalised(self._prefix, path)) for path in paths)
        self._fill([self._left_empty.pop(place) for place in places if place in self._left_empty])

    def uncompared(self, exclude: Callable[[str], bool]) -> list[str]:
        """The paths under today's root that git has no past for, also as symbolic links lead to them."""
        inside = (path for path in self._untracked if _is_under(path, self._prefix) and path != self._prefix)
        paths = {relative_to(path, self._prefix) for path in inside}
        if self._untracked and any(entry.is_link for entry in self._entries):
            tree = walk(self._top / self._prefix, exclude)
            seen = (*tree.real, *(finding.path for finding in tree.findings))
            for step in {step for path in seen for step in upwards(path) if step}:
                folder = self._real(self._top, normalised(self._prefix, parent(step)))
                if self._is_untracked(normalised(folder, last_part(step))):
                    paths.add(step)
        return sorted(path for path in paths if SKIPPED_FOLDERS.isdisjoint(path.split("/")))

    def listing(self, catalog: Catalog) -> Listing:
        """For a catalog of `root`: a listing that also knows the rest of the commit."""
        folders: dict[str, set[str]] = defaultdict(set)
        for path in (*self._paths, *self._untracked):
            while path and last_part(path) not in folders[parent(path)]:
                folders[parent(path)].add(last_part(path))
                path = parent(path)
        return Listing(catalog, partial(self._names_in, folders))

    def _names_in(self, folders: Mapping[str, set[str]], folder: str) -> list[str]:
        path = self._real(self._copy, normalised(self._prefix, folder))
        names = folders.get(path, set())
        # What git does not track is taken to have been as it is today.
        if path.startswith("..") or self._is_untracked(path):
            with contextlib.suppress(OSError, ValueError):
                names = names.union(os.listdir(self._top / path))
        return list(names)

    def _is_untracked(self, path: str) -> bool:
        return not self._untracked.isdisjoint(upwards(path))

    def _real(self, top: Path, path: str) -> str:
        """A path from the top with its links followed, in the work tree or in the copy."""
        with contextlib.suppress(ValueError):  # It holds a null, or leads to another drive.
            if not path.startswith(".."):
                real = Path(os.path.realpath(top / path))
                way = os.path.relpath(real, top if real.is_relative_to(top) else self._top)
                return normalised("", Path(way).as_posix())
        return path

    def _gather(self, repository: Repository, commit: str, at: str) -> None:
        """Take in a commit of the repository or submodule that stands `at` a path."""
        objects, omitted = repository.checked_out()
        self._untracked |= {
            normalised(at, path) for path in (*repository.ignored(), *repository.empty_folders())
        }
        for own in repository.entries(commit):
            if own.path in omitted or not _is_safe(own.path):
                continue
            entry = own._replace(path=f"{at}/{own.path}" if at else own.path)
            place = self._top / entry.path
            if objects.get(own.path) == own.object and not own.is_submodule:
                self._unchanged.add(entry.path)
                # Where git makes no symbolic links, it writes a file in place of each.
                entry = entry._replace(mode="120000" if os.path.islink(place) else "100644")
            self._entries[entry] = repository
            if entry.is_submodule:
                submodule = Repository(place) if (place / ".git").exists() else None
                if submodule and submodule.top == place and submodule.find(entry.object):
                    self._gather(submodule, entry.object, entry.path)
                else:
                    self._untracked.add(entry.path)
                    self._unfetched += [entry] if submodule else []

    def _export(self) -> None:
        links = self._contents([entry for entry in self._entries if entry.is_link])
        targets = {entry: self._target(entry, os.fsdecode(written)) for entry, written in links}
        # A link into what git does not track has no past either.
        for link in [each for each in targets if each.path in self._unchanged]:
            if self._is_untracked(self._real(self._top, link.path)):
                self._untracked.add(link.path)
                del targets[link]
        places = _reached(self._prefix, targets)
        for entry in self._unfetched:
            if not places.isdisjoint(upwards(entry.path)) or _holds_any(entry, places):
                self.notes.append(
                    f"The submodule {entry.path} is left out: its earlier commit is not fetched."
                )
        chosen = [entry for entry in self._entries if not places.isdisjoint(upwards(entry.path))]
        # git for Windows does not check such a file out either.
        refused = {entry.path for entry in chosen if _IS_WINDOWS and _REFUSED_BY_WINDOWS.search(entry.path)}
        self._unwritten += refused
        chosen = [entry for entry in chosen if entry.path not in refused]
        folders = {entry.path if entry.is_submodule else parent(entry.path) for entry in (*chosen, *targets)}
        for folder in folders:
            with contextlib.suppress(OSError):  # Its files then fail too, and say why.
                (self._copy / folder).mkdir(parents=True, exist_ok=True)
        self._write([entry for entry in chosen if entry.is_file])
        # Links come last, so that nothing is ever written through one.
        for link, target in targets.items():
            # Windows may refuse, and then git has not made the link in the work tree either.
            with contextlib.suppress(OSError, ValueError):
                os.symlink(target, self._copy / link.path, (self._copy / parent(link.path) / target).is_dir())

    def _target(self, link: Entry, written: str) -> str:
        """A link stays within the copy. One that leaves the repository leads where it leads today."""
        if not os.path.isabs(written) and not normalised(parent(link.path), written).startswith(".."):
            return written
        folder = self._top / parent(link.path)
        place = Path(os.path.normpath(folder / written))
        return (
            Path(os.path.relpath(place, folder)).as_posix() if place.is_relative_to(self._top) else str(place)
        )

    def _contents(self, entries: list[Entry]) -> Iterator[tuple[Entry, bytes]]:
        for repository in dict.fromkeys(self._entries[entry] for entry in entries):
            own = [entry for entry in entries if self._entries[entry] is repository]
            yield from zip(own, repository.contents(own), strict=True)

    def _write(self, files: list[Entry]) -> None:
        files = [entry for entry in files if SKIPPED_FOLDERS.isdisjoint(entry.path.split("/"))]
        skills = {parent(entry.path) for entry in files if last_part(entry.path).lower() == "skill.md"}
        read = []
        for entry in files:
            may_be_script = "." not in last_part(entry.path)
            if (
                may_be_script
                or entry.path.lower().endswith(self._read_endings)
                or not skills.isdisjoint(upwards(entry.path))
            ):
                read.append(entry)
            else:
                self._left_empty[entry.path] = entry
                self._write_file(entry.path, b"")
        self._fill(read)

    def _fill(self, files: list[Entry]) -> None:
        stored = [
            entry for entry in files if not (entry.path in self._unchanged and self._copy_file(entry.path))
        ]
        for entry, content in self._contents(stored):
            self._write_file(entry.path, content)
            copy, today = self._copy / entry.path, self._top / entry.path
            if content.startswith(LFS_POINTER) and have_same_content(copy, today):
                self._copy_file(entry.path)

    def _copy_file(self, path: str) -> bool:
        """Whether today's file could be taken. None is read through a symbolic link."""
        with contextlib.suppress(OSError):
            if self._real(self._top, path) == path:
                shutil.copyfile(self._top / path, self._copy / path)
                return True
        return False

    def _write_file(self, path: str, content: bytes) -> None:
        try:
            (self._copy / path).write_bytes(content)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            self._unwritten.append(path)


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
