"""The table of checks. Each is one module with a function from a survey to findings."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from skillgraph.analysis.checks.cycles import workflow_cycles
from skillgraph.analysis.checks.definitions import names_and_descriptions
from skillgraph.analysis.checks.files import broken_paths
from skillgraph.analysis.checks.fragments import dead_anchors
from skillgraph.analysis.checks.names import broken_names
from skillgraph.analysis.checks.policy import apply_policy
from skillgraph.analysis.checks.prefixes import stale_prefixes
from skillgraph.analysis.checks.statements import stray_statements
from skillgraph.analysis.checks.tools import forbidden_tools
from skillgraph.analysis.checks.unmarked import unmarked_names
from skillgraph.analysis.survey import Survey
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.flow import Flow, FoundFlows

CHECKS: tuple[Callable[[Survey], Iterable[Finding]], ...] = (
    broken_paths,
    dead_anchors,
    broken_names,
    unmarked_names,
    stale_prefixes,
    stray_statements,
    workflow_cycles,
    names_and_descriptions,
    forbidden_tools,
)


class Inspection(NamedTuple):
    """A root that has been checked, with its flows and its number of run files.

    `all_findings` are as found, before the user's settings and comments.
    """

    survey: Survey
    flows: tuple[Flow, ...]
    runs: int
    all_findings: tuple[Finding, ...]

    def findings(self) -> tuple[Finding, ...]:
        """The findings that the user wants, in order."""
        return apply_policy(self.all_findings, self.survey.catalog.config, self.survey.catalog.root)


def run_checks(survey: Survey, flows: FoundFlows, of_runs: Iterable[Finding]) -> Inspection:
    """Run every check, and add what the readers of kits, flows and runs have found."""
    found = [*survey.catalog.findings, *survey.unreadable, *flows.all_findings, *of_runs]
    for check in CHECKS:
        found += check(survey)
    return Inspection(survey, flows.flows, len(flows.states) + len(flows.histories), in_order(found))
