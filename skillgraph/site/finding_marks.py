"""The words of a file that each of its findings is about."""

from collections import defaultdict
from collections.abc import Sequence

from skillgraph.model.finding import Finding
from skillgraph.model.reference import Reference
from skillgraph.resolve.index import IndexedFile
from skillgraph.site.element_ids import finding_id
from skillgraph.site.markdown.page_text import Mark


class FileMarks:
    """A finding is about the reference that its line and subject name. With none, it is about its line."""

    def __init__(self, file: IndexedFile, findings: Sequence[Finding]) -> None:
        self.all = tuple(
            Mark(finding_id(each), each.line or 0, each.severity, each.message) for each in findings
        )
        self.of_links: defaultdict[tuple[str, str | None], list[Mark]] = defaultdict(list)
        self.of_spans: dict[tuple[int, int], tuple[Mark, ...]] = {}
        if not findings:
            return
        # Of two that are written alike on a line, the first counts, and a path before a name.
        references: dict[tuple[int, str | None], Reference] = {
            (each.line, each.written): each for each in reversed((*file.facts.paths, *file.facts.names))
        }
        for finding, mark in zip(findings, self.all, strict=True):
            reference = references.get((mark.line, finding.subject))
            if reference and reference.form == "link":
                before = file.document.text[max(0, reference.start - 8) : reference.start]
                is_on_definition = before.rstrip().endswith("]:")
                self.of_links[reference.name, reference.anchor].append(
                    mark._replace(is_on_definition=is_on_definition)
                )
            elif reference and reference.context.zone != "comment" and not reference.context.in_link:
                span = reference.start, reference.end
                self.of_spans[span] = (*self.of_spans.get(span, ()), mark)
