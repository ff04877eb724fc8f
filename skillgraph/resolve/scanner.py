"""Scanning files for their facts and the places of names, but none whose content is already known."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from skillgraph import limits
from skillgraph.model.document import Document
from skillgraph.model.reference import Reference
from skillgraph.resolve.judge import Judge
from skillgraph.resolve.search import find_names
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import scan
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions, Topic

# A file's facts, and the places of parts' names in it.
Scanned = tuple[FileFacts, tuple[Reference, ...]]
# By path: what the last scan of a file found, under the keys of its content. A value may be still packed.
Known = dict[str, dict[bytes, Any]]


class ToScan(NamedTuple):
    document: Document
    is_bundled: bool


class Scanner:
    """With no `known`, it keeps nothing. `is_on_disk` also asks the cache, to which `unsaved` belongs."""

    def __init__(
        self,
        judge: Judge,
        topics: Iterable[Topic],
        prose: bool,
        known: Known | None = None,
        is_on_disk: bool = False,
    ) -> None:
        config = judge.catalog.config
        self.options = ScanOptions(frozenset(topics), config.workflow, config.relations)
        self.reads_prose, self.known, self.is_on_disk = prose, known, is_on_disk
        self.unsaved: set[bytes] = set()
        self._search = judge.search() if prose else None
        self._doers = self._search.doers if self._search else frozenset()

    def scan(self, files: Sequence[ToScan]) -> list[Scanned]:
        names = [self._search.names_in(each.document.text) if self._search else () for each in files]
        if self.known is None:
            return [
                self._scan(each, own, {}, b"facts", b"places") for each, own in zip(files, names, strict=True)
            ]
        keys = [*map(self._keys, files, names)]
        known = [self.known.get(each.document.path, {}) for each in files]
        values = {key: own[key] for pair, own in zip(keys, known, strict=True) for key in pair if key in own}
        if self.is_on_disk:
            from skillgraph.files.cache import read_cached

            values |= read_cached([key for pair in keys for key in pair if key not in values])
        found = []
        for each, own, pair in zip(files, names, keys, strict=True):
            found.append(self._scan(each, own, values, *pair))
            self.known[each.document.path] = {key: values[key] for key in pair if key in values}
        return found

    def packed(self, path: str) -> dict[bytes, bytes]:
        """What is known of a file, for another process or the cache."""
        known = self.known.get(path, {}) if self.known else {}
        return {key: each if isinstance(each, bytes) else pickle.dumps(each) for key, each in known.items()}

    def _keys(self, file: ToScan, names: tuple[str, ...]) -> tuple[bytes, bytes]:
        """A new part changes the names to find, but no other file's facts, so the two are kept apart."""
        from skillgraph.files.cache import key_of

        document, settings = file.document, (sorted(self.options.topics), *self.options[1:])
        # A command in TOML has fields that its text does not show as written.
        about = (document.path, file.is_bundled, document.body_start, document.fields)
        of_facts = key_of(document.utf8, settings, about)
        return of_facts, key_of(of_facts, [(name, name in self._doers) for name in names])

    def _scan(
        self,
        file: ToScan,
        names: tuple[str, ...],
        values: dict[bytes, Any],
        of_facts: bytes,
        of_places: bytes,
    ) -> Scanned:
        """The scan and the search share one parse of the file."""
        markdown = Markdown(file.document, may_skip=self.options.topics == {"order"} and not names)

        def value(key: bytes, find: Callable[[], Any]) -> Any:
            found = values.get(key)
            if isinstance(found, bytes):
                from skillgraph.resolve.packing import unpacked

                found = unpacked(found)
            if found is None:
                found = values[key] = find()
                self.unsaved.update([key] * self.is_on_disk)
            return found

        def places() -> tuple[Reference, ...]:
            return find_names(markdown, names, self._doers, is_markdown=True, most=limits.REFERENCES)

        facts = value(of_facts, lambda: scan(markdown, self.options, is_bundled=file.is_bundled))
        return facts, value(of_places, places) if names else ()
