"""Reading each of a root's Markdown files once, for all that it says. Large roots use worker processes."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from skillgraph import limits
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.file_facts import FileFacts
from skillgraph.model.finding import Finding
from skillgraph.model.paths import files_under, parent
from skillgraph.model.reference import Reference
from skillgraph.model.rules import files as rules
from skillgraph.read.document import read_document
from skillgraph.read.markdown import Markdown, OverLimitError
from skillgraph.read.references import NAME_FINDERS, PATH_FINDERS, find
from skillgraph.read.references.options import ScanOptions
from skillgraph.read.text import UnreadableError

Scanned = tuple[Document, FileFacts]


def scan_files(catalog: Catalog, files: list[Document | str], options: ScanOptions) -> Iterator[Scanned]:
    """Each of some parts' own documents and bundled files, in order. The latter are given by path."""
    work = partial(_scan, str(catalog.root), options)
    results: Iterable[tuple[Document | None, FileFacts]] = map(work, files)
    if "mentions" in options.topics:
        from skillgraph.parallel import parallel_map, repays_workers

        results = parallel_map(work, files, worthwhile=repays_workers(len(files)), batch=32)
    for file, (read, facts) in zip(files, results, strict=True):
        yield file if isinstance(file, Document) else read or Document(file, b""), facts


def scan_other(catalog: Catalog, path: str) -> FileFacts | None:
    """The anchors of a Markdown file that belongs to no part. None if it may not be read, or cannot be."""
    if path not in files_under(catalog.files, parent(path)):
        return None
    document, facts = _scan(str(catalog.root), ScanOptions(frozenset({"files"})), path)
    return facts if document else None


def scan(document: Document, options: ScanOptions, *, is_bundled: bool = False) -> FileFacts:
    """All that a file says on the chosen topics. Past a limit, only its frontmatter counts."""
    try:
        return _facts(Markdown(document, may_skip=options.topics == {"order"}), options, is_bundled)
    except OverLimitError as error:
        message = (
            f"The text was not read for references, and its page shows only its source: it has over {error}."
        )
        finding = rules.OVER_LIMIT.at(document.path, None, message, "Split the file.")
        head = document.text[: document.body_start]
        fields = Document(document.path, head.encode(), len(head), document.fields, document.field_lines)
        names = islice(
            find(NAME_FINDERS, Markdown(fields), options, is_bundled=is_bundled), limits.REFERENCES
        )
        return FileFacts(tuple(names), findings=(finding,), is_over_limit=True)


def _scan(root: str, options: ScanOptions, file: Document | str) -> tuple[Document | None, FileFacts]:
    """A document that the caller has already is not sent back to it."""
    if isinstance(file, Document):
        return None, scan(file, options)
    try:
        document, findings = read_document(os.path.join(root, file), file)
    except UnreadableError as error:
        return None, FileFacts(findings=(error.finding,))
    facts = scan(document, options, is_bundled=True)
    # A bundled file defines nothing, so no fault in its frontmatter matters.
    encoding = [finding for finding in findings if finding.code == rules.ENCODING.code]
    return document, facts._replace(findings=(*encoding, *facts.findings))


def _facts(markdown: Markdown, options: ScanOptions, is_bundled: bool) -> FileFacts:
    facts = FileFacts(_limited(find(NAME_FINDERS, markdown, options, is_bundled=is_bundled)))
    if "files" in options.topics:
        from skillgraph.read.markdown.anchors import anchors_in
        from skillgraph.read.references.statements import stray_statements

        paths = _limited(find(PATH_FINDERS, markdown, options, is_bundled=is_bundled))
        facts = facts._replace(
            paths=tuple(sorted(paths, key=lambda reference: reference.start)),
            anchors=anchors_in(markdown),
            stray_statements=() if is_bundled else tuple(stray_statements(markdown, options.workflow)),
            findings=tuple(_unclosed_fence(markdown)),
        )
    if "phases" in options.topics and not is_bundled:
        from skillgraph.read.flows.phases.procedures import procedures_in

        facts = facts._replace(procedures=procedures_in(markdown, facts.names))
    return facts


def _limited(references: Iterator[Reference]) -> tuple[Reference, ...]:
    found = tuple(islice(references, limits.REFERENCES + 1))
    if len(found) > limits.REFERENCES:
        raise OverLimitError(f"{limits.REFERENCES:,} references")
    return found


def _unclosed_fence(markdown: Markdown) -> Iterator[Finding]:
    if fence := markdown.unclosed_fence:
        message = "This code fence is never closed, so the rest of the file is read as code."
        advice = "Close it. A fence that holds other fences needs more backticks than they have."
        yield rules.UNCLOSED_FENCE.at(markdown.document.path, markdown.line_at(fence.start), message, advice)
