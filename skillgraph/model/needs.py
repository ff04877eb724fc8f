"""What some parts pull in, or what pulls them in."""

from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.model.graph import Edge
from skillgraph.model.part import Part
from skillgraph.model.reference import Confidence
from skillgraph.model.tokens import Cost


class Need(NamedTuple):
    """A part, and the one `via` which it is reached by `edge`. Those that were asked for have neither.

    `confidence` is the lowest on the way to it.
    """

    part: Part
    via: str | None
    edge: Edge | None
    confidence: Confidence
    cost: Cost


@dataclass(frozen=True, kw_only=True)
class Needs:
    """The `parts` that were asked for, then all that they require; with `reverse`, all that requires them.

    `kits` start with those of the parts asked for. `named_by` has, for `reverse`, the other edges that
    would lose their target.
    """

    parts: tuple[Need, ...]
    reverse: bool
    files: tuple[str, ...]
    kits: tuple[str, ...]
    tokens: Cost
    edges: tuple[Edge, ...]
    named_by: tuple[Edge, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def other_kits(self) -> tuple[str, ...]:
        """The kits beside those of the parts that were asked for."""
        own = {need.part.kit_id for need in self.parts if need.via is None}
        return tuple(kit for kit in self.kits if kit not in own)
