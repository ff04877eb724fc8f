"""What earlier scans found, by each file's content, so that a rebuild parses only what has changed."""

import hashlib
import io
import pickle

from skillgraph.model.document import Document
from skillgraph.model.reference import Reference
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.references.options import ScanOptions

Scanned = tuple[FileFacts, tuple[Reference, ...]]


class FactsCache:
    """Holds the facts of one scan for the next. `saved` is what `to_bytes` gave in an earlier process."""

    def __init__(self, saved: bytes = b"") -> None:
        self._pickled: dict[bytes, bytes] = _ModelUnpickler(io.BytesIO(saved)).load() if saved else {}
        self._facts: dict[bytes, Scanned] = {}
        self._in_use: set[bytes] = set()

    def keys_of(
        self, documents: list[tuple[Document, bool, tuple[str, ...]]], options: ScanOptions
    ) -> list[bytes]:
        """A key for each document, given with whether it is bundled and the names that it has."""
        plain = [sorted(each) if isinstance(each, frozenset) else each for each in options]
        start = hashlib.sha1(ascii(plain).encode(), usedforsecurity=False)
        keys = []
        for document, *rest in documents:
            digest = start.copy()
            digest.update(ascii((document.path, rest)).encode() + document.utf8)
            keys.append(digest.digest())
        self._in_use.update(keys)
        return keys

    def get(self, key: bytes) -> Scanned | None:
        if key not in self._facts and key in self._pickled:
            self._facts[key] = _ModelUnpickler(io.BytesIO(self._pickled[key])).load()
        return self._facts.get(key)

    def put(self, key: bytes, facts: Scanned) -> None:
        self._facts[key] = facts

    def forget_the_rest(self) -> None:
        """Drop each file that no scan has asked for since this was last called."""
        self._facts = {key: facts for key, facts in self._facts.items() if key in self._in_use}
        self._in_use = set()

    def to_bytes(self) -> bytes:
        # Each file is pickled alone, as pickling takes longer than all else that is left of a scan.
        return pickle.dumps(
            {key: self._pickled.get(key) or pickle.dumps(facts) for key, facts in self._facts.items()}
        )


class _ModelUnpickler(pickle.Unpickler):
    """Makes only the model's own data, so that no file in a cache folder can run code."""

    def find_class(self, module: str, name: str) -> type:
        is_ours = module.startswith(("skillgraph.model.", "skillgraph.scan.facts")) and name.isidentifier()
        found = super().find_class(module, name) if is_ours else None
        if not isinstance(found, type) or found.__module__ != module:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in the cache.")
        return found
