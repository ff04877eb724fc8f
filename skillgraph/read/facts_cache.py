"""What earlier scans found, by each file's content, so that a rebuild parses only what has changed."""

import hashlib
import pickle
from collections.abc import Mapping

from skillgraph.model.document import Document
from skillgraph.model.file_facts import FileFacts
from skillgraph.read.references.options import ScanOptions


class FactsCache:
    """Holds the facts of one scan for the next. `saved` is what `pickled` gave in an earlier process."""

    def __init__(self, saved: Mapping[bytes, bytes] | None = None) -> None:
        self._pickled = dict(saved or {})
        self._facts: dict[bytes, FileFacts] = {}

    def keys_of(self, documents: list[tuple[Document, bool]], options: ScanOptions) -> list[bytes]:
        """A key for each document, given with whether it is bundled. All other files are forgotten."""
        plain = [sorted(each) if isinstance(each, frozenset) else each for each in options]
        start = hashlib.sha1(ascii(plain).encode(), usedforsecurity=False)
        keys = []
        for document, is_bundled in documents:
            digest = start.copy()
            digest.update(ascii((document.path, is_bundled)).encode() + document.utf8)
            keys.append(digest.digest())
        self._pickled = {key: self._pickled[key] for key in keys if key in self._pickled}
        self._facts = {key: self._facts[key] for key in keys if key in self._facts}
        return keys

    def get(self, key: bytes) -> FileFacts | None:
        if key not in self._facts and key in self._pickled:
            self._facts[key] = pickle.loads(self._pickled[key])
        return self._facts.get(key)

    def put(self, key: bytes, facts: FileFacts) -> None:
        self._facts[key] = facts

    def pickled(self) -> dict[bytes, bytes]:
        return {key: self._pickled.get(key) or pickle.dumps(facts) for key, facts in self._facts.items()}
