"""One walk of the root, which lists only what the gate allows, so that later code may read any file in it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.files.gate import HISTORY_FOLDERS, is_hidden, refusal
from skillgraph.files.text import UnreadableError, link_refused, read_bytes
from skillgraph.model.finding import Finding
from skillgraph.model.part import NAMED_FOLDERS, RESOURCE_FOLDERS
from skillgraph.model.rules import files as rules

# A built site holds this file, so that a later run does not take its own output for a source.
SITE_MARKER = ".skillgraph-site.json"

SKIPPED_FOLDERS = HISTORY_FOLDERS.union(
    ("node_modules", "__pycache__", "__MACOSX", ".tox", ".nox"),
    (".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"),
)
# Emacs marks a file that is being edited with a link to nowhere, such as `.#SKILL.md`.
LOCK_PREFIX = ".#"
_PYTHON_FOLDERS = frozenset({"bin", "include", "lib", "lib64", "share", "conda-meta", "Lib", "Scripts"})
_HAS_JUNCTIONS, _JUNCTION_TAG = os.name == "nt", 0xA0000003


class Tree(NamedTuple):
    """Every file by its path from the root, sorted. `real` has the true place of those behind a link."""

    root: str
    files: list[str]
    real: dict[str, str]
    findings: list[Finding]
    # Whether a folder under the root is a repository of its own.
    has_repositories: bool = False

    def file(self, path: str) -> str:
        """Where to open a path, spelt as the system would, so that two ways to one file compare equal."""
        return self.real.get(path) or self.root + os.sep + path.replace("/", os.sep)


class _Folder(NamedTuple):
    prefix: str
    real: str
    first_link: str | None
    is_outside: bool = False


def walk(root: Path, *left_out: Callable[[str], bool], within: Path | None = None) -> Tree:
    """List the files under a resolved root. Links stay `within` a folder, by default the root.

    `left_out` are tests of a path from the root. What is behind a link is tested by its true path too.
    """
    return _Walk(str(root), left_out, str(within or root)).tree()


class _Walk:
    def __init__(self, root: str, left_out: tuple[Callable[[str], bool], ...], within: str) -> None:
        self._tree = Tree(root, [], {}, [])
        self._within = within
        self._left_out = left_out
        self._pending = [_Folder("", root, None)]
        self._followed: set[tuple[str, str]] = set()
        self._has_repositories = False

    def tree(self) -> Tree:
        while self._pending:
            self._list(self._pending.pop())
        self._tree.files.sort()
        return self._tree._replace(has_repositories=self._has_repositories)

    def _list(self, folder: _Folder) -> None:
        try:
            with os.scandir(folder.real) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError as error:
            message = f"The folder cannot be read: {error.strerror}."
            self._tree.findings.append(rules.UNREADABLE.at(folder.prefix.rstrip("/") or ".", None, message))
            return
        if folder.prefix and ".git" in entries:
            self._has_repositories = True
        for name in _source_names(folder, entries) if folder.prefix else sorted(entries):
            entry, path = entries[name], folder.prefix + name
            if self._is_left_out(path) or name in SKIPPED_FOLDERS or name.startswith(LOCK_PREFIX):
                continue
            if folder.first_link and self._is_left_out(self._from_root(entry.path)):
                continue
            if entry.is_symlink() or (_HAS_JUNCTIONS and _is_junction(entry)):
                self._follow(folder, path, entry.path)
            elif entry.is_dir():
                self._pending.append(_Folder(path + "/", entry.path, folder.first_link, folder.is_outside))
            else:
                self._tree.files.append(path)
                if folder.first_link:
                    self._tree.real[path] = entry.path

    def _is_left_out(self, path: str) -> bool:
        return any(test(path) for test in self._left_out)

    def _from_root(self, real: str) -> str:
        try:
            return os.path.relpath(real, self._tree.root).replace(os.sep, "/")
        except ValueError:  # It is on another drive.
            return real

    def _follow(self, folder: _Folder, path: str, link: str) -> None:
        target = os.path.realpath(link)
        is_outside, is_skill = not is_inside(target, self._within), _is_skill(link, target)
        reason = refusal(link)
        if not (reason or is_outside or is_skill) and _enters_hidden_folder(link, target):
            reason = "leads into a hidden folder"
        findings = self._tree.findings
        if (reason or (is_outside and not is_skill)) and is_hidden(os.path.basename(link)):
            return  # A link such as `.env -> ../.env` is no source, and so nothing is lost.
        if reason:
            findings.append(link_refused(path, reason))
        elif not os.path.exists(target):
            # Behind another link, it is reported where it really is.
            if folder.first_link is None or not is_inside(link, self._tree.root):
                findings.append(rules.DANGLING_LINK.at(path, None, "This symbolic link points at nothing."))
        elif is_outside and not is_skill:
            message = "This symbolic link was not followed: it leaves the root, and not for a skill."
            findings.append(rules.LINK_LEAVES_ROOT.at(path, None, message))
        elif self._is_left_out(self._from_root(target)):
            return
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
            self._pending.append(_Folder(path + "/", target, first_link, is_outside or folder.is_outside))


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other link to a folder, which `is_symlink` does not report. It needs no privilege to make."""
    return bool(
        entry.is_dir() and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION_TAG
    )


def is_inside(path: str, folder: str) -> bool:
    """Whether one real path is, or is under, another."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def _source_names(folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> list[str]:
    """The names that may be sources, in a folder below the root."""
    names = sorted(entries)
    skill_file = [name for name in names if name.lower() == "skill.md"][:1]
    if (SITE_MARKER in entries and not skill_file) or (
        ".git" in entries and _is_worktree(entries[".git"].path)
    ):
        return []
    if "pyvenv.cfg" in entries or "conda-meta" in entries:
        # A Python environment, which may have been made in a folder that holds skills too.
        if not (skill_file or "skills" in entries or _PYTHON_FOLDERS.isdisjoint(entries)):
            return []
        names = [name for name in names if name not in _PYTHON_FOLDERS]
    if folder.is_outside:
        # Of a skill outside the root, only its SKILL.md counts, and those of the skills nested in it.
        names = [name for name in names if name.lower() not in RESOURCE_FOLDERS and not is_hidden(name)]
        return skill_file + [
            name
            for name in names
            if entries[name].is_dir(follow_symlinks=False) or _holds_skill(entries[name].path)
        ]
    return names


def _enters_hidden_folder(link: str, target: str) -> bool:
    """A hidden folder such as `.ai`, with its `skills` or `agents`, is a runtime's own and not private."""
    way = Path(target).relative_to(os.path.commonpath([link, target])).parts
    return any(
        is_hidden(name) and inner not in NAMED_FOLDERS
        for name, inner in zip(way, (*way[1:], ""), strict=False)
    )


def _is_worktree(git_file: str) -> bool:
    """A second checkout of a repository, as agents make under `.claude/worktrees`, repeats every skill."""
    try:
        pointer = read_bytes(git_file, "", limits.MEGABYTE)
    except UnreadableError:
        return False
    return pointer.strip().replace(b"\\", b"/").split(b"/")[-2:-1] == [b"worktrees"]


def _holds_skill(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in ("SKILL.md", "skill.md"))


def _is_skill(link: str, target: str) -> bool:
    return _holds_skill(target) or all(os.path.basename(end).lower() == "skill.md" for end in (link, target))
