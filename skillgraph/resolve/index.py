"""Every file of a root with what its references lead to, resolved once.

Edges, findings, `show`, `diff` and the site's links all read this, so they cannot disagree.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar, cast

from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import as_text
from skillgraph.model.memory import Memory
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown, parent
from skillgraph.resolve.chains import StatedWorkflow
from skillgraph.resolve.indexed_file import IndexedFile, Reader
from skillgraph.resolve.judge import Judge, Verdict
from skillgraph.resolve.names import DOCUMENT, NameResolver

Answer = TypeVar("Answer")


def parts_files(index: "Index") -> Iterable[IndexedFile]:
    return index.files.values()


class Question(NamedTuple, Generic[Answer]):
    """What a feature asks of many `files`: `work(index, file, *more)`, as `Index.of_file` does it.

    A worker may answer it, and the cache keep the answer. So it reads the disk only through the listing.
    """

    work: Callable[..., Iterable[Answer]]
    files: Callable[["Index"], Iterable[IndexedFile]] = parts_files
    more: tuple[Hashable, ...] = ()

    @property
    def key(self) -> Hashable:
        return (self.work, *self.more) if self.more else self.work


@dataclass(frozen=True)
class Index:
    """`files` are those of parts, sorted by path."""

    reader: Reader
    files: Mapping[str, IndexedFile]
    # Markdown that belongs to no part, and so is no source of an edge: READMEs, and the site's other pages.
    documents: Mapping[str, IndexedFile]
    workflow: StatedWorkflow
    # Where prose is read: the documents that teach the workflow, the root's README first.
    guides: Mapping[str, IndexedFile]
    # Markdown of no part that parts pull in with `@path`. They are its owners, and it speaks for each.
    imported: Mapping[str, IndexedFile]
    # What features keep across the edits that leave the catalog as it is.
    memory: Memory = field(default_factory=Memory, repr=False)
    _of_catalog: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def of_file(
        self, file: IndexedFile, work: Callable[..., Iterable[Answer]], *more: Hashable
    ) -> tuple[Answer, ...]:
        """`work(index, file, *more)`, kept until an edit outdates the file. It may read no other part's."""
        answer: tuple[Answer, ...] | None = file.answers.get(key := (work, *more) if more else work)
        if answer is None:
            answer = file.answers[key] = tuple(work(self, file, *more))
        return answer

    def ask(self, question: Question[Answer]) -> list[tuple[IndexedFile, Answer]]:
        """Each answer, with its file."""
        if question not in self._asked:
            work, files, more = question
            self._asked[question] = [
                (file, each) for file in files(self) for each in self.of_file(file, work, *more)
            ]
        return self._asked[question]

    def of_catalog(self, work: Callable[..., Answer], **options: Hashable) -> Answer:
        """`work(catalog, **options)`, kept until the catalog changes. It may read no Markdown body."""
        if (key := (work, *options.items())) not in self._of_catalog:
            self._of_catalog[key] = work(self.catalog, **options)
        return cast("Answer", self._of_catalog[key])

    @cached_property
    def _asked(self) -> dict[Question[Any], list[tuple[IndexedFile, Any]]]:
        return {}

    @cached_property
    def judge(self) -> Judge:
        return self.reader.judge

    @cached_property
    def catalog(self) -> Catalog:
        return self.judge.catalog

    @property
    def resolver(self) -> NameResolver:
        return self.judge.resolver

    @property
    def listing(self) -> Listing:
        return self.judge.listing

    def with_documents(self) -> list[IndexedFile]:
        return [*self.files.values(), *{**self.imported, **self.documents}.values()]

    def with_imported(self) -> list[IndexedFile]:
        """The files that speak for parts."""
        return [*self.files.values(), *self.imported.values()]

    def all_guides(self) -> Iterable[IndexedFile]:
        return self.guides.values()

    def every_file(self) -> list[IndexedFile]:
        return [*self.with_imported(), *{**self.documents, **self.guides}.values()]

    def imports_of(self, part: Part) -> list[IndexedFile]:
        return [file for file in self.imported.values() if _is_of(file, part)]

    def names_of(self, part: Part) -> tuple[Verdict, ...]:
        """The references to other parts in a part's own file."""
        return self.files[part.source_path].names[part.id]

    def files_of(self, part: Part) -> list[IndexedFile]:
        """A part's own file, then the Markdown bundled with it."""
        if part.type == DOCUMENT:
            return [self.documents[part.source_path]]
        bundled = (self.files.get(path) for path in self.catalog.files_of(part))
        return [self.files[part.source_path], *(file for file in bundled if file and _is_of(file, part))]


