"""Reading a catalog's files into the index that all later work shares."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from skillgraph.catalog.imported import importers_by_file
from skillgraph.files.listing import DiskListing, Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import Part
from skillgraph.resolve.index import Index, build_index, document_owners, owners_by_file
from skillgraph.resolve.names import names_in_use
from skillgraph.scan.files import scan_files, scan_other
from skillgraph.scan.references.options import ScanOptions, Topic

if TYPE_CHECKING:
    from skillgraph.scan.facts_cache import FactsCache

ALL_NAMES: tuple[Topic, ...] = ("order", "delegations", "mentions")
ALL_REFERENCES: tuple[Topic, ...] = (*ALL_NAMES, "files")


def index_of(
    catalog: Catalog,
    topics: Iterable[Topic],
    *,
    parts: Iterable[Part] | None = None,
    listing: Listing | None = None,
    prose: bool = False,
    documents: Iterable[str] = (),
    cache: "FactsCache | None" = None,
) -> Index:
    """An index of all Markdown, or of only some `parts`' own files.

    With `prose`, parts' names are found in any spelling, and the words around each are read for its kind.
    `documents` are Markdown of no part.
    """
    known = names_in_use(catalog.parts if prose else ())
    options = ScanOptions(frozenset(topics), catalog.config.workflow, catalog.config.relations, known)
    if "mentions" in options.topics and "files" not in options.topics:
        in_use = names_in_use((*catalog.parts, *catalog.unlisted))
        options = options._replace(only_names=frozenset(map(str.lower, in_use)))
    owners = owners_by_file(catalog, catalog.parts if parts is None else parts, bundled=parts is None)
    importers = importers_by_file(catalog, owners) if parts is None else {}
    files = [each[0].document if each[0].source_path == path else path for path, each in owners.items()]
    others = document_owners(catalog, (path for path in documents if path not in owners))
    build = partial(
        build_index,
        catalog,
        listing=listing or DiskListing(catalog),
        scan_other=partial(scan_other, catalog),
        reads_prose=prose,
    )
    index = build(owners | others, scan_files(catalog, [*files, *others], options, cache))
    if importers:
        # Apart from the rest, as one of them may also be a document.
        imported = build(importers, scan_files(catalog, [*importers], options, cache))
        index = replace(index, imported=imported.files)
    return index
