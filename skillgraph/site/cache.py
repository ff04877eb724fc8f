"""The build cache, which lets a rebuild skip the jobs whose input has not changed.

It holds fingerprints, never content. An entry is valid only while its files in the site are unchanged.
"""

import contextlib
import hashlib
import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import platformdirs

from skillgraph.render.templates import TEMPLATES

_LIBRARIES = ("markdown_it", "mdit_py_plugins", "pygments", "jinja2", "pygraphviz", "mmdr", "networkx")


class Entry(NamedTuple):
    """A job's fingerprint, the size and time of each file that it wrote, and its search digest."""

    fingerprint: str
    files: dict[str, str]
    search: str | None


def stamp(file: str | os.PathLike[str]) -> str:
    """Changes whenever the file does. Empty if there is no such file."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


class BuildCache:
    """The cache of one output folder. One that is missing, damaged or from other code is empty."""

    def __init__(self, output: Path) -> None:
        self._output = str(output)
        self._file = _file_of(output)
        self._version = _version()
        self._entries: dict[str, Entry] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            header, _, body = self._file.read_bytes().partition(b"\n")
            if header.decode() == f"{self._version} {_digest(body)}":
                self._entries = {address: Entry(*entry) for address, entry in json.loads(body).items()}

    def valid_entry(self, address: str, fingerprint: str) -> Entry | None:
        """The entry of a job that need not run again."""
        entry = self._entries.get(address)
        if entry is None or entry.fingerprint != fingerprint:
            return None
        intact = all(stamp(f"{self._output}/{name}") == known for name, known in entry.files.items())
        return entry if intact else None

    def save(self, entries: dict[str, Entry]) -> None:
        """Keep this build's entries. A cache that cannot be written only costs time."""
        body = json.dumps(entries, separators=(",", ":")).encode()
        with contextlib.suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_bytes(f"{self._version} {_digest(body)}\n".encode() + body)


def delete_cache(output: Path) -> None:
    """Drop the cache of a folder that will not be built again."""
    with contextlib.suppress(OSError):
        _file_of(output).unlink()


def _file_of(output: Path) -> Path:
    return cache_folder() / f"{_digest(os.fsencode(output))}.json"


def cache_folder() -> Path:
    """`SKILLGRAPH_CACHE_DIR`, else the user's cache folder."""
    if chosen := os.environ.get("SKILLGRAPH_CACHE_DIR"):
        return Path(chosen)
    return platformdirs.user_cache_path("skillgraph", appauthor=False)


def _digest(data: bytes) -> str:
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()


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
