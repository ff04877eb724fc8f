"""The history file, which has a summary of each of the last ten runs that finished."""

from skillgraph.model.rules import runs as rules
from skillgraph.runs.comparison import RecordOutcome, RunRecord
from skillgraph.runs.state_files.fields import Fields, JsonFile, as_text, describe
from skillgraph.runs.state_files.times import parse_duration, read_time
from skillgraph.wording import one_line

HISTORY_FILE = ".execution_history.json"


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
