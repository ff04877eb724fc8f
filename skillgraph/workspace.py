"""Reading a catalog's files into the index that all later work shares."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from skillgraph import limits
from skillgraph.catalog.imports import importers_by_file
from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.resolve.index import Index, build_index, owners_by_file
from skillgraph.resolve.judge import Judge
from skillgraph.resolve.search import NameSearch, find_names
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import read_bundled, scan, scan_other
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions, Topic

if TYPE_CHECKING:
    from skillgraph.scan.facts_cache import FactsCache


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
    """An index of all Markdown, or of only some `parts`' own files. `documents` are Markdown of no part.

    With `prose`, the texts are also searched for parts' names in any spelling.
    """
    judge = Judge(catalog, listing or Listing(catalog))
    options = ScanOptions(frozenset(topics), catalog.config.workflow, catalog.config.relations)
    search = judge.search() if prose else None
    owners = owners_by_file(catalog, catalog.parts if parts is None else parts, bundled=parts is None)
    importers = importers_by_file(catalog, owners) if parts is None else {}
    files = [each[0].document if each[0].source_path == path else path for path, each in owners.items()]
    others = {path: [judge.stand_in(path)] for path in documents if path not in owners and catalog.kits}
    build = partial(build_index, judge, scan_other=partial(scan_other, catalog))
    index = build(owners | others, scan_files(catalog, [*files, *others], options, search, cache))
    if importers:
        # Apart from the rest, as one of them may also be a document.
        imported = build(importers, scan_files(catalog, [*importers], options, search, cache))
        index = replace(index, imported=imported.files)
    return index


def scan_files(
    catalog: Catalog,
    files: Sequence[Document | str],
    options: ScanOptions,
    search: NameSearch | None,
    cache: "FactsCache | None" = None,
) -> Iterator[tuple[Document, FileFacts, tuple[Reference, ...]]]:
    """The facts of some parts' own documents and of other files, given by path, with the places of names."""
    loaded = [(file, ()) if isinstance(file, Document) else read_bundled(catalog, file) for file in files]
    work = [
        (document, isinstance(file, str), search.names_in(document.text) if search else ())
        for (document, _), file in zip(loaded, files, strict=True)
    ]
    keys = cache.keys_of(work, options) if cache else [b""] * len(work)
    known = [cache.get(key) if cache else None for key in keys]
    missing = [each for each, facts in zip(work, known, strict=True) if facts is None]
    read = partial(_read, options, search.doers if search else frozenset())
    fresh: Iterator[tuple[FileFacts, tuple[Reference, ...]]] = map(read, missing)
    if "mentions" in options.topics:
        from skillgraph.parallel import parallel_map, repays_workers

        worthwhile = repays_workers(len(missing))
        fresh = parallel_map(
            read, missing, worthwhile=worthwhile, batch=32, parts_in_memory=len(catalog.parts)
        )
    for (document, faults), key, cached in zip(loaded, keys, known, strict=True):
        facts, places = cached or next(fresh)
        if cache:
            cache.put(key, (facts, places))
        yield document, facts._replace(findings=(*faults, *facts.findings)) if faults else facts, places
    next(fresh, None)  # The workers end when their results do.


def _read(
    options: ScanOptions, doers: frozenset[str], file: tuple[Document, bool, tuple[str, ...]]
) -> tuple[FileFacts, tuple[Reference, ...]]:
    """The scan and the search share one parse of the file."""
    document, is_bundled, names = file
    markdown = Markdown(document, may_skip=options.topics == {"order"} and not names)
    facts = scan(markdown, options, is_bundled=is_bundled)
    return facts, find_names(
        markdown, names, doers, is_markdown=True, most=limits.REFERENCES
    ) if names else ()
