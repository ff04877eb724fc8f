"""Skills, and the evidence that connects them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skillgraph.model.catalog import Kit
from skillgraph.model.part import Part, Role
from skillgraph.model.reference import Confidence, Kind, Relation
from skillgraph.model.tokens import Cost, ListingSize

EDGE_KINDS: tuple[Relation | Kind, ...] = (
    "typically_follows",
    "typically_precedes",
    "related",
    "delegates_to",
    "uses",
    "requires",
    "alternative",
)
WORKFLOW_KINDS = EDGE_KINDS[:2]
# How well the witnesses bear out an order that was not declared.
Support = Literal["strong", "medium", "weak"]
SUPPORTS: tuple[Support, ...] = ("strong", "medium", "weak")


class Location(NamedTuple):
    """Where an edge is stated. The quote is part of that line."""

    path: str
    line: int
    quote: str


class Statement(NamedTuple):
    """One place that says how `source` stands to `target`. An aside is in a code block or a bundled file."""

    source: Part
    kind: Relation | Kind
    target: Part
    confidence: Confidence
    cue: str
    location: Location
    is_aside: bool = False
    support: Support | None = None

    @property
    def order(self) -> tuple[str, str]:
        """The ids of what comes first, and of what comes after."""
        ends = self.source.id, self.target.id
        return (ends[1], ends[0]) if self.kind == "typically_follows" else ends


@dataclass(frozen=True, kw_only=True)
class Edge:
    """`source` stands to `target` as `kind` says. Its locations come strongest first."""

    source: str
    kind: Relation | Kind
    target: str
    confidence: Confidence
    locations: tuple[Location, ...]
    # In a graph of all parts: the key, label or words that decided the kind, if any did.
    cue: str | None = None
    # Only a heuristic order has it.
    support: Support | None = None
    # How sure each of the locations is.
    confidences: tuple[Confidence, ...] = field(default=(), repr=False, compare=False)

    @property
    def id(self) -> str:
        """Stable for as long as the source, kind and target are."""
        return f"{self.source}|{self.kind}|{self.target}"

    @property
    def evidence(self) -> str:
        """A short quote of the strongest statement."""
        return self.locations[0].quote

    @property
    def order(self) -> tuple[str, str]:
        """The two ends as pictures draw them: what comes first, then what comes after."""
        return (self.target, self.source) if self.kind == "typically_follows" else (self.source, self.target)


@dataclass(frozen=True, kw_only=True)
class Graph:
    """Nodes and edges, each sorted by id, and the kits that the nodes came from."""

    nodes: tuple[Part, ...] = ()
    edges: tuple[Edge, ...] = ()
    kits: tuple[Kit, ...] = ()
    warnings: tuple[str, ...] = ()
    # Each part's tokens, by id. Only a graph of all parts has them.
    costs: Mapping[str, Cost] | None = None
    # In a graph of all parts: the ids with which a newcomer begins, best first.
    start: tuple[str, ...] = ()
    # How many of the root's parts have each of the roles that were not chosen.
    left_out: Mapping[Role, int] = field(default_factory=dict)
    # In a list of parts: the listing of each of their kits, by its id.
    listings: Mapping[str, ListingSize] = field(default_factory=dict)

    @property
    def has_all_parts(self) -> bool:
        """Whether it is the graph of `--all`, or a selection from that."""
        return self.costs is not None
