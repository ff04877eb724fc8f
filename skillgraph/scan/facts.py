"""All that one Markdown file says. It depends on no other file, so any process can work it out."""

from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

from skillgraph.model.finding import Finding
from skillgraph.model.reference import Reference

if TYPE_CHECKING:
    from skillgraph.model.flow import Flow


class Anchors(NamedTuple):
    """The line of each place that a `#fragment` can lead to: headings, and the ids that the author gave."""

    headings: dict[str, int]
    ids: dict[str, int]


class StrayStatement(NamedTuple):
    """A line that looks like a workflow statement, but gives no edge. `heading` is the one above it.

    It stands outside every workflow section, or else inside one with a label that is not read.
    """

    label: str
    line: int
    heading: str | None
    targets: tuple[Reference, ...]
    is_in_section: bool = False


class WorkflowSection(NamedTuple):
    """Where a statement can be added: the `end` of the section, or of the file if it has no `heading`."""

    heading: str
    end: int
    # The kinds for which it says `none`.
    denied: frozenset[str] = frozenset()


class StepSpan(NamedTuple):
    """Where the step with this id stands in a file's text."""

    start: int
    end: int
    step: str


class Procedure(NamedTuple):
    """A flow of steps that call nothing yet. Its name is its section's title, or empty for the whole file's.

    `spans` are in the steps' order, and `overview` has their lines in a code block that lists them.
    """

    flow: "Flow"
    spans: tuple[StepSpan, ...]
    overview: tuple[StepSpan, ...] = ()

    @property
    def is_main(self) -> bool:
        return not self.flow.name

    def step_at(self, offset: int) -> str | None:
        """An overview may stand in the section of one step, and speak of the others."""
        for spans in (self.overview, self.spans):
            index = bisect_right(spans, offset, key=lambda span: span.start) - 1
            if index >= 0 and offset < spans[index].end:
                return spans[index].step
        return None


class FileFacts(NamedTuple):
    """`names` may refer to parts and `paths` to files. Past a limit, there is little but `findings`."""

    names: tuple[Reference, ...] = ()
    paths: tuple[Reference, ...] = ()
    anchors: Anchors = Anchors({}, {})
    stray_statements: tuple[StrayStatement, ...] = ()
    procedures: tuple[Procedure, ...] | None = None  # None if the scan did not look for any.
    findings: tuple[Finding, ...] = ()
    is_over_limit: bool = False
    # The links that `skills embed` has written. Only a page needs them: they are not the author's word.
    embedded_links: tuple[Reference, ...] = ()
