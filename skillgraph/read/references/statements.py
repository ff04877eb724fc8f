"""The statements that name skills: `Typically follows:` in its section, and lists of related skills."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skillgraph.model.config import WorkflowConfig
from skillgraph.model.file_facts import StrayStatement
from skillgraph.model.reference import Confidence, Reference, Relation
from skillgraph.read.markdown import Markdown, Span
from skillgraph.read.references.labels import items_in, label_of, plain_words, statements_in
from skillgraph.read.references.options import ScanOptions

_RELATED_LABELS = frozenset({"related", "related skills", "related skill", "works well with", "pairs with"})
_RELATED_HEADINGS = frozenset({"related skills", "related skill"})
_RELATED_HINTS = (re.compile(rb"related"), re.compile(rb"with(?:(?<=well.with)|(?<=pairs.with))"))


@lru_cache(maxsize=8)
def _workflow_labels(config: WorkflowConfig) -> dict[str, Relation]:
    """What each label means, by its plain words."""
    labels: dict[str, Relation] = {}
    for label in ("Typically follows", *config.follows):
        labels[plain_words(label)] = "typically_follows"
    for label in ("Typically precedes", *config.precedes):
        labels[plain_words(label)] = "typically_precedes"
    return labels


def _workflow_sections(markdown: Markdown, config: WorkflowConfig) -> Iterator[Span]:
    """The text under each Workflow Position heading."""
    return _sections(markdown, frozenset({"workflow position", *map(plain_words, config.headings)}))


def workflow_statements(markdown: Markdown, options: ScanOptions) -> Iterator[Reference]:
    """The targets of the follows and precedes statements in a file's workflow sections."""
    labels = _workflow_labels(options.workflow)
    for start, end in _workflow_sections(markdown, options.workflow):
        for statement in statements_in(markdown.prose, start, end, labels.__contains__):
            yield from _targets(markdown, statement.spans, labels[statement.label], "derived")


def stray_statements(markdown: Markdown, config: WorkflowConfig) -> Iterator[StrayStatement]:
    """The statements outside every workflow section, with the targets that they would have inside one."""
    # The config's labels are left out: one such as `Input:` can mean something else in another section.
    labels = _workflow_labels(WorkflowConfig())
    lowered, start = markdown.lowered, markdown.body_start
    if b"typically" not in lowered:
        return
    for end, resume in (*_workflow_sections(markdown, config), (len(lowered), 0)):
        if lowered.find(b"typically", start, end) >= 0:
            for each in statements_in(markdown.prose, start, end, labels.__contains__):
                targets = tuple(_targets(markdown, each.spans, labels[each.label], "derived"))
                above = [heading for heading in markdown.headings if heading.start < each.start][-1:]
                title = above[0].title if above and above[0].level > 1 else None
                yield StrayStatement(each.label, markdown.line_at(each.start), title, targets)
        start = resume


def related_lists(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """The items under a Related Skills heading, or after `Related:` and the like."""
    lowered = markdown.lowered
    hints = sorted(match.start() for hint in _RELATED_HINTS for match in hint.finditer(lowered))
    read_to, under_heading = 0, False
    for hint in hints:
        line_start = lowered.rfind(b"\n", max(0, hint - 40), hint) + 1
        if hint < read_to or not line_start or hint < markdown.body_start:
            continue
        under_heading = under_heading or lowered.startswith(b"skill", hint + 8)
        label = label_of(
            markdown.text[line_start : hint + 40].partition("\n")[0], _RELATED_LABELS.__contains__
        )
        if label and label[0] in _RELATED_LABELS:
            found = statements_in(
                markdown.prose, line_start, len(lowered), _RELATED_LABELS.__contains__, only_first=True
            )
            for statement in found:
                read_to = statement.spans[-1][1]
                yield from _targets(markdown, statement.spans, "related", "heuristic")
    if under_heading:
        for start, end in _sections(markdown, _RELATED_HEADINGS):
            yield from _targets(markdown, list(items_in(markdown.prose, start, end)), "related", "heuristic")


def _sections(markdown: Markdown, titles: frozenset[str]) -> Iterator[Span]:
    # Most files have no such heading, and then need no parsing for it.
    first = _last_word_of(titles).search(markdown.lowered, markdown.body_start)
    if first is None:
        return
    markdown.skip_to(first.start())
    headings, read_to = markdown.structure.headings, 0
    for index, heading in enumerate(headings):
        if heading.start >= read_to and plain_words(heading.shown) in titles:
            start, read_to = markdown.section(index, headings)
            yield start, read_to


@lru_cache(maxsize=8)
def _last_word_of(titles: frozenset[str]) -> re.Pattern[bytes]:
    words = {title.rpartition(" ")[2].encode("ascii", "replace") for title in titles}
    return re.compile(rb"(?:%b)[^\w\n]*+(?:\n|\Z|[<_])" % b"|".join(map(re.escape, sorted(words))))


def _targets(
    markdown: Markdown, spans: list[Span], relation: Relation, confidence: Confidence
) -> Iterator[Reference]:
    # Its patterns take 10 ms to compile, and most roots have no statement.
    from skillgraph.read.references.items import has_no_targets, targets_in

    prose = markdown.prose
    first = next((span for span in spans if prose[span[0] : span[1]].strip()), None)
    if first is None or has_no_targets(prose, *first):
        return
    for start, end in spans:
        for reference in targets_in(markdown, start, end, amid_prose=relation == "related"):
            yield reference._replace(relation=relation, confidence=confidence)
