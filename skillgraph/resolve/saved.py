"""A root's answers in the cache, and the test of which of them still hold.

The catalog is read anew by every run. If it is the same but for texts and descriptions, and the disk around
it is as it was seen, the answers hold for each file that rests on no edited text.
"""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from skillgraph.files.cache import key_of, read_cached
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.loading import Package
from skillgraph.model.part import PART_CLASSES, Part
from skillgraph.resolve.index import RESTS_ON, Index, Question, outdated_by
from skillgraph.resolve.indexed_file import digest_of
from skillgraph.resolve.packing import packed, unpacked
from skillgraph.scan.files import read_bundled


class SavedAnswers:
    """One entry for a root and a list of questions. A file is known by its number in `Index.every_file`."""

    def __init__(self, index: Index, questions: Sequence[Question[Any]]) -> None:
        self._index, self._files, scanner = index, index.every_file(), index.reader.scanner
        asked = [(each.work.__module__, each.work.__name__, each.more) for each in questions]
        self._key = key_of(
            os.fsencode(index.catalog.root), sorted(scanner.options.topics), scanner.reads_prose, asked
        )
        self._layout = _layout_digest(index)
        self._texts = {file.path: digest_of(file.document, file.faults) for file in self._files}

    def current(self) -> dict[int, bytes]:
        """The packed answers that still hold."""
        saved = unpacked(read_cached([self._key]).get(self._key, b""))
        if not saved or saved[0] != self._layout:
            return {}
        _, sights, texts, files = saved
        if not self._index.listing.still_sees(sights):
            return {}
        others = self._index.reader.other_texts
        others |= {
            path: digest_of(*read_bundled(self._index.catalog, path)) for path in texts.keys() - self._texts
        }
        edited = {path for path, _ in texts.items() - (self._texts | others).items()}
        is_outdated = outdated_by(self._index, edited)
        return {
            number: answers for number, (rests_on, answers) in enumerate(files) if not is_outdated(rests_on)
        }

    def entry(self, answers: Mapping[int, bytes]) -> tuple[bytes, bytes]:
        """The key and the value that keep the packed answers of all files."""
        index = self._index
        files = [
            (index.of_file(file, RESTS_ON.work), answers[number]) for number, file in enumerate(self._files)
        ]
        texts = self._texts | index.reader.other_texts
        return self._key, pickle.dumps((self._layout, index.listing.sights, texts, files))


def _layout_digest(index: Index) -> bytes:
    """Of the catalog without its texts and descriptions, and of which files are whose."""
    groups = (index.files, index.imported, index.documents, index.guides)
    owners = [[(path, [each.id for each in file.owners]) for path, file in group.items()] for group in groups]
    layout = packed((index.catalog, owners, index.listing.top), _VALUES_OF, is_canonical=True)
    return hashlib.sha256(layout).digest()


def _in_order(values: Iterable[object]) -> tuple[object, ...]:
    """A set's order differs from run to run."""
    return tuple(sorted(each) if isinstance(each, frozenset) else each for each in values)


def _document_values(document: Document) -> tuple[object, ...]:
    return document.path, bool(document.utf8), document.has_bom, {**document.fields, "description": None}


_part_values = attrgetter(*(each.name for each in fields(Part) if each.name != "description"))
_VALUES_OF: dict[type, Callable[[Any], tuple[object, ...]]] = {
    **dict.fromkeys((Part, *PART_CLASSES.values()), _part_values),
    Catalog: lambda catalog: _in_order(getattr(catalog, each.name) for each in fields(catalog)),
    Package: _in_order,
    Document: _document_values,
}
