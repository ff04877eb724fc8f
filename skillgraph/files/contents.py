"""What files hold: whether two are the same, and what stands on a line."""

import hashlib
import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from skillgraph import limits
from skillgraph.files.text import UnreadableError, read_bytes, read_text

LFS_POINTER = b"version https://git-lfs"


def have_same_content(earlier: Path, later: Path) -> bool:
    """Line ends do not count, and a Git LFS pointer stands for its file. Unreadable files go by size."""
    try:
        old, new = (read_bytes(file, file.name, limits.STATE_BYTES) for file in (earlier, later))
    except UnreadableError:
        return _size(earlier) == _size(later)
    if old == new:
        return True
    if old.startswith(LFS_POINTER):
        return hashlib.sha256(new).hexdigest().encode() in old
    return old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n")


def line_texts(folder: Path) -> Callable[[str, int | None], str]:
    """The text of a line, by its file's path from a folder. Empty if there is no such line."""

    @lru_cache(maxsize=1)
    def lines_of(path: str) -> dict[int | None, str]:
        try:
            return dict(enumerate(read_text(folder / path, path, limits.FLOW_BYTES)[0].split("\n"), 1))
        except UnreadableError:
            return {}

    return lambda path, line: lines_of(path).get(line, "").strip()


def _size(file: Path) -> int | None:
    try:
        return os.stat(file).st_size
    except OSError:
        return None
