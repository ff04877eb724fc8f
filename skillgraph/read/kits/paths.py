"""Paths from the root, where the root itself is the empty path."""

from collections.abc import Iterator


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


def join(folder: str, written: str) -> str | None:
    """A path as written from inside a folder. None if it is absolute or leaves the root."""
    written = written.strip().replace("\\", "/")
    if written.startswith(("/", "~/")) or written[1:3] == ":/":
        return None
    parts = folder.split("/") if folder else []
    for part in written.split("/"):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def relative_to(path: str, folder: str) -> str:
    """A path from a folder that holds it; unchanged if the folder does not."""
    return path.removeprefix(folder + "/") if folder else path
