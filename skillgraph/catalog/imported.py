"""The Markdown of no part that parts pull in with `@path`. A command may have all of its steps there."""

import os
from collections.abc import Mapping, Sequence
from functools import cache

from skillgraph.catalog.import_places import places_of
from skillgraph.files.document import read_document
from skillgraph.files.gate import is_hidden
from skillgraph.files.text import UnreadableError
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.scan.markdown import Markdown, OverLimitError
from skillgraph.scan.references.imports import IMPORT, imports_in


def importers_by_file(catalog: Catalog, owners: Mapping[str, Sequence[Part]]) -> dict[str, list[Part]]:
    """Each such file, with the parts that import it through any number of others. `owners` has the rest."""
    parts = [part for part in catalog.parts if b"@" in part.document.utf8]
    known = frozenset(catalog.files if parts else ())

    @cache
    def written_in(path: str) -> list[str]:
        try:
            return _written(read_document(os.path.join(catalog.root, path), path)[0])
        except UnreadableError:
            return []

    importers: dict[str, list[Part]] = {}
    for part in parts:
        kit_folder, seen = catalog.kits_by_id[part.inherited_from or part.kit_id].path, set()
        pending = [(part.source_path, each) for each in _written(part.document)]
        for file, written in pending:
            path = next((each for each in places_of(written, file, part, kit_folder) if each in known), None)
            if path and path not in seen and path not in owners and not _is_private(path):
                seen.add(path)
                importers.setdefault(path, []).append(part)
                pending += ((path, each) for each in written_in(path))
    return dict(sorted(importers.items()))


def _written(document: Document) -> list[str]:
    try:
        return [match[1] for match in imports_in(Markdown(document))] if IMPORT.search(document.text) else []
    except OverLimitError:
        return []


def _is_private(path: str) -> bool:
    return is_hidden(path) or ".local." in path
