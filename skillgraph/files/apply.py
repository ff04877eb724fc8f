"""Changing several of a user's files: all of them, or none.

First the old and the new content of each file is written to a work folder. Only then does anything change,
by steps that need no more room. Each step is logged before it is taken, and taken back if a later one fails.
"""

import contextlib
import errno
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.files.writing import overwrite, write_draft

WORK_FOLDER = ".skillgraph-apply"
_LOG = "steps.txt"
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_STEPS_SHOWN = 20


class FileChange(NamedTuple):
    """One file, by its paths from the top. A file that only moves is never read, and so has no content."""

    old_path: str | None
    path: str
    before: bytes = b""
    after: bytes = b""


class Operations(NamedTuple):
    """What applying a patch does, in this order. Paths count from the top, and are those before any move."""

    # The folder in which the drafts are kept meanwhile.
    root: str = "."
    # Each is written at its `old_path`, or is a new file. A symbolic link's content is what it leads to.
    writes: tuple[FileChange, ...] = ()
    # Each file with the content that it must still have.
    deletions: tuple[tuple[str, bytes], ...] = ()
    # A folder moves as a whole.
    moves: tuple[tuple[str, str], ...] = ()


class _Step(NamedTuple):
    """One change on disk, with its line for the log. `undo` is safe to call even if `do` failed."""

    path: str
    words: str
    do: Callable[[], object]
    undo: Callable[[], object]


def apply_operations(top: Path, operations: Operations) -> None:
    """Change the files, or raise SkillgraphError. A KeyboardInterrupt gets a note on their state."""
    work, state = top / operations.root / WORK_FOLDER, "Nothing was changed."
    try:
        require_finished(work.parent)
        require_as_planned(top, operations)
        with _signals_held() as signals:
            _carry_out(top, operations, work, signals)
            state = "All the files were changed."
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(_state_of_files(work) if work.exists() else state)
        raise


def require_finished(root: Path) -> None:
    """Raise if a change to this root is under way, or was killed."""
    if os.path.lexists(work := root / WORK_FOLDER):
        raise SkillgraphError(
            f"Another --apply is running, or was killed. {_state_of_files(work)}", "apply_failed"
        )


def require_as_planned(top: Path, operations: Operations) -> None:
    """Raise unless every file is as it was when the operations were planned."""
    contents: dict[tuple[int, int], FileChange] = {}
    path = ""
    try:
        for change in operations.writes:
            path = change.old_path or change.path
            _require_content(top / path, change.before if change.old_path else None)
            if change.old_path:
                facts = (top / path).lstat()
                twin = contents.setdefault((facts.st_dev, facts.st_ino), change)
                if facts.st_nlink > 1 and twin.after != change.after:
                    raise OSError(0, f"It is a hard link to {twin.old_path}, which needs another change")
        for path, before in operations.deletions:
            _require_content(top / path, before)
        for old, new in operations.moves:
            path = old
            _require_free(top / old, top / new)
    except OSError as error:
        raise SkillgraphError(f"{_failure(path, error)} Nothing was changed.", "apply_failed") from error


def _carry_out(top: Path, operations: Operations, work: Path, signals: list[int]) -> None:
    path, log = WORK_FOLDER, work / _LOG
    steps: list[_Step] = []
    begun: list[tuple[_Step, int]] = []
    try:
        work.mkdir(mode=0o700)  # It fails if the folder is there, so it is also a lock.
    except OSError as error:
        raise SkillgraphError(f"{_failure(str(work), error)} Nothing was changed.", "apply_failed") from error
    try:
        (work / ".gitignore").write_text("*.old\n*.new\n", encoding="utf-8")  # They may hold secrets.
        for number, change in enumerate(operations.writes):
            _stop_for(signals)
            path = change.old_path or change.path
            steps.append(_prepared(top, change, work / f"{number}.old", work / f"{number}.new"))
        for number, (path, before) in enumerate(operations.deletions, len(steps)):
            file, kept = top / path, work / f"{number}.old"
            words = f"{path} is deleted. Its content is in {kept.name}."
            steps.append(
                _Step(path, words, partial(_delete, file, before, kept), partial(_move_back, kept, file))
            )
        # What is in a folder moves before the folder does.
        for old, new in sorted(operations.moves, reverse=True):
            move, back = partial(_move, top / old, top / new), partial(_move_back, top / new, top / old)
            steps.append(_Step(old, f"{old} is now {new}.", move, back))
        log.touch()
        for step in steps:
            _stop_for(signals)
            path = step.path
            begun.append((step, log.stat().st_size))
            with log.open("ab") as stream:
                stream.write(os.fsencode(f"{step.words}\n"))
            step.do()
        _stop_for(signals)
    except BaseException as error:
        failure = _failure(path, error) if isinstance(error, OSError) else "Stopped."
        try:
            for step, length in reversed(begun):
                step.undo()
                os.truncate(log, length)
        except OSError as second:
            message = f"{failure} Going back failed too: {second.strerror}. {_state_of_files(work)}"
            raise SkillgraphError(message, "apply_failed") from error
        _tidy(top, work, _made_paths(operations))
        if isinstance(error, OSError):
            raise SkillgraphError(f"{failure} Nothing was changed.", "apply_failed") from error
        raise
    _tidy(top, work, [old for old, _ in (*operations.moves, *operations.deletions)])


