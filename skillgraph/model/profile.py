"""One skill, with all that touches it."""

from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import Location
from skillgraph.model.part import Part
from skillgraph.model.reference import Confidence
from skillgraph.model.tokens import Tokens


class Connection(NamedTuple):
    """Another skill, agent or command, and the lines that connect it, strongest first."""

    member: Part
    confidence: Confidence
    locations: tuple[Location, ...]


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
    """`before` and `after` are in workflow order, whichever of the two skills states it."""

    skill: Part
    tokens: Tokens
    before: tuple[Connection, ...] = ()
    after: tuple[Connection, ...] = ()
    mentions: tuple[Connection, ...] = ()
    mentioned_by: tuple[Connection, ...] = ()
    delegates_to: tuple[Connection, ...] = ()
    used_by: tuple[Connection, ...] = ()
    flows: tuple[FlowUse, ...] = ()
    files: tuple[BundledFile, ...] = ()
    findings: tuple[Finding, ...] = ()
    warnings: tuple[str, ...] = ()
