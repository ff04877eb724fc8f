"""Skills, and the evidence that connects them."""

from dataclasses import dataclass
from typing import NamedTuple

from skillgraph.model.catalog import Kit
from skillgraph.model.part import Part
from skillgraph.model.reference import Confidence, Relation

EDGE_KINDS: tuple[Relation, ...] = (
    "typically_follows",
    "typically_precedes",
    "related",
    "delegates_to",
    "uses",
)
WORKFLOW_KINDS = EDGE_KINDS[:2]


class Location(NamedTuple):
    """Where an edge is stated. The quote is part of that line."""

    path: str
    line: int
    quote: str


@dataclass(frozen=True, kw_only=True)
class Edge:
    """`source` made the statement. Its locations come strongest first."""

    source: str
    kind: Relation
    target: str
    confidence: Confidence
    locations: tuple[Location, ...]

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
