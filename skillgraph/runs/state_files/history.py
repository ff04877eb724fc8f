"""What the orchestrator leaves beside a state: the history of its last ten runs, snapshots and checkpoints.

The last two are extras, so one that cannot be read is passed over. Only ids, statuses and times are taken.
"""

import os
from collections import defaultdict
from collections.abc import Container, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from skillgraph.files.peek import folders_under, names_in
from skillgraph.files.text import UnreadableError
from skillgraph.model.paths import normalised
from skillgraph.model.rules import runs as rules
from skillgraph.runs.comparison import RecordOutcome, RunRecord
from skillgraph.runs.run import seconds_between
from skillgraph.runs.state_files.fields import (
    Fields,
    JsonFile,
    as_number,
    as_text,
    describe,
    parse_duration,
    parse_time,
    read_time,
)
from skillgraph.wording import one_line

HISTORY_FILE = ".execution_history.json"

SNAPSHOTS = ".snapshots"
CHECKPOINTS = ".recovery_checkpoints"
# The orchestrator keeps ten.
_MOST_CHECKPOINTS = 100
_DEEPEST = 50
_LONGEST_STEP = 366 * 86_400


def history_records(source: JsonFile) -> list[RunRecord]:
    """The entries of a history, oldest first. Faults are added to the source's findings."""
    records = []
    for index, entry in enumerate(source.value):
        run_id = as_text(entry.get("pipeline_id")) if isinstance(entry, dict) else None
        if not run_id:
            message = f"Entry {index + 1} of the history has no 'pipeline_id' and was left out."
            source.findings.append(source.finding(rules.BAD_VALUE, (index,), message))
            continue
        fields = Fields(source, (index,), entry, f"Entry {index + 1} of the history")
        written = read_time(fields, "timestamp")
        records.append(
            RunRecord(
                id=run_id,
                name=pipeline_name(fields.text("pipeline_name"), run_id),
                path=source.path,
                source="history",
                when=written,
                updated=written,
                outcome=_outcome(fields),
                span=_duration(fields),
                skipped=fields.count("skipped_count"),
                retries=fields.count("total_retries"),
            )
        )
    return records[::-1]


def pipeline_name(written: str | None, run_id: str) -> str:
    """A run's pipeline name, else its id without the time that ends it."""
    stem, _, suffix = run_id.rpartition("_")
    return one_line(written or "") or one_line(stem if suffix.isdecimal() else run_id) or "Unnamed pipeline"


def _outcome(entry: Fields) -> RecordOutcome | None:
    status = (entry.text("status") or "").strip().lower()
    if entry.count("failed_count") or status in ("failed", "aborted"):
        return "failed"
    if status == "completed":
        return "completed"
    found = describe(entry.values.get("status"))
    entry.fault(rules.BAD_VALUE, "status", f"is {found}, not 'completed', so that run's outcome is unknown")
    return None


def _duration(entry: Fields) -> float | None:
    written = entry.values.get("total_duration")
    seconds = parse_duration(written)
    if seconds is None and written not in (None, "", "-"):
        problem = f"is {describe(written)}, not a duration such as 3分05秒, so that run's time is unknown"
        entry.fault(rules.BAD_TIME, "total_duration", problem)
    return seconds


def resumed_steps(folder: Path, path: str, within: Container[str] | None) -> dict[str, set[str]]:
    """For each run's id, the steps that had failed when it was resumed. Resuming wipes that from a state."""
    failed: dict[str, set[str]] = defaultdict(set)
    if os.path.islink(folder / CHECKPOINTS):
        return failed
    for file in _json_files(folder / CHECKPOINTS, normalised(path, CHECKPOINTS), within)[-_MOST_CHECKPOINTS:]:
        checkpoint = _object_in(file)
        run_id, statuses = as_text(checkpoint.get("pipeline_id")), checkpoint.get("node_states")
        if run_id and isinstance(statuses, dict):
            failed[run_id].update(step for step, status in statuses.items() if status == "failed")
    return failed


def snapshot_record(folder: Path, path: str, run_id: str, within: Container[str] | None) -> RunRecord | None:
    """What the snapshots in `folder`, which findings call `path`, still say about one run."""
    relative = Path(SNAPSHOTS, run_id)
    # The id comes from a file, so neither it nor a symbolic link may lead out of the snapshots.
    inside = Path(os.path.realpath(folder), SNAPSHOTS)
    if not run_id.isprintable() or inside not in Path(os.path.realpath(folder / relative)).parents:
        return None
    name = None
    seconds: dict[str, float] = {}
    ends: dict[str, datetime] = {}
    for file in _json_files(folder / relative, normalised(path, relative.as_posix()), within):
        content = _object_in(file)
        name = name or as_text(content.get("pipeline_name"))
        step, took = as_text(content.get("node_id")), as_number(content.get("execution_time"))
        if step is None or took is None or took > _LONGEST_STEP:
            continue
        seconds[step] = round(took, 3)
        if end := parse_time(content.get("timestamp")):
            ends[step] = end.replace(tzinfo=None)
    if not seconds:
        return None
    first = min((end - timedelta(seconds=seconds[step]) for step, end in ends.items()), default=None)
    return RunRecord(
        id=run_id,
        name=pipeline_name(name, run_id),
        path=(Path(path) / relative).as_posix(),
        source="snapshots",
        when=first,
        span=seconds_between(first, max(ends.values(), default=None)),
        step_seconds=seconds,
        step_ends=ends,
    )


def snapshot_ids(folder: Path) -> Iterator[str]:
    """The runs that have snapshots in `folder`. A `/` in a pipeline's name nests their folders."""
    top = folder / SNAPSHOTS
    if os.path.islink(top):
        return
    for inner, _, files in folders_under(top, lambda each: len(each.parts) - len(top.parts) <= _DEEPEST):
        if files and inner != top:
            yield inner.relative_to(top).as_posix()


def _json_files(folder: Path, path: str, within: Container[str] | None) -> list[Path]:
    """Those in a folder whose paths are `within` a catalog's, if that is given."""
    names = (name for name in names_in(folder, only_files=True) if name.endswith(".json"))
    return [folder / name for name in names if within is None or f"{path}/{name}" in within]


def _object_in(file: Path) -> dict[str, Any]:
    try:
        value = JsonFile(file, file.name).value
    except UnreadableError:
        return {}
    return value if isinstance(value, dict) else {}
