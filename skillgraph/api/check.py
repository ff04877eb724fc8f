"""Checking a root."""

from skillgraph.analysis.checks import Inspection, run_checks
from skillgraph.analysis.references import References
from skillgraph.analysis.survey import Survey
from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.flow import FoundFlows
from skillgraph.read.flows.discovery import discover
from skillgraph.read.listing import Listing


def check(catalog: Catalog) -> tuple[Finding, ...]:
    """Every finding under a root, by file and line, with the config and silencing comments applied.

    Raises SkillgraphError if the root holds nothing to check, as a pass would then mean nothing.
    """
    inspection = inspect(catalog, phases=False)
    require_content(inspection)
    return inspection.findings()


def check_with(
    catalog: Catalog, references: References, flows: FoundFlows, of_runs: tuple[Finding, ...]
) -> tuple[Finding, ...]:
    """`check` for a caller that has the parts already. An empty root is the caller's to refuse.

    `references` must make all its passes. It is quickest to call this before anything else asks it: each
    file is then scanned once for names and paths together, and `references` keeps the names.
    """
    return run_checks(Survey(catalog, references), flows, of_runs).findings()


def inspect(catalog: Catalog, *, phases: bool = True, listing: Listing | None = None) -> Inspection:
    """A root's findings with all that they came from. A skill's phases are flows, but have no findings."""
    flows = discover(catalog)
    if phases or flows.flows:
        from skillgraph.api.flows import resolve_flows

        flows = resolve_flows(catalog, flows, phases=phases)
    of_runs: tuple[Finding, ...] = ()
    if flows.states or flows.histories:
        from skillgraph.api.runs import find_runs

        of_runs = find_runs(catalog, flows=flows).findings
    return run_checks(Survey(catalog, References(catalog), listing), flows, of_runs)


def require_content(inspection: Inspection) -> None:
    """Raise unless a root holds a skill, agent, command, flow or run, if only a broken one."""
    if inspection.survey.sources or inspection.flows or inspection.runs:
        return
    findings = inspection.findings()
    if not any(finding.severity == "error" for finding in findings):
        message = (
            f"Nothing to check under {inspection.survey.catalog.root}: it holds no SKILL.md, agent, "
            "command or flow that can be read. Choose another folder with --root."
        )
        raise SkillgraphError(" ".join([message, *map(str, findings[:5])]), "empty_root")
