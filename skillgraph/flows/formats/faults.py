"""A flow's findings: how they are worded and collected, and the checks that several formats share."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

from skillgraph.files.text import UnreadableError
from skillgraph.flows.formats.value import Value
from skillgraph.flows.order import cycle_text, cycles, distances
from skillgraph.model.finding import Finding, Rule, in_order
from skillgraph.model.flow import Flow, Step
from skillgraph.model.rules import flows as rules
from skillgraph.wording import did_you_mean, shorten

if TYPE_CHECKING:
    from skillgraph.flows.order import Order


# Finding the nearest name is linear, so doing it for each of thousands of faults would be quadratic.
_MOST_COMPARISONS = 30_000
_LONGEST_NAME = 80


class Suggester:
    """Gives "Did you mean" until its budget of comparisons is spent. The flows of a file split one budget."""

    def __init__(self, flows_in_file: int = 1) -> None:
        self._comparisons_left = _MOST_COMPARISONS // flows_in_file

    def may_compare(self, names: Collection[str]) -> bool:
        """Whether the budget still allows looking for a near name among these."""
        self._comparisons_left -= len(names)
        return self._comparisons_left >= 0

    def nearest(self, word: str, known: Collection[str], otherwise: str) -> str:
        """A suggestion of the nearest known word, else `otherwise`."""
        if not self.may_compare(known):
            return otherwise
        return (
            did_you_mean(word, (_escaped(name) for name in known if len(name) <= _LONGEST_NAME)) or otherwise
        )


def with_findings(flow: Flow, findings: Iterable[Finding]) -> Flow:
    """The flow with more findings."""
    return replace(flow, findings=in_order([*flow.findings, *findings]))


def quoted(name: str) -> str:
    """A name from a file, in quotes, with what cannot be seen spelled out."""
    return f"'{_escaped(name[:_LONGEST_NAME])}{'…' if len(name) > _LONGEST_NAME else ''}'"


def step_name(step: Step) -> str:
    """A step as messages call it: `'id' (Name)`."""
    same = step.label == step.id or not step.label
    return quoted(step.id) + ("" if same else f" ({shorten(step.label, _LONGEST_NAME)})")


def _escaped(name: str) -> str:
    return name if name.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)


class Located(Protocol):
    """A step, and where it was read from."""

    @property
    def step(self) -> Step: ...

    @property
    def source(self) -> Value: ...


class Node(NamedTuple):
    """A step and its source, for a reader that needs to keep no more."""

    step: Step
    source: Value


class Faults(Suggester):
    """The findings of one flow."""

    def __init__(self, flows_in_file: int = 1) -> None:
        self._findings: list[Finding] = []
        super().__init__(flows_in_file)

    def add(self, rule: Rule, at: Value, message: str, suggestion: str) -> None:
        """A fault of the flow as a whole."""
        self._findings.append(rule.at(at.path, at.line, message, suggestion))

    def of(self, node: Located, rule: Rule, at: Value | None, predicate: str, suggestion: str) -> None:
        """A fault of a step, at one of its fields or at the step. `predicate` follows the step's name."""
        path, line = (node.source.path, node.step.line) if at is None else (at.path, at.line)
        message = f"Step {step_name(node.step)} {predicate}."
        self._findings.append(rule.at(path, line, message, suggestion, step=node.step.id))

    def attach(self, flow: Flow) -> Flow:
        """The flow with these findings too."""
        return with_findings(flow, self._findings)


def over_limit(path: str, problem: str) -> UnreadableError:
    """The error for a flow that `problem`, such as "has too many steps"."""
    message = f"The flow was not read: it {problem}."
    return UnreadableError(rules.UNREADABLE.at(path, None, message, "Split it into smaller flows."))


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
