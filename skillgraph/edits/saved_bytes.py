"""A file's bytes before and after some edits. Edits are made for its text, and all else stays as saved."""

import codecs
import json
import os
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from skillgraph import limits
from skillgraph.edits.patch import Edit
from skillgraph.files.text import UnreadableError, decode, read_bytes


class InexactError(Exception):
    """A file cannot be changed exactly. The argument says why."""


def edited(file: Path, edits: Iterable[Edit]) -> tuple[bytes, bytes]:
    """New lines get the line end that is used where they are put."""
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

    pieces, position = [], 0
    # One file can have several paths, and so get the same edit more than once.
    for edit in sorted(dict.fromkeys(each._replace(path="") for each in edits), key=lambda each: each.start):
        if edit.start > len(text) or text[edit.start : edit.end] != edit.old:
            raise InexactError("it has changed since it was read")
        if edit.start < reached[0]:
            raise InexactError("it would need two changes in one place")
        (line, start), (_, end) = place(edit.start), place(edit.end)
        pieces += [data[position:start], edit.new.encode().replace(b"\n", _line_end(saved, line))]
        position = end
    return data, b"".join([*pieces, data[position:]])


def _line_end(lines: list[bytes], index: int) -> bytes:
    tails = (line[-2:] for line in reversed(lines[max(0, index - 1) : index + 1]))
    ends = (tail[len(tail.rstrip(b"\r\n")) :] for tail in tails)
    return next(filter(None, ends), b"\n")


def all_in(folder: Path) -> list[Path]:
    """Each file, link and empty folder at or under a path, whether git tracks it or not. None is opened."""
    if folder.is_symlink() or not folder.is_dir() or not (names := sorted(os.listdir(folder))):
        return [folder]
    return [each for name in names for each in all_in(folder / name)]
