"""Looking into a folder or a file without reading all of it. What cannot be opened gives nothing."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path


def names_in(folder: Path, *, only_files: bool = False) -> list[str]:
    """The sorted names in a folder. With `only_files`, of regular files and not of links to them."""
    try:
        with os.scandir(folder) as entries:
            return sorted(
                each.name for each in entries if not only_files or each.is_file(follow_symlinks=False)
            )
    except (OSError, ValueError):
        return []


def folders_under(top: Path, enters: Callable[[Path], bool]) -> Iterator[tuple[Path, list[str], list[str]]]:
    """`top` and each folder that it `enters`, with the sorted names of its folders and of its files."""
    for folder, folders, files in os.walk(top):
        yield Path(folder), sorted(folders), sorted(files)
        folders[:] = sorted(name for name in folders if enters(Path(folder, name)))


def peek(file: Path, size: int, *, at_end: bool = False) -> bytes:
    """The first or the last bytes of a regular file."""
    try:
        if not file.is_file():
            return b""
        with file.open("rb") as stream:
            stream.seek(max(0, file.stat().st_size - size) if at_end else 0)
            return stream.read(size)
    except OSError:
        return b""
