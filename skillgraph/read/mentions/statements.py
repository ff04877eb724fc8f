"""The statements that name skills: `Typically follows:` in its section, and lists of related skills."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skillgraph.model.config import WorkflowConfig
from skillgraph.model.mention import Confidence, Mention, Relation
from skillgraph.read.fences import Span
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.items import has_no_targets, targets_in
from skillgraph.read.mentions.labelled import Statement, items_in, label_of, plain_words, statements_in

_RELATED_LABELS = frozenset({"related", "related skills", "related skill", "works well with", "pairs with"})
_RELATED_HEADINGS = frozenset({"related skills", "related skill"})
_RELATED_HINTS = (re.compile(rb"related"), re.compile(rb"with(?:(?<=well.with)|(?<=pairs.with))"))


@lru_cache(maxsize=8)
def workflow_labels(config: WorkflowConfig) -> dict[str, Relation]:
    """What each label means, by its plain words."""
    labels: dict[str, Relation] = {}
    for label in ("Typically follows", *config.follows):
        labels[plain_words(label)] = "typically_follows"
    for label in ("Typically precedes", *config.precedes):
        labels[plain_words(label)] = "typically_precedes"
    return labels


def workflow_sections(markdown: Markdown, config: WorkflowConfig) -> Iterator[Span]:
    """The text under each Workflow Position heading."""
    return _sections(markdown, frozenset({"workflow position", *map(plain_words, config.headings)}))


def workflow_statements(markdown: Markdown, path: str, config: WorkflowConfig) -> Iterator[Mention]:
    """The targets of the follows and precedes statements in a file's workflow sections."""
    labels = workflow_labels(config)
    for start, end in workflow_sections(markdown, config):
        for statement in statements_in(markdown.prose, start, end, labels.__contains__):
            yield from _mentions(markdown, path, statement.spans, labels[statement.label], "derived")


def misplaced_statements(
    markdown: Markdown, path: str, config: WorkflowConfig
) -> Iterator[tuple[Statement, list[Mention]]]:
    """The statements outside every workflow section, with the targets that they would have inside one."""
    # The config's labels are left out: one such as `Input:` can mean something else in another section.
    labels = workflow_labels(WorkflowConfig())
    lowered, start = markdown.lowered, markdown.body_start
    if b"typically" not in lowered:
        return
    for end, resume in (*workflow_sections(markdown, config), (len(lowered), 0)):
        if lowered.find(b"typically", start, end) >= 0:
            for each in statements_in(markdown.prose, start, end, labels.__contains__):
                yield each, list(_mentions(markdown, path, each.spans, labels[each.label], "derived"))
        start = resume


def related_lists(markdown: Markdown, path: str) -> Iterator[Mention]:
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
                markdown.prose, line_start, len(lowered), _RELATED_LABELS.__contains__, only=True
            )
            for statement in found:
                read_to = statement.spans[-1][1]
                yield from _mentions(markdown, path, statement.spans, "related", "heuristic")
    if under_heading:
        for start, end in _sections(markdown, _RELATED_HEADINGS):
            yield from _mentions(
                markdown, path, list(items_in(markdown.prose, start, end)), "related", "heuristic"
            )


def _sections(markdown: Markdown, titles: frozenset[str]) -> Iterator[Span]:
    # Most files have no such heading, and are never looked at more closely than this.
    last_words = [title.rpartition(" ")[2] for title in titles]
    places = [markdown.lowered.find(word.encode()) if word.isascii() else 0 for word in last_words]
    if max(places) < 0:
        return
    headings, read_to = markdown.headings_from(min(place for place in places if place >= 0)), 0
    for index, heading in enumerate(headings):
        if heading.start >= read_to and plain_words(heading.title) in titles:
            start, read_to = markdown.section(index, headings)
            yield start, read_to


def _mentions(
    markdown: Markdown, path: str, spans: list[Span], relation: Relation, confidence: Confidence
) -> Iterator[Mention]:
    prose = markdown.prose
    first = next((span for span in spans if prose[span[0] : span[1]].strip()), None)
    if first is None or has_no_targets(prose, *first):
        return
    for start, end in spans:
        for offset, reference, comment_on in targets_in(prose, start, end, path, wary=relation == "related"):
            quote = markdown.quote(offset, offset + len(reference.written))
            line = markdown.line_at(offset)
            yield Mention(
                *reference[:4], line, quote, relation, confidence, reference.certain, False, comment_on
            )
