"""One part, with all that touches it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import Edge, Location
from skillgraph.model.part import Part
from skillgraph.model.reference import Confidence
from skillgraph.model.tokens import Cost

Side = Literal[
    "before", "after", "requires", "required_by", "alternatives", "alternative_to", "mentions", "mentioned_by"
]


class Connection(NamedTuple):
    """Another part, and the lines that connect it, strongest first."""

    part: Part
    confidence: Confidence
    locations: tuple[Location, ...]
    cue: str | None = None


class FlowUse(NamedTuple):
    """A flow that is kept in the skill's folder (`is_own`), or else names the skill at `line`."""

    flow: Flow
    is_own: bool
    line: int | None = None


class BundledFile(NamedTuple):
    """A file in a skill's folder. Only Markdown has `tokens`. `named_at` is where it is first named."""

    path: str
    tokens: int | None
    named_at: Location | None


@dataclass(frozen=True, kw_only=True)
class Profile:
    """`connections` has every side. `before` and `after` are in workflow order, whichever part states it."""

    part: Part
    cost: Cost
    edges: tuple[Edge, ...]
    connections: Mapping[Side, tuple[Connection, ...]]
    flows: tuple[FlowUse, ...] = ()
    files: tuple[BundledFile, ...] = ()
    findings: tuple[Finding, ...] = ()
