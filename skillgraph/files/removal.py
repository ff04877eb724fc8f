"""Removing a user's files only where they can be had again."""

import hashlib
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import is_hidden, repository_top
from skillgraph.files.git import Repository
from skillgraph.files.ignored import IgnoredByGit
from skillgraph.files.moves import entries_under, true_place
from skillgraph.files.only_copies import keep_in, kept_folder
from skillgraph.wording import listing


def entries_to_remove(root: Path, top: Path, homes: Collection[str]) -> list[Path]:
    """All at or under some paths, by their true places. Raises SkillgraphError if any may hold a secret."""
    found: dict[Path, str] = {}
    for home in homes:
        place, target = true_place(root / home), Path(os.path.realpath(root / home))
        if not target.is_relative_to(top):
            raise SkillgraphError(f"{home} is a link that leads out of the project.", "cannot_merge")
        for each in (place, target) if target.name == place.name else (place,):
            found |= {entry: entry.relative_to(each).as_posix() for entry in entries_under(each)}
    files = [each for each in found if each.is_symlink() or not each.is_dir()]
    if repository_top(top):
        is_ignored = IgnoredByGit(top)
        private, why = [each for each in files if is_ignored(str(each))], "that git ignores"
    else:
        hidden = (each for each in files if found[each] != "." and is_hidden(found[each]))
        private, why = [each for each in hidden if each.lstat().st_size], "that are hidden"
    if private:
        paths = listing([each.relative_to(top).as_posix() for each in private])
        message = f"A patch would show what it removes, and these are files {why}: {paths}."
        raise SkillgraphError(f"{message} Move or delete them first.", "cannot_merge")
    return files


def require_committed(top: Path, deletions: Sequence[tuple[str, bytes]]) -> None:
    """In a repository, raise unless HEAD has each file as it is now, but for its line ends."""
    if not deletions or not repository_top(top):
        return
    repository, wanted = Repository(top), dict(deletions)
    head = repository.find("HEAD")
    entries = [each for each in (repository.entries(head) if head else ()) if each.path in wanted]
    for entry, content in zip(entries, repository.contents(entries), strict=True):
        if content in (wanted[entry.path], wanted[entry.path].replace(b"\r\n", b"\n")):
            del wanted[entry.path]
    if wanted:
        message = f"Nothing was changed, as work that is not committed would be lost: {listing([*wanted])}."
        raise SkillgraphError(f"{message} Commit it first.", "apply_failed")


def copy_of(top: Path, patch: str) -> Path | None:
    """Where a patch that removes files is kept, if there is no history to have them from."""
    name = hashlib.sha256(patch.encode()).hexdigest()[:16]
    return None if repository_top(top) else kept_folder("merges") / f"{name}.patch"


def keep_copy(top: Path, patch: str) -> None:
    if file := copy_of(top, patch):
        keep_in(file, patch.encode(), "apply_failed")
