"""The order in which a flow's steps can run, and what depends on one of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.model.flow import Flow


class Slot(NamedTuple):
    """When a step runs if each one takes all its timeout, in seconds from the start.

    `slack` is how much later it could end without delaying the whole.
    """

    start: float
    end: float
    slack: float


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Stages of steps that can run together, and the longest path through them.

    A flow with no timeouts has no `seconds` and no `slots`; its critical path is the one of most steps.
    """

    flow: Flow
    stages: tuple[tuple[str, ...], ...]
    critical_path: tuple[str, ...]
    seconds: float | None
    slots: Mapping[str, Slot]
    # For each step, the steps that it waits for.
    waits_for: Mapping[str, tuple[str, ...]]
    # What the figures leave out.
    caveats: tuple[str, ...] = ()


class Affected(NamedTuple):
    """A step, and the fewest links that lead to it."""

    id: str
    distance: int


@dataclass(frozen=True, kw_only=True)
class Impact:
    """All that depends on `step`, nearest first."""

    flow: Flow
    step: str
    affected: tuple[Affected, ...]
