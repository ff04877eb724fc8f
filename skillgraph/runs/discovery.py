"""Finding runs in state files, histories and snapshots, with their pipelines. A bad file gives a finding."""

import os
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from skillgraph.catalog.roles import without_fixtures
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.peek import folders_under, peek
from skillgraph.files.text import UnreadableError, link_refused
from skillgraph.flows.discovery import find_flows
from skillgraph.flows.formats.table import kind_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.flow import Flow, FoundFlows
from skillgraph.model.paths import parent, upwards
from skillgraph.model.rules import runs as rules
from skillgraph.runs.compare import build_series, record_of, sort_time
from skillgraph.runs.comparison import FoundRuns, RunRecord
from skillgraph.runs.run import Run
from skillgraph.runs.state_files.fields import JsonFile
from skillgraph.runs.state_files.history import (
    HISTORY_FILE,
    SNAPSHOTS,
    history_records,
    snapshot_ids,
    snapshot_record,
)
from skillgraph.runs.state_files.reader import RunReader, is_state

_RUN_NAME = re.compile(r"(?<![a-z])(state|history|run)(?![a-z]).*(?<=\.json)$", re.IGNORECASE)


class RunFiles:
    """The `runs` of the states added so far, and `records` of runs whose states may be gone."""

    def __init__(self, within: Container[str] | None = None) -> None:
        self.runs: list[Run] = []
        self.records: list[RunRecord] = []
        self.findings: list[Finding] = []
        self.unreadable: list[Finding] = []
        self._reader, self._within = RunReader(within=within), within
        self._seen: set[str] = set()
        # Where snapshots may lie, by the path that findings give each folder.
        self._folders: dict[str, Path] = {}

    def add_file(self, file: Path, path: str, *, expected: bool = True) -> None:
        """Add a state or a history. Unless it is `expected` to be one, any other file is passed over."""
        if (real := os.path.realpath(file)) in self._seen:
            return
        self._seen.add(real)
        try:
            source = JsonFile(file, path)
            if is_state(source.value) and (expected or "node_states" not in source.value):
                expected = True
                self.runs.append(self._reader.run_in(source))
                self.findings += self.runs[-1].findings
            elif kind_of(source.value) == "history" and isinstance(source.value, list):
                self.records += history_records(source)
                self.findings += source.findings
            elif expected and source.value != []:
                message = "Neither a run state, which has 'pipeline_id' and 'nodes', nor a history of runs."
                self.findings.append(rules.NOT_A_RUN.at(path, None, message))
        except UnreadableError as error:
            if expected or _RUN_NAME.search(file.name) or _mentions_run(file):
                self.findings.append(error.finding)
                self.unreadable.append(error.finding)

    def add_folder(self, folder: Path, path: str) -> None:
        """Add the states, histories and snapshots in a folder and below it."""
        project = project_of(folder)
        below = folders_under(folder, lambda each: each.name[0] != "." and each.name != "node_modules")
        for inner, folders, files in below:
            shown = PurePosixPath(path) / inner.relative_to(folder).as_posix()
            if SNAPSHOTS in folders:
                self._folders[str(shown)] = inner
            for name in (name for name in files if name.lower().endswith(".json")):
                if os.path.islink(inner / name) and (reason := refusal(inner / name, project)):
                    self.findings.append(link_refused(str(shown / name), reason))
                else:
                    self.add_file(inner / name, str(shown / name), expected=name == HISTORY_FILE)

    def add_snapshots(self, base: Path) -> None:
        """Add snapshots of the runs that have no state, once all files are in. Paths start at `base`."""
        wanted = {(str(PurePosixPath(record.path).parent), record.id) for record in self.records}
        wanted |= {
            (path, run_id) for path, folder in self._folders.items() for run_id in snapshot_ids(folder)
        }
        has_state = {run.id for run in self.runs}
        for path, run_id in sorted(wanted):
            if run_id not in has_state and (
                record := snapshot_record(base / path, path, run_id, self._within)
            ):
                self.records.append(record)


def named_like_runs(paths: Iterable[str], *, beside: Iterable[str]) -> Iterator[str]:
    """Files beside known runs that are named like runs. An emptied state file can be told only by this."""
    folders = {path.rpartition("/")[0] for path in beside}
    for path in paths:
        folder, _, name = path.rpartition("/")
        if folder in folders and _RUN_NAME.search(name):
            yield path


def _mentions_run(file: Path) -> bool:
    return b'"pipeline_id"' in peek(file, 4096).replace(b"\0", b"")


def find_runs(catalog: Catalog, *, flows: FoundFlows | None = None) -> FoundRuns:
    """All runs under a root, each tied to the nearest pipeline of its name. A bad file gives a finding.

    Pass the result of `find_flows` as `flows` to save finding them again.
    """

    flows = flows or find_flows(catalog, phases=False)
    files = RunFiles(within={*catalog.files, *flows.states})
    known = (*flows.states, *flows.histories)
    for path in known:
        files.add_file(catalog.root / path, path)
    for path in named_like_runs(without_fixtures(catalog), beside=known):
        files.add_file(catalog.root / path, path, expected=False)
    files.add_snapshots(catalog.root)
    pipelines = PipelineFinder(flows.flows)
    runs = [replace(run, pipeline_path=pipelines.path_for(run.name, run.path)) for run in files.runs]
    series = build_series(
        [*map(record_of, runs), *files.records],
        pipeline_of=lambda record: pipelines.path_for(record.name, record.path),
    )
    runs.sort(key=lambda run: (sort_time(run.created), sort_time(run.updated)), reverse=True)
    return FoundRuns(
        runs=tuple(runs),
        pipelines=series,
        findings=in_order(files.findings),
        unreadable=in_order(files.unreadable),
    )


class PipelineFinder:
    """Finds, among the pipelines of one name, the one that shares most folders with a run's file."""

    def __init__(self, flows: Iterable[Flow]) -> None:
        self._under: dict[tuple[str, str], str] = {}
        pipelines = (flow for flow in flows if flow.traits.is_called_by_name)
        for flow in sorted(pipelines, key=lambda flow: (flow.path.count("/"), flow.path)):
            for folder in upwards(parent(flow.path)):
                self._under.setdefault((flow.name, folder), flow.path)

    def path_for(self, name: str, run_path: str) -> str | None:
        """The path of the pipeline called `name` that is nearest to `run_path`."""
        found = (self._under.get((name, folder)) for folder in upwards(parent(run_path)))
        return next(filter(None, found), None)
