"""The flows, registries and runs among the files under a root."""

import posixpath
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.read.flows.formats import READERS, flows_in
from skillgraph.read.flows.fragments import assemble_folder
from skillgraph.read.flows.shelf import Shelf
from skillgraph.read.flows.source import Source
from skillgraph.read.text import UnreadableError


@dataclass
class Discovery:
    """Flows as their files have them: nothing that they name is resolved yet, and copies are still apart."""

    flows: list[Flow] = field(default_factory=list)
    # The kind of each flow's file, by its path. A folder of fragments has none.
    kinds: dict[str, str] = field(default_factory=dict)
    # Each name in a registry, with the parts of the path that it had on the machine that registered it.
    registered: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    states: list[str] = field(default_factory=list)
    histories: list[str] = field(default_factory=list)


def discover(catalog: Catalog) -> Discovery:
    """Look at every JSON and YAML file that the catalog lists."""
    shelf, found = Shelf(catalog.root, catalog.files), Discovery()
    used: set[str] = set()
    for folder in dict.fromkeys(map(posixpath.dirname, shelf.paths)):
        if assembly := assemble_folder(shelf, folder):
            found.flows.append(assembly.flow)
            used |= assembly.paths
    for path in shelf.paths:
        source = None if path in used else shelf.glance(path)
        if isinstance(source, Finding):
            found.findings.append(source)
        elif source is not None:
            try:
                _add(found, path, source)
            except UnreadableError as error:
                found.findings.append(error.finding)
    found.flows.sort(key=lambda flow: (flow.path, flow.part))
    return found


def _add(found: Discovery, path: str, source: Source) -> None:
    if source.kind in READERS:
        found.flows += flows_in(source)
        found.kinds[path] = source.kind
    elif source.is_run:
        (found.states if source.kind == "state" else found.histories).append(path)
    elif source.kind == "registry":
        for key, entry in source.value["pipelines"].entries():
            # This class splits at either kind of slash.
            parts = PureWindowsPath(entry["path"].text).parts
            found.registered += [(name, parts) for name in (key, entry["name"].text) if name and parts]
