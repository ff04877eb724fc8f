"""Every file of a root with what its references lead to, resolved once.

Edges, findings, `show`, `diff` and the site's links all read this, so they cannot disagree.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar, cast

from skillgraph.catalog.roles import FileRole
from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document, as_text
from skillgraph.model.graph import Location
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown, parent
from skillgraph.model.reference import PathResolution, Reference, ResolvedPath
from skillgraph.resolve.chains import StatedWorkflow, stated_workflow
from skillgraph.resolve.judge import Judge, Verdict
from skillgraph.resolve.names import DOCUMENT, NameResolver
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import scan_other

Answer = TypeVar("Answer")
# A file with its facts, and the places of parts' names in it.
Scanned = tuple[Document, FileFacts, tuple[Reference, ...]]


class IndexedFile(NamedTuple):
    """A part's own file, or a Markdown file bundled with a skill. It has an owner for each of its kits."""

    document: Document
    facts: FileFacts
    role: FileRole
    owners: tuple[Part, ...]
    # By the owner's id, as each kit resolves them.
    names: Mapping[str, tuple[Verdict, ...]]
    paths: tuple[ResolvedPath, ...]
    embedded_links: tuple[ResolvedPath, ...]
    # Where the search found parts' names, and what `Index.of_file` keeps.
    places: tuple[Reference, ...]
    answers: dict[Hashable, Any]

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
    # Markdown that belongs to no part, and so is no source of an edge: READMEs, and the site's other pages.
    documents: Mapping[str, IndexedFile]
    workflow: StatedWorkflow
    # Where prose is read: the documents that teach the workflow, the root's README first.
    guides: Mapping[str, IndexedFile]
    # Markdown of no part that parts pull in with `@path`. They are its owners, and it speaks for each.
    imported: Mapping[str, IndexedFile] = field(default_factory=dict)
    _answers: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def of_file(
        self, file: IndexedFile, work: Callable[..., Iterable[Answer]], *more: Hashable
    ) -> list[Answer]:
        """`work(index, file, *more)`, kept until an edit outdates the file. It may read no other part's."""
        answer: list[Answer] | None = file.answers.get(key := (work, *more) if more else work)
        if answer is None:
            answer = file.answers[key] = list(work(self, file, *more))
        return answer

    def of_catalog(self, work: Callable[..., Answer], **options: Hashable) -> Answer:
        """`work(catalog, **options)`, kept until the catalog changes. It may read no Markdown body."""
        if (key := (work, *options.items())) not in self._answers:
            self._answers[key] = work(self.catalog, **options)
        return cast("Answer", self._answers[key])

    @property
    def resolver(self) -> NameResolver:
        return self.judge.resolver

    @property
    def listing(self) -> Listing:
        return self.judge.listing

    def with_documents(self) -> list[IndexedFile]:
        return [*self.files.values(), *{**self.imported, **self.documents}.values()]

    @cached_property
    def unresolved(self) -> list[tuple[IndexedFile, Verdict]]:
        """Each name in `with_documents` that leads to no one part. They are few among all the names."""
        return [(file, each) for file in self.with_documents() for each in self.of_file(file, unresolved_in)]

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


def unresolved_in(_: Index, file: IndexedFile) -> list[Verdict]:
    return [each for verdicts in file.names.values() for each in verdicts if not each.target]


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
    scanned: Sequence[Scanned],
    owners: Sequence[Sequence[Part]],
    importers: Sequence[Sequence[Part]],
    documents: Collection[str],
    guides: Sequence[str],
) -> Index:
    """`scanned` has a file for each of `owners`, and then an imported one for each of `importers`.

    Those that no part owns are among the paths in `documents` or `guides`.
    """
    anchors: dict[str, frozenset[str]] = {}
    facts = {document.path: facts for document, facts, _ in scanned}
    judged = _judged(judge, zip(scanned, [*owners, *importers], strict=True), anchors, facts.get)
    own = judged[: len(owners)]
    unowned = {file.path: file for file in own if file.is_document}
    return Index(
        judge.catalog,
        {file.path: file for file in own if not file.is_document},
        anchors,
        judge,
        {path: file for path, file in unowned.items() if path in documents},
        stated_workflow(judge.catalog, judge.resolver),
        {path: unowned[path] for path in guides if path in unowned},
        {file.path: file for file in judged[len(owners) :]},
    )


