"""Laying conversations and saved counts over a root's graph."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime

from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Edge, Graph
from skillgraph.model.part import NAMED_TYPES, PART_TYPES, Part
from skillgraph.runs.conversation import Activity, Conversation, TokenCounts
from skillgraph.runtimes import RUNTIMES
from skillgraph.usage.model import (
    ConversationUsage,
    Pair,
    PartLabel,
    PartUsage,
    Tally,
    Totals,
    Usage,
    UsageEdge,
)
from skillgraph.usage.names import PartNames


class Overlay:
    """The parts and edges of the graph of all parts. One that several kits inherit counts as one part."""

    def __init__(self, catalog: Catalog, graph: Graph) -> None:
        self._name, self._costs = catalog.name, graph.costs or {}
        originals: dict[tuple[str, str, str], Part] = {}
        for part in sorted(graph.nodes, key=lambda part: bool(part.inherited_from)):
            originals.setdefault(_identity(part), part)
        self._parts = {part.id: part for part in sorted(originals.values(), key=lambda part: part.id)}
        # For any part's id, the id under which it is counted.
        self.counted_as = {
            p.id: originals[_identity(p)].id for p in catalog.parts if _identity(p) in originals
        }
        self._names = PartNames([*self._parts.values()])
        self._calls: set[Pair] = set()
        self._orders: set[Pair] = set()
        self._preloads: set[Pair] = set()
        self._declared: dict[str, set[str]] = {}
        for edge in graph.edges:
            source, target = map(self.counted_as.__getitem__, edge.order)
            if edge.kind.startswith("typically_"):
                self._orders.add((source, target))
            elif edge.kind == "requires":
                self._calls.add((source, target))
                ends = self._parts[source], self._parts[target]
                if _is_preload(*ends, edge):
                    self._preloads.add((source, target))
                elif edge.confidence != "heuristic" and _is_call(*ends):
                    self._declared.setdefault(source, set()).add(target)

    def count(self, conversation: Conversation, path: str) -> tuple[Tally, ConversationUsage, Counter[Pair]]:
        """A conversation's counts, its row in the result, and the names in it that are not the root's."""
        ids: dict[Activity, list[str]] = {}
        names: dict[str, Counter[str]] = {kind: Counter() for kind in ("skill", "command", "agent", "mcp")}
        others = Counter[Pair]()
        built_in = RUNTIMES[conversation.runtime].built_in_commands.split()
        for each in conversation.activities:
            if parts := self._names.parts_of(each, conversation.runtime):
                ids[each] = [part.id for part in parts]
            if each.kind in names and (parts or each.kind != "command" or each.name not in built_in):
                names[each.kind][each.name] += 1
                others[PART_TYPES[each.kind].noun, each.name] += not parts
        row = ConversationUsage(
            path,
            conversation.runtime,
            conversation.seconds,
            conversation.tokens,
            conversation.at_least,
            sum(each.failed for each in conversation.activities if each.kind == "agent"),
            *(dict(sorted(counts.items())) for counts in names.values()),
        )
        return self._tally(conversation, ids), row, +others

    def _tally(self, conversation: Conversation, ids: dict[Activity, list[str]]) -> Tally:
        start, end = conversation.start, conversation.end
        seconds = conversation.working_seconds(start, end)
        tally = Tally(
            Totals(1, start.date(), end.date(), seconds, conversation.tokens, conversation.at_least)
        )
        first: dict[str, datetime] = {}
        last: dict[str, datetime] = {}
        before: dict[Activity | None, str] = {}
        for activity, parts in ids.items():
            above = [*_ancestors(activity)]
            # A skill's work goes on in an agent that is none of the root's, but not in another's skill.
            caller = next((each for each in above if each in ids or each.kind != "agent"), None)
            source = ids[caller][0] if caller in ids else None
            for part in parts:
                if part == source and activity.kind == "skill":
                    continue  # It was typed, and the model then loaded it.
                is_nested = any(part in ids.get(each, ()) for each in above)
                tally.add_part(_use(part, activity, conversation, part not in first, is_nested))
                first[part] = min(first.get(part, activity.start), activity.start)
                last[part] = max(last.get(part, activity.start), activity.start)
                if source and source != part and activity.kind != "hook":
                    tally.edges[source, part, "requires"] += 1
                if activity.kind in ("skill", "command") and activity.ending != "failed":
                    within = above[0] if above and above[0].kind != "turn" else None
                    if before.get(within, part) != part:
                        tally.edges[before[within], part, "typically_precedes"] += 1
                    before[within] = part
        # A skill may ask a question and make its call turns later, so any later use may be that call.
        tally.untaken = {
            (source, target)
            for source, since in first.items()
            for target in self._declared.get(source, ())
            if target not in last or last[target] < since
        }
        return tally

    def own(self, tally: Tally) -> Tally:
        """Saved counts, without the parts that are not here."""
        ids, kept = self.counted_as, Tally(tally.totals)
        for part in tally.parts.values():
            if part.id in ids:
                kept.add_part(part._replace(id=ids[part.id]))
        for (source, target, kind), times in tally.edges.items():
            if source in ids and target in ids:
                kept.edges[ids[source], ids[target], kind] += times
        kept.untaken = {(ids[one], ids[other]) for one, other in tally.untaken if one in ids and other in ids}
        return kept

    def usage(self, tally: Tally) -> Usage:
        """The counts, with all that today's graph says of them."""
        # A skill that calls another is only seen to come before it.
        known = {"requires": self._calls, "typically_precedes": self._orders | self._calls}
        edges = (UsageEdge(*key, times, key[:2] in known[key[2]]) for key, times in tally.edges.items())
        invoked = (part.id for part in self._parts.values() if part.type in NAMED_TYPES)
        preloaded = sorted(pair for pair in self._preloads if pair[0] in tally.parts)
        seen = {*tally.parts, *(skill for _, skill in preloaded)}
        return Usage(
            name=self._name,
            totals=tally.totals,
            parts=tuple(sorted(tally.parts.values(), key=lambda part: (-part.uses, part.id))),
            unseen=tuple(each for each in invoked if each not in seen),
            edges=tuple(sorted(edges, key=lambda edge: (-edge.times, edge))),
            untaken=tuple(sorted(p for p in tally.untaken if p[1] in self._declared.get(p[0], ()))),
            preloaded=tuple(preloaded),
            labels=dict(self._labels(self._parts.values())),
        )

    def _labels(self, parts: Iterable[Part]) -> Iterator[tuple[str, PartLabel]]:
        uses = Counter((part.type, part.name) for part in self._parts.values())
        for part in parts:
            name = part.name if uses[part.type, part.name] == 1 else part.id
            listing = self._costs[part.id].listing if part.id in self._costs else 0
            yield part.id, PartLabel(name, PART_TYPES[part.type].noun, listing)


