"""Planned changes to a user's files, the patch that holds them, and its formats: git's and JSON."""

import base64
import contextlib
import difflib
import hashlib
import io
import os
import re
import string
import zlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, zip_longest
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from skillgraph.errors import require_format
from skillgraph.files.apply import FileChange, Operations
from skillgraph.output.json import LINE, TEXT, array, envelope, one_of, present, record
from skillgraph.output.terminal import Style, styled
from skillgraph.wording import printable

FileStatus = Literal["added", "modified", "renamed", "deleted"]
# The start and end of some bytes of a file, and what takes their place.
Splice = tuple[int, int, bytes]

# Why a line keeps the old name after a rename, where no person need look.
ORDINARY_WORD, THE_PAST, ANOTHER_PART = KEPT_REASONS = (
    "an ordinary word",
    "a record of the past",
    "another name",
)
_REMARKS = array(record({"path": TEXT, "line": LINE, "quote": TEXT, "reason": TEXT}))
_CONTEXT = 3
_LENGTHS = string.ascii_uppercase + string.ascii_lowercase
# git passes over what stands before the first file.
NOT_MERGED = "The text of the removed part is not merged. This patch holds it.\n"
_NO_NEWLINE = b"\n\\ No newline at end of file\n"
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]|(?<=##)\[')
_STYLES: dict[str, Style] = {"+": "green", "-": "red", "@": "blue", "d": "bold", "r": "bold", "n": "bold"}


class Edit(NamedTuple):
    """`old` stands at offset `start` of a file's text, which has `\\n` line ends and no BOM."""

    path: str
    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)


class Remark(NamedTuple):
    """A place, and why it is changed or left. A remark on a whole file is at line 1, with no quote."""

    path: str
    line: int
    quote: str
    reason: str


@dataclass
class Changes:
    """What a command wants done. Paths count from the root, and may leave it with `..`."""

    edits: list[Edit] = field(default_factory=list)
    # Each file or folder that gets another name. Edits use the old paths.
    moves: dict[str, str] = field(default_factory=dict)
    # Each file or folder that is removed.
    removals: list[str] = field(default_factory=list)
    new_files: dict[str, str] = field(default_factory=dict)
    # What the edits in each file are for. A file that cannot be patched takes its reasons with it.
    reasons: list[tuple[str, Remark]] = field(default_factory=list)
    unsure: list[Remark] = field(default_factory=list)
    kept: list[Remark] = field(default_factory=list)


class PatchedFile(NamedTuple):
    """A file in a patch. Only one that is renamed has an `old_path`."""

    path: str
    status: FileStatus
    old_path: str | None = None


@dataclass(frozen=True, kw_only=True)
class Patch:
    """A `patch` in git's format, with the `reasons` for it and what it leaves for a person, in `unsure`.

    Every path counts from `top`: that of the repository, or else the current folder or the root.
    """

    top: Path
    patch: str = field(default="", repr=False)
    files: tuple[PatchedFile, ...] = ()
    reasons: tuple[Remark, ...] = ()
    unsure: tuple[Remark, ...] = ()
    # After a rename, the other lines that still have the old name. Each reason is one of `KEPT_REASONS`.
    kept: tuple[Remark, ...] = ()
    operations: Operations | None = field(default=None, repr=False)


_FILE = record({"path": TEXT, "status": one_of(*get_args(FileStatus))}, {"oldPath": TEXT})
SCHEMA = record(
    {"patch": TEXT, "files": array(_FILE), "reasons": _REMARKS, "unsure": _REMARKS}, {"kept": _REMARKS}
)


def render_patch(patch: Patch, *, format: str = "patch") -> str:
    """A patch as `patch`, which is git's format, or as `json`."""
    require_format(format, ("patch", "json"))
    return _patch_json(patch) if format == "json" else patch.patch


def _patch_json(patch: Patch) -> str:
    data = {
        "patch": patch.patch,
        "files": [present(path=each.path, status=each.status, oldPath=each.old_path) for each in patch.files],
        "reasons": [each._asdict() for each in patch.reasons],
        "unsure": [each._asdict() for each in patch.unsure],
        "kept": [each._asdict() for each in patch.kept],
    }
    return envelope("skills.patch", data)


class UnprintableError(Exception):
    """The lines around a change cannot stand in a patch as they are. The argument says why."""


def file_patch(change: FileChange, private: Container[int] = ()) -> str:
    """The part of a patch for one file, with none of its `private` lines. Raises UnprintableError."""
    old, new = change.old_path or change.path, change.path
    lines = _header(change)
    if change.before != change.after:
        # The tab tells where a name with spaces ends.
        source = _quoted(f"a/{old}") + "\t" * (" " in old) if change.old_path else "/dev/null"
        lines += [f"--- {source}", f"+++ {_quoted(f'b/{new}')}" + "\t" * (" " in new)]
    try:
        hunks = _printable(_hunks(change.before, change.after, _CONTEXT, private))
    except UnprintableError:
        hunks = _printable(_hunks(change.before, change.after, 1, private))  # git needs one line.
    return "\n".join([*lines, hunks])


def sealed_patch(change: FileChange, splices: Sequence[Splice]) -> str:
    """The same as one of git's binary deltas, which holds only the bytes that change."""
    back, shift = [], 0
    for start, end, new in splices:
        back.append((start + shift, start + shift + len(new), change.before[start:end]))
        shift += len(new) - (end - start)
    sizes = len(change.before), len(change.after)
    lines = [f"index {_blob_id(change.before)}..{_blob_id(change.after)}", "GIT binary patch"]
    lines += [*_binary("delta", _delta(*sizes, splices)), *_binary("delta", _delta(*sizes[::-1], back))]
    return "\n".join([*_header(change), *lines]) + "\n"


