"""All that a page needs of its own file. With these kept, a rebuild need not scan or judge the file again."""

import marshal
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.site.addresses import anchor_id

Span = tuple[int, int]
# A link's path and anchor.
LinkKey = tuple[str, str | None]
# A line, and what is written on it, as a finding names its subject.
Subject = tuple[int | None, str | None]
# A link, with its key, or a path that could be made one, with its span; and its `PathResolution`.
PathOnPage = tuple[LinkKey | None, Span | None, Subject, tuple[Any, ...]]


class PageFacts(NamedTuple):
    """Only of built-in types, so that it can be kept as bytes until its page is planned."""

    # By owner: the names that could be links, with the ids of their parts.
    names: dict[str, list[tuple[Span, str]]]
    paths: list[PathOnPage]
    # What a finding marks: a link, and whether it is a `[label]: target` line, or else a span.
    link_subjects: dict[Subject, tuple[LinkKey, bool]]
    span_subjects: dict[Subject, Span]
    anchors: list[dict[str, int]]
    is_over_limit: bool


def page_facts(index: Index, file: IndexedFile) -> PageFacts:
    return PageFacts(*marshal.loads(index.of_file(file, _page_facts)[0]))


def _page_facts(_: Index, file: IndexedFile) -> Iterator[bytes]:
    facts, text = file.facts, file.document.text
    paths: list[PathOnPage] = []
    for each, leads in (*file.paths, *file.embedded_links):
        key = (each.name, each.anchor) if each.form == "link" else None
        is_code = leads.status == "found" and each.context.zone == "code" and not each.context.in_link
        if key or is_code:
            paths.append(
                (key, (each.start, each.end) if is_code else None, (each.line, each.written), (*leads,))
            )
    # Of two that are written alike on a line, the first counts, and a path before a name.
    subjects: dict[Subject, Reference] = {
        (each.line, each.written): each for each in reversed((*facts.paths, *facts.names))
    }
    found = PageFacts(
        {owner.id: [*_names(file, owner)] for owner in file.owners},
        paths,
        {
            subject: (
                (each.name, each.anchor),
                text[max(0, each.start - 8) : each.start].rstrip().endswith("]:"),
            )
            for subject, each in subjects.items()
            if each.form == "link"
        },
        {
            subject: (each.start, each.end)
            for subject, each in subjects.items()
            if each.form != "link" and each.context.zone != "comment" and not each.context.in_link
        },
        [{anchor_id(name): line for name, line in each.items()} for each in facts.anchors],
        facts.is_over_limit,
    )
    yield marshal.dumps(tuple(found))


def _names(file: IndexedFile, owner: Part) -> Iterator[tuple[Span, str]]:
    for verdict in file.names[owner.id]:
        reference, target = verdict.reference, verdict.target
        is_free = reference.context.zone in ("prose", "code") and not reference.context.in_link
        # Whether a word is a name is costly to judge, and a file names its own part most of all.
        if target and is_free and not (target is owner and file.is_definition) and verdict.is_name:
            yield (reference.start, reference.end), target.id


PAGE_FACTS = Question(_page_facts, Index.with_documents)
