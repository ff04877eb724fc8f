"""One Markdown file of a root. It is scanned, and its references are resolved, when they are first read."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from skillgraph.catalog.roles import FileRole
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.graph import Location
from skillgraph.model.lazy import lazy
from skillgraph.model.part import Part
from skillgraph.model.reference import PathResolution, Reference, ResolvedPath
from skillgraph.resolve.judge import Judge, OwnedFile, Verdict
from skillgraph.resolve.names import DOCUMENT
from skillgraph.resolve.scanner import Scanned, Scanner, ToScan
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import read_bundled, scan_for_anchors


class IndexedFile:
    """A part's own file, or other Markdown. It has an owner for each of its kits.

    `faults` are those of reading a file that defines no part. `answers` are what `Index.of_file` keeps.
    """

    def __init__(
        self, reader: "Reader", document: Document, owners: Sequence[Part], faults: tuple[Finding, ...] = ()
    ) -> None:
        self._reader, self.document, self.owners, self.faults = reader, document, tuple(owners), faults
        self.path = document.path
        # The part in the kit where the file is at home.
        self.owner = owners[0]
        self.is_bundled = self.path != self.owner.source_path
        # Whether it is Markdown of no part, such as a README. Its `owner` then only gives it a kit.
        self.is_document = self.owner.type == DOCUMENT
        # The same for all versions of it. One path may be both a document and an import.
        self.slot = self.path, self.is_document
        self.answers: dict[Hashable, Any] = {}
        self.scanned: Scanned | None = None

    @property
    def is_definition(self) -> bool:
        """Whether it is a part's own file."""
        return not self.is_bundled and not self.is_document

    @lazy
    def role(self) -> FileRole:
        return "part" if self.is_definition else self._reader.judge.roles.of(self.path)

    @lazy
    def facts(self) -> FileFacts:
        facts = self._scan()[0]
        return facts._replace(findings=(*self.faults, *facts.findings)) if self.faults else facts

    @lazy
    def by_owner(self) -> Mapping[str, OwnedFile]:
        judge = self._reader.judge
        return {each.id: OwnedFile(judge, self.document, each, self._references) for each in self.owners}

    @lazy
    def names(self) -> Mapping[str, tuple[Verdict, ...]]:
        """By the owner's id, as each kit resolves them."""
        return {owner_id: each.verdicts for owner_id, each in self.by_owner.items()}

    @lazy
    def paths(self) -> tuple[ResolvedPath, ...]:
        return self._resolved(self.facts.paths)

    @property
    def embedded_links(self) -> tuple[ResolvedPath, ...]:
        return self._resolved(self.facts.embedded_links)

    def location(self, reference: Reference) -> Location:
        return Location(self.path, reference.line, self.document.quote(reference.start, reference.end))

    def afresh(self, document: Document | None = None, faults: tuple[Finding, ...] = ()) -> "IndexedFile":
        """The same file with nothing resolved yet, and perhaps with another text."""
        file = IndexedFile(
            self._reader, document or self.document, self.owners, faults if document else self.faults
        )
        file.scanned = None if document else self.scanned
        return file

    def forget(self) -> None:
        """Free its facts and verdicts, which can be worked out again."""
        self.scanned = None
        for name in ("facts", "by_owner", "names", "paths"):
            vars(self).pop(name, None)

    def _scan(self) -> Scanned:
        self._reader.scan([self])
        assert self.scanned is not None
        return self.scanned

    def _references(self, owner: Part) -> tuple[Iterable[Reference], Iterable[Reference]]:
        # A hook in a skill's frontmatter shares the skill's file, but says nothing in it.
        if not owner.document.utf8 and not self.is_document:
            return (), ()
        facts, places = self._scan()
        return facts.names, places

    def _resolved(self, references: tuple[Reference, ...]) -> tuple[ResolvedPath, ...]:
        return tuple([(each, self._reader.resolve(each, self.document, self.owner)) for each in references])


def digest_of(document: Document, faults: tuple[Finding, ...]) -> bytes:
    """Differs whenever a file, as it was read, does."""
    from hashlib import sha256

    return sha256(document.utf8 + ascii((document.fields.get("description"), faults)).encode()).digest()


class Reader:
    """What the files of one index share: the judge, the scanner, and each other's anchors."""

    def __init__(self, judge: Judge, scanner: Scanner) -> None:
        self.judge, self.scanner = judge, scanner
        self.files: dict[str, IndexedFile] = {}
        # The digest of each file outside the index that was read for its anchors.
        self.other_texts: dict[str, bytes] = {}
        self._anchors: dict[str, frozenset[str] | None] = {}

    def read(self, path: str, owners: Sequence[Part]) -> IndexedFile:
        """A part's own document is the catalog's, and any other is read now."""
        if owners[0].source_path == path and owners[0].type != DOCUMENT:
            return self.keep(IndexedFile(self, owners[0].document, owners))
        document, faults = read_bundled(self.judge.catalog, path)
        return self.keep(IndexedFile(self, document, owners, faults))

    def keep(self, file: IndexedFile) -> IndexedFile:
        """Let links into its path lead to this file."""
        self.files[file.path] = file
        self._anchors.pop(file.path, None)
        return file

    def scan(self, files: Iterable[IndexedFile]) -> None:
        """Many at once are quicker than each when it is first read."""
        if wanted := [each for each in files if each.scanned is None]:
            results = self.scanner.scan([ToScan(each.document, not each.is_definition) for each in wanted])
            for file, scanned in zip(wanted, results, strict=True):
                file.scanned = scanned

    def anchors_of(self, path: str) -> frozenset[str] | None:
        """None if a file may not be read, or cannot be."""
        if path not in self._anchors:
            facts = self.files[path].facts if path in self.files else self._facts_of_other(path)
            is_read = facts and not facts.is_over_limit
            self._anchors[path] = (
                frozenset([*facts.anchors.headings, *facts.anchors.ids]) if facts and is_read else None
            )
        return self._anchors[path]

    @lazy
    def resolve(self) -> Callable[[Reference, Document, Part], PathResolution]:
        from skillgraph.resolve.paths import PathResolver

        return PathResolver(self.judge.catalog, self.judge.listing, self.anchors_of).resolve

    def _facts_of_other(self, path: str) -> FileFacts | None:
        if not self.judge.catalog.has_file(path):
            return None
        document, faults = read_bundled(self.judge.catalog, path)
        self.other_texts[path] = digest_of(document, faults)
        return scan_for_anchors(document) if document.utf8 or not faults else None
