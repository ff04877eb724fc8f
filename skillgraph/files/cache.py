"""What one run keeps for the next: one SQLite file in the user's cache folder.

A key holds all that its value depends on, our code included, so an entry is never stale and any may be lost.
A cache that is locked, damaged or unwritable only costs time.
"""

import hashlib
import json
import os
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

Given = TypeVar("Given")
Result = TypeVar("Result")

MOST_BYTES = 256 << 20
# Those that shape a file's facts or a page.
_LIBRARIES = "pyromark yaml markdown_it mdit_py_plugins pygments nh3 jinja2 pygraphviz mmdr networkx"
_SET_UP = """
    PRAGMA trusted_schema = OFF;
    PRAGMA synchronous = OFF; -- The journal outlasts a kill, and the checksums see to a loss of power.
    CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, checksum BLOB, value BLOB);
"""
_SIZE = """
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_READ = "SELECT checksum, value FROM entries WHERE key = ?"
_DROP_OLDER_HALF = "DELETE FROM entries WHERE rowid <= (SELECT avg(rowid) FROM entries)"


def cache_folder() -> Path:
    """`SKILLGRAPH_CACHE_DIR`, else the user's cache folder."""
    chosen = os.environ.get("SKILLGRAPH_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("skillgraph", appauthor=False)


def key_of(content: bytes, *facts: object) -> bytes:
    """A key for some bytes, with facts that print the same in every process."""
    return hashlib.sha256(ascii((code_version(), facts)).encode() + content).digest()


def read_cached(keys: Iterable[bytes]) -> dict[bytes, bytes]:
    """The values of those keys that the cache has."""
    found = {}
    with _database() as database:
        for key in keys:
            for checksum, value in database.execute(_READ, (key,)) if database else ():
                if isinstance(value, bytes) and checksum == key_of(value, key):
                    found[key] = value
    return found


def write_cached(values: Iterable[tuple[bytes, bytes]]) -> None:
    """Keep values by their keys. The oldest make room."""
    with _database() as database:
        if database:
            rows = ((key, key_of(value, key), value) for key, value in values)
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)
            while database.execute(_SIZE).fetchone()[0] > MOST_BYTES:
                if not database.execute(_DROP_OLDER_HALF).rowcount:
                    break


def cached_json(work: Callable[[Given], Result], given: Given) -> Result:
    """`work(given)`, for a result of lists, numbers and texts that rests on nothing else."""
    key = key_of(b"", work.__module__, work.__name__, given)
    if saved := read_cached([key]).get(key):
        return cast("Result", json.loads(saved))
    write_cached([(key, json.dumps(result := work(given)).encode())])
    return result


@contextmanager
def _database() -> Iterator[sqlite3.Connection | None]:
    """One transaction, or None. A fault in it ends the block in silence."""
    file, is_open = cache_folder() / "cache.sqlite3", False
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)  # It holds fragments of the user's text.
        with closing(sqlite3.connect(file, timeout=1)) as database, database:
            database.executescript(_SET_UP + "BEGIN;")
            is_open = True
            yield database
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
            with suppress(OSError):
                file.unlink()  # The next run starts a sound one.
        if not is_open:
            yield None


def stamp(file: str | os.PathLike[str]) -> str:
    """Changes whenever the file does. Empty if there is no such file."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return ""
    # A program can set the modification time back, but not the time of the last change.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


@cache
def code_version(top: Path = Path(__file__).parents[1]) -> str:
    """Changes with Python, our libraries and any file in a folder, by default our package."""
    files = [spec.origin or "" for name in _LIBRARIES.split() if (spec := find_spec(name))]
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        files += [os.path.join(folder, name) for name in names]
    stamps = [sys.version, *(f"{file} {stamp(file)}" for file in sorted(files))]
    return hashlib.sha256(os.fsencode("\n".join(stamps))).hexdigest()
