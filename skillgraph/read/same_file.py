"""Whether two files hold the same, however git has checked them out."""

import hashlib
import os
from pathlib import Path

from skillgraph import limits
from skillgraph.read.text import UnreadableError, read_bytes

_LFS_POINTER = b"version https://git-lfs"


def have_same_content(earlier: Path, later: Path) -> bool:
    """Line ends do not count, and a Git LFS pointer stands for its file. Unreadable files go by size."""
    try:
        old, new = (read_bytes(file, file.name, limits.STATE_BYTES) for file in (earlier, later))
    except UnreadableError:
        return _size(earlier) == _size(later)
    if old == new:
        return True
    if old.startswith(_LFS_POINTER):
        return hashlib.sha256(new).hexdigest().encode() in old
    return old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n")


def _size(file: Path) -> int | None:
    try:
        return os.stat(file).st_size
    except OSError:
        return None
