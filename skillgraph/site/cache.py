"""The build cache, which lets a rebuild skip the files and the jobs that have not changed.

For each output folder it keeps the facts of the source files, and the fingerprints of the jobs. A job's
entry is valid only while its files in the site are unchanged.
"""

import contextlib
import hashlib
import json
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import platformdirs

from skillgraph.output.templates import TEMPLATES

_LIBRARIES = (
    "pyromark",
    "yaml",
    "markdown_it",
    "mdit_py_plugins",
    "pygments",
    "nh3",
    "jinja2",
    "pygraphviz",
    "mmdr",
    "networkx",
)
_JOBS, FACTS = "json", "facts"


class Entry(NamedTuple):
    """A job's fingerprint, the stamp of each file that it wrote, and its search digest."""

    fingerprint: str
    files: dict[str, str]
    search: str | None


def stamp(file: str | os.PathLike[str]) -> str:
    """Changes whenever the file does. Empty if there is no such file."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ""
    # A program can set the modification time back, but not the time of the last change.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


class BuildCache:
    """The jobs that the last build into a folder ran."""

    def __init__(self, output: Path) -> None:
        self._output = str(output)
        entries = json.loads(read_cached(output, _JOBS) or b"{}")
        self._entries = {address: Entry(*entry) for address, entry in entries.items()}
        stamps = (each for entry in self._entries.values() for each in entry.files.items())
        # The files that are still as that build wrote them.
        self.intact = {name for name, known in stamps if known and stamp(f"{output}/{name}") == known}

    def valid_entry(self, address: str, fingerprint: str) -> Entry | None:
        """The entry of a job that need not run again."""
        entry = self._entries.get(address)
        if entry is None or entry.fingerprint != fingerprint:
            return None
        return entry if self.intact.issuperset(entry.files) else None

    def save(self, entries: dict[str, Entry]) -> None:
        write_cached(Path(self._output), _JOBS, json.dumps(entries, separators=(",", ":")).encode())


def read_cached(output: Path, kind: str) -> bytes:
    """What `write_cached` kept. Nothing, if it is missing, damaged or from other code."""
    try:
        with _file_of(output, kind).open("rb") as file:
            header, body = file.readline().rstrip(), file.read()
    except OSError:
        return b""
    return body if header == _header(body) else b""


def write_cached(output: Path, kind: str, body: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        with _file_of(output, kind).open("wb") as file:
            file.writelines((_header(body), b"\n", body))


def delete_cache(output: Path) -> None:
    """Drop the cache of a folder that will not be built again."""
    for kind in (_JOBS, FACTS):
        with contextlib.suppress(OSError):
            _file_of(output, kind).unlink()


def _file_of(output: Path, kind: str) -> Path:
    return cache_folder() / f"{_digest(os.fsencode(output))}.{kind}"


def _header(body: bytes) -> bytes:
    return f"{_version()} {_digest(body)}".encode()


def cache_folder() -> Path:
    """`SKILLGRAPH_CACHE_DIR`, else the user's cache folder."""
    if chosen := os.environ.get("SKILLGRAPH_CACHE_DIR"):
        return Path(chosen)
    return platformdirs.user_cache_path("skillgraph", appauthor=False)


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()


@cache
def _version() -> str:
    """Changes with our code, our templates and the libraries that shape a page."""
    files = [spec.origin or "" for name in _LIBRARIES if (spec := find_spec(name))]
    for top in (Path(__file__).parent.parent, TEMPLATES):
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            files += [os.path.join(folder, name) for name in names]
    return _digest(
        os.fsencode("\n".join([sys.version, *(f"{file} {stamp(file)}" for file in sorted(files))]))
    )