def _prepared(top: Path, change: FileChange, old: Path, new: Path) -> _Step:
    """Write the drafts for one file, and give the step that puts the new one in its place."""
    path = change.old_path or change.path
    file = top / path
    if change.old_path is None:
        write_draft(new, change.after)
        return _Step(path, f"{path} is new.", partial(_move, new, file), partial(_move_back, file, new))
    write_draft(old, change.before, like=file)
    facts = file.lstat()
    if not file.is_symlink():
        os.utime(old, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    can_swap = write_draft(new, change.after, like=file)
    touched = False

    def put(draft: Path) -> None:
        try:
            if can_swap:
                draft.replace(file)
                return
        except OSError as error:
            if error.errno not in (errno.EXDEV, errno.EBUSY) or file.is_symlink():  # Those come from a mount.
                raise
        overwrite(file, draft.read_bytes())

    def do() -> None:
        nonlocal touched
        if _content(file) != change.after:  # It may have been changed through another hard link.
            _require_content(file, change.before)
            touched = True
            put(new)

    def undo() -> None:
        if touched and _content(file) != change.before:
            put(old)

    return _Step(path, f"{path} is changed. Its earlier content is in {old.name}.", do, undo)


def _content(file: Path) -> bytes | None:
    if file.is_symlink():
        return os.fsencode(os.readlink(file))
    return file.read_bytes() if file.is_file() else None


def _require_content(file: Path, content: bytes | None) -> None:
    if _content(file) != content or (content is None and file.exists()):
        raise OSError(0, "It has changed since the patch was planned")


def _require_free(old: Path, new: Path) -> None:
    facts = old.lstat()
    # Where letter case does not count, `skill.md` is its own `SKILL.md`.
    if os.path.lexists(new) and not (
        str(old).lower() == str(new).lower() and os.path.samestat(facts, new.lstat())
    ):
        raise OSError(errno.EEXIST, f"{new.name} is there already")


def _move(old: Path, new: Path) -> None:
    _require_free(old, new)
    new.parent.mkdir(parents=True, exist_ok=True)
    old.rename(new)


def _move_back(new: Path, old: Path) -> None:
    if old.name not in os.listdir(old.parent):  # Unlike `exists`, this tells letter cases apart.
        new.rename(old)


def _delete(file: Path, before: bytes, kept: Path) -> None:
    _require_content(file, before)
    file.rename(kept)


def _made_paths(operations: Operations) -> list[str]:
    return [new for _, new in operations.moves] + [
        each.path for each in operations.writes if not each.old_path
    ]


def _tidy(top: Path, work: Path, gone: list[str]) -> None:
    """Remove the work folder, and the folders that are empty now that some paths are gone."""
    with contextlib.suppress(OSError):
        (work / _LOG).replace(work / "finished")
    shutil.rmtree(work, ignore_errors=True)
    for path in gone:
        for folder in Path(path).parents:
            if not work.is_relative_to(top / folder):
                with contextlib.suppress(OSError):
                    (top / folder).rmdir()


def _state_of_files(work: Path) -> str:
    """Where the files are, by the log in a work folder that was left."""
    log = work / _LOG
    is_own = log.is_file() and log.resolve().parent == work.parent.resolve() / work.name
    steps = log.read_text(encoding="utf-8", errors="replace").splitlines() if is_own else []
    if not steps:
        return f"It left no change half made. Delete {work} to go on."
    more = [f"... and the rest of {_LOG}."] * (len(steps) > _STEPS_SHOWN)
    lines = "".join(f"\n  {each}" for each in (*steps[:_STEPS_SHOWN], *more))
    return (
        f"These steps were taken, the last one perhaps not, and all else is as it was:{lines}\n"
        f"Finish the change or take the steps back, last first, with the files in {work}. "
        "Then delete that folder."
    )


def _failure(path: str, error: OSError) -> str:
    return f"Cannot change {path}: {error.strerror}."


def _stop_for(signals: list[int]) -> None:
    if signals:
        raise OSError(errno.EINTR, "Interrupted")


@contextlib.contextmanager
def _signals_held() -> Iterator[list[int]]:
    """Collects the signals that ask a program to stop, and lets them act only afterwards."""
    signals: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    held = [each for each in _SIGNALS if is_main and signal.getsignal(each) not in (None, signal.SIG_IGN)]
    handlers = {each: signal.signal(each, lambda number, _: signals.append(number)) for each in held}
    try:
        yield signals
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        if signals:
            signal.raise_signal(signals[0])
