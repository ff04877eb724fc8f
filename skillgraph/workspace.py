"""The workspace: a root's catalog and the index of its files, kept current as they are edited."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from skillgraph.catalog.guides import guides_of
from skillgraph.catalog.imports import importers_by_file, imports_written
from skillgraph.catalog.linked_samples import links_among_samples
from skillgraph.catalog.load import load_catalog
from skillgraph.catalog.pages import pages_of
from skillgraph.catalog.skips import skips_that_fit
from skillgraph.files.document import read_document
from skillgraph.files.frontmatter import read_frontmatter
from skillgraph.files.listing import Listing
from skillgraph.files.real_paths import RealPaths
from skillgraph.files.text import UnreadableError
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document, as_text
from skillgraph.model.part import Part
from skillgraph.model.paths import PathLike, is_markdown
from skillgraph.model.rules.files import ENCODING
from skillgraph.resolve.chains import stated_workflow
from skillgraph.resolve.index import Index, Question, owners_by_file, with_edits
from skillgraph.resolve.indexed_file import IndexedFile, Reader
from skillgraph.resolve.judge import Judge
from skillgraph.resolve.scanner import Known, Scanner
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import read_bundled
from skillgraph.scan.references.options import ALL_REFERENCES, Topic

_DESCRIPTION = re.compile(r"(?m)^description:.*(?:\n+[ \t].*)*")


class Workspace:
    """All that is known of a root. Features ask its `index`, and `update` takes changes.

    `prose` also searches the texts for parts' names, `phases` reads procedures, and `pages` adds the files of
    `site.pages`. The questions in `ahead` are answered at once, in workers if the root is large. `cached`
    keeps facts and those answers on disk, and `like` shares facts with another version of the root.
    `reload` reads the catalog again.
    """

    index: Index
    # Whether the last update failed, so that its changes are still to be taken in.
    _is_behind: bool

    def __init__(
        self,
        catalog: Catalog,
        *,
        prose: bool = False,
        phases: bool = True,
        pages: bool = False,
        ahead: Sequence[Question[Any]] = (),
        listing: Listing | None = None,
        cached: bool = False,
        like: "Workspace | None" = None,
        reload: Callable[[], Catalog] | None = None,
    ) -> None:
        self._topics: tuple[Topic, ...] = (*ALL_REFERENCES, "phases") if phases else ALL_REFERENCES
        self._prose, self._has_pages, self._ahead, self._is_cached = prose, pages, ahead, cached
        self._reload = reload or partial(load_catalog, catalog.root)
        self._known: Known | None = like._known if like else None if cached else {}
        self._load(catalog, listing)

    @property
    def catalog(self) -> Catalog:
        return self.index.catalog

    def update(self, paths: Iterable[PathLike]) -> None:
        """Take in that these files or folders have changed, come or gone. They may count from the root.

        An edit to a file's body or description redoes that file, and those that speak of its part. After
        any other, all is resolved again from the known facts. Raises SkillgraphError as `load_catalog` does.
        """
        is_behind, self._is_behind = self._is_behind, True
        # No one tells of changes above the root.
        is_behind = is_behind or self.index.listing.has_changed_above()
        edited = None if is_behind else self._edited_texts(paths)
        if edited is None:
            self._load(self._reload(), None)
        else:
            self.index, self._is_behind = with_edits(self.index, edited), False

    def _load(self, catalog: Catalog, listing: Listing | None) -> None:
        judge = Judge(catalog, listing or Listing(catalog))
        self.pages = pages_of(catalog, judge.roles) if self._has_pages else ()
        scanner = Scanner(judge, self._topics, self._prose, self._known, self._is_cached)
        self.index = _index(Reader(judge, scanner), None, (*catalog.readmes, *self.pages), self._ahead)
        self._by_real_path: dict[str, list[str]] = defaultdict(list)
        self._is_behind = False

    def _edited_texts(self, paths: Iterable[PathLike]) -> dict[str, IndexedFile] | None:
        """Those files as they are now. None if the catalog may have changed with them."""
        root, edited = self.catalog.root, {}
        for changed in {os.path.normpath(root / path) for path in paths}:
            if not (own := self._paths_of(changed)) or os.path.realpath(changed) != changed:
                return None
            for path in own:
                if not (file := self._edited_text(path)):
                    return None
                edited[path] = file
        return edited

    def _paths_of(self, file: str) -> list[str]:
        """Those under which the index has a file. Symbolic links can give it several."""
        root, index = str(self.catalog.root), self.index
        if self.catalog.is_plain_tree:
            path = file.removeprefix(root + os.sep).replace(os.sep, "/")
            return [path] * (path in index.files or path in index.documents)
        if not self._by_real_path:
            real = RealPaths()
            for each in index.with_documents():
                self._by_real_path[real[os.path.join(root, each.path)]].append(each.path)
        return self._by_real_path.get(file, [])

    def _edited_text(self, path: str) -> IndexedFile | None:
        """The one test of whether an edit leaves the catalog as it is. In doubt, it says no."""
        catalog, index = self.catalog, self.index
        if path in index.imported or not is_markdown(path) or catalog.top_skill_files is not None:
            return None
        if path in catalog.compared:
            return None
        old = index.files.get(path) or index.documents[path]
        try:
            document, faults = read_document(catalog.root / path, path)
        except UnreadableError:
            return None
        # The faults in reading a part's own file are the catalog's.
        is_own = old.is_definition
        of_encoding = [each for each in catalog.findings if (each.path, each.code) == (path, ENCODING.code)]
        if is_own and faults != [*of_encoding, *read_frontmatter(old.document.text, path)[3]]:
            return None
        new = old.afresh(document) if is_own else old.afresh(*read_bundled(catalog, path))
        # A README's links choose the guides, and a finding of the catalog's may be about any field.
        if path in catalog.readmes and _links(old.facts) != _links(new.facts):
            return None
        is_faulted = any(each.path == path for each in (*catalog.findings, *catalog.graph_findings))
        if is_faulted and old.document.field_lines != new.document.field_lines:
            return None
        is_sound = not faults or not is_own
        before, after = (_catalog_sees(each.document, each.facts, is_sound) for each in (old, new))
        return new if before == after else None


def _catalog_sees(document: Document, facts: FileFacts, is_sound: bool) -> tuple[object, ...]:
    """All of a Markdown file that a catalog may rest on. Whatever comes to read more adds it here."""
    head, fields = document.text[: document.body_start], document.fields
    # A runtime cuts `when_to_use` by the description's length.
    if is_sound and as_text(fields.get("description")) and "when_to_use" not in fields:
        head, fields = _DESCRIPTION.sub("description:", head), {**fields, "description": ""}
    return (
        head,
        fields,
        bool(document.utf8),
        b"$ARGUMENTS" in document.utf8,
        skips_that_fit(document),
        document.has_bom,
        imports_written(document),
        links_among_samples(document, facts),
        document.utf8 if facts.is_over_limit else None,
    )


def _links(facts: FileFacts) -> set[str]:
    return {each.written for each in (*facts.paths, *facts.embedded_links) if each.form == "link"}


def index_of(
    catalog: Catalog,
    topics: Iterable[Topic],
    *,
    parts: Iterable[Part] | None = None,
    prose: bool = False,
    documents: Iterable[str] = (),
    ahead: Sequence[Question[Any]] = (),
    cached: bool = False,
) -> Index:
    """An index that takes no changes: of all Markdown, or of only some `parts`' own files.

    `documents` are Markdown of no part. With `prose`, the texts are also searched for parts' names.
    Given the questions to answer `ahead`, workers send back only their answers, and no facts.
    `cached` keeps both on disk.
    """
    judge = Judge(catalog, Listing(catalog))
    keeps_facts = "mentions" in (wanted := {*topics}) and not (ahead or cached)
    scanner = Scanner(judge, wanted, prose, {} if keeps_facts else None, cached)
    return _index(Reader(judge, scanner), parts, tuple(documents), ahead)


def _index(
    reader: Reader, parts: Iterable[Part] | None, documents: Sequence[str], ahead: Sequence[Question[Any]]
) -> Index:
    judge, catalog = reader.judge, reader.judge.catalog
    owners = owners_by_file(catalog, catalog.parts if parts is None else parts, bundled=parts is None)
    importers = importers_by_file(catalog, owners) if parts is None else {}
    guides = guides_of(catalog, judge.roles) if reader.scanner.reads_prose and parts is None else []
    unowned = dict.fromkeys(path for path in (*documents, *guides) if path not in owners and catalog.kits)
    others = {path: reader.read(path, [judge.stand_in(path)]) for path in unowned}
    index = Index(
        reader,
        files={path: reader.read(path, each) for path, each in owners.items()},
        documents={path: others[path] for path in documents if path in others},
        workflow=stated_workflow(catalog, judge.resolver),
        guides={path: others[path] for path in guides if path in others},
        imported={path: reader.read(path, each) for path, each in importers.items()},
    )
    # Without mentions, a scan reads so little that no worker repays its start.
    if "mentions" in reader.scanner.options.topics:
        from skillgraph.resolve.ahead import answer_ahead

        answer_ahead(index, ahead)
    return index
