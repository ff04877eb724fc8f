"""The flows, registries and runs among the files under a root."""

import posixpath

from skillgraph.files.text import UnreadableError
from skillgraph.flows.formats.data_files import DataFiles
from skillgraph.flows.formats.table import FORMATS, flows_in, with_traits
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.flow import Flow, FoundFlows


def discover(catalog: Catalog, *, include_values: bool = False) -> FoundFlows:
    """The flows in the JSON and YAML files that a catalog lists. Nothing that they name is resolved yet."""
    files = DataFiles(catalog.root, catalog.files, include_values=include_values)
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
                flows += flows_in(file)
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
