"""From planned changes to a patch, and from a patch to the files."""

import codecs
import contextlib
import json
import os
import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from skillgraph import limits
from skillgraph.edits.patch import (
    NOT_MERGED,
    Changes,
    Edit,
    Patch,
    PatchedFile,
    Remark,
    Splice,
    UnprintableError,
    file_patch,
    removal_patch,
    sealed_patch,
)
from skillgraph.edits.private_lines import private_lines
from skillgraph.errors import SkillgraphError
from skillgraph.files.apply import (
    FileChange,
    Operations,
    apply_operations,
    require_as_planned,
    require_finished,
)
from skillgraph.files.gate import HISTORY_FOLDERS, repository_top
from skillgraph.files.ignored import unignored_by
from skillgraph.files.moves import entries_under, moved, new_link_target, real_moves, true_place
from skillgraph.files.removal import entries_to_remove, keep_copy, require_committed
from skillgraph.files.text import UnreadableError, decode, read_bytes, read_text
from skillgraph.model.credentials import masked
from skillgraph.wording import count, one_line

_FILES_SHOWN = 10


def apply_patch(patch: Patch) -> None:
    """Change the files. Raises SkillgraphError, with none changed, unless all can be."""
    if patch.files:
        operations = require_applicable(patch)
        if operations.deletions:
            keep_copy(patch.top, patch.patch)
        apply_operations(patch.top, operations)


def require_applicable(patch: Patch) -> Operations:
    """Raise if a file has changed since it was read, would be lost, or would cease to be ignored."""
    if patch.operations is None:
        raise SkillgraphError("Only a patch that skillgraph has planned can be applied.", "apply_failed")
    require_as_planned(patch.top, patch.operations)
    require_committed(patch.top, patch.operations.deletions)
    if files := unignored_by(patch.top, patch.operations):
        lines = [new for _, new in files[:_FILES_SHOWN]] + ["..."] * (len(files) > _FILES_SHOWN)
        message = (
            f"Nothing was changed, as git would stop ignoring {count(len(files), 'file')}. "
            "Add a rule for each of these paths to .git/info/exclude, and run this again:"
        )
        raise SkillgraphError("\n  ".join([message, *lines]), "apply_failed")
    return patch.operations


def top_of(root: Path) -> Path:
    """Where a patch's paths count from. Outside git it is here if it can be, so that a pipe to git works."""
    here = Path.cwd().resolve()
    return repository_top(root) or (here if root.is_relative_to(here) else root)


