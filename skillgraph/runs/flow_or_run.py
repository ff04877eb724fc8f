"""Reading and checking a path that may hold a flow or a saved run, whose flow then stands for it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.text import UnreadableError
from skillgraph.flows.flow_files import FlowFiles, NoFlowError
from skillgraph.flows.formats.table import kind_of
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.flow import Flow
from skillgraph.model.paths import PathLike
from skillgraph.runs.run import Run
from skillgraph.runs.state_files.fields import JsonFile
from skillgraph.runs.state_files.history import history_records
from skillgraph.runs.state_files.reader import NOT_JSON, RunReader, is_state, read_state
from skillgraph.runs.transcripts.as_run import read_transcript
from skillgraph.runs.transcripts.reading import is_transcript
from skillgraph.wording import count


def read_run(path: PathLike, *, include_outputs: bool = False) -> Run:
    """The run in a state file with its sub-pipelines, or in a transcript with its agents.

    A state's outputs are private, and are kept only with `include_outputs`; a transcript's never are.
    Raises SkillgraphError if the file holds no run; lesser faults are in the run's `findings`.
    """
    if is_transcript(Path(path)):
        return read_transcript(Path(path))
    return read_state(path, include_outputs=include_outputs)


def read_flows(
    path: PathLike, *, root: PathLike | None = None, include_values: bool = False
) -> tuple[Flow, ...]:
    """The flows in a file, a folder of fragments, a skill or a command. Most hold one.

    What a flow names is looked for under `root`, else in the nearest kit above it, else in its folder.
    `include_values` shows the values that conditions compare with, which could be secrets.
    Raises SkillgraphError if there is no flow; a faulty one is given, with its `findings`.
    """
    return tuple(
        subject if isinstance(subject, Flow) else subject.flow
        for subject in read_subjects(path, root, include_values)
    )


def read_flow(
    path: PathLike, *, root: PathLike | None = None, part: int = 1, include_values: bool = False
) -> Flow:
    """The flow at a path; of several, number `part`, counting from 1. See `read_flows`."""
    flows = read_flows(path, root=root, include_values=include_values)
    return flows[part_index(path, len(flows), part)]


def read_subjects(
    path: PathLike, root: PathLike | None, include_values: bool = False
) -> "Sequence[Flow | Run]":
    """What `skills diagram` draws: the flows at a path, or the run."""
    if is_transcript(Path(path)):
        return [read_transcript(Path(path))]
    try:
        return FlowFiles(root, include_values=include_values).flows_at(Path(path))
    except NoFlowError as error:
        if error.kind != "state":
            raise SkillgraphError(str(error.finding), "not_a_flow") from None
    except UnreadableError as error:
        raise SkillgraphError(str(error.finding), "unreadable") from None

    return [read_state(path)]


def read_run_or_flow(path: PathLike, *, root: PathLike | None = None) -> "Run | Flow":
    """The run in a state file or a transcript, or else the flow in a file of any format."""
    file = Path(path)
    if is_transcript(file):
        return read_transcript(file)
    if file.suffix.lower() not in NOT_JSON and not file.is_dir():
        try:
            source = JsonFile(file, file.as_posix())
            if is_state(source.value) or kind_of(source.value) == "history":
                return RunReader().run_in(source)
        except UnreadableError as error:
            raise SkillgraphError(str(error.finding), "not_a_run") from None

    return read_flow(file, root=root)


def part_index(path: PathLike, parts: int, part: int) -> int:
    """Where number `part` is among the flows at a path. Raises SkillgraphError if there is no such part."""
    if not 1 <= part <= parts:
        message = f"{Path(path).as_posix()} has no part {part}: it holds {count(parts, 'flow')}."
        raise SkillgraphError(message, "unknown_part")
    return part - 1


def check_flows(paths: PathLike | Iterable[PathLike], *, root: PathLike | None = None) -> tuple[Finding, ...]:
    """Every fault of these flows. A file that cannot be read, or that is no flow, is an error among them."""
    files = FlowFiles(root)
    findings: list[Finding] = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        try:
            findings += (finding for flow in files.flows_at(Path(path)) for finding in flow.findings)
        except NoFlowError as error:
            findings += _faults_of_other(Path(path), error)
        except UnreadableError as error:
            findings.append(error.finding)
    return in_order(findings)


def _faults_of_other(file: Path, error: NoFlowError) -> Iterable[Finding]:
    """The faults of a file that holds no flow. A run or a registry is none, as a hook may pass any file."""
    if error.kind not in ("state", "history"):
        return [] if error.kind in ("registry", "markdown") else [error.finding]

    try:
        source = JsonFile(file, file.as_posix())
        if error.kind == "state":
            return RunReader().run_in(source).findings
    except UnreadableError as unreadable:
        return [replace(unreadable.finding, severity="error")]
    history_records(source)
    return source.findings
