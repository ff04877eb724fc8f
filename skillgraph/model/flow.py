"""Every flow format as steps and links."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from skillgraph.model.finding import Finding

FlowFormat = Literal["pipeline", "chatflow", "multi_agent", "dify", "phases"]
Role = Literal["start", "end", "decision", "human", "tool", "code", "model", "subflow", "step"]
LinkKind = Literal["next", "branch", "loop", "optional", "error", "delegates"]

START, FINISH, TRANSFER = "$start", "$finish", "$transfer"
FORMAT_NAMES: dict[FlowFormat, str] = {
    "pipeline": "Multi-Agent Pro pipeline",
    "chatflow": "CHAT_FLOW",
    "multi_agent": "MULTI_AGENT",
    "dify": "Dify export",
    "phases": "Skill in phases",
}


@dataclass(frozen=True)
class Reference:
    """Something outside a flow that it names.

    `target` is a pipeline's path from the root, or an agent's or skill's id; None if the root lacks it.
    """

    kind: Literal["pipeline", "agent", "skill"]
    name: str
    target: str | None = None
    line: int | None = field(default=None, compare=False)
    # The steps of a sub-pipeline whose results are read.
    reads: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step. `type` is the format's own word; `role` is what it means in any format."""

    id: str
    label: str
    type: str
    role: Role = "step"
    # The id of the container step, or of the fragment, that holds it.
    parent: str | None = None
    # Short facts to draw under the label.
    notes: tuple[str, ...] = ()
    description: str | None = None
    # The seconds that it is allowed. Only pipelines say.
    timeout: float | None = None
    # A container's first step. No link leads there.
    first_child: str | None = None
    # On a for-each that has not run: notes on the task that it starts for each item.
    per_item: tuple[str, ...] | None = None
    reference: Reference | None = None
    # In a focused flow, marks a neighbour that is kept only to show what leads in or out.
    stub: bool = False
    line: int | None = field(default=None, compare=False)
    # Of the whole definition, prompts included, so that a change shows. It must reach no output.
    digest: str = field(default="", repr=False)

    @property
    def is_inner_start(self) -> bool:
        """Whether it is the dot at which a Dify iteration or loop begins."""
        return self.type in ("iteration-start", "loop-start")


@dataclass(frozen=True, kw_only=True)
class Link:
    """What leads from one step to another. If `waits`, the target cannot start before the source ends."""

    source: str
    target: str
    kind: LinkKind = "next"
    label: str | None = None
    waits: bool = True


@dataclass(frozen=True)
class Fragment:
    """One file of a flow that is kept in several."""

    id: str
    path: str


@dataclass(frozen=True, kw_only=True)
class Flow:
    """A pipeline, chatflow or phased skill. It holds only what is safe to publish.

    Step ids are unique, and both ends of every link exist, however faulty the source.
    """

    name: str
    format: FlowFormat
    path: str
    description: str | None = None
    entry: tuple[str, ...] = ()
    entry_inferred: bool = False
    steps: tuple[Step, ...] = ()
    links: tuple[Link, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Counts from 1 among the flows of one file.
    part: int = 1
    # What a reader of the picture must know, such as that it is inferred.
    captions: tuple[str, ...] = ()
    fragments: tuple[Fragment, ...] = ()
    # Other files that hold the same flow, such as its compiled graph.
    copies: tuple[str, ...] = ()
    # The skills that a pipeline template depends on.
    requires: tuple[Reference, ...] = ()
    # Known for flows found under a root: the kit and the skill whose folders hold it.
    kit_id: str | None = None
    skill_id: str | None = None

    @property
    def id(self) -> str:
        """Unique under a root: the path, and `#2` and so on for a file's further flows."""
        return self.path if self.part == 1 else f"{self.path}#{self.part}"

    @cached_property
    def steps_by_id(self) -> Mapping[str, Step]:
        """Each step under its id."""
        return {step.id: step for step in self.steps}


@dataclass(frozen=True, kw_only=True)
class FoundFlows:
    """The flows under a root, and the paths of the saved runs that were met on the way."""

    flows: tuple[Flow, ...] = ()
    # About files that gave no flow of their own: broken ones, and copies. Each flow holds its own.
    findings: tuple[Finding, ...] = ()
    # These include files that are plainly runs but do not parse, for the reader of runs to report.
    states: tuple[str, ...] = ()
    histories: tuple[str, ...] = ()

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        """`findings`, and those of every flow."""
        return self.findings + tuple(finding for flow in self.flows for finding in flow.findings)
