"""How a part stands to the others, and what it costs with all that it pulls in."""

from collections.abc import Iterable
from typing import Any

from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES
from skillgraph.model.tokens import Cost
from skillgraph.output.picture.layout.layered import ranks_of
from skillgraph.output.picture.model import Arrow
from skillgraph.site.content import grouped
from skillgraph.site.pages.neighbourhood import neighbourhood
from skillgraph.site.pages.planner import Planner

_MOST_QUOTES, _MOST_INDIRECT = 2, 60

Row = dict[str, Any]


class Connections:
    """The variables of connections.html."""

    def __init__(self, planner: Planner) -> None:
        self._planner, self._content = planner, planner.content
        order = [Arrow(*edge.order) for edge in self._content.whole.edges if edge.kind in WORKFLOW_KINDS]
        self._rank = ranks_of(self._content.nodes, order)

    def of(self, part: Part, top: str) -> dict[str, Any]:
        content = self._content
        outgoing = grouped(content.relations_from[part.id], lambda edge: edge.kind)
        incoming = grouped(content.relations_to[part.id], lambda edge: edge.kind)
        before = self._rows(part, [*outgoing["typically_follows"], *incoming["typically_precedes"]], True)
        after = self._rows(part, [*outgoing["typically_precedes"], *incoming["typically_follows"]], True)
        related = {
            "before": before,
            "after": after,
            "needs": self._rows(part, outgoing["requires"], True),
            "needed_by": self._rows(part, incoming["requires"]),
            "instead": self._rows(part, outgoing["alternative"]),
            "suggested_by": self._rows(part, incoming["alternative"]),
            "mentions": self._rows(part, outgoing["related"]),
            "mentioned_by": self._rows(part, incoming["related"]),
        }
        direct = {edge.target for edge in outgoing["requires"]}
        indirect = content.closures.count(part) - len(direct)
        pulled_in = content.closures.parts(part) if 0 < indirect <= _MOST_INDIRECT else ()
        return {
            **related,
            "indirect": [
                self._planner.card(each, part.kit_id) for each in pulled_in if each.id not in direct
            ],
            "indirect_count": indirect,
            "is_connected": bool(content.relations_from[part.id] or content.relations_to[part.id]),
            "diagram": neighbourhood(content, part, related, top),
            "cost": rounded(content.costs[part.id]),
            "total_cost": rounded(content.closures.cost(part)) if direct else None,
        }

    def _rows(self, part: Part, edges: Iterable[Edge], in_order: bool = False) -> list[Row]:
        """The other ends of some edges, each once, with its evidence. By name, or in the order of work."""
        rows = []
        ends = grouped(edges, lambda edge: edge.target if edge.source == part.id else edge.source)
        for other_id, shared in ends.items():
            other = self._content.nodes[other_id or ""]
            shared.sort(key=lambda edge: CONFIDENCES.index(edge.confidence))
            places = list(dict.fromkeys(location for edge in shared for location in edge.locations))
            quotes = [
                {
                    "text": words,
                    "path": path,
                    "line": line,
                    "url": self._planner.targets.source_url(path, line),
                }
                for path, line, words in places[:_MOST_QUOTES]
            ]
            row = self._planner.card(other, part.kit_id) | {
                "id": other.id,
                "confidence": shared[0].confidence,
                "quotes": quotes,
            }
            # Where the workflow does not decide, the order is that in which the part names them.
            stated = [(p.line, p.quote.find(other.slug)) for p in places if p.path == part.source_path]
            place = (self._rank[other.id], not stated, min(stated, default=(0, 0))) if in_order else ()
            rows.append(((place, other.name.casefold(), other.id), row))
        return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def rounded(cost: Cost) -> Cost:
    """Two figures are all that an estimate has. A small edit then leaves other parts' pages as they are."""
    return Cost(*(round(tokens, 2 - len(str(tokens))) for tokens in cost))
