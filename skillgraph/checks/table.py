"""The table of checks. Each is a function from one file, or from the whole index, to findings."""

from collections.abc import Callable, Iterable
from typing import Any

from skillgraph.checks import paths
from skillgraph.checks.calls import refused_calls
from skillgraph.checks.definitions import forbidden_tools, names_and_descriptions
from skillgraph.checks.installed.fields import idle_fields
from skillgraph.checks.installed.hooks import idle_handlers
from skillgraph.checks.installed.marketplaces import marketplace_faults
from skillgraph.checks.installed.paths import OUTSIDE_ITS_SKILL, lone_skills_needs, paths_lost_in_install
from skillgraph.checks.installed.tools import unscoped_tools
from skillgraph.checks.installed.weight import NOT_IN_OWN_TEXT, over_budget, unnamed_files
from skillgraph.checks.lookalikes import lookalikes
from skillgraph.checks.names import broken_names
from skillgraph.checks.paths import broken_paths, dead_anchors
from skillgraph.checks.prefixes import stale_prefixes
from skillgraph.checks.workflow import stray_statements, workflow_cycles
from skillgraph.flows.discovery import PROCEDURES
from skillgraph.graph.edges import edges_question
from skillgraph.model.finding import Finding
from skillgraph.resolve import dead_names
from skillgraph.resolve.found_paths import FOUND_PATHS
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile

# What these find is kept until an edit outdates the file, so they may not read what other parts say.
FILE_CHECKS: tuple[Callable[[Index, IndexedFile], Iterable[Finding]], ...] = (
    refused_calls,
    stray_statements,
    names_and_descriptions,
    forbidden_tools,
    paths_lost_in_install,
    unscoped_tools,
    idle_fields,
)
# These run after every edit. They keep their costly steps with `Index.ask` and `Index.of_catalog`.
ROOT_CHECKS: tuple[Callable[[Index], Iterable[Finding]], ...] = (
    broken_paths,
    dead_anchors,
    broken_names,
    stale_prefixes,
    workflow_cycles,
    lookalikes,
    lone_skills_needs,
    idle_handlers,
    marketplace_faults,
    over_budget,
    unnamed_files,
)


def run_checks(index: Index) -> list[Finding]:
    """What every check finds, with what the readers of kits and Markdown have found."""
    return [
        *index.catalog.findings,
        *index.workflow.findings,
        *(finding for _, finding in index.ask(_FILE_FINDINGS)),
        *(finding for check in ROOT_CHECKS for finding in check(index)),
    ]


def _check_file(index: Index, file: IndexedFile) -> list[Finding]:
    return [*file.facts.findings, *(finding for check in FILE_CHECKS for finding in check(index, file))]


_FILE_FINDINGS = Question(_check_file)
# All that checking asks of every file. One that is missing here is answered later, and not kept on disk.
CHECK_QUESTIONS: tuple[Question[Any], ...] = (
    _FILE_FINDINGS,
    *paths.QUESTIONS,
    *dead_names.QUESTIONS,
    NOT_IN_OWN_TEXT,
    OUTSIDE_ITS_SKILL,
    FOUND_PATHS,
    PROCEDURES,
    edges_question(heuristic=False, agents=False),
)
