"""The use of a root's parts: the counts that add up, and the result that is shown."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal, NamedTuple

from skillgraph.runs.conversation import TokenCounts

# A call, and an order.
EdgeKind = Literal["requires", "typically_precedes"]
Pair = tuple[str, str]


class PartUsage(NamedTuple):
    """One part's uses. Its time and tokens include those of all that it called."""

    id: str
    uses: int
    typed: int
    failed: int
    conversations: int
    last_seen: date
    seconds: float
    tokens: TokenCounts
    # Whether `tokens` is only a lower bound, and whether an estimate is part of `seconds` and `tokens`.
    at_least: bool
    estimated: bool

    def plus(self, other: "PartUsage") -> "PartUsage":
        return PartUsage(
            self.id,
            self.uses + other.uses,
            self.typed + other.typed,
            self.failed + other.failed,
            self.conversations + other.conversations,
            max(self.last_seen, other.last_seen),
            round(self.seconds + other.seconds, 3),
            self.tokens.plus(other.tokens),
            self.at_least or other.at_least,
            self.estimated or other.estimated,
        )


class Totals(NamedTuple):
    """What the figures rest on. `seconds` leaves out idle time."""

    conversations: int = 0
    first: date = date.max
    last: date = date.min
    seconds: float = 0
    tokens: TokenCounts = TokenCounts()
    at_least: bool = False

    def plus(self, other: "Totals") -> "Totals":
        return Totals(
            self.conversations + other.conversations,
            min(self.first, other.first),
            max(self.last, other.last),
            round(self.seconds + other.seconds, 3),
            self.tokens.plus(other.tokens),
            self.at_least or other.at_least,
        )


@dataclass
class Tally:
    """The counts of one conversation or of many. It holds only the root's own ids, figures and dates."""

    totals: Totals = field(default_factory=Totals)
    parts: dict[str, PartUsage] = field(default_factory=dict)
    edges: Counter[tuple[str, str, EdgeKind]] = field(default_factory=Counter)
    # The declared calls of the parts that were seen, whose target never ran after them.
    untaken: set[Pair] = field(default_factory=set)

    def add(self, other: "Tally") -> None:
        # A call stays untaken only if each side that saw its source says so.
        self.untaken = {
            pair
            for pair in self.untaken | other.untaken
            if all(pair in side.untaken or pair[0] not in side.parts for side in (self, other))
        }
        self.totals = self.totals.plus(other.totals)
        self.edges.update(other.edges)
        for part in other.parts.values():
            self.add_part(part)

    def add_part(self, part: PartUsage) -> None:
        self.parts[part.id] = self.parts[part.id].plus(part) if part.id in self.parts else part


class ConversationUsage(NamedTuple):
    """One conversation. Each mapping is from a name, as the transcript writes it, to a count."""

    path: str
    runtime: str
    seconds: float
    tokens: TokenCounts
    at_least: bool
    failed_agents: int
    skills: Mapping[str, int]
    commands: Mapping[str, int]
    agents: Mapping[str, int]
    servers: Mapping[str, int]


class UsageEdge(NamedTuple):
    """A call or an order that happened."""

    source: str
    target: str
    kind: EdgeKind
    times: int
    in_graph: bool


class PartLabel(NamedTuple):
    """How a report names a part, and the estimated tokens that its description takes in the listing."""

    name: str
    noun: str
    listing: int


@dataclass(frozen=True, kw_only=True)
class Usage:
    """How a root's parts were used. `parts` and `edges` come most used first.

    `conversations`, `others` and `notes` are private: a summary leaves them out.
    """

    name: str
    totals: Totals
    parts: tuple[PartUsage, ...]
    unseen: tuple[str, ...]
    edges: tuple[UsageEdge, ...]
    untaken: tuple[Pair, ...]
    # Each agent that ran, and a skill in its frontmatter. No transcript shows that the skill was loaded.
    preloaded: tuple[Pair, ...]
    labels: Mapping[str, PartLabel] = field(repr=False)
    conversations: tuple[ConversationUsage, ...] = field(default=(), repr=False)
    # How often each type and name ran that is none of the root's.
    others: Mapping[Pair, int] = field(default_factory=dict, repr=False)
    # What was left out of the figures, or may be in them twice.
    notes: tuple[str, ...] = ()

    def summary(self) -> "Usage":
        """The same without what is private."""
        return replace(self, conversations=(), others={}, notes=())
