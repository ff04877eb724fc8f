"""What differs between two states of a root, or of a flow."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow, Link, Step
from skillgraph.model.graph import Edge
from skillgraph.model.part import Part
from skillgraph.model.tokens import NO_TOKENS, Tokens

Status = Literal["added", "removed", "renamed", "changed"]
STATUSES: tuple[Status, ...] = ("added", "removed", "renamed", "changed")
BreakingKind = Literal[
    "kit-removed", "kit-renamed", "part-removed", "invocation-changed",
    "tools-widened", "hook-added", "server-added", "model-changed",
]  # fmt: skip
BREAKING_KINDS: tuple[BreakingKind, ...] = get_args(BreakingKind)


class Breaking(NamedTuple):
    """What users of the repository will notice. `subject` is an id: the earlier one, if a name is lost."""

    kind: BreakingKind
    subject: str
    message: str


class KitVersion(NamedTuple):
    """The version of a plugin that differs, on each side. None if it states none."""

    kit: str
    before: str | None
    after: str | None
    # The titles of the runtimes whose users get a change only with another version.
    waiting: tuple[str, ...] = ()

    @property
    def changed(self) -> bool:
        """Whether the version has moved."""
        return self.before != self.after


@dataclass(frozen=True, kw_only=True)
class PartChange:
    """A part that differs. `id` is its latest; `aspects` are such as `description` or a file."""

    status: Status
    id: str
    type: str
    before: Part | None = None
    after: Part | None = None
    aspects: tuple[str, ...] = ()
    tokens: Tokens = NO_TOKENS


class StepChange(NamedTuple):
    """A step as it is now, or as it was if it is removed. `aspects` name what differs, never its values."""

    status: Status
    step: Step
    aspects: tuple[str, ...] = ()


class LinkChange(NamedTuple):
    """A link as it is now, or as it was if it is removed. A changed one joins the same steps as `before`."""

    status: Status
    link: Link
    before: Link | None = None


@dataclass(frozen=True, kw_only=True)
class FlowChange:
    """A flow that differs. `flow` is its latest state, and `before` the earlier one if it has both."""

    status: Status
    flow: Flow
    before: Flow | None = None
    aspects: tuple[str, ...] = ()
    steps: tuple[StepChange, ...] = ()
    links: tuple[LinkChange, ...] = ()

    @property
    def changes_shape(self) -> bool:
        """Whether a picture would show more than the list does."""
        return self.before is not None and (
            bool(self.links) or any(change.status != "changed" for change in self.steps)
        )


@dataclass(frozen=True, kw_only=True)
class Diff:
    """From `base` to now. What is removed or fixed has the ids, paths and lines that it had at the base.

    `neighbours` have not changed, but have an edge to something that has. `kept_edges` are those edges,
    and the unchanged ones among what has changed. `notes` say what could not be compared.

    With `all_parts`, the edges are those of the graph of all parts. `required_by` then has the `requires`
    edges that lead to a change, nearest first, and `requirers` the parts that they come from.
    """

    base: str
    breaking: tuple[Breaking, ...] = ()
    versions: tuple[KitVersion, ...] = ()
    # The characters of all descriptions that a runtime puts into every conversation.
    listing_before: int = 0
    listing_after: int = 0
    parts: tuple[PartChange, ...] = ()
    all_parts: bool = False
    required_by: tuple[Edge, ...] = ()
    requirers: tuple[Part, ...] = ()
    added_edges: tuple[Edge, ...] = ()
    removed_edges: tuple[Edge, ...] = ()
    kept_edges: tuple[Edge, ...] = ()
    neighbours: tuple[Part, ...] = ()
    flows: tuple[FlowChange, ...] = ()
    new_findings: tuple[Finding, ...] = ()
    fixed_findings: tuple[Finding, ...] = ()
    tokens_before: Tokens = NO_TOKENS
    tokens_after: Tokens = NO_TOKENS
    notes: tuple[str, ...] = ()
    # Where the paths of the new findings count from.
    folder: Path = field(default_factory=Path.cwd, compare=False)

    def of_type(self, type: str) -> tuple[PartChange, ...]:
        """The changes to parts of one type."""
        return tuple(change for change in self.parts if change.type == type)

    @property
    def skills(self) -> tuple[PartChange, ...]:
        return self.of_type("skill")

    @property
    def agents(self) -> tuple[PartChange, ...]:
        return self.of_type("agent")

    @property
    def has_new_errors(self) -> bool:
        """Whether the change should fail a build."""
        return any(finding.severity == "error" for finding in self.new_findings)
