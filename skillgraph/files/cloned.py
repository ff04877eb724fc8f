"""Files as a fresh clone would have them. git is asked, and the disk only of what git does not track."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.files.gate import repository_top
from skillgraph.files.git import records_in, run_git
from skillgraph.files.text import UnreadableError, read_bytes


class Script(NamedTuple):
    is_executable: bool
    has_crlf: bool


class IgnoreRule(NamedTuple):
    """The file that holds it, from the root, and its line there."""

    path: str
    line: int


def scripts_as_cloned(root: Path, paths: Collection[str]) -> dict[str, Script]:
    """By path, those that are files. On Windows, the disk has no run bit, and git adds CRLF to it."""
    scripts, known = {}, _from_top(root, paths)
    question = ("ls-files", "-z", "--stage", "--eol", "--", *(f":(literal){each}" for each in known))
    for record in _ask(root, *question) if known else ():
        stage, ends, path = record.split("\t", 2)
        for each in known.get(path, ()):
            scripts[each] = Script(stage.startswith("100755"), ends.startswith(("i/crlf", "i/mixed")))
    for path in () if os.name == "nt" else {*paths} - scripts.keys():
        with suppress(UnreadableError):
            data = read_bytes(root / path, path, limits.MANIFEST_BYTES)
            scripts[path] = Script(
                os.stat(root / path).st_mode & 0o100 > 0, b"\r\n" in data and b"\0" not in data
            )
    return scripts


def ignore_rules(root: Path, paths: Collection[str]) -> dict[str, IgnoreRule]:
    """The rule that keeps each of some paths out of git, be there a file or not. None for a tracked file."""
    known, top = _from_top(root, paths), repository_top(root) or root
    given = "".join(f"./{each}\0" for each in known)
    words = _ask(root, "check-ignore", "-z", "--verbose", "--stdin", given=given) if known else []
    return {
        each: IgnoreRule(Path(os.path.relpath(top / source, root)).as_posix(), int(line))
        for source, line, pattern, path in zip(*[iter(words)] * 4, strict=False)
        if not pattern.startswith("!")
        for each in known.get(path.removeprefix("./"), ())
    }


def _from_top(root: Path, paths: Collection[str]) -> dict[str, list[str]]:
    """The paths by their true places in the root's repository. git refuses those in a submodule."""
    top, known, tops = repository_top(root), dict[str, list[str]](), dict[Path, Path | None]()
    for path in paths if top else ():
        real = Path(os.path.realpath(root / path))
        if real.parent not in tops:
            tops[real.parent] = repository_top(real.parent)
        if top and tops[real.parent] == top:
            known.setdefault(real.relative_to(top).as_posix(), []).append(path)
    return known


def _ask(root: Path, *arguments: str, given: str = "") -> list[str]:
    try:
        return records_in(run_git(repository_top(root) or root, *arguments, given=given).stdout)
    except FileNotFoundError:
        return []