def _is_of(file: IndexedFile, part: Part) -> bool:
    return any(owner.id == part.id for owner in file.owners)


def _unresolved_in(_: Index, file: IndexedFile) -> list[Verdict]:
    return [each for verdicts in file.names.values() for each in verdicts if not each.target]


def _rests_on(_: Index, file: IndexedFile) -> set[str]:
    """A part's text bears on the roles of its files, and on how sure a word is to be its name."""
    named = (part for verdicts in file.names.values() for each in verdicts for part in each.matches)
    return {
        file.path,
        *(part.source_path for part in (*file.owners, *named)),
        *map(_any_file_of, file.owners),
        *(leads.path for reference, leads in (*file.paths, *file.embedded_links) if reference.anchor),
    }


def _any_file_of(part: Part) -> str:
    return f"{part.source_path}/*"


# Each name that leads to no one part. They are few among all the names.
UNRESOLVED = Question(_unresolved_in, Index.with_documents)
# The texts whose edits outdate a file's answers, as `outdated_by` marks them.
RESTS_ON = Question(_rests_on, Index.every_file)


def outdated_by(index: Index, edited: Collection[str]) -> Callable[[Iterable[str]], bool]:
    """The test of whether edits to these paths change any of what a file `RESTS_ON`."""
    # A link to a skill's folder has the anchors of its SKILL.md.
    marks = {*edited, *map(parent, edited)}
    # What one file of a skill links to bears on the findings of the others.
    marks.update(
        _any_file_of(part) for path in edited if path in index.files for part in index.files[path].owners
    )
    return lambda rests_on: not marks.isdisjoint(rests_on)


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


def with_edits(index: Index, edited: Mapping[str, IndexedFile]) -> Index:
    """The index after edits that leave the catalog as it is, but for its parts' texts and descriptions.

    Those are replaced in place. Every verdict holds parts, so new ones would mean judging all files again.
    """
    is_outdated, of_catalog = outdated_by(index, edited), index._of_catalog
    fresh = {
        file: index.reader.keep(edited.get(file.path) or file.afresh())
        for file in index.every_file()
        if is_outdated(file.answers.get(_rests_on) or index.of_file(file, _rests_on))
    }
    for part in (*index.catalog.parts, *index.catalog.unlisted):
        if part.document.path in edited and part.document.utf8:
            document = edited[part.source_path].document
            if (description := as_text(document.fields.get("description"))) != part.description:
                of_catalog = {}
            object.__setattr__(part, "document", document)
            object.__setattr__(part, "description", description)

    def redone(files: Mapping[str, IndexedFile]) -> dict[str, IndexedFile]:
        return {**files, **{old.path: new for old, new in fresh.items() if files.get(old.path) is old}}

    files, documents, guides, imported = map(
        redone, (index.files, index.documents, index.guides, index.imported)
    )
    new = replace(
        index, files=files, documents=documents, guides=guides, imported=imported, _of_catalog=of_catalog
    )
    for question, answers in [*index._asked.items()]:
        new._asked[question] = _patched(new, question, answers, fresh.values())
    return new


def _patched(
    index: Index,
    question: Question[Answer],
    answers: list[tuple[IndexedFile, Answer]],
    fresh: Iterable[IndexedFile],
) -> list[tuple[IndexedFile, Answer]]:
    """Earlier answers with those of some fresh files. If none of these had or has any, the same list."""
    ranks = index.memory.value(
        question.files, None, lambda: {file.slot: rank for rank, file in enumerate(question.files(index))}
    )
    patched = answers
    for file in (each for each in fresh if each.slot in ranks):
        start, end = (
            find(patched, ranks[file.slot], key=lambda each: ranks[each[0].slot])
            for find in (bisect_left, bisect_right)
        )
        if (own := index.of_file(file, question.work, *question.more)) or start < end:
            patched = [*patched] if patched is answers else patched
            patched[start:end] = ((file, each) for each in own)
    return patched
