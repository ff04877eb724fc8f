"""Finds the files that make up a CHAT_FLOW kept in fragments."""

import os
import posixpath
from typing import NamedTuple

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.read.flows.faults import with_findings
from skillgraph.read.flows.formats import flow_of_fragments
from skillgraph.read.flows.shelf import Shelf
from skillgraph.read.flows.source import Source

BLOCKS = "blocks"
_INTEGRATION = "integration.json"


class Assembly(NamedTuple):
    """A flow, and the paths of all the files that went into it."""

    flow: Flow
    paths: frozenset[str]


def assemble_folder(shelf: Shelf, folder: str) -> Assembly | None:
    """The flow of a folder's fragments, if an integration file is there or the folder is called `blocks`."""
    whole = os.path.abspath(shelf.base / folder)
    is_blocks = os.path.basename(whole).lower() == BLOCKS
    files = {path: shelf.glance(path) for path in shelf.json_in(folder)}
    if not any(isinstance(each, Source) and each.kind == "chatflow_fragment" for each in files.values()):
        return None
    above = posixpath.normpath(posixpath.join(folder, ".."))
    places = [list(files), *([shelf.json_in("" if above == "." else above)] if is_blocks else [])]
    main = next(filter(None, (_integration(shelf, paths) for paths in places)), None)
    if main is None and not is_blocks:
        return None
    files.pop(main or "", None)
    if is_blocks:
        # All here is meant as a fragment, even what is too faulty to be recognised as one.
        files = {path: each or shelf.open(path) for path, each in files.items()}
    kinds = ("chatflow_fragment", "chatflow_source", None) if is_blocks else ("chatflow_fragment",)
    fragments = [
        each
        for each in files.values()
        if isinstance(each, Source) and each.kind in kinds and "nodes" in each.value
    ]
    integration = shelf.open(main) if main else None
    broken = [
        each for each in (*(files.values() if is_blocks else ()), integration) if isinstance(each, Finding)
    ]
    name = os.path.basename(os.path.dirname(whole) if is_blocks else whole)
    flow = flow_of_fragments(
        name, folder or ".", integration if isinstance(integration, Source) else None, fragments
    )
    paths = {each.value.path for each in fragments} | {each.path for each in broken} | {main or ""}
    return Assembly(with_findings(flow, broken), frozenset(paths))


def _integration(shelf: Shelf, paths: list[str]) -> str | None:
    named = next((path for path in paths if posixpath.basename(path).lower() == _INTEGRATION), None)
    unknown = (shelf.open(path) for path in paths if shelf.glance(path) is None)
    return named or next(
        (
            each.value.path
            for each in unknown
            if isinstance(each, Source) and each.kind == "chatflow_integration"
        ),
        None,
    )
