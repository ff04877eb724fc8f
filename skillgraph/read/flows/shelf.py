"""JSON and YAML files that may or may not be flows, each read at most once."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from skillgraph import limits
from skillgraph.model.finding import Finding
from skillgraph.read.flows.sniff import ENDINGS, as_utf8, is_plainly_flow, may_be_dify, may_matter, run_kind
from skillgraph.read.flows.source import Source, parse, refusal
from skillgraph.read.flows.value import Value
from skillgraph.read.text import UnreadableError, decode, read_bytes

_GLIMPSE = 64 * 1024


class Shelf:
    """The files under `base`. Given a list of `files`, it reads no others; else it looks on disk."""

    def __init__(self, base: Path, files: Iterable[str] | None = None) -> None:
        self.base = base
        self._looks_on_disk = files is None
        self._folders: dict[str, list[str]] = defaultdict(list)
        self._glanced: dict[str, Source | Finding | None] = {}
        self.paths = [path for path in files or () if path.lower().endswith(ENDINGS)]
        for path in self.paths:
            self._folders[posixpath.dirname(path)].append(path)

    def json_in(self, folder: str) -> list[str]:
        """The paths of the JSON files directly in a folder."""
        if self._looks_on_disk and folder not in self._folders:
            try:
                names = sorted(os.listdir(self.base / folder))
            except OSError:
                names = []
            self._folders[folder] = [
                posixpath.join(folder, name) for name in names if not name.startswith("._")
            ]
        return [path for path in self._folders.get(folder, ()) if path.lower().endswith(".json")]

    def open(self, path: str) -> Source | Finding:
        """A file that is meant as a flow, or why it cannot be read."""
        try:
            return self._parse(read_bytes(self.base / path, path, limits.FLOW_BYTES), path)
        except UnreadableError as error:
            return refusal(error)

    def glance(self, path: str) -> Source | Finding | None:
        """A file that may be anything. None if it is unrelated. A run is recognised, but not kept."""
        if path not in self._glanced:
            self._glanced[path] = self._glance(path)
        return self._glanced[path]

    def _glance(self, path: str) -> Source | Finding | None:
        try:
            data = read_bytes(self.base / path, path, limits.FLOW_BYTES)
        except UnreadableError as error:
            return self._unparsed(self._both_ends(path), error)
        text = as_utf8(data)
        if not may_matter(text):
            return None
        if len(data) > _GLIMPSE and (kind := run_kind(text[:_GLIMPSE])):
            return Source(Value(None, path), kind, [])
        try:
            source = self._parse(data, path, may_be_yaml=may_be_dify(text))
        except UnreadableError as error:
            return self._unparsed(text, error)
        return source._replace(value=Value(None, path)) if source.is_run else source if source.kind else None

    def _parse(self, data: bytes, path: str, *, may_be_yaml: bool = True) -> Source:
        text, findings = decode(data, path)
        return parse(text, path, findings, may_be_yaml=may_be_yaml)

    def _unparsed(self, text: bytes, error: UnreadableError) -> Source | Finding | None:
        if kind := run_kind(text):
            return Source(Value(None, error.finding.path), kind, [])
        return refusal(error) if is_plainly_flow(text) else None

    def _both_ends(self, path: str) -> bytes:
        """Of a file that is too large to read. Its telling keys are at the end if they were sorted."""
        try:
            if not (self.base / path).is_file():
                return b""
            with open(self.base / path, "rb") as file:
                head = file.read(_GLIMPSE)
                file.seek(-_GLIMPSE, os.SEEK_END)
                return as_utf8(head) + file.read()
        except OSError:
            return b""
