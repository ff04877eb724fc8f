"""Scanning many files for their facts and the places of names, but none whose content is already known."""

import io
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from skillgraph import limits
from skillgraph.model.document import Document
from skillgraph.model.reference import Reference
from skillgraph.resolve.index import Scanned
from skillgraph.resolve.judge import Judge
from skillgraph.resolve.search import find_names
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import read_bundled, scan
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions, Topic


class Scanner:
    """Reads files for their facts, and for the places of parts' names."""

    def __init__(
        self, judge: Judge, topics: Iterable[Topic], prose: bool, known: "KnownFacts | None"
    ) -> None:
        self._catalog, self._known, config = judge.catalog, known, judge.catalog.config
        self._options = ScanOptions(frozenset(topics), config.workflow, config.relations)
        self._search = judge.search() if prose else None
        self.reads_prose = prose
        self._doers = self._search.doers if self._search else frozenset()

    def scan(self, files: Sequence[Document | str]) -> list[Scanned]:
        """`files` are parts' own documents, and the paths of other files."""
        catalog, search, known = self._catalog, self._search, self._known
        loaded = [(file, ()) if isinstance(file, Document) else read_bundled(catalog, file) for file in files]
        work = [
            (document, isinstance(file, str), search.names_in(document.text) if search else (), True)
            for (document, _), file in zip(loaded, files, strict=True)
        ]
        results = known.results(work, self._options, self._doers, self._read) if known else self._read(work)
        return [
            (document, facts._replace(findings=(*faults, *facts.findings)) if faults else facts, places)
            for (document, faults), (facts, places) in zip(loaded, results, strict=True)
        ]

    def _read(self, work: "list[_Work]") -> "Iterator[_Result]":
        read = partial(_read, self._options, self._doers)
        if "mentions" not in self._options.topics:
            return map(read, work)
        from skillgraph.parallel import parallel_map, repays_workers

        worthwhile, parts = repays_workers(len(work)), len(self._catalog.parts)
        return parallel_map(read, work, worthwhile=worthwhile, batch=32, parts_in_memory=parts)


# A document, whether it is bundled, the names to find in it, and whether its facts are wanted.
_Work = tuple[Document, bool, tuple[str, ...], bool]
_Result = tuple[FileFacts, tuple[Reference, ...]]


def _read(options: ScanOptions, doers: frozenset[str], work: _Work) -> _Result:
    """The scan and the search share one parse of the file."""
    document, is_bundled, names, wants_facts = work
    markdown = Markdown(document, may_skip=options.topics == {"order"} and not names)
    facts = scan(markdown, options, is_bundled=is_bundled) if wants_facts else FileFacts()
    places = find_names(markdown, names, doers, is_markdown=True, most=limits.REFERENCES) if names else ()
    return facts, places


class KnownFacts:
    """What earlier scans found, by each file's content. The places of names are kept apart from the facts."""

    def __init__(self, is_on_disk: bool, values: dict[bytes, Any]) -> None:
        self._is_on_disk, self.values = is_on_disk, values

    def start_afresh(self) -> None:
        """Forget whatever the next scan does not ask for."""
        self._earlier, self.values = self.values, {}

    def results(
        self,
        work: list[_Work],
        options: ScanOptions,
        doers: frozenset[str],
        read: Callable[[list[_Work]], Iterator[_Result]],
    ) -> Iterator[_Result]:
        """The result of each piece of work. Only what is not known is `read`."""
        from skillgraph.files.cache import key_of, read_cached, write_cached

        settings = key_of(b"", [sorted(each) if isinstance(each, frozenset) else each for each in options])
        keys = []
        for document, is_bundled, names, _ in work:
            # A command in TOML has fields that its text does not show as written.
            about = (document.path, is_bundled, document.body_start, document.fields)
            of_facts = key_of(document.utf8, settings, about)
            keys.append((of_facts, key_of(of_facts, [(name, name in doers) for name in names])))
        values, wanted = self.values, [key for pair in keys for key in pair]
        values |= {key: self._earlier[key] for key in wanted if key in self._earlier}
        values |= {key: () for (_, key), each in zip(keys, work, strict=True) if not each[2]}
        self._earlier = {}
        if self._is_on_disk:
            for key, saved in read_cached(key for key in wanted if key not in values).items():
                with suppress(Exception):  # Whatever is wrong with it, the file is scanned again.
                    values[key] = _ModelUnpickler(io.BytesIO(saved)).load()
        missing = {
            pair: (*each[:3], pair[0] not in values)
            for pair, each in zip(keys, work, strict=True)
            if pair[0] not in values or pair[1] not in values
        }
        fresh = {
            key: value
            for pair, result in zip(missing, read([*missing.values()]), strict=True)
            for key, value in zip(pair, result, strict=True)
            if key not in values
        }
        values |= fresh
        if fresh and self._is_on_disk:
            write_cached((key, pickle.dumps(value)) for key, value in fresh.items())
        return ((values[of_facts], values[of_places]) for of_facts, of_places in keys)


class _ModelUnpickler(pickle.Unpickler):
    """Makes only the model's own data, so that nothing in a cache can run code."""

    def find_class(self, module: str, name: str) -> type:
        is_ours = module.startswith(("skillgraph.model.", "skillgraph.scan.facts")) and name.isidentifier()
        found = super().find_class(module, name) if is_ours else None
        if not isinstance(found, type) or found.__module__ != module:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in the cache.")
        return found