def _header(change: FileChange) -> list[str]:
    """It has no mode, so that git keeps the one that the file has."""
    old, new = change.old_path or change.path, change.path
    lines = [f"diff --git {_quoted(f'a/{old}')} {_quoted(f'b/{new}')}"]
    if change.old_path is None:
        lines.append("new file mode 100644")
    elif old != new:
        lines += ["similarity index 100%"] * (change.before == change.after)
        lines += [f"rename from {_quoted(old)}", f"rename to {_quoted(new)}"]
    return lines


def _delta(old_size: int, new_size: int, splices: Sequence[Splice]) -> bytes:
    """Both sizes in groups of 7 bits, then orders to copy a range of the old file, or to insert bytes."""
    delta, position = bytearray(), 0
    for size in (old_size, new_size):
        while size > 127:
            delta.append(size & 127 | 128)
            size >>= 7
        delta.append(size)
    for start, end, new in (*splices, (old_size, old_size, b"")):
        if start > position:
            delta += b"\xff" + position.to_bytes(4, "little") + (start - position).to_bytes(3, "little")
        for piece in (new[at : at + 127] for at in range(0, len(new), 127)):
            delta += bytes([len(piece)]) + piece
        position = end
    return bytes(delta)


def removal_patch(path: str, mode: int, content: bytes) -> str:
    """The part of a patch that removes a file. It holds all of it, so `git apply -R` brings it back."""
    lines = [f"diff --git {_quoted(f'a/{path}')} {_quoted(f'b/{path}')}", f"deleted file mode {mode:o}"]
    with contextlib.suppress(UnprintableError):
        if content and b"\0" not in content:
            source = _quoted(f"a/{path}") + "\t" * (" " in path)
            return "\n".join([*lines, f"--- {source}", "+++ /dev/null", _printable(_hunks(content, b""))])
    lines += [f"index {_blob_id(content)}..{'0' * 40}", "GIT binary patch"]
    return "\n".join([*lines, *_binary("literal", b""), *_binary("literal", content)]) + "\n"


def _blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _binary(kind: str, content: bytes) -> Iterator[str]:
    """Bytes in git's binary format: deflated, in base 85, each line after a letter for its length."""
    packed = zlib.compress(content)
    yield f"{kind} {len(content)}"
    for start in range(0, len(packed), len(_LENGTHS)):
        piece = packed[start : start + len(_LENGTHS)]
        yield _LENGTHS[len(piece) - 1] + base64.b85encode(piece, pad=True).decode()
    yield ""


def _printable(lines: Iterator[bytes]) -> str:
    hunks = b"".join(lines)
    if re.search(rb"##\[|\r[^\S\n]*::", hunks):
        raise UnprintableError("a line near the change would be a command in a GitHub Actions log")
    try:
        return hunks.decode()
    except UnicodeDecodeError:
        raise UnprintableError("a line near the change is not UTF-8") from None


def for_terminal(patch: str, *, colour: bool) -> str:
    """A patch to be read, and not applied: it has no control character from the files."""
    lines = (printable(line).rstrip() for line in patch.split("\n"))
    return "\n".join(styled(line, _STYLES.get(line[:1], "") if colour else "") for line in lines)


def _hunks(
    before: bytes, after: bytes, context: int = _CONTEXT, private: Container[int] = ()
) -> Iterator[bytes]:
    # For git only `\n` ends a line.
    old, new = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()
    rows = [*_rows(old, new)]
    changed = {index for index, (gone, come) in enumerate(rows) if gone != come}
    shown, waiting = set(changed), [*changed]
    while waiting:
        middle = waiting.pop()
        for index in range(max(0, middle - context), min(len(rows), middle + context + 1)):
            # A GitHub Actions log obeys `::name::` after spaces, so such a line cannot be context. It is
            # taken out and put back, and then needs context of its own.
            if index not in shown and rows[index][0].decode(errors="replace").lstrip().startswith("::"):
                changed.add(index)
                waiting.append(index)
            shown.add(index)
    old_at, new_at = ([*accumulate((bool(row[side]) for row in rows), initial=0)] for side in (0, 1))
    if any(rows[index][0] and old_at[index + 1] in private for index in shown):
        raise UnprintableError("a line at or near the change may hold a secret")
    for is_shown, run in groupby(range(len(rows)), shown.__contains__):
        if not is_shown:
            continue
        hunk = [*run]
        start, end = hunk[0], hunk[-1] + 1
        yield b"@@ -%b +%b @@\n" % (_range(old_at[start], old_at[end]), _range(new_at[start], new_at[end]))
        for is_changed, indexes in groupby(hunk, changed.__contains__):
            block = [rows[index] for index in indexes]
            for side, sign in enumerate((b"-", b"+") if is_changed else (b" ",)):
                lines = (row[side] for row in block if row[side])
                yield from (sign + line + _NO_NEWLINE * (not line.endswith(b"\n")) for line in lines)


def _rows(old: list[bytes], new: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """The lines side by side. One that only the other side has is empty."""
    if len(old) == len(new):  # As after any rename. Matching lines takes quadratic time in their changes.
        yield from zip(old, new, strict=True)
        return
    for _, start, end, first, last in difflib.SequenceMatcher(None, old, new).get_opcodes():
        yield from zip_longest(old[start:end], new[first:last], fillvalue=b"")


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(path: str) -> str:
    raw = os.fsencode(path)
    escaped = _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], raw)
    return path if escaped == raw else f'"{escaped.decode()}"'