def make_patch(root: Path, changes: Changes, links: Sequence[str] = ()) -> Patch:
    """The patch for some changes. Those of the symbolic `links` that lead to what moves follow it."""
    require_finished(root)
    top, unsure = top_of(root), list(changes.unsure)
    moves = real_moves(root, top, changes.moves)

    @cache
    def real(path: str) -> Path:
        return Path(os.path.realpath(root / path))

    edits: dict[Path, list[Edit]] = defaultdict(list)
    for edit in (each for each in changes.edits if each.old != each.new):
        edits[real(edit.path)].append(edit)

    @cache
    def from_top(file: Path) -> str:
        return Path(os.path.relpath(file, top)).as_posix()

    def change(file: Path, *contents: bytes) -> tuple[FileChange, str]:
        made = FileChange(from_top(file), from_top(moved(file, moves)), *contents)
        return made, file_patch(made)

    parts: dict[Path, tuple[FileChange, str]] = {}
    moving = [file for old in moves for file in entries_under(old)]
    removed = entries_to_remove(root, top, changes.removals) if changes.removals else []
    _require_movable(top, [*moving, *removed])
    deletions = {from_top(file): _to_remove(file) for file in removed}
    unsure += _dead_links(root, changes.removals, links, removed)
    parts |= {file: change(file) for file in moving if file.is_symlink() or file.is_file()}
    for link in {*(true_place(root / each) for each in links), *filter(Path.is_symlink, moving)}:
        if (target := new_link_target(link, moves)) != os.readlink(link):
            parts[link] = change(link, os.fsencode(os.readlink(link)), os.fsencode(target))
    left, reasons = set(), list(changes.reasons)
    for file, own in edits.items():
        if from_top(file) in deletions:  # It has another path too.
            continue
        try:
            if not file.is_relative_to(top):
                raise InexactError("it is outside the project")
            before, after, splices = _edited_bytes(file, own)
            made = FileChange(from_top(file), from_top(moved(file, moves)), before, after)
            parts[file] = made, file_patch(made, private_lines(str(file), before.decode(errors="replace")))
        except UnprintableError as error:
            parts[file] = made, sealed_patch(made, splices)
            line = before.count(b"\n", 0, splices[0][0]) + 1
            reason = f"Not shown, as {error}. The patch will {_in_words(own)}."
            reasons.append((str(file), Remark(str(file), line, "", reason)))
        except InexactError as error:
            left.add(file)
            unsure.append(Remark(str(file), 1, "", f"Not changed, as {error}. By hand, {_in_words(own)}."))
    for path, text in changes.new_files.items():
        made = FileChange(None, from_top(root / path), b"", text.encode())
        parts[root / path] = made, file_patch(made)

    private = cache(_private_lines_of)

    def placed(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
        shown = (
            each._replace(quote="") if each.quote and each.line in private(real(each.path)) else each
            for each in remarks
        )
        found = (each._replace(path=from_top(real(each.path))) for each in shown)
        return tuple(sorted(set(found)))

    ordered = sorted(parts.values(), key=lambda each: each[0].path)
    operations = Operations(
        root=from_top(root),
        writes=tuple(made for made, _ in ordered if made.before != made.after or not made.old_path),
        deletions=tuple((path, content) for path, (_, content) in deletions.items()),
        moves=tuple((from_top(old), from_top(new)) for old, new in moves.items() if old != new),
    )
    unsure += _no_longer_ignored(top, operations)
    return Patch(
        top=top,
        patch=NOT_MERGED * bool(deletions)
        + "".join(text for _, text in ordered)
        + "".join(removal_patch(path, *facts) for path, facts in deletions.items()),
        files=(*(_summary(made) for made, _ in ordered), *(PatchedFile(e, "deleted") for e in deletions)),
        reasons=placed(each for path, each in reasons if real(path) not in left),
        unsure=placed(unsure),
        kept=placed(changes.kept),
        operations=operations,
    )


def _private_lines_of(file: Path) -> Container[int]:
    with contextlib.suppress(UnreadableError):
        return private_lines(str(file), read_text(file, file.name, limits.MANIFEST_BYTES)[0])
    return range(sys.maxsize)  # Any may be.


def _dead_links(root: Path, homes: list[str], links: Iterable[str], removed: list[Path]) -> Iterator[Remark]:
    for link in {true_place(root / each) for each in links}.difference(removed) if homes else ():
        if any(Path(os.path.realpath(link)).is_relative_to(os.path.realpath(root / e)) for e in homes):
            yield Remark(str(link.parent), 1, "", f"The link {link.name} leads to what is removed.")


def _to_remove(file: Path) -> tuple[int, bytes]:
    """A file's mode as git has it, and its content."""
    if file.is_symlink():
        return 0o120000, os.fsencode(os.readlink(file))
    try:
        content = read_bytes(file, file.name, limits.STATE_BYTES)
    except UnreadableError as error:
        message = f"A patch must hold what it removes. {error.finding} Move or delete it first."
        raise SkillgraphError(message, "cannot_merge") from None
    return 0o100755 if file.stat().st_mode & 0o100 else 0o100644, content


def _require_movable(top: Path, files: list[Path]) -> None:
    for path in (file.relative_to(top) for file in files):
        if not HISTORY_FOLDERS.isdisjoint(path.parts):
            message = f"{path.as_posix()} is part of another repository, which a patch cannot move."
            raise SkillgraphError(f"{message} Move it with `git mv`.", "cannot_move")


def _no_longer_ignored(top: Path, operations: Operations) -> Iterator[Remark]:
    with contextlib.suppress(SkillgraphError):  # Only applying needs git's answer.
        for old, new in unignored_by(top, operations):
            reason = f"git would stop ignoring this file. Before you apply the patch, add a rule for {new}."
            yield Remark(str(top / old), 1, "", reason)


def _in_words(edits: Iterable[Edit]) -> str:
    words = (f"write '{e.new}' for '{e.old}'" if e.old else f"add '{e.new.strip()}'" for e in edits)
    return "; ".join(dict.fromkeys(map(one_line, map(masked, words))))


def _summary(change: FileChange) -> PatchedFile:
    if change.old_path in (None, change.path):
        return PatchedFile(change.path, "modified" if change.old_path else "added")
    return PatchedFile(change.path, "renamed", change.old_path)


class InexactError(Exception):
    """A file cannot be changed exactly. The argument says why."""


def _edited_bytes(file: Path, edits: Iterable[Edit]) -> tuple[bytes, bytes, list[Splice]]:
    """A file's bytes before and after some edits of its text, and those edits in bytes.

    All else stays as it was saved, and new lines get the line end that is used where they are put.
    """
    try:
        data = read_bytes(file, file.name, limits.MANIFEST_BYTES)
    except UnreadableError:
        raise InexactError("it cannot be read") from None
    if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
        raise InexactError(f"it is saved as {encoding.upper()[:6]}")
    body = data
    while body.startswith(codecs.BOM_UTF8):
        body = body.removeprefix(codecs.BOM_UTF8)
    text, saved = decode(data, file.name)[0], [*body.splitlines(keepends=True), b""]
    text_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    byte_starts = [*accumulate(map(len, saved), initial=len(data) - len(body))]

    reached = (0, byte_starts[0])

    def place(offset: int) -> tuple[int, int]:
        """Offsets come in order, so a long line is encoded once however many edits it has."""
        nonlocal reached
        line = bisect_right(text_starts, offset) - 1
        known, at = max(reached, (text_starts[line], byte_starts[line]))
        lead = text[known:offset].encode()
        if not data.startswith(lead, at):
            raise InexactError("a line that must change is not UTF-8")
        reached = (offset, at + len(lead))
        return line, reached[1]

    pieces, splices, position = [], [], 0
    # One file can have several paths, and so get the same edit more than once.
    for edit in sorted(dict.fromkeys(each._replace(path="") for each in edits), key=lambda each: each.start):
        if edit.start > len(text) or text[edit.start : edit.end] != edit.old:
            raise InexactError("it has changed since it was read")
        if edit.start < reached[0]:
            raise InexactError("it would need two changes in one place")
        (line, start), (_, end) = place(edit.start), place(edit.end)
        pieces += [data[position:start], new := edit.new.encode().replace(b"\n", _line_end(saved, line))]
        splices.append((start, end, new))
        position = end
    return data, b"".join([*pieces, data[position:]]), splices


def _line_end(lines: list[bytes], index: int) -> bytes:
    tails = (line[-2:] for line in reversed(lines[max(0, index - 1) : index + 1]))
    ends = (tail[len(tail.rstrip(b"\r\n")) :] for tail in tails)
    return next(filter(None, ends), b"\n")
