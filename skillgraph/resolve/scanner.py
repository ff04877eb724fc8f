"""Scanning files for their facts and the places of names, but none whose content is already known."""

import pickle
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from skillgraph import limits
from skillgraph.model.document import Document
from skillgraph.model.reference import Reference
from skillgraph.resolve.judge import Judge
from skillgraph.resolve.search import find_names
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import scan
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions, Topic

# Where parts' names stand in a file.
Places = tuple[Reference, ...]
Scanned = tuple[FileFacts, Places]
# Facts and places, packed and compressed, by the keys of a file's content.
Known = dict[bytes, bytes]


class ToScan(NamedTuple):
    document: Document
    is_bundled: bool


class Scanner:
    """It keeps what it finds in the cache if it `is_on_disk`, else in `known`, and with neither nowhere."""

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
        self._search = judge.search() if prose else None
        self._doers = self._search.doers if self._search else frozenset()

    def scan(self, files: Sequence[ToScan]) -> list[Scanned]:
        names = [self._search.names_in(each.document.text) if self._search else () for each in files]
        if self.known is None and not self.is_on_disk:
            return [self._scan(each, own, None, None) for each, own in zip(files, names, strict=True)]
        from skillgraph.files.cache import read_cached, write_cached
        from skillgraph.resolve.packing import unpacked

        keys = [*map(self._keys, files, names)]
        if self.known is None:
            kept = read_cached(chain(*keys))
        else:
            kept = {key: zlib.decompress(self.known[key]) for key in chain(*keys) if key in self.known}
        found, fresh = [], dict[bytes, bytes]()
        for file, own, pair in zip(files, names, keys, strict=True):
            before = [unpacked(kept[key]) if key in kept else None for key in pair]
            found.append(scanned := self._scan(file, own, *before))
            new = zip(pair, before, scanned if own else scanned[:1], strict=False)
            fresh |= {key: pickle.dumps(value) for key, old, value in new if old is None}
        if self.known is not None:
            self.known |= {key: zlib.compress(each, 1) for key, each in fresh.items()}
        elif fresh:
            write_cached(fresh.items())
        return found

    def _keys(self, file: ToScan, names: tuple[str, ...]) -> tuple[bytes, bytes]:
        """A new part changes the names to find, but no other file's facts, so the two are kept apart."""
        from skillgraph.files.cache import key_of

        document, settings = file.document, (sorted(self.options.topics), *self.options[1:])
        # A command in TOML has fields that its text does not show as written.
        about = (document.path, file.is_bundled, document.body_start, document.fields)
        of_facts = key_of(document.utf8, settings, about)
        return of_facts, key_of(of_facts, [(name, name in self._doers) for name in names])

    def _scan(
        self, file: ToScan, names: tuple[str, ...], facts: FileFacts | None, places: Places | None
    ) -> Scanned:
        """Find what is not known yet. The scan and the search share one parse of the file."""
        markdown = Markdown(file.document, may_skip=self.options.topics == {"order"} and not names)
        if facts is None:
            facts = scan(markdown, self.options, is_bundled=file.is_bundled)
        if places is None and names:
            places = find_names(markdown, names, self._doers, is_markdown=True, most=limits.REFERENCES)
        return facts, places or ()
