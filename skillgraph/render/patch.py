"""The one writer of git's patch format."""

import difflib
import io
import os
import re
from collections.abc import Iterator
from itertools import chain

from skillgraph.model.patch import FileChange
from skillgraph.render.terminal import Style, styled
from skillgraph.wording import printable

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
    # A GitHub Actions log obeys `::name::` after spaces, so such a line cannot be context. It is taken out
    # and put back, and then needs context of its own.
    commands = {
        index for index, line in enumerate(old) if line.decode(errors="replace").lstrip().startswith("::")
    }
    compared: list[bytes | None] = [*old]
    while True:
        groups = [*difflib.SequenceMatcher(None, compared, new).get_grouped_opcodes()] if old != new else []
        context = (range(start, end) for group in groups for tag, start, end, _, _ in group if tag == "equal")
        if not (shown := commands.intersection(chain.from_iterable(context))):
            break
        compared = [None if index in shown else line for index, line in enumerate(compared)]
    for group in groups:
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield b"@@ -%b +%b @@\n" % (_range(old_start, old_end), _range(new_start, new_end))
        for tag, start, end, first, last in group:
            sides = (
                [(b" ", old[start:end])]
                if tag == "equal"
                else [(b"-", old[start:end]), (b"+", new[first:last])]
            )
            for sign, lines in sides:
                yield from (sign + line + _NO_NEWLINE * (not line.endswith(b"\n")) for line in lines)


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(path: str) -> str:
    raw = os.fsencode(path)
    escaped = _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], raw)
    return path if escaped == raw else f'"{escaped.decode()}"'
