"""One walk of the root, which decides what may be read at all."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files as rules
from skillgraph.read.globs import glob_matcher
from skillgraph.read.text import UnreadableError, read_bytes

# A built site holds this file, so that a later run does not take its own output for a source.
SITE_MARKER = ".skillgraph-site.json"

SKIPPED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", "node_modules", "__pycache__", "__MACOSX", ".tox", ".nox"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
)
_SIGNS_OF_SKIPPED_FOLDER = frozenset({"pyvenv.cfg", "conda-meta", SITE_MARKER})


class Tree(NamedTuple):
    """Every file by its path from the root, sorted. `real` has the true place of those behind a link."""

    root: str
    files: list[str]
    real: dict[str, str]
    findings: list[Finding]

    def file(self, path: str) -> str:
        """Where to open a path."""
        return self.real.get(path) or f"{self.root}/{path}"


class _Folder(NamedTuple):
    prefix: str
    real: str
    first_link: str | None


def walk(root: Path, exclude: Iterable[str] = ()) -> Tree:
    """List the files under a resolved root."""
    return _Walk(str(root), exclude).tree()


class _Walk:
    def __init__(self, root: str, exclude: Iterable[str]) -> None:
        self._tree = Tree(root, [], {}, [])
        self._excluded = glob_matcher(exclude)
        self._pending = [_Folder("", root, None)]
        self._followed: set[tuple[str, str]] = set()

    def tree(self) -> Tree:
        while self._pending:
            self._list(self._pending.pop())
        self._tree.files.sort()
        return self._tree

    def _list(self, folder: _Folder) -> None:
        try:
            with os.scandir(folder.real) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError as error:
            message = f"The folder cannot be read: {error.strerror}."
            self._tree.findings.append(rules.UNREADABLE.at(folder.prefix.rstrip("/") or ".", None, message))
            return
        if folder.prefix and not _SIGNS_OF_SKIPPED_FOLDER.isdisjoint(entries):
            return
        if folder.prefix and ".git" in entries and _is_worktree(entries[".git"].path):
            return
        for name in sorted(entries):
            entry, path = entries[name], folder.prefix + name
            if name in SKIPPED_FOLDERS or self._excluded(path):
                continue
            if entry.is_symlink():
                self._follow(folder, path, entry.path)
            elif entry.is_dir():
                self._pending.append(_Folder(path + "/", entry.path, folder.first_link))
            else:
                self._tree.files.append(path)
                if folder.first_link:
                    self._tree.real[path] = entry.path

    def _follow(self, folder: _Folder, path: str, link: str) -> None:
        target = os.path.realpath(link)
        findings = self._tree.findings
        if not os.path.exists(target):
            # Behind another link, it is reported where it really is.
            if folder.first_link is None or not is_inside(link, self._tree.root):
                findings.append(rules.DANGLING_LINK.at(path, None, "This symbolic link points at nothing."))
        elif not is_inside(target, self._tree.root) and not _is_skill(target):
            # Otherwise a stranger's pull request could publish the build machine's files.
            message = "This symbolic link was not followed: it leaves the root, and not for a skill."
            findings.append(rules.LINK_LEAVES_ROOT.at(path, None, message))
        elif not os.path.isdir(target):
            self._tree.files.append(path)
            self._tree.real[path] = target
        elif is_inside(folder.real, target) or (folder.first_link, target) in self._followed:
            findings.append(
                rules.LINK_LOOP.at(path, None, "This symbolic link loops, so the search stops here.")
            )
        else:
            # Behind any one link, each folder is entered once: links to links cannot multiply.
            first_link = folder.first_link or path
            self._followed.add((first_link, target))
            self._pending.append(_Folder(path + "/", target, first_link))


def is_inside(path: str, folder: str) -> bool:
    """Whether one real path is, or is under, another."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def _is_worktree(git_file: str) -> bool:
    """A second checkout of a repository, as agents make under `.claude/worktrees`, repeats every skill."""
    try:
        pointer = read_bytes(git_file, "", limits.MEGABYTE)
    except UnreadableError:
        return False
    return pointer.strip().replace(b"\\", b"/").split(b"/")[-2:-1] == [b"worktrees"]


def _is_skill(target: str) -> bool:
    if os.path.isdir(target):
        return any(os.path.isfile(os.path.join(target, name)) for name in ("SKILL.md", "skill.md"))
    return os.path.basename(target).lower() == "skill.md"
