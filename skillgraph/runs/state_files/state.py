"""A state file as a run. The file carries its own graph, so the pipeline is not needed."""

from dataclasses import replace
from datetime import datetime, tzinfo
from typing import Any

from skillgraph import limits
from skillgraph.files.text import UnreadableError
from skillgraph.flows.formats.pipeline.reader import assemble, read_nodes
from skillgraph.flows.formats.table import with_traits
from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import in_order
from skillgraph.model.flow import Flow
from skillgraph.model.rules import files as file_rules
from skillgraph.model.rules import runs as rules
from skillgraph.runs.run import Run, RunStep
from skillgraph.runs.state_files.fields import Fields, JsonFile, as_text, describe
from skillgraph.runs.state_files.history import pipeline_name
from skillgraph.runs.state_files.outcomes import run_outcome
from skillgraph.runs.state_files.steps import node_fields, read_step
from skillgraph.runs.state_files.times import common_zone, in_zone, read_time


def is_state(value: Any) -> bool:
    """Whether a JSON value is meant as a run state, however damaged."""
    return isinstance(value, dict) and ("pipeline_id" in value or {"pipeline_name", "nodes"} <= value.keys())


def state_run(source: JsonFile, *, include_outputs: bool = False) -> Run:
    """The run in a state, which must be `is_state`. Raises UnreadableError if it has no steps to read."""
    top = Fields(source, (), source.value, "The run")
    nodes = {step_id: node_fields(source, step_id, node) for step_id, node in _nodes(source).items()}
    run_id = top.text("pipeline_id")
    if run_id is None:
        top.fault(rules.BAD_VALUE, "pipeline_id", "is missing, so the file's path stands in for it")
        run_id = source.path
    written = [top.values.get("created_at"), top.values.get("updated_at")]
    written += (node.values.get(key) for node in nodes.values() for key in ("started_at", "completed_at"))
    zone = common_zone(top, run_id, written)
    created, updated = _lifetime(top, zone)
    steps = [read_step(step_id, node, nodes, zone, include_outputs) for step_id, node in nodes.items()]
    name = pipeline_name(top.text("pipeline_name"), run_id)
    status = (top.text("status") or "").strip().lower() or None
    flow = _flow(name, source.path, steps, nodes)
    return Run(
        id=run_id,
        name=name,
        path=source.path,
        outcome=run_outcome(steps, status),
        flow=flow,
        status=status,
        created=created,
        updated=updated,
        steps=_with_empty_joins(steps, nodes),
        findings=in_order(source.findings),
    )


def _nodes(source: JsonFile) -> dict[str, Any]:
    nodes = source.value.get("nodes")
    if not isinstance(nodes, dict) or not nodes:
        found = "is missing" if nodes is None else "is empty" if nodes == {} else f"is {describe(nodes)}"
        message = f"The run has no steps to read: 'nodes' {found}, and should be an object of steps by id."
        raise UnreadableError(source.finding(rules.NOT_A_RUN, ("nodes",), message))
    lists = (node.get("depends_on") for node in nodes.values() if isinstance(node, dict))
    links = sum(len(each) for each in lists if isinstance(each, list))
    for size, limit, what in ((len(nodes), limits.FLOW_STEPS, "steps"), (links, limits.FLOW_LINKS, "links")):
        if size > limit:
            message = f"The run was not read: it has {size:,} {what}, and the limit is {limit:,}."
            raise UnreadableError(file_rules.OVER_LIMIT.at(source.path, None, message))
    return nodes


def _lifetime(top: Fields, zone: tzinfo | None) -> tuple[datetime | None, datetime | None]:
    created, updated = (in_zone(read_time(top, key), zone) for key in ("created_at", "updated_at"))
    if created and updated and updated < created:
        top.fault(rules.BAD_TIME, "updated_at", "is before 'created_at', so the run's length is unknown")
        return created, None
    return created, updated


def _flow(name: str, path: str, steps: list[RunStep], nodes: dict[str, Fields]) -> Flow:
    agents = [
        {
            **nodes[step.id].values,
            "id": step.id,
            "type": step.type,
            "depends_on": list(step.depends_on),
            "retry": nodes[step.id].values.get("max_retry"),
        }
        for step in steps
    ]
    pipeline = Value({"pipeline_name": name, "agents": agents}, path)
    return with_traits(assemble(pipeline, read_nodes(pipeline, as_run=True)))


def _with_empty_joins(steps: list[RunStep], nodes: dict[str, Fields]) -> tuple[RunStep, ...]:
    """A for-each with no items leaves its join depending on nothing. Make the join wait for it again."""
    parents = {step.parent for step in steps}
    waits_for: dict[str | None, list[str]] = {}
    for step in steps:
        joins = nodes[step.id].values.get("join")
        if step.type == "for-each" and step.finished and step.id not in parents and isinstance(joins, list):
            for join in joins:
                waits_for.setdefault(as_text(join), []).append(step.id)
    return tuple(
        replace(step, depends_on=tuple(dict.fromkeys([*step.depends_on, *waits_for[step.id]])))
        if step.id in waits_for
        else step
        for step in steps
    )
