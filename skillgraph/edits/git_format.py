"""The one writer of git's patch format."""

import difflib
import io
import os
import re
from collections.abc import Iterator
from itertools import accumulate, groupby, zip_longest

from skillgraph.edits.patch import FileChange
from skillgraph.output.terminal import Style, styled
from skillgraph.wording import printable

_CONTEXT = 3
_NO_NEWLINE = b"\n\\ No newline at end of file\n"
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]|(?<=##)\[')
_STYLES: dict[str, Style] = {"+": "green", "-": "red", "@": "blue", "d": "bold", "r": "bold", "n": "bold"}


class UnprintableError(Exception):
    """The lines around a change cannot stand in a patch as they are. The argument says why."""


def file_patch(change: FileChange) -> str:
    """The part of a patch for one file. It has no mode, so that git keeps the one that the file has."""
    old, new = change.old_path or change.path, change.path
    lines = [f"diff --git {_quoted(f'a/{old}')} {_quoted(f'b/{new}')}"]
    if change.old_path is None:
        lines.append("new file mode 100644")
    elif old != new:
        lines += ["similarity index 100%"] * (change.before == change.after)
        lines += [f"rename from {_quoted(old)}", f"rename to {_quoted(new)}"]
    if change.before != change.after:
        # The tab tells where a name with spaces ends.
        source = _quoted(f"a/{old}") + "\t" * (" " in old) if change.old_path else "/dev/null"
        lines += [f"--- {source}", f"+++ {_quoted(f'b/{new}')}" + "\t" * (" " in new)]
    hunks = b"".join(_hunks(change.before, change.after))
    if re.search(rb"##\[|\r[^\S\n]*::", hunks):
        raise UnprintableError("a line near the change would be a command in a GitHub Actions log")
    try:
        return "\n".join([*lines, hunks.decode()])
    except UnicodeDecodeError:
        raise UnprintableError("a line near the change is not UTF-8") from None


def for_terminal(patch: str, *, colour: bool) -> str:
    """A patch to be read, and not applied: it has no control character from the files."""
    lines = (printable(line).rstrip() for line in patch.split("\n"))
    return "\n".join(styled(line, _STYLES.get(line[:1], "") if colour else "") for line in lines)


def _hunks(before: bytes, after: bytes) -> Iterator[bytes]:
    # For git only `\n` ends a line.
    old, new = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()
    rows = [*_rows(old, new)]
    changed = {index for index, (gone, come) in enumerate(rows) if gone != come}
    shown, waiting = set(changed), [*changed]
    while waiting:
        middle = waiting.pop()
        for index in range(max(0, middle - _CONTEXT), min(len(rows), middle + _CONTEXT + 1)):
            # A GitHub Actions log obeys `::name::` after spaces, so such a line cannot be context. It is
            # taken out and put back, and then needs context of its own.
            if index not in shown and rows[index][0].decode(errors="replace").lstrip().startswith("::"):
                changed.add(index)
                waiting.append(index)
            shown.add(index)
    old_at, new_at = ([*accumulate((bool(row[side]) for row in rows), initial=0)] for side in (0, 1))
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
