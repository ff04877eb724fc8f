"""Checking a root."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from skillgraph.catalog.roles import findings_by_role
from skillgraph.checks.installed.clone import lost_in_a_clone
from skillgraph.checks.policy import Policy
from skillgraph.checks.table import CHECK_QUESTIONS, run_checks
from skillgraph.errors import SkillgraphError
from skillgraph.flows.discovery import flows_in
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding, by_path, in_order
from skillgraph.model.flow import Flow
from skillgraph.model.memory import Memory
from skillgraph.resolve.index import Index
from skillgraph.workspace import Workspace

if TYPE_CHECKING:
    from skillgraph.runs.comparison import FoundRuns


@dataclass(frozen=True)
class Inspection:
    """A checked root. What was `found` is by file, and before the user's settings and comments."""

    index: Index
    flows: tuple[Flow, ...]
    runs: "FoundRuns | None"
    run_files: int
    found: Mapping[str, list[Finding]]

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        return in_order(chain.from_iterable(self.found.values()))

    def findings(self, others: Iterable[Finding] | None = None) -> tuple[Finding, ...]:
        """Those of its own findings, or of some others under its root, that the user wants, in order."""
        index, files = self.index, self.index.reader.files
        memory, found = (index.memory, self.found) if others is None else (Memory(), by_path(others))
        policy = memory.value(Policy, None, lambda: Policy(index.catalog.config, index.catalog.root))
        given = {
            path: (each, files[path].document if path in files else None) for path, each in found.items()
        }
        wanted = memory.each(Policy.in_file, given, lambda path, each: policy.in_file(path, *each))
        # A severity in the config makes no fault of someone else's part.
        return tuple(findings_by_role(policy.joined(wanted), index.catalog))

    def checked(self) -> tuple[Finding, ...]:
        """What `check` reports: also what is only true of this checkout, and so is in no diff or site."""
        more = (*self.index.catalog.unmatched_excludes, *lost_in_a_clone(self.index))
        return self.findings(chain(*self.found.values(), more))


def check(catalog: Catalog) -> tuple[Finding, ...]:
    """Every finding under a root, by file and line, with the config and silencing comments applied.

    Raises SkillgraphError if the root holds nothing to check, as a pass would then mean nothing.
    """
    inspection = inspect(workspace_to_check(catalog))
    require_content(inspection)
    return inspection.checked()


def workspace_to_check(catalog: Catalog, *, cached: bool = False) -> Workspace:
    return Workspace(catalog, phases=False, ahead=CHECK_QUESTIONS, cached=cached)


def inspect(workspace: Workspace, *, include_values: bool = False) -> Inspection:
    """A root's findings with all that they came from."""
    index, catalog = workspace.index, workspace.catalog
    flows = flows_in(index, include_values=include_values)
    run_files = len(flows.states) + len(flows.histories)
    runs = None
    if run_files:  # The readers of runs are slow to import, and most roots have none.
        from skillgraph.runs.discovery import find_runs

        runs = find_runs(catalog, flows=flows)
    found = by_path(
        findings_by_role([*run_checks(index), *flows.all_findings, *(runs.findings if runs else ())], catalog)
    )
    return Inspection(index, flows.flows, runs, run_files, found)


def require_content(inspection: Inspection) -> None:
    """Raise unless a root holds a skill, agent, command, flow or run, if only a broken one."""
    if inspection.index.files or inspection.flows or inspection.run_files:
        return
    findings = inspection.findings()
    if not any(finding.severity == "error" for finding in findings):
        message = (
            f"Nothing to check under {inspection.index.catalog.root}: it holds no SKILL.md, agent, "
            "command or flow that can be read. Choose another folder with --root."
        )
        raise SkillgraphError(" ".join([message, *map(str, findings[:5])]), "empty_root")
