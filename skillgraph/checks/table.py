"""The table of checks. Each is a function from the index to findings."""

from collections.abc import Callable, Iterable

from skillgraph.checks.calls import refused_calls
from skillgraph.checks.definitions import forbidden_tools, names_and_descriptions
from skillgraph.checks.lookalikes import lookalikes
from skillgraph.checks.names import broken_names
from skillgraph.checks.paths import broken_paths, dead_anchors
from skillgraph.checks.prefixes import stale_prefixes
from skillgraph.checks.workflow import stray_statements, workflow_cycles
from skillgraph.model.finding import Finding
from skillgraph.resolve.index import Index

CHECKS: tuple[Callable[[Index], Iterable[Finding]], ...] = (
    broken_paths,
    dead_anchors,
    broken_names,
    stale_prefixes,
    refused_calls,
    stray_statements,
    workflow_cycles,
    names_and_descriptions,
    forbidden_tools,
    lookalikes,
)


def run_checks(index: Index) -> list[Finding]:
    """What every check finds, with what the readers of kits and Markdown have found."""
    of_files = (finding for file in index.files.values() for finding in file.facts.findings)
    return [
        *index.catalog.findings,
        *index.chain_findings,
        *of_files,
        *(finding for check in CHECKS for finding in check(index)),
    ]
