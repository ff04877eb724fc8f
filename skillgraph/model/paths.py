"""Paths from the root, with forward slashes. The root itself is the empty path."""

import os
import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")
_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,9}$")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_ENDINGS)


def has_file_ending(path: str) -> bool:
    return _FILE_ENDING.search(path) is not None


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def last_part(path: str) -> str:
    return path.rpartition("/")[2]


def upwards(path: str) -> Iterator[str]:
    """A path, then each folder above it, the root last."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def normalised(folder: str, written: str) -> str:
    """A path written in a folder, from the root. One that leaves the root starts with `..`."""
    path = posixpath.normpath(f"{folder or '.'}/{written.replace(chr(92), '/')}")
    return "" if path == "." else path


def join(folder: str, written: str) -> str | None:
    """As `normalised`, but None if the path is absolute or leaves the root."""
    written = written.strip()
    if written.startswith(("/", "\\", "~/", "~\\")) or written[1:3] in (":/", ":\\"):
        return None
    path = normalised(folder, written)
    return None if path.partition("/")[0] == ".." else path


def relative_to(path: str, folder: str) -> str:
    """A path from a folder that holds it; unchanged if the folder does not."""
    return path.removeprefix(folder + "/") if folder else path


def files_under(files: Sequence[str], folder: str) -> Sequence[str]:
    """Those of some sorted paths that lie in a folder, at any depth."""
    prefix = folder + "/" if folder else ""
    return files[bisect_left(files, prefix) : bisect_left(files, prefix + "\U0010ffff")]


PathLike = str | os.PathLike[str]
