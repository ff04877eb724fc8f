"""Multi-Agent Pro pipelines and templates, and the registries and saved runs that are kept with them."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PureWindowsPath

from skillgraph.flows.formats.format import Format, has_key
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Flow, FormatTraits
from skillgraph.model.rules import flows as rules


def _sniff(data: bytes) -> bool:
    return (
        has_key(data, "pipeline_name", "pipeline_id")
        or (has_key(data, "agents") and has_key(data, "depends_on", "pipeline"))
        or (has_key(data, "pipelines") and has_key(data, "path"))
    )


def _sniff_run(data: bytes) -> str | None:
    if not has_key(data, "pipeline_id") or has_key(data, "node_states"):
        return None
    is_named = has_key(data, "pipeline_name")
    if data.lstrip().startswith(b"["):
        return "history" if is_named else None
    starts_with_id = is_named and re.match(rb'\s*\{\s*"pipeline_id"', data)
    return "state" if starts_with_id or re.search(rb'"nodes"\s*:\s*\{', data) else None


def _recognise(file: Value) -> str | None:
    if "pipeline_id" in file and file["nodes"].is_object:
        return "state"
    # Build tools have a `pipeline` object too, so the key alone is not enough.
    if "agents" in file["pipeline"] or "pipeline_name" in file["pipeline"]:
        return "template"
    has_order = any("depends_on" in node for node in file["agents"].sample())
    if "agents" in file and ("pipeline_name" in file or has_order):
        return "pipeline"
    if any("pipeline_id" in item for item in file.sample()):
        return "history"
    listed = file["pipelines"]
    is_registry = listed.is_object and any("path" in listed[key] for key in islice(listed.raw, 200))
    return "registry" if is_registry else None


def _near_miss(file: Value) -> str | None:
    if "pipeline_name" in file and "agents" in file:
        return "a pipeline must be saved as JSON"
    if "pipeline_name" in file:
        return "it has a 'pipeline_name' but no 'agents'"
    return "it has 'agents' but no 'pipeline_name'" if file["agents"].is_list else None


def _registered(registry: Value) -> Iterator[tuple[str, tuple[str, ...]]]:
    for key, entry in registry["pipelines"].entries():
        parts = PureWindowsPath(entry["path"].text).parts  # It splits at either kind of slash.
        yield from ((name, parts) for name in (key, entry["name"].text) if name and parts)


def _read(file: Value, kind: str) -> list[Flow]:
    from skillgraph.flows.formats.pipeline.checks import checked_flow, checked_template

    return [checked_template(file) if kind == "template" else checked_flow(file)]


FORMAT = Format(
    name="pipeline",
    traits=FormatTraits(
        "Multi-Agent Pro pipeline", has_times=True, is_called_by_name=True, usual_type="task"
    ),
    summary="Multi-Agent Pro pipelines, templates and run states (JSON)",
    sniff=_sniff,
    is_damaged_flow=lambda data: has_key(data, "agents") and has_key(data, "pipeline_name", "depends_on"),
    recognise=_recognise,
    read=_read,
    encoding_rule=rules.PIPELINE_ENCODING,
    near_miss=_near_miss,
    other_kinds={
        "state": "it is a run state, which `skills diagram` and `skills report` read",
        "history": "it is a history of runs, which `skills compare` reads",
        "registry": "it is a registry of pipelines",
    },
    sniff_run=_sniff_run,
    registered=_registered,
)
