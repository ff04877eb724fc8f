"""Dify exports."""

import re

from skillgraph.flows.formats.format import Format, has_key
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Flow, FormatTraits

_APP = rb"""\n["']?(?:app|rag_pipeline)["']?[ \t]*:"""
_WORKFLOW = rb"""\n["']?workflow["']?[ \t]*:"""
_GRAPH = rb"""\n[ \t]+["']?graph["']?[ \t]*:"""
_MODE = rb"""mode: *["']?(?:workflow|advanced-chat)\b"""


def _sniff(data: bytes) -> bool:
    if b"workflow" not in data and b"advanced-chat" not in data:
        return False
    if has_key(data, "app", "rag_pipeline") and has_key(data, "workflow") and has_key(data, "graph"):
        return True
    app, mode, workflow, graph = (re.search(each, b"\n" + data) for each in (_APP, _MODE, _WORKFLOW, _GRAPH))
    return bool(app and (mode or (workflow and graph)))


def _recognise(file: Value) -> str | None:
    is_export = "app" in file or "rag_pipeline" in file
    return "dify" if is_export and file["workflow"]["graph"].is_object else None


def _near_miss(file: Value) -> str | None:
    is_app = "app" in file and "model_config" in file
    return "it is a Dify app that has no graph, such as a chat or agent app" if is_app else None


def _read(file: Value, kind: str) -> list[Flow]:
    from skillgraph.flows.formats.dify.checks import checked_flow

    return [checked_flow(file)]


FORMAT = Format(
    name="dify",
    traits=FormatTraits("Dify export"),
    summary="Dify exports (YAML)",
    sniff=_sniff,
    is_damaged_flow=_sniff,
    recognise=_recognise,
    read=_read,
    reads_yaml=True,
    near_miss=_near_miss,
)
