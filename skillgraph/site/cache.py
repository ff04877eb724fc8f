"""The jobs of the last build into each folder, so that a rebuild skips those that have not changed.

A job's entry is valid only while its files in the site are unchanged.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

from skillgraph.files.cache import code_version, key_of, read_cached, stamp, write_cached
from skillgraph.output.templates import TEMPLATES
from skillgraph.site.jobs import Undrawn


class Entry(NamedTuple):
    """A job's fingerprint, the stamp of each file that it wrote, and the rest of its output."""

    fingerprint: str
    files: dict[str, str]
    search: str | None
    undrawn: tuple[Undrawn, ...] = ()


class BuildCache:
    """The jobs that the last build into a folder ran."""

    def __init__(self, output: Path) -> None:
        self._key = key_of(os.fsencode(output), code_version(TEMPLATES))
        entries = json.loads(read_cached([self._key]).get(self._key, b"{}"))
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
        write_cached([(self._key, json.dumps(entries, separators=(",", ":")).encode())])