def with_edits(index: Index, edited: Iterable[Scanned]) -> Index:
    """The index after edits that leave the catalog as it is, but for its parts' texts and descriptions.

    Those are replaced in place. Every verdict holds parts, so new ones would mean judging all files again.
    """
    fresh, answers = {each[0].path: each for each in edited}, index._answers
    # A link to a skill's folder has the anchors of its SKILL.md.
    changed: set[object] = {*fresh, *map(parent, fresh)}
    for part in (*index.catalog.parts, *index.catalog.unlisted):
        if part.document.path in fresh and part.document.utf8:
            document = fresh[part.source_path][0]
            if (description := as_text(document.fields.get("description"))) != part.description:
                answers = {}
            object.__setattr__(part, "document", document)
            object.__setattr__(part, "description", description)
            changed.add(id(part))
    # What one file of a skill links to bears on the findings of the others.
    changed.update(
        ("of", id(part)) for path in fresh if path in index.files for part in index.files[path].owners
    )

    def is_outdated(file: IndexedFile) -> bool:
        return not changed.isdisjoint(index.of_file(file, _rests_on))

    def facts_of(path: str) -> FileFacts | None:
        file = index.files.get(path) or index.documents.get(path) or index.imported.get(path)
        return fresh[path][1] if path in fresh else file and file.facts

    def redone(files: Mapping[str, IndexedFile]) -> dict[str, IndexedFile]:
        outdated = (
            (fresh.get(file.path) or (file.document, file.facts, file.places), file.owners)
            for file in filter(is_outdated, files.values())
        )
        return {**files, **{file.path: file for file in _judged(index.judge, outdated, anchors, facts_of)}}

    anchors = {path: each for path, each in index.anchors.items() if path not in fresh}
    files, documents, guides, imported = map(
        redone, (index.files, index.documents, index.guides, index.imported)
    )
    kept = replace(index, anchors=anchors, _answers=answers)
    return replace(kept, files=files, documents=documents, guides=guides, imported=imported)


def _rests_on(_: Index, file: IndexedFile) -> set[object]:
    """A part's text bears on the roles of its files, and on how sure a word is to be its name."""
    named = (part for verdicts in file.names.values() for each in verdicts for part in each.matches)
    return {
        file.path,
        *map(id, (*file.owners, *named)),
        *(("of", id(part)) for part in file.owners),
        *(leads.path for reference, leads in (*file.paths, *file.embedded_links) if reference.anchor),
    }


def _judged(
    judge: Judge,
    files: Iterable[tuple[Scanned, Sequence[Part]]],
    anchors: dict[str, frozenset[str]],
    facts_of: Callable[[str], FileFacts | None],
) -> list[IndexedFile]:
    """Files, given with their owners, with what their references lead to. It adds to `anchors`."""

    @cache
    def anchors_of(path: str) -> frozenset[str] | None:
        facts = None if path in anchors else facts_of(path) or scan_other(judge.catalog, path)
        if facts and not facts.is_over_limit:
            anchors[path] = frozenset([*facts.anchors.headings, *facts.anchors.ids])
        return anchors.get(path)

    @cache
    def resolver() -> Callable[[Reference, Document, Part], PathResolution]:
        from skillgraph.resolve.paths import PathResolver

        return PathResolver(judge.catalog, judge.listing, anchors_of).resolve

    judged = []
    for (document, facts, places), owners in files:
        names = {
            # A hook in a skill's frontmatter shares the skill's file, but says nothing in it.
            owner.id: judge.verdicts(document, owner, facts.names, places)
            if (facts.names or places) and (owner.document.utf8 or owner.type == DOCUMENT)
            else ()
            for owner in owners
        }
        is_own = owners[0].source_path == document.path and owners[0].type != DOCUMENT
        role: FileRole = "part" if is_own else judge.roles.of(document.path)
        paths, embedded = (
            tuple([(each, resolver()(each, document, owners[0])) for each in references])
            for references in (facts.paths, facts.embedded_links)
        )
        judged.append(IndexedFile(document, facts, role, tuple(owners), names, paths, embedded, places, {}))
    return judged
