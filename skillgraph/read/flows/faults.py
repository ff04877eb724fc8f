"""Collects a flow's findings, so that each names its step alike and has a line and a suggestion."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Protocol

from skillgraph.model.finding import Finding, Rule, in_order
from skillgraph.model.flow import Flow, Step
from skillgraph.model.rules import flows as rules
from skillgraph.read.flows.value import Value
from skillgraph.read.text import UnreadableError
from skillgraph.wording import did_you_mean, shorten

# Finding the nearest name is linear, so doing it for each of thousands of faults would be quadratic.
_MOST_COMPARISONS = 30_000
_LONGEST_NAME = 80


class Located(Protocol):
    """A step, and where it was read from."""

    @property
    def step(self) -> Step: ...

    @property
    def source(self) -> Value: ...


class Faults:
    """The findings of one flow."""

    def __init__(self, flows_in_file: int = 1) -> None:
        self._findings: list[Finding] = []
        self._comparisons_left = _MOST_COMPARISONS // flows_in_file

    def add(self, rule: Rule, at: Value, message: str, suggestion: str) -> None:
        """A fault of the flow as a whole."""
        self._findings.append(rule.at(at.path, at.line, message, suggestion))

    def of(self, node: Located, rule: Rule, at: Value | None, predicate: str, suggestion: str) -> None:
        """A fault of a step, at one of its fields or at the step. `predicate` follows the step's name."""
        path, line = (node.source.path, node.step.line) if at is None else (at.path, at.line)
        message = f"Step {named(node.step)} {predicate}."
        self._findings.append(rule.at(path, line, message, suggestion, step=node.step.id))

    def may_compare(self, names: Collection[str]) -> bool:
        """Whether there is still time to look for a near name among these."""
        self._comparisons_left -= len(names)
        return self._comparisons_left >= 0

    def nearest(self, word: str, known: Collection[str], otherwise: str) -> str:
        """A suggestion of the nearest known word, else `otherwise`."""
        if not self.may_compare(known):
            return otherwise
        return (
            did_you_mean(word, (_escaped(name) for name in known if len(name) <= _LONGEST_NAME)) or otherwise
        )

    def attach(self, flow: Flow) -> Flow:
        """The flow with these findings too."""
        return with_findings(flow, self._findings)


def over_limit(path: str, problem: str) -> UnreadableError:
    """The error for a flow that `problem`, such as "has too many steps"."""
    message = f"The flow was not read: it {problem}."
    return UnreadableError(rules.UNREADABLE.at(path, None, message, "Split it into smaller flows."))


def with_findings(flow: Flow, findings: Iterable[Finding]) -> Flow:
    """The flow with more findings."""
    return replace(flow, findings=in_order([*flow.findings, *findings]))


def quoted(name: str) -> str:
    """A name from a file, in quotes, with what cannot be seen spelled out."""
    return f"'{_escaped(name[:_LONGEST_NAME])}{'…' if len(name) > _LONGEST_NAME else ''}'"


def named(step: Step) -> str:
    """`'id' (Name)`."""
    same = step.label == step.id or not step.label
    return quoted(step.id) + ("" if same else f" ({shorten(step.label, _LONGEST_NAME)})")


def _escaped(name: str) -> str:
    return name if name.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)
