"""The checks of a flow's shape that several formats share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from skillgraph.flows.findings import quoted
from skillgraph.flows.formats.faults import Faults, Located
from skillgraph.flows.formats.value import Value
from skillgraph.flows.order import cycle_text, cycles, distances
from skillgraph.model.finding import Rule
from skillgraph.model.rules import flows as rules

if TYPE_CHECKING:
    from skillgraph.flows.order import Order


def check_list(items: Value, noun: str, faults: Faults, *, required: bool = False) -> None:
    """A flow's steps or edges must be a list of objects."""
    if items.raw is not None and not items.is_list:
        faults.add(rules.BAD_FIELD, items, f"'{items.key}' is not a list.", f"Write it as a list of {noun}s.")
    elif required and not items:
        faults.add(rules.EMPTY, items, f"The flow has no {noun}s in '{items.key}'.", "Add at least one.")
    for number, item in enumerate(items, 1):
        if not item.is_object:
            message = f"Item {number} of '{items.key}' is not an object."
            faults.add(rules.BAD_FIELD, item, message, f"Write each {noun} as an object.")


def check_ids(written: Iterable[tuple[Located, str]], faults: Faults) -> None:
    """Report repeated ids. Each step comes with its id as written, before it was made unique."""
    firsts: dict[str, Located] = {}
    for node, step_id in written:
        first = firsts.setdefault(step_id, node)
        if step_id and first is not node:
            file = "" if first.source.path == node.source.path else f" of {first.source.path}"
            predicate = f"repeats the id {quoted(step_id)} from line {first.step.line}{file}"
            faults.of(node, rules.DUPLICATE_ID, None, predicate, "Give each step an id of its own.")


def check_cycles(graph: "Order", nodes: Mapping[str, Located], faults: Faults, advice: str) -> None:
    """Report one cycle for each group of steps that all lead to each other."""
    for cycle in cycles(graph):
        faults.of(nodes[cycle[0]], rules.CYCLE, None, f"is in a cycle: {cycle_text(cycle)}", advice)


def check_reach(
    graph: "Order", entry: Sequence[str], nodes: Iterable[Located], faults: Faults, rule: Rule
) -> None:
    """Report the unreachable steps. A flow with no entry has a finding for that, and gets none here."""
    for node in unreached(graph, entry, nodes) if entry else ():
        faults.of(node, rule, None, "is unreachable from the start", "Link a step to it, or remove it.")


def unreached(graph: "Order", entry: Sequence[str], nodes: Iterable[Located]) -> Iterator[Located]:
    """The nodes that no path from the entry leads to."""
    reached = distances(graph, entry)
    return (node for node in nodes if node.step.id not in reached)
