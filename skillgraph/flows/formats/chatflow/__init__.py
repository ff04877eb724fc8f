"""CHAT_FLOW: as source, as a compiled graph, in an agent export, or as a folder of fragments."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from skillgraph.flows.formats.chatflow.syntax import (
    TYPES,
    category_of,
    chat_graph_of,
    exports_in,
    is_integration,
    read_exports,
)
from skillgraph.flows.formats.format import Files, FolderFlow, Format, ParsedFile, has_key
from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow, FormatTraits
from skillgraph.model.rules import flows as rules

_OWN_TYPE = (
    rb'"(?:type|category)"\s*:\s*"(?i:intent|if.?else|rag.?reply|reply|question|human.?review|sub.?graph)"'
)

# The form that people edit is drawn in place of the others. A folder of fragments has no kind.
_PREFERENCE = (None, "source", "fragment", "export", "compiled")


def _sniff(data: bytes) -> bool:
    has_nodes = has_key(data, "nodes") and has_key(
        data, "entry", "key", "category", "start", "START", "Start"
    )
    return has_nodes or has_key(data, "chatFlowGraph")


def _is_damaged_flow(data: bytes) -> bool:
    if has_key(data, "chatFlowGraph") or all(has_key(data, key) for key in ("nodes", "entry", "key")):
        return True
    return (
        has_key(data, "nodes")
        and has_key(data, "entry", "key", "category")
        and bool(re.search(_OWN_TYPE, data))
    )


def _recognise(file: Value) -> str | None:
    if any(chat_graph_of(each).is_object for each in exports_in(file)):
        return "export"
    compiled = (file["graph"] if file["graph"].is_object else file)["nodes"].sample()
    if any(
        "id" in node and "key" not in node and node["data"]["category"].text in TYPES for node in compiled
    ):
        return "compiled"
    nodes = file["nodes"].sample()
    categories = [*map(category_of, nodes)]
    known = sum(each in TYPES for each in categories)
    if "entry" in file and file["nodes"].is_list:
        return "source" if known or not nodes else None
    # Many editors save nodes with a start among them, so ask for more where there is no entry.
    if 2 * known < len(nodes):
        return None
    if "START" in categories and any(node.first("key", "name", "title") for node in nodes):
        return "source"
    return "fragment" if any("key" in node for node in nodes) else None


def _near_miss(file: Value) -> str | None:
    return (
        "it has an 'entry' but no 'nodes', and no fragments are beside it" if is_integration(file) else None
    )


def _read(file: Value, kind: str) -> list[Flow]:
    """A fragment with no integration file beside it is read as a source that lacks its entry."""
    from skillgraph.flows.formats.chatflow.checks import checked_export, checked_flow
    from skillgraph.flows.formats.chatflow.reader import Chatflow, task_name

    if kind == "export":
        return read_exports(
            [each for each in exports_in(file) if chat_graph_of(each).is_object], checked_export
        )
    graph = file["graph"] if kind == "compiled" and file["graph"].is_object else file
    return [checked_flow(Chatflow(graph, compiled=kind == "compiled"), task_name(file.path), file.path)]


def _read_folder(files: Files, folder: str) -> FolderFlow | None:
    found = map(files.read_if_relevant, files.json_in(folder))
    if not any(isinstance(each, ParsedFile) and each.kind == "fragment" for each in found):
        return None
    from skillgraph.flows.formats.chatflow.folders import read_fragments

    return read_fragments(files, folder)


def _folders_for(path: str, file: ParsedFile | None) -> list[str]:
    if file and file.kind not in ("fragment", "source") and (file.kind or not is_integration(file.value)):
        return []
    folder = posixpath.dirname(path) if file else path
    return [folder, posixpath.join(folder, "blocks")]


def without_copies(flows: Sequence[Flow], kinds: Mapping[str, str]) -> tuple[list[Flow], list[Finding]]:
    """The flows that are drawn, each with its `copies`, and the findings of those copies.

    A copy is in another form than its original and in the same folder, with the same task name or shape.
    """
    originals: dict[object, Flow] = {}
    copies: dict[str, list[str]] = {}
    findings: list[Finding] = []
    for flow in sorted(flows, key=lambda flow: _PREFERENCE.index(kinds.get(flow.path))):
        kind, shape = kinds.get(flow.path), _shape(flow)
        keys = [(folder, sign) for sign in (flow.name, shape) for folder in _folders_of(flow)]
        matches = (originals[key] for key in keys if key in originals)
        original = next(
            (each for each in matches if kinds.get(each.path) != kind or kind == "compiled"), None
        )
        if original is None:
            copies[flow.id] = []
            for key in keys:
                originals.setdefault(key, flow)
            continue
        copies[original.id].append(flow.path)
        findings += flow.findings
        if shape != _shape(original):
            message = f"This differs from {original.path}, which is drawn in its place."
            findings.append(rules.COPY_DIFFERS.at(flow.path, None, message, "Merge or compile it again."))
    standing = [flow for flow in flows if flow.id in copies]
    return [replace(flow, copies=tuple(sorted(copies.get(flow.id, ())))) for flow in standing], findings


def _folders_of(flow: Flow) -> list[str]:
    """Fragments are in `<task>/blocks`, and their other forms beside or in `<task>`."""
    folder = posixpath.dirname(flow.path)
    return [flow.path, folder, posixpath.dirname(folder)] if flow.fragments else [folder]


def _shape(flow: Flow) -> object:
    """The steps and links without what compiling changes: ids, case names, and start and end titles."""
    names = {step.id: (step.type, "" if step.role in ("start", "end") else step.label) for step in flow.steps}
    links = Counter((names[link.source], names[link.target]) for link in flow.links)
    return frozenset(names.values()), frozenset(links.items())


FORMAT = Format(
    name="chatflow",
    traits=FormatTraits("CHAT_FLOW"),
    summary="CHAT_FLOW as source, compiled graph, agent export or a folder of fragments (JSON)",
    sniff=_sniff,
    is_damaged_flow=_is_damaged_flow,
    recognise=_recognise,
    read=_read,
    near_miss=_near_miss,
    read_folder=_read_folder,
    folders_for=_folders_for,
    without_copies=without_copies,
)
