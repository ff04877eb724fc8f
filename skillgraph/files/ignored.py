"""Which files git ignores. Each is asked of the repository or submodule that holds it."""

import os
import unicodedata
from functools import cache
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import project_of, repository_top
from skillgraph.files.git import Repository
from skillgraph.files.walk import is_inside


class IgnoredByGit:
    """Call it with a path from the root. Raises SkillgraphError if git cannot answer in a work tree."""

    def __init__(self, root: Path) -> None:
        self._root, self._project = root, project_of(root)
        self._ignored_in = cache(self._ask)
        self._ignored_around = cache(self._around)

    def __call__(self, path: str) -> bool:
        return self._is_ignored(os.path.normpath(os.path.join(self._root, path)))

    def _is_ignored(self, file: str) -> bool:
        ignored = self._ignored_around(os.path.dirname(file))
        return ignored is None or _composed(file) in ignored

    def _around(self, folder: str) -> frozenset[str] | None:
        """The ignored paths of the repository that holds a folder. None if the folder is itself ignored."""
        here = Path(os.path.realpath(folder))
        top = repository_top(here)
        # The repository around a nested one may ignore it whole. What is around the root does not count.
        is_inner = here != self._root and (top != here or self._project in here.parents)
        if top and is_inner and not self._root.is_relative_to(here) and self._is_ignored(str(here)):
            return None
        if top is None:
            return frozenset()
        holds_root = is_inside(str(here), str(self._root)) and self._root.is_relative_to(top)
        return self._ignored_in(top, self._root if holds_root else top)

    def _ask(self, top: Path, folder: Path) -> frozenset[str]:
        try:
            repository = Repository(folder)
            prefix = folder.relative_to(repository.top).as_posix()
            # A root that is ignored whole was asked for.
            if folder == self._root != repository.top and repository.ignores_all_of(prefix):
                return frozenset()
            return frozenset(_composed(str(repository.top / path)) for path in repository.ignored_in(prefix))
        except (SkillgraphError, ValueError) as error:
            code = error.code if isinstance(error, SkillgraphError) else ""
            if code == "not_a_repository" and not (top / ".gitignore").exists():
                return frozenset()  # A stray `.git` makes no work tree.
            reasons = {"no_git": "git is not on the PATH", "git_failed": str(error).rstrip(".")}
            message = (
                f"Nothing was written, as git cannot say which files it ignores in {top}: "
                f"{reasons.get(code, 'git does not take it for a work tree')}. "
                "Mend that, or set site.include_ignored to include them all."
            )
            raise SkillgraphError(message, code if code in reasons else "git_failed") from None


def _composed(path: str) -> str:
    """git composes the accents that macOS stores apart."""
    return unicodedata.normalize("NFC", path)
