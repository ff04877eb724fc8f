"""The statements that name skills: `Typically follows:` and `Typically precedes:`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from skillgraph.languages import Cue
from skillgraph.model.config import WorkflowConfig
from skillgraph.model.reference import Reference
from skillgraph.scan.facts import StrayStatement, WorkflowSection
from skillgraph.scan.markdown import Markdown, Span
from skillgraph.scan.references.labels import plain_words, statements_in
from skillgraph.scan.references.options import ScanOptions

_NO_ORDER = Cue("{=no_order}")
_OWN_LABEL = re.compile(rb"typically[^a-z]{1,6}(?:follows|precedes)")


@lru_cache(maxsize=8)
def _workflow_labels(config: WorkflowConfig) -> dict[str, Literal["typically_follows", "typically_precedes"]]:
    """What each label means, by its plain words."""
    labels: dict[str, Literal["typically_follows", "typically_precedes"]] = {}
    for label in ("Typically follows", *config.follows):
        labels[plain_words(label)] = "typically_follows"
    for label in ("Typically precedes", *config.precedes):
        labels[plain_words(label)] = "typically_precedes"
    return labels


def _workflow_sections(markdown: Markdown, config: WorkflowConfig) -> Iterator[Span]:
    """The text under each Workflow Position heading."""
    return sections_titled(markdown, frozenset({"workflow position", *map(plain_words, config.headings)}))


def workflow_statements(markdown: Markdown, options: ScanOptions) -> Iterator[Reference]:
    """The targets of the follows and precedes statements in a file's workflow sections."""
    labels = _workflow_labels(options.workflow)
    for start, end in _workflow_sections(markdown, options.workflow):
        for statement in statements_in(markdown.prose, start, end, labels.__contains__):
            kind, cue = labels[statement.label], statement.label.capitalize()
            for target in targets_of(markdown, statement.spans):
                yield target._replace(relation=kind, kind=kind, confidence="derived", cue=cue)


def workflow_section(markdown: Markdown, config: WorkflowConfig) -> WorkflowSection | None:
    """None if what is added there would be part of a fence or a comment that is never closed."""
    from skillgraph.scan.references.items import has_no_targets

    text, labels = markdown.text, _workflow_labels(config)
    start, end = next(_workflow_sections(markdown, config), (0, len(text)))
    if end == len(text) and (markdown.unclosed_fence or markdown.prose.rfind("<!--") > text.rfind("-->")):
        return None
    statements = statements_in(markdown.prose, start, end, labels.__contains__) if start else ()
    denied = frozenset(labels[each.label] for each in statements if has_no_targets(text, *each.spans[0]))
    # A rule that ends a section stays its last line.
    content = re.sub(r"\n\n[-*_]{3,}\Z", "", text[:end].rstrip()) if start else text.rstrip()
    last = text.find("\n", len(content))
    return WorkflowSection(text[:start].rstrip().rpartition("\n")[2], len(text) if last < 0 else last, denied)


def stray_statements(markdown: Markdown, config: WorkflowConfig) -> Iterator[StrayStatement]:
    """The statements outside every workflow section, with the targets that they would have inside one."""
    # The config's labels are left out: one such as `Input:` can mean something else in another section.
    labels = _workflow_labels(WorkflowConfig())
    lowered, start = markdown.lowered, markdown.body_start
    if not _OWN_LABEL.search(lowered):
        return
    for end, resume in (*_workflow_sections(markdown, config), (len(lowered), 0)):
        if lowered.find(b"typically", start, end) >= 0:
            for each in statements_in(markdown.prose, start, end, labels.__contains__):
                targets = tuple(targets_of(markdown, each.spans))
                above = [heading for heading in markdown.headings if heading.start < each.start][-1:]
                title = above[0].title if above and above[0].level > 1 else None
                yield StrayStatement(each.label, markdown.line_at(each.start), title, targets)
        start = resume


def unknown_statements(markdown: Markdown, config: WorkflowConfig) -> Iterator[StrayStatement]:
    """The statements in workflow sections whose label is not read, but could mean an order."""
    known = _workflow_labels(config)
    for start, end in _workflow_sections(markdown, config):
        read = [
            span
            for each in statements_in(markdown.prose, start, end, known.__contains__)
            for span in each.spans
        ]
        for label, first, spans in statements_in(markdown.prose, start, end, _is_a_label):
            if (
                label not in known
                and not _NO_ORDER.search(label)
                and not any(a <= spans[0][0] <= b for a, b in read)
            ):
                yield StrayStatement(
                    label, markdown.line_at(first), None, tuple(targets_of(markdown, spans)), True
                )


def _is_a_label(words: str) -> bool:
    return 0 < len(words.split()) < 5


def sections_titled(markdown: Markdown, titles: frozenset[str]) -> Iterator[Span]:
    """The text under each heading with one of these titles, by their plain words."""
    # Most files have no such heading, and then need no parsing for it.
    words = _last_word_of(titles).finditer(markdown.lowered, markdown.body_start)
    first = next((word for word in words if _ends_a_title(markdown.text, word.end(), titles)), None)
    if first is None:
        return
    markdown.skip_to(first.start())
    headings, read_to = markdown.structure.headings, 0
    for index, heading in enumerate(headings):
        if heading.start >= read_to and plain_words(heading.shown) in titles:
            start, read_to = markdown.section(index, headings)
            yield start, read_to


def _ends_a_title(text: str, end: int, titles: frozenset[str]) -> bool:
    line = text[max(0, end - 200) : end].rstrip("\n<").rpartition("\n")[2]
    return plain_words(line).endswith(tuple(titles))


@lru_cache(maxsize=8)
def _last_word_of(titles: frozenset[str]) -> re.Pattern[bytes]:
    words = {title.rpartition(" ")[2].encode("ascii", "replace") for title in titles}
    return re.compile(rb"(?:%b)[^\w\n]*+(?:\n|\Z|[<_])" % b"|".join(map(re.escape, sorted(words))))


def targets_of(markdown: Markdown, spans: list[Span], *, amid_prose: bool = False) -> Iterator[Reference]:
    """The targets in the spans of one statement."""
    # Its patterns take 10 ms to compile, and most roots have no statement.
    from skillgraph.scan.references.items import has_no_targets, targets_in

    prose = markdown.prose
    first = next((span for span in spans if prose[span[0] : span[1]].strip()), None)
    if first is None or has_no_targets(prose, *first):
        return
    for start, end in spans:
        yield from targets_in(markdown, start, end, amid_prose=amid_prose)