def _identity(part: Part) -> tuple[str, str, str]:
    return part.type, part.source_path, part.name


def _is_preload(source: Part, target: Part, edge: Edge) -> bool:
    """Whether an agent starts with a skill loaded. One that a model may not invoke is not."""
    return (source.type, edge.confidence, edge.cue) == (
        "agent",
        "explicit",
        "skills",
    ) and target.model_invocable


def _is_call(source: Part, target: Part) -> bool:
    """Whether a need would show in a transcript."""
    return source.type in NAMED_TYPES and target.type in (*NAMED_TYPES, "mcp") and source is not target


def _ancestors(activity: Activity) -> Iterator[Activity]:
    while activity.parent:
        yield (activity := activity.parent)


def _use(part: str, activity: Activity, whole: Conversation, is_first: bool, is_nested: bool) -> PartUsage:
    """One use. That of a part within itself adds no time or tokens, as the outer use has them."""
    return PartUsage(
        part,
        1,
        int(activity.typed),
        # A command ends with its turn, and a person who interrupts that has found no fault in it.
        int(activity.ending == "failed" or (activity.failed and activity.kind != "command")),
        int(is_first),
        activity.start.date(),
        0 if is_nested else whole.working_seconds(activity.start, activity.end),
        TokenCounts() if is_nested else activity.tokens_within,
        whole.lacks_tokens(activity),
        activity.end_estimated,
    )
