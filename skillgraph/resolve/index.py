"""Every file of a root with what its references lead to, resolved once.

Edges, findings, `show`, `diff` and the site's links all read this, so they cannot disagree.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from skillgraph.catalog.roles import FileRole
from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.graph import Location, Statement
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown
from skillgraph.model.reference import Reference, ResolvedPath
from skillgraph.resolve.judge import Judge, Verdict
from skillgraph.resolve.names import DOCUMENT, NameResolver
from skillgraph.scan.facts import FileFacts


class IndexedFile(NamedTuple):
    """A part's own file, or a Markdown file bundled with a skill. It has an owner for each of its kits."""

    document: Document
    facts: FileFacts
    role: FileRole
    owners: tuple[Part, ...]
    # By the owner's id, as each kit resolves them.
    names: Mapping[str, tuple[Verdict, ...]]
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
        return self.owner.type == DOCUMENT

    def location(self, reference: Reference) -> Location:
        return Location(self.path, reference.line, self.document.quote(reference.start, reference.end))


@dataclass(frozen=True)
class Index:
    """`files` are sorted by path. `anchors` gives those of any Markdown file that a reference leads into."""

    catalog: Catalog
    files: Mapping[str, IndexedFile]
    anchors: Mapping[str, frozenset[str]]
    judge: Judge
    # Markdown that belongs to no part, and so gives no edge: READMEs, and the site's other pages.
    documents: Mapping[str, IndexedFile]
    # What `workflow.chains` in the config states, and its faults.
    chains: tuple[Statement, ...] = ()
    chain_findings: tuple[Finding, ...] = ()
    # Markdown of no part that parts pull in with `@path`. They are its owners, and it speaks for each.
    imported: Mapping[str, IndexedFile] = field(default_factory=dict)

    @property
    def resolver(self) -> NameResolver:
        return self.judge.resolver

    @property
    def listing(self) -> Listing:
        return self.judge.listing

    def with_documents(self) -> list[IndexedFile]:
        return [*self.files.values(), *{**self.imported, **self.documents}.values()]

    def imports_of(self, part: Part) -> list[IndexedFile]:
        return [file for file in self.imported.values() if part.id in file.names]

    def names_of(self, part: Part) -> tuple[Verdict, ...]:
        """The references to other parts in a part's own file."""
        return self.files[part.source_path].names[part.id]

    def files_of(self, part: Part) -> list[IndexedFile]:
        """A part's own file, then the Markdown bundled with it."""
        if part.type == DOCUMENT:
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


def build_index(
    judge: Judge,
    owners: Mapping[str, list[Part]],
    scanned: Iterable[tuple[Document, FileFacts, tuple[Reference, ...]]],
    scan_other: Callable[[str], FileFacts | None],
) -> Index:
    """`scanned` has each file of `owners`, with the places of parts' names in it.

    `scan_other` gives any other file that an anchor leads into.
    """
    catalog, listing, resolver, files = judge.catalog, judge.listing, judge.resolver, {}
    for document, facts, places in scanned:
        path = document.path
        names = {
            # A hook in a skill's frontmatter shares the skill's file, but says nothing in it.
            owner.id: judge.verdicts(document, owner, facts.names, places)
            if (facts.names or places) and (owner.document.utf8 or owner.type == DOCUMENT)
            else ()
            for owner in owners[path]
        }
        is_own = owners[path][0].source_path == path and owners[path][0].type != DOCUMENT
        role: FileRole = "part" if is_own else judge.roles.of(path)
        files[path] = IndexedFile(document, facts, role, tuple(owners[path]), names, ())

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
        judge,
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
