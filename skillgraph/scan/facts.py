"""All that one Markdown file says. It depends on no other file, so any process can work it out."""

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


class Procedure(NamedTuple):
    """A flow that is written in phases, with the agents that each step may hand work to."""

    flow: "Flow"
    delegations: tuple[tuple[str, Reference], ...]


class FileFacts(NamedTuple):
    """`names` may refer to parts and `paths` to files. Past a limit, there is little but `findings`."""

    names: tuple[Reference, ...] = ()
    paths: tuple[Reference, ...] = ()
    anchors: Anchors = Anchors({}, {})
    stray_statements: tuple[StrayStatement, ...] = ()
    procedures: tuple[Procedure, ...] = ()
    findings: tuple[Finding, ...] = ()
    is_over_limit: bool = False
    # The links that `skills embed` has written. Only a page needs them: they are not the author's word.
    embedded_links: tuple[Reference, ...] = ()
