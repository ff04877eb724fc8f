"""Runs from disk, each with what lies beside its state: sub-pipelines' states and checkpoints."""

import os
from collections.abc import Container
from dataclasses import replace
from datetime import timedelta
from pathlib import Path, PurePosixPath

from skillgraph.files.gate import project_of, refusal
from skillgraph.files.text import UnreadableError, link_refused
from skillgraph.flows.formats.table import kind_of
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.rules import runs as rules
from skillgraph.runs.run import Run, RunStep
from skillgraph.runs.state_files.fields import JsonFile
from skillgraph.runs.state_files.snapshots import resumed_steps
from skillgraph.runs.state_files.state import is_state, state_run
from skillgraph.wording import shorten

_DEEPEST_SUB_RUN = 8
_CLOCK_SLACK = timedelta(seconds=2)
_INSTEAD = {
    "history": "it is a history of runs, which `skills compare` reads",
    "pipeline": "it is a pipeline, which `skills diagram`, `skills plan` and `skills gantt` read",
    "template": "it is a pipeline template, which `skills diagram`, `skills plan` and `skills gantt` read",
}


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
