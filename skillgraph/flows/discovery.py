"""Finding the flows under a root: in its JSON and YAML files, and in its skills and commands."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.catalog.roles import without_fixtures
from skillgraph.files.text import UnreadableError
from skillgraph.flows.formats.data_files import DataFiles
from skillgraph.flows.formats.table import FORMATS, flows_of_file, with_traits
from skillgraph.flows.procedures import TOPICS, procedure_flows
from skillgraph.flows.resolver import FlowResolver
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.flow import Flow, FoundFlows
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.workspace import index_of

_WRITTEN_IN_PHASES = ("skill", "command")


def find_flows(catalog: Catalog, *, phases: bool = True, include_values: bool = False) -> FoundFlows:
    """Every flow under a root, by path. Without `phases`, skills and commands are not searched for theirs.

    `include_values` shows the values that conditions compare with, which could be secrets.
    """
    parts = [part for part in catalog.parts if part.type in _WRITTEN_IN_PHASES] if phases else []
    index = index_of(catalog, TOPICS, parts=parts, prose=phases, ahead=[PROCEDURES])
    return flows_in(index, include_values=include_values)


def flows_in(index: Index, *, include_values: bool = False) -> FoundFlows:
    """The flow files under an index's root, and the procedures that it holds."""
    found = index.of_catalog(find_flow_files, include_values=include_values)
    written = index.ask(PROCEDURES)
    if not found.flows and not written:
        return found
    # An internal kit's file counts in the first kit that inherits it.
    listed = {part.id for part in index.catalog.parts}
    flows = FlowResolver(index.catalog).resolve_all(found)
    flows += (flow for file, flow in written if file.owner.id in listed)
    return replace(found, flows=tuple(sorted(flows, key=lambda flow: (flow.path, flow.part))))


def _procedures_in(index: Index, file: IndexedFile) -> Iterator[Flow]:
    part = file.owner
    for flow in (
        procedure_flows(index, file) if file.facts.procedures and part.type in _WRITTEN_IN_PHASES else ()
    ):
        if part.type == "command":
            yield replace(flow, kit_id=part.kit_id, command_id=part.id)
        else:
            yield replace(flow, kit_id=part.kit_id, skill_id=part.id)


PROCEDURES = Question(_procedures_in)


def find_flow_files(catalog: Catalog, *, include_values: bool = False) -> FoundFlows:
    """The flows in the JSON and YAML files that a catalog lists. Nothing that they name is resolved yet."""
    files = DataFiles(catalog.root, without_fixtures(catalog), include_values=include_values)
    unread = {path: file for path in files.paths if (file := files.read_if_relevant(path))}
    flows: list[Flow] = []
    for folder in dict.fromkeys(map(posixpath.dirname, unread)):
        for flow, paths in filter(None, (format.read_folder(files, folder) for format in FORMATS)):
            flows.append(with_traits(flow))
            for path in paths:
                unread.pop(path, None)
    findings: list[Finding] = []
    registered: list[tuple[str, tuple[str, ...]]] = []
    kinds = {}
    for path, file in unread.items():
        if isinstance(file, Finding):
            findings.append(file)
        elif file.format and file.kind:
            kinds[path] = file.kind
            registered += file.format.registered(file.value) if file.kind in file.format.other_kinds else ()
            try:
                flows += flows_of_file(file)
            except UnreadableError as error:
                findings.append(error.finding)
    flows.sort(key=lambda flow: (flow.path, flow.part))
    originals: list[Flow] = []
    for format in FORMATS:
        if own := [flow for flow in flows if flow.format == format.name]:
            own, of_copies = format.without_copies(own, kinds)
            originals += own
            findings += of_copies
    return FoundFlows(
        flows=tuple(sorted(originals, key=lambda flow: (flow.path, flow.part))),
        findings=in_order(findings),
        states=tuple(path for path, kind in kinds.items() if kind == "state"),
        histories=tuple(path for path, kind in kinds.items() if kind == "history"),
        registered=tuple(registered),
    )
