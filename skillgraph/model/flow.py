"""Every flow format as steps and links."""

from dataclasses import dataclass
from typing import Literal

from skillgraph.model.finding import Finding

FlowFormat = Literal["pipeline", "chatflow", "multi_agent", "dify", "phases"]
Role = Literal["start", "end", "decision", "human", "tool", "code", "model", "subflow", "step"]
LinkKind = Literal["next", "branch", "loop", "optional", "error", "delegates"]


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step. `type` is the format's own word; `role` is what it means in any format."""

    id: str
    label: str
    type: str
    role: Role = "step"
    parent: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Link:
    """What leads from one step to another."""

    source: str
    target: str
    kind: LinkKind = "next"
    label: str | None = None


@dataclass(frozen=True, kw_only=True)
class Flow:
    """A pipeline, chatflow or phased skill. It holds only what is safe to publish."""

    name: str
    format: FlowFormat
    path: str
    description: str | None = None
    entry: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    links: tuple[Link, ...] = ()
    findings: tuple[Finding, ...] = ()
