"""Reading a catalog's files into the index that all later work shares."""

from collections.abc import Iterable

from skillgraph.analysis.index import Index, build_index, owners_by_file
from skillgraph.model.catalog import Catalog
from skillgraph.model.listing import Listing
from skillgraph.model.part import Part
from skillgraph.read.listing import DiskListing
from skillgraph.read.references.options import ScanOptions, Topic
from skillgraph.read.scan import scan_files, scan_other

ALL_REFERENCES: tuple[Topic, ...] = ("order", "delegations", "mentions", "files")


def index_of(
    catalog: Catalog,
    topics: Iterable[Topic],
    *,
    parts: Iterable[Part] | None = None,
    listing: Listing | None = None,
    names: Iterable[str] = (),
) -> Index:
    """An index of all Markdown, or of only some `parts`' own files. `names` are looked for with no mark."""
    options = ScanOptions(frozenset(topics), catalog.config.workflow, frozenset(names))
    owners = owners_by_file(catalog, catalog.parts if parts is None else parts, bundled=parts is None)
    files = [each[0].document if each[0].source_path == path else path for path, each in owners.items()]
    scanned = scan_files(catalog, files, options)
    return build_index(
        catalog, owners, scanned, listing or DiskListing(catalog), lambda path: scan_other(catalog, path)
    )
