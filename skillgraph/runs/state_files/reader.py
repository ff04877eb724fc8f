"""A state file as a run, with the runs of its sub-pipelines. The file carries its own graph."""

import os
from collections.abc import Container
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from pathlib import Path, PurePosixPath
from typing import Any

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.text import UnreadableError, link_refused
from skillgraph.flows.formats.pipeline.reader import assemble, read_nodes
from skillgraph.flows.formats.table import kind_of, with_traits
from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.flow import Flow
from skillgraph.model.paths import PathLike
from skillgraph.model.rules import files as file_rules
from skillgraph.model.rules import runs as rules
from skillgraph.runs.run import Run, RunStep
from skillgraph.runs.state_files.fields import (
    Fields,
    JsonFile,
    as_text,
    common_zone,
    describe,
    in_zone,
    read_time,
)
from skillgraph.runs.state_files.history import pipeline_name, resumed_steps
from skillgraph.runs.state_files.steps import node_fields, read_step, run_outcome
from skillgraph.wording import shorten

_DEEPEST_SUB_RUN = 8
_CLOCK_SLACK = timedelta(seconds=2)
_INSTEAD = {
    "history": "it is a history of runs, which `skills compare` reads",
    "pipeline": "it is a pipeline, which `skills diagram`, `skills plan` and `skills gantt` read",
    "template": "it is a pipeline template, which `skills diagram`, `skills plan` and `skills gantt` read",
}
NOT_JSON = (".md", ".yml", ".yaml")


class RunReader:
    """Reads states. If `within` is given, a sub-pipeline's state is read only if its path is among those."""

    def __init__(self, *, include_outputs: bool = False, within: Container[str] | None = None) -> None:
        self._include_outputs = include_outputs
        self._within = within
        self._resumed: dict[Path, dict[str, set[str]]] = {}

    def run_in(self, source: JsonFile) -> Run:
        """The run in a file. Raises UnreadableError if it holds none."""
        return self._read(source, {source.file.name}, 0)

    def _read(self, source: JsonFile, seen: set[str], depth: int) -> Run:
        if not is_state(source.value):
            reason = _INSTEAD.get(kind_of(source.value) or "", "a state has 'pipeline_id' and 'nodes'")
            raise UnreadableError(rules.NOT_A_RUN.at(source.path, None, f"Not a run state: {reason}."))
        run = state_run(source, include_outputs=self._include_outputs)
        folder = source.file.parent
        if folder not in self._resumed:
            self._resumed[folder] = resumed_steps(
                folder, str(PurePosixPath(source.path).parent), self._within
            )
        resumed = self._resumed[folder].get(run.id, ())
        steps, findings = [], list(run.findings)
        for step in run.steps:
            if step.id in resumed and step.outcome != "failed":
                step = replace(step, resumed=True)
            if step.type == "pipeline" and step.attempts and depth < _DEEPEST_SUB_RUN:
                found = self._sub_run(source, run, step, seen, depth)
                if isinstance(found, Run):
                    step = replace(step, sub_run=found)
                    findings += found.findings
                elif found and (step.outcome == "succeeded" or found.severity != "info"):
                    findings.append(found)
            steps.append(step)
        return replace(run, steps=tuple(steps), findings=in_order(findings))

    def _sub_run(
        self, source: JsonFile, run: Run, step: RunStep, seen: set[str], depth: int
    ) -> Run | Finding | None:
        # The recorded `sub_state_path` is never followed: it goes stale, and could lead anywhere.
        name = f"state_{step.id}_sub.json"
        if name in seen or not name.isprintable() or "/" in name or "\\" in name:
            return None
        seen.add(name)
        file, path = source.file.parent / name, str(PurePosixPath(source.path).parent / name)

        def left_out(reason: str) -> Finding:
            message = f"Step '{shorten(step.id, 60)}' ran a sub-pipeline, but {shorten(name, 80)} {reason}."
            return source.finding(rules.NO_SUB_RUN, ("nodes", step.id), message, step.id)

        if not (os.path.isfile(file) if self._within is None else path in self._within):
            return left_out("is not beside this file")
        if self._within is None and (reason := refusal(file, project_of(file.parent))):
            return link_refused(path, reason)
        try:
            inner = self._read(JsonFile(file, path), seen, depth + 1)
        except UnreadableError as error:
            return error.finding
        return inner if _started_during(inner, run) else left_out("was written by another run")


def _started_during(inner: Run, outer: Run) -> bool:
    """Every run in a folder writes its sub-pipeline's state to the same file, so it may be a later run's."""
    if inner.created is None or outer.created is None or outer.updated is None:
        return True
    started = inner.created
    if not (started.tzinfo and outer.created.tzinfo):
        started = started.replace(tzinfo=outer.created.tzinfo)
    return outer.created - _CLOCK_SLACK <= started <= outer.updated + _CLOCK_SLACK


def read_state(path: PathLike, *, include_outputs: bool = False) -> Run:
    """The run in a state file, with the runs of its sub-pipelines from the files beside it."""
    file = Path(path)
    if file.is_dir():
        message = f"{file.as_posix()} is a folder. Name a state file or a transcript in it, "
        message += "or give it to `skills compare` or `skills usage`."
        raise SkillgraphError(message, "not_a_run")
    try:
        return RunReader(include_outputs=include_outputs).run_in(JsonFile(file, file.as_posix()))
    except UnreadableError as error:
        message = str(error.finding)
        if file.suffix.lower() in NOT_JSON and file.is_file():
            message = f"{file.as_posix()}: Not a run state, which is JSON. `skills diagram` draws a flow."
        raise SkillgraphError(message, "not_a_run") from None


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
