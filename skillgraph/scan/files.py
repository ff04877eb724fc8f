"""Reading each of a root's Markdown files once, for all that it says."""

import os
from collections.abc import Iterator
from itertools import islice

from skillgraph import limits
from skillgraph.files.document import read_document
from skillgraph.files.text import UnreadableError
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.reference import Reference
from skillgraph.model.rules import files as rules
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.markdown import Markdown, OverLimitError
from skillgraph.scan.markdown.regions import without_regions
from skillgraph.scan.references import NAME_FINDERS, PATH_FINDERS, find
from skillgraph.scan.references.options import ScanOptions


def scan_for_anchors(document: Document) -> FileFacts:
    """Of a Markdown file that belongs to no part, nothing else is wanted."""
    return scan(Markdown(document), ScanOptions(frozenset({"files"})), is_bundled=True)


def scan(markdown: Markdown, options: ScanOptions, *, is_bundled: bool = False) -> FileFacts:
    """All that a file says on the chosen topics. Past a limit, only its frontmatter counts."""
    document = markdown.document
    try:
        return _facts(markdown, options, is_bundled)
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


def read_bundled(catalog: Catalog, path: str) -> tuple[Document, tuple[Finding, ...]]:
    """It defines nothing, so no fault in its frontmatter matters. One that cannot be read is empty."""
    try:
        document, findings = read_document(os.path.join(catalog.root, path), path)
    except UnreadableError as error:
        return Document(path, b""), (error.finding,)
    return document, tuple(finding for finding in findings if finding.code == rules.ENCODING.code)


def _facts(markdown: Markdown, options: ScanOptions, is_bundled: bool) -> FileFacts:
    """What `skills embed` has written is left out, so that it never comes back as edges or findings."""
    if "skillgraph:" not in markdown.text or not (own := without_regions(markdown)):
        return _authors_facts(markdown, options, is_bundled)
    facts = _authors_facts(Markdown(own), options, is_bundled)
    paths = find(PATH_FINDERS, markdown, options, is_bundled=is_bundled)
    links = (each for each in paths if each.form == "link" and own.text[each.start] == " ")
    return facts._replace(embedded_links=tuple(links))


def _authors_facts(markdown: Markdown, options: ScanOptions, is_bundled: bool) -> FileFacts:
    facts = FileFacts(_limited(find(NAME_FINDERS, markdown, options, is_bundled=is_bundled)))
    if "files" in options.topics:
        from skillgraph.scan.markdown.anchors import anchors_in
        from skillgraph.scan.references.statements import stray_statements, unknown_statements

        strays = () if is_bundled else (stray_statements, unknown_statements)
        paths = _limited(find(PATH_FINDERS, markdown, options, is_bundled=is_bundled))
        facts = facts._replace(
            paths=tuple(sorted(paths, key=lambda reference: reference.start)),
            anchors=anchors_in(markdown),
            stray_statements=tuple(each for kind in strays for each in kind(markdown, options.workflow)),
            findings=tuple(_unclosed_fence(markdown)),
        )
    if "phases" in options.topics and not is_bundled:
        from skillgraph.scan.phases import procedures_in

        facts = facts._replace(procedures=procedures_in(markdown))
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
