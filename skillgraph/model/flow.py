"""Every flow format as steps and links."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from skillgraph.model.finding import Finding

Role = Literal["start", "end", "decision", "human", "tool", "code", "model", "subflow", "step"]
LinkKind = Literal["next", "branch", "loop", "optional", "error", "delegates"]

START, FINISH, TRANSFER = "$start", "$finish", "$transfer"


class FormatTraits(NamedTuple):
    """What the analysis, the pictures and the site need to know about a flow's format."""

    title: str
    # Its steps have timeouts, so that a Gantt chart can be drawn.
    has_times: bool = False
    # Saved runs, and the steps of other flows, refer to such a flow by its name.
    is_called_by_name: bool = False
    # It is inferred from a skill's or a command's prose, and is no file of its own.
    is_inferred: bool = False
    # Its steps may form cycles and none is a start step, so pictures add a Start box.
    needs_start_box: bool = False
    # The type of most of its steps, which pictures do not spell out.
    usual_type: str | None = None
    # Its steps hand a conversation to and fro, so they have no order to plan.
    is_conversation: bool = False


@dataclass(frozen=True)
class Dependency:
    """A pipeline, agent or skill that a flow names.

    `target` is a pipeline's path from the root, or a part's id; None if the root lacks it.
    A command is of the kind `skill`.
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
    # The seconds that it is allowed. Only a format with `has_times` says.
    timeout: float | None = None
    # A container's first step. No link leads there.
    first_child: str | None = None
    # On a for-each that has not run: notes on the task that it starts for each item.
    per_item: tuple[str, ...] | None = None
    reference: Dependency | None = None
    # In a focused flow, marks a neighbour that is kept only to show what leads in or out.
    stub: bool = False
    # The unlabelled step at which a container begins, which is drawn as a dot.
    is_inner_start: bool = False
    line: int | None = field(default=None, compare=False)
    # Of the whole definition, prompts included, so that a change shows. It must reach no output.
    digest: str = field(default="", repr=False)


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
    """A flow of any format. It holds only what is safe to publish.

    Step ids are unique, and both ends of every link exist, however faulty the source.
    """

    name: str
    format: str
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
    requires: tuple[Dependency, ...] = ()
    # Known for flows found under a root: the kit and the skill whose folders hold it.
    kit_id: str | None = None
    skill_id: str | None = None
    # The command that is written as these phases.
    command_id: str | None = None
    # Which sort of its format's flows it is, where there are several, such as "Dify chatflow".
    variant: str | None = None
    # Its conditions compare with values that were left out, as they could be secrets.
    hides_values: bool = False
    # Links as written, of which one end is a step and the other names none.
    broken_links: tuple[Link, ...] = ()
    traits: FormatTraits = field(default=FormatTraits("Flow"), compare=False, repr=False)

    @property
    def id(self) -> str:
        """Unique under a root: the path, and `#2` and so on for a file's further flows."""
        return self.path if self.part == 1 else f"{self.path}#{self.part}"

    @property
    def format_title(self) -> str:
        """What sort of flow it is, for people to read."""
        return self.variant or self.traits.title

    @property
    def own_steps(self) -> list[Step]:
        """Those that a reader counts: not the parts that it calls, nor the dot where a container begins."""
        called = {link.target for link in self.links if link.kind == "delegates"}
        return [step for step in self.steps if step.id not in called and not step.is_inner_start]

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
    # Each name in a registry of flows, with the parts of its path on the machine that registered it.
    registered: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        """`findings`, and those of every flow."""
        return self.findings + tuple(finding for flow in self.flows for finding in flow.findings)


class UniqueIds:
    """Gives each step an id of its own, so that one whose id is taken can still be drawn."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        """`wanted`, or `wanted#2` and so on."""
        given = wanted
        while given in self._uses:
            self._uses[wanted] += 1
            given = f"{wanted}#{self._uses[wanted]}"
        self._uses[given] = 1
        return given
