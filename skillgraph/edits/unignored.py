"""Asking git which of the files that it ignores it would stop ignoring after a change."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from skillgraph.edits.patch import Operations
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import repository_top
from skillgraph.wording import one_line

_RULES = ".gitignore"
# A hook gets these for its own repository and folder, so they mislead a git that is started elsewhere.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


def unignored_by(top: Path, operations: Operations) -> list[tuple[str, str]]:
    """The old and the new path of each such file. Raises SkillgraphError if git cannot be asked."""
    moves = {top / old: top / new for old, new in operations.moves}
    rules = {top / path: b"" for path, _ in operations.deletions} | {
        top / (each.old_path or each.path): each.after for each in operations.writes
    }
    rules = {file: content for file, content in rules.items() if file.name == _RULES}
    places = [*moves, *(file.parent for file in rules)]
    homes = {place: repository_top(place.parent if place in moves else place) for place in places}
    deleted = {top / path for path, _ in operations.deletions}
    return sorted(
        (old.relative_to(top).as_posix(), new.relative_to(top).as_posix())
        for home in filter(None, set(homes.values()))
        for old, new in _in_repository(home, [each for each in places if homes[each] == home], moves, rules)
        if old not in deleted
    )


def moved(file: Path, moves: dict[Path, Path]) -> Path:
    """Where a file is once all has moved. Each move is written as if it were the only one."""
    for folder in (file, *file.parents):
        if folder in moves and file.is_relative_to(folder):
            file = moves[folder] / file.relative_to(folder)
    return file


def _in_repository(
    home: Path, places: list[Path], moves: dict[Path, Path], rules: dict[Path, bytes]
) -> Iterator[tuple[Path, Path]]:
    within = [f":(literal){place.relative_to(home).as_posix()}" for place in places]
    ignored = _git(home, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *within)
    if not (files := {home / path: moved(home / path, moves) for path in ignored}):
        return
    # git is shown a work tree that holds only the rules, as they will be and where they will be.
    with tempfile.TemporaryDirectory() as scratch:
        folders = {each for file in files for each in file.parents if each.is_relative_to(home)}
        for file in (folder / _RULES for folder in folders):
            if file in rules or (file.is_file() and not file.is_symlink()):
                copy = scratch / moved(file, moves).relative_to(home)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(rules[file] if file in rules else file.read_bytes())
        asked = {f"./{new.relative_to(home).as_posix()}": old for old, new in files.items()}
        for path in (path for path, old in asked.items() if old.is_dir() and not old.is_symlink()):
            Path(scratch, path).mkdir(parents=True, exist_ok=True)  # Another repository.
        question = ("check-ignore", "--no-index", "-z", "--stdin")
        still = _git(home, f"--work-tree={scratch}", *question, given="".join(f"{each}\0" for each in asked))
    yield from ((asked[path], files[asked[path]]) for path in asked.keys() - {*still})


def _git(home: Path, *arguments: str, given: str = "") -> list[str]:
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        answer = subprocess.run(
            # A download can bring its own .git/config, and listing files starts what this key names.
            ["git", "-c", "core.fsmonitor=", *arguments],
            cwd=home,
            env=environment | {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"},
            input=os.fsencode(given),
            capture_output=True,
        )
    except FileNotFoundError:
        message = "This needs git, to ask which files it ignores, and git is not on the PATH."
        raise SkillgraphError(message, "no_git") from None
    if answer.returncode not in (0, 1) and b"not a git repository" not in answer.stderr:
        complaint = one_line(answer.stderr.decode(errors="replace"))
        raise SkillgraphError(f"git did not say which files it ignores: {complaint}", "git_failed")
    return [os.fsdecode(path) for path in answer.stdout.split(b"\0")[:-1]]
