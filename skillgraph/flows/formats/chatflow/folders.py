"""A CHAT_FLOW that is kept as a folder of fragments, with an integration file that joins them."""

import os
import posixpath

from skillgraph.flows.formats.chatflow.checks import checked_flow
from skillgraph.flows.formats.chatflow.reader import Chatflow
from skillgraph.flows.formats.chatflow.syntax import is_integration
from skillgraph.flows.formats.faults import with_findings
from skillgraph.flows.formats.format import Files, FolderFlow, ParsedFile
from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import Finding


def read_fragments(files: Files, folder: str) -> FolderFlow | None:
    """The flow of a folder's fragments, if an integration file is there or the folder is called `blocks`."""
    absolute = os.path.abspath(files.base / folder)
    is_blocks = os.path.basename(absolute).lower() == "blocks"
    main = _integration_in(files, folder)
    if main is None and not is_blocks:
        return None
    above = posixpath.normpath(posixpath.join(folder, ".."))
    main = main or _integration_in(files, "" if above == "." else above)
    # Every file in `blocks` is meant as a fragment, even one that is too faulty to be recognised.
    paths = [path for path in files.json_in(folder) if path != main]
    found = [files.read_if_relevant(path) or (files.read(path) if is_blocks else None) for path in paths]
    kinds = ("fragment", "source", None) if is_blocks else ("fragment",)
    parsed = [each for each in found if isinstance(each, ParsedFile)]
    fragments = [each for each in parsed if each.kind in kinds and "nodes" in each.value]
    broken = [each for each in found if isinstance(each, Finding) and is_blocks]
    integration = files.read(main) if main else ParsedFile(Value(None))
    if isinstance(integration, Finding):
        broken, integration = [*broken, integration], ParsedFile(Value(None))
    name = os.path.basename(os.path.dirname(absolute) if is_blocks else absolute)
    flow = checked_flow(Chatflow(integration.value, [each.value for each in fragments]), name, folder or ".")
    findings = [finding for each in (integration, *fragments) for finding in each.findings]
    used = {each.value.path for each in fragments} | {each.path for each in broken} | {main or ""}
    return with_findings(flow, findings + broken), used


def _integration_in(files: Files, folder: str) -> str | None:
    paths = files.json_in(folder)
    named = next((path for path in paths if posixpath.basename(path).lower() == "integration.json"), None)
    others = (files.read(path) for path in paths if files.read_if_relevant(path) is None)
    values = (each.value for each in others if isinstance(each, ParsedFile) and not each.kind)
    return named or next((value.path for value in values if is_integration(value)), None)
