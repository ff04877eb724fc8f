"""Every file of a root with what its references lead to, resolved once.

Edges, findings, `show`, `diff` and the site's links all read this, so they cannot disagree.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from types import MappingProxyType
from typing import NamedTuple

from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.graph import Location, Statement
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown, upwards
from skillgraph.model.reference import Reference, ResolvedName, ResolvedPath
from skillgraph.resolve.names import NameResolver
from skillgraph.scan.facts import FileFacts

_DOCUMENT = "document"


class IndexedFile(NamedTuple):
    """A part's own file, or a Markdown file bundled with a skill. It has an owner for each of its kits."""

    document: Document
    facts: FileFacts
    owners: tuple[Part, ...]
    # By the owner's id, as each kit resolves them, and without what turned out to be ordinary words.
    names: Mapping[str, tuple[ResolvedName, ...]]
    paths: tuple[ResolvedPath, ...]
    embedded_links: tuple[ResolvedPath, ...] = ()

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def owner(self) -> Part:
        """The part in the kit where the file is at home."""
        return self.owners[0]

    @property
    def is_bundled(self) -> bool:
        return self.path != self.owner.source_path

    @property
    def is_document(self) -> bool:
        """Whether it is Markdown of no part, such as a README. Its `owner` then only gives it a kit."""
        return self.owner.type == _DOCUMENT

    def location(self, reference: Reference) -> Location:
        return Location(self.path, reference.line, self.document.quote(reference.start, reference.end))


@dataclass(frozen=True)
class Index:
    """`files` are sorted by path. `anchors` gives those of any Markdown file that a reference leads into."""

    catalog: Catalog
    files: Mapping[str, IndexedFile]
    anchors: Mapping[str, frozenset[str]]
    resolver: NameResolver
    listing: Listing
    # Markdown that belongs to no part, and so gives no edge: READMEs, and the site's other pages.
    documents: Mapping[str, IndexedFile]
    # What `workflow.chains` in the config states, and its faults.
    chains: tuple[Statement, ...] = ()
    chain_findings: tuple[Finding, ...] = ()
    # Markdown of no part that parts pull in with `@path`. They are its owners, and it speaks for each.
    imported: Mapping[str, IndexedFile] = field(default_factory=dict)

    @cached_property
    def overlaps(self) -> list[list[Part]]:
        """Each group of parts whose descriptions would answer the same request."""
        from skillgraph.checks.similar import overlapping_descriptions

        return overlapping_descriptions(self.catalog.parts)

    def with_documents(self) -> list[IndexedFile]:
        return [*self.files.values(), *{**self.imported, **self.documents}.values()]

    def imports_of(self, part: Part) -> list[IndexedFile]:
        return [file for file in self.imported.values() if part.id in file.names]

    def names_of(self, part: Part) -> tuple[ResolvedName, ...]:
        """The references to other parts in a part's own file."""
        return self.files[part.source_path].names[part.id]

    def files_of(self, part: Part) -> list[IndexedFile]:
        """A part's own file, then the Markdown bundled with it."""
        if part.type == _DOCUMENT:
            return [self.documents[part.source_path]]
        bundled = (self.files.get(path) for path in self.catalog.files_of(part))
        return [self.files[part.source_path], *(file for file in bundled if file and part.id in file.names)]


def owners_by_file(catalog: Catalog, parts: Iterable[Part], *, bundled: bool) -> dict[str, list[Part]]:
    """The files to index for some parts, by path. With `bundled`, all their Markdown."""
    owners: dict[str, list[Part]] = {}
    for part in parts:
        owners.setdefault(part.source_path, []).append(part)
    # An internal kit's file is only ever used in the kits that inherit it, if there are any.
    for part in catalog.unlisted if bundled else ():
        owners.setdefault(part.source_path, [part])
    for copies in list(owners.values()):
        # A hook in a skill's frontmatter has the skill's path, but none of its text.
        copies.sort(key=lambda part: (not part.document.utf8, part.inherited_from is not None))
        for path in filter(is_markdown, catalog.files_of(copies[0])) if bundled else ():
            owners.setdefault(path, copies)
    return dict(sorted(owners.items()))


def document_owners(catalog: Catalog, paths: Iterable[str]) -> dict[str, list[Part]]:
    """A stand-in owner for each of some files that no part holds, in the nearest kit above it."""
    kits = {kit.path: kit.id for kit in reversed(catalog.kits)}
    owners = {}
    for path in paths if kits else ():
        kit_id = next((kits[folder] for folder in upwards(path) if folder in kits), catalog.kits[0].id)
        owners[path] = [
            Part(
                type=_DOCUMENT,
                kit_id=kit_id,
                document=Document(path, b""),
                id=path,
                name=path,
                folder_name=path,
                slug=path,
            )
        ]
    return owners


def build_index(
    catalog: Catalog,
    owners: Mapping[str, list[Part]],
    scanned: Iterable[tuple[Document, FileFacts]],
    listing: Listing,
    scan_other: Callable[[str], FileFacts | None],
    *,
    reads_prose: bool,
) -> Index:
    """`scanned` has each file of `owners`. `scan_other` gives any other file that an anchor leads into.

    With `reads_prose`, each reference gets the kind that its words give it.
    """
    resolver, files = NameResolver(catalog), {}
    for document, facts in scanned:
        names = {}
        for owner in owners[document.path]:
            # A hook in a skill's frontmatter shares the skill's file, but says nothing in it.
            has_text = owner.document.utf8 or owner.type == _DOCUMENT
            answers = [(each, resolver.resolve(each, owner)) for each in facts.names if has_text]
            resolved = [each for each in answers if each[1].status != "prose"]
            if reads_prose and resolved:
                from skillgraph.resolve.prose.reading import read_prose

                resolved = list(read_prose(document, owner, resolved))
            names[owner.id] = tuple(each for each in resolved if reads_prose or each[0].form != "known")
        files[document.path] = IndexedFile(document, facts, tuple(owners[document.path]), names, ())
    anchors: dict[str, frozenset[str]] = {}

    @cache
    def anchors_of(path: str) -> frozenset[str] | None:
        facts = files[path].facts if path in files else scan_other(path)
        if facts and not facts.is_over_limit:
            anchors[path] = frozenset([*facts.anchors.headings, *facts.anchors.ids])
        return anchors.get(path)

    if with_paths := [file for file in files.values() if file.facts.paths or file.facts.embedded_links]:
        from skillgraph.resolve.paths import PathResolver

        resolve = PathResolver(catalog, listing, anchors_of).resolve
        for file in with_paths:
            paths, embedded = (
                tuple((each, resolve(each, file.document, file.owner)) for each in references)
                for references in (file.facts.paths, file.facts.embedded_links)
            )
            files[file.path] = file._replace(paths=paths, embedded_links=embedded)
    documents = {path: files.pop(path) for path in [path for path, file in files.items() if file.is_document]}
    index = Index(
        catalog,
        MappingProxyType(files),
        MappingProxyType(anchors),
        resolver,
        listing,
        MappingProxyType(documents),
    )
    if not catalog.config.workflow.chains:
        return index
    from skillgraph.resolve.chains import chain_statements

    stated = list(chain_statements(catalog, resolver))
    return replace(
        index,
        chains=tuple(each for each in stated if isinstance(each, Statement)),
        chain_findings=tuple(each for each in stated if isinstance(each, Finding)),
    )
