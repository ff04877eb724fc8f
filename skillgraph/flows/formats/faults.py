"""Collects a flow's findings, so that each names its step alike and has a line and a suggestion."""

from typing import Protocol

from skillgraph.files.text import UnreadableError
from skillgraph.flows.findings import Suggester, step_name, with_findings
from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.flow import Flow, Step
from skillgraph.model.rules import flows as rules


class Located(Protocol):
    """A step, and where it was read from."""

    @property
    def step(self) -> Step: ...

    @property
    def source(self) -> Value: ...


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
