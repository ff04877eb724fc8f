"""The one writer of git's patch format."""

import difflib
import io
import os
import re
from collections.abc import Iterator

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
    for line in list(difflib.diff_bytes(difflib.unified_diff, old, new))[2:]:
        # A GitHub Actions log obeys `::name::` after spaces, so such a line is taken out and put back.
        is_command = line.decode(errors="replace").lstrip().startswith("::")
        for each in (b"-" + line[1:], b"+" + line[1:]) if is_command else (line,):
            yield each if each.endswith(b"\n") else each + _NO_NEWLINE


def _quoted(path: str) -> str:
    raw = os.fsencode(path)
    escaped = _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], raw)
    return path if escaped == raw else f'"{escaped.decode()}"'
