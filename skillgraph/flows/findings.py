"""What the readers and the analysis share when they word a flow's findings."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from skillgraph.model.finding import Finding, in_order
from skillgraph.model.flow import Flow, Step
from skillgraph.wording import did_you_mean, shorten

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
