"""Which files git ignores, now and after a change. The repository or submodule that holds each is asked."""

import os
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.apply import Operations
from skillgraph.files.gate import project_of, repository_top
from skillgraph.files.git import Repository, records_in, run_git
from skillgraph.files.moves import moved
from skillgraph.files.real_paths import RealPaths
from skillgraph.files.walk import is_inside
from skillgraph.model.paths import upwards
from skillgraph.wording import one_line

_GITIGNORE = ".gitignore"


class IgnoredByGit:
    """A test of a path from the root. Raises SkillgraphError if git cannot answer in a work tree."""

    def __init__(self, root: Path) -> None:
        # Paths are text here, as there is a question for each file and `Path` is slow.
        self._root, self._project = str(root), str(project_of(root))
        self._ignored_in = cache(self._ask)
        self._ignored_around = cache(self._around)
        self._real, self._top_of = RealPaths(), cache(self._find_top)

    def __call__(self, path: str) -> bool:
        return self._is_ignored(os.path.normpath(os.path.join(self._root, path)))

    def may_hide_any(self, files: Iterable[str]) -> bool:
        """A quick test of files that are all in the root's own repository, and behind no link."""
        ignored = {Path(each).as_posix() for each in self._ignored_around(self._root) or ()}
        root = Path(self._root).as_posix().rstrip("/")
        return bool(ignored) and any(not ignored.isdisjoint(upwards(_composed(f"{root}/{e}"))) for e in files)

    def _is_ignored(self, file: str) -> bool:
        ignored = self._ignored_around(os.path.dirname(file))
        return ignored is None or _composed(file) in ignored

    def _find_top(self, folder: str) -> str | None:
        """`repository_top` of a real folder, by way of what is known of the folder above."""
        if os.path.exists(f"{folder}/.git"):
            return folder
        above = os.path.dirname(folder)
        return None if above == folder else self._top_of(above)

    def _around(self, folder: str) -> frozenset[str] | None:
        """The ignored paths of the repository that holds a folder. None if the folder is itself ignored."""
        top = self._top_of(here := self._real[folder])
        if top is None:
            return frozenset()
        # The repository around a nested one may ignore it whole. What is around the root does not count.
        is_inner = top != here or is_inside(here, self._project)
        if is_inner and not is_inside(self._root, here) and self._is_ignored(here):
            return None
        holds_root = is_inside(here, self._root) and is_inside(self._root, top)
        return self._ignored_in(top, self._root if holds_root else top)

    def _ask(self, top: str, folder: str) -> frozenset[str]:
        try:
            repository = Repository(Path(folder))
            prefix = Path(folder).relative_to(repository.top).as_posix()
            # A root that is ignored whole was asked for.
            if folder == self._root and prefix != "." and repository.ignores_all_of(prefix):
                return frozenset()
            return frozenset(_composed(str(repository.top / path)) for path in repository.ignored_in(prefix))
        except (SkillgraphError, ValueError) as error:
            code = error.code if isinstance(error, SkillgraphError) else ""
            if code == "not_a_repository" and not Path(top, _GITIGNORE).exists():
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


def unignored_by(top: Path, operations: Operations) -> list[tuple[str, str]]:
    """The old and new path of each file that git would stop ignoring. Raises SkillgraphError if git fails."""
    moves = {top / old: top / new for old, new in operations.moves}
    rules = {top / path: b"" for path, _ in operations.deletions} | {
        top / (each.old_path or each.path): each.after for each in operations.writes
    }
    rules = {file: content for file, content in rules.items() if file.name == _GITIGNORE}
    places = [*moves, *(file.parent for file in rules)]
    homes = {place: repository_top(place.parent if place in moves else place) for place in places}
    deleted = {top / path for path, _ in operations.deletions}
    return sorted(
        (old.relative_to(top).as_posix(), new.relative_to(top).as_posix())
        for home in filter(None, set(homes.values()))
        for old, new in _unignored_in(home, [each for each in places if homes[each] == home], moves, rules)
        if old not in deleted
    )


def _unignored_in(
    home: Path, places: list[Path], moves: dict[Path, Path], rules: dict[Path, bytes]
) -> Iterator[tuple[Path, Path]]:
    within = [f":(literal){place.relative_to(home).as_posix()}" for place in places]
    ignored = _ask_for_paths(
        home, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *within
    )
    if not (files := {home / path: moved(home / path, moves) for path in ignored}):
        return
    # git is shown a work tree that holds only the rules, as they will be and where they will be.
    with tempfile.TemporaryDirectory() as scratch:
        folders = {each for file in files for each in file.parents if each.is_relative_to(home)}
        for file in (folder / _GITIGNORE for folder in folders):
            if file in rules or (file.is_file() and not file.is_symlink()):
                copy = scratch / moved(file, moves).relative_to(home)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(rules[file] if file in rules else file.read_bytes())
        asked = {f"./{new.relative_to(home).as_posix()}": old for old, new in files.items()}
        for path in (path for path, old in asked.items() if old.is_dir() and not old.is_symlink()):
            Path(scratch, path).mkdir(parents=True, exist_ok=True)  # Another repository.
        question = ("check-ignore", "--no-index", "-z", "--stdin")
        still = _ask_for_paths(
            home, f"--work-tree={scratch}", *question, given="".join(f"{each}\0" for each in asked)
        )
    yield from ((asked[path], files[asked[path]]) for path in asked.keys() - {*still})


def _ask_for_paths(home: Path, *arguments: str, given: str = "") -> list[str]:
    try:
        answer = run_git(home, *arguments, given=given)
    except FileNotFoundError:
        message = "This needs git, to ask which files it ignores, and git is not on the PATH."
        raise SkillgraphError(message, "no_git") from None
    if answer.returncode not in (0, 1) and b"not a git repository" not in answer.stderr:
        complaint = one_line(answer.stderr.decode(errors="replace"))
        raise SkillgraphError(f"git did not say which files it ignores: {complaint}", "git_failed")
    return records_in(answer.stdout)
