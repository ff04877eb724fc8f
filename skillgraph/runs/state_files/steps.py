"""One node of a state as a step, with what really happened, which is often not what its `status` says."""

import json
import re
from collections.abc import Container, Mapping, Sequence
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

from skillgraph import limits
from skillgraph.model.credentials import masked
from skillgraph.model.rules import runs as rules
from skillgraph.output.units import duration
from skillgraph.runs.run import RunOutcome, RunStep, StepOutcome, seconds_between
from skillgraph.runs.state_files.fields import (
    Fields,
    JsonFile,
    as_count,
    as_flag,
    as_number,
    as_text,
    describe,
    in_zone,
    read_time,
)
from skillgraph.wording import TERMINAL_CODE, count, one_line, shorten

# The orchestrator says what it did about an error only by putting these words before it.
_MARKS = {
    "已跳过": "skipped",
    "使用默认值降级": "defaulted",
    "控制流求值失败": "expression",
    "自动重置": "reclaimed",
}
_MARKED = re.compile(f"({'|'.join(_MARKS)})[：:] *")
_LIMIT_REACHED = "已达最大"

_LONGEST_ERROR = 20_000
_LONGEST_NAME = 1000


class Error(NamedTuple):
    """A step's error without the orchestrator's prefix, and what that prefix meant."""

    text: str | None
    mark: str | None = None


def _split_error(text: str | None) -> Error:
    """Take the orchestrator's prefix off an error."""
    match = _MARKED.match(text or "")
    return Error(text[match.end() :] or None, _MARKS[match[1]]) if text and match else Error(text)


def _step_outcome(node: Fields, kind: str, output: Mapping[str, Any], error: Error) -> StepOutcome:
    """A node's outcome. Only an approval can be rejected: a task's output may hold any keys."""
    written = node.values.get("status")
    status = (as_text(written) or "").strip().lower()
    if status == "completed":
        refused = as_flag(output.get("approved")) is False or as_flag(output.get("rejected"))
        if kind == "approval" and refused:
            return "rejected"
        return "defaulted" if error.mark == "defaulted" else "succeeded"
    if status == "skipped":
        never_ran = not node.values.get("started_at") and error == Error(None) and "skipped" not in output
        return "not_taken" if "_skipped_reason" in output or never_ran else "skipped"
    if status == "running":
        return "waiting" if kind == "approval" else "running"
    if status == "failed":
        return "failed"
    if status == "pending":
        return "pending" if error == Error(None) else "waiting"
    known = "pending, running, completed, failed or skipped"
    found = "is missing" if "status" not in node.values else f"is {describe(written)}, not {known}"
    node.fault(rules.BAD_VALUE, "status", f"{found}, so the step is shown as pending")
    return "pending"


def run_outcome(steps: Sequence[RunStep], status: str | None) -> RunOutcome:
    """The first outcome that applies to a run."""
    seen = {step.outcome for step in steps}
    if "rejected" in seen:
        return "rejected"
    if "failed" in seen or status == "aborted":
        return "failed"
    if seen <= {"pending"}:
        return "not_started"
    if seen & {"running", "waiting", "pending"}:
        return "running"
    return "degraded" if seen & {"skipped", "defaulted"} else "succeeded"


def hit_limit(kind: str, output: Mapping[str, Any]) -> bool:
    """Whether a loop stopped only because it had used up its passes."""
    if kind == "evaluate" and as_flag(output.get("quality_ok")) is False:
        return True
    reason = as_text(output.get("stopped_reason")) or ""
    return kind in ("while-loop", "evaluate") and reason.startswith(_LIMIT_REACHED)


def _decision(node: Fields, kind: str, outcome: StepOutcome, output: Mapping[str, Any]) -> str | None:
    """What a control step decided, in words that come from the pipeline and never from a task's output."""
    if outcome == "not_taken":
        decider = re.search(r"\[([^\[\]]{1,200})\]", as_text(output.get("_skipped_reason")) or "")
        return f"'{_name_of(decider[1], node)}' chose another branch" if decider else None
    if kind == "approval" and "web_dashboard" in (output.get("approved_by"), output.get("rejected_by")):
        return "decided in the dashboard"
    if outcome != "succeeded":
        return None
    if hit_limit(kind, output):
        return "stopped at its limit"
    if kind == "condition" and (result := as_flag(output.get("result"))) is not None:
        return f"chose {str(result).lower()}"
    if kind == "switch" and (matched := as_text(output.get("matched"))) is not None:
        cases = node.values.get("cases")
        is_case = isinstance(cases, dict) and matched in cases
        return f"chose '{shorten(matched, 60)}'" if is_case else "chose its default"
    if kind == "for-each" and (items := as_count(output.get("items_count"))) is not None:
        return count(items, "item")
    return None


def _rejection(node: Fields, outcome: StepOutcome, waited: float | None) -> str | None:
    """Who rejected an approval. A refusal and a timeout are saved alike, but for the wait."""
    limit = as_number(node.values.get("timeout_seconds"))
    if outcome != "rejected" or (limit and waited is None):
        return None
    is_timeout = limit and (waited or 0) >= limit and node.values.get("timeout_action") != "approve"
    return f"timed out after {duration(limit)}" if is_timeout else "a person refused"


def _name_of(step_id: str, beside: Fields) -> str:
    """What the report calls another step of the same run."""
    other = beside.source.value["nodes"].get(step_id)
    name = as_text(other.get("name")) if isinstance(other, dict) else None
    return shorten(name or "", 60) or step_id


def node_fields(source: JsonFile, step_id: str, node: Any) -> Fields:
    """A node's fields, whose findings call the node by its id and name."""
    values = node if isinstance(node, dict) else {}
    name = as_text(values.get("name"))
    also = f" ({shorten(name, 60)})" if name and name != step_id else ""
    return Fields(source, ("nodes", step_id), values, f"Step '{shorten(step_id, 60)}'{also}", step_id)


def read_step(
    step_id: str, node: Fields, ids: Container[str], zone: tzinfo | None, include_output: bool
) -> RunStep:
    """What happened to a node, among the nodes `ids`."""
    kind = one_line(node.text("type") or "").lower() or "task"
    written_output = node.values.get("output_data")
    output = written_output if isinstance(written_output, dict) else {}
    error = _split_error(_error_text(node))
    outcome = _step_outcome(node, kind, output, error)
    ran = outcome not in ("pending", "not_taken")
    start, end = _times(node, outcome, zone)
    # A bad expression is tried once, but its count is raised to the limit to stop the run.
    retries = 0 if error.mark == "expression" else node.count("retry_count") or 0
    attempt_not_failed = outcome in ("succeeded", "rejected", "running") or kind == "approval"
    reruns = max(node.count("iteration") or 0, node.count("eval_round") or 0)
    usage = _usage(node)
    parent = step_id.rpartition("__")[0]
    is_child = parent in ids and ("_dynamic" in node.values or "item_index" in node.values)
    return RunStep(
        id=step_id,
        label=shorten(node.text("name") or "", _LONGEST_NAME) or shorten(step_id, _LONGEST_NAME),
        type=kind,
        outcome=outcome,
        depends_on=_dependencies(node, ids),
        parent=parent if is_child and parent != step_id else None,
        start=start,
        end=end,
        timeout=as_number(node.values.get("timeout")) or None,
        retries=retries,
        attempts=max(1, retries + attempt_not_failed) if ran else retries,
        attempts_allowed=_attempts_allowed(node.values.get("max_retry")),
        passes=reruns + ran,
        **usage,
        error=error.text,
        detail=_decision(node, kind, outcome, output)
        or _rejection(node, outcome, seconds_between(start, end)),
        bad_expression=error.mark == "expression",
        hit_limit=hit_limit(kind, output),
        reclaimed=error.mark == "reclaimed",
        simulated=output == {"result": f"{step_id}_done"},
        output=_output_text(node, written_output) if include_output else None,
    )


def _error_text(node: Fields) -> str | None:
    error = node.values.get("error")
    text = (as_text(error.get("message")) if isinstance(error, dict) else None) or node.text("error") or ""
    # An error is often a tool's own output, with the codes that colour it on a terminal.
    text = re.sub(TERMINAL_CODE, "", text)
    # It may quote a request with its key, and reports are passed on.
    if len(text) > _LONGEST_ERROR:
        return f"{masked(text[:_LONGEST_ERROR])}… ({len(text) - _LONGEST_ERROR:,} more characters)"
    return masked(text).strip() or None


def _times(
    node: Fields, outcome: StepOutcome, zone: tzinfo | None
) -> tuple[datetime | None, datetime | None]:
    start, end = (in_zone(read_time(node, key), zone) for key in ("started_at", "completed_at"))
    # An untaken step is stamped when its branch loses, and an unfinished one may keep an earlier pass's end.
    if outcome in ("pending", "not_taken"):
        return None, None
    if outcome in ("running", "waiting"):
        return start, None
    if start and end and end < start:
        node.fault(rules.BAD_TIME, "completed_at", "is before 'started_at', so the step's end is unknown")
        return start, None
    return start, end


def _dependencies(node: Fields, ids: Container[str]) -> tuple[str, ...]:
    written = node.values.get("depends_on")
    names = written if isinstance(written, list) else [] if written in (None, "") else [written]
    known, unknown = {}, []
    for name in names:
        if (text := as_text(name)) is not None and text in ids:
            known[text] = True
        else:
            unknown.append(name)
    if unknown:
        more = f", nor are {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
        problem = f"holds {describe(unknown[0])}, which is no step of this run{more}"
        node.fault(rules.UNKNOWN_DEPENDENCY, "depends_on", problem)
    return tuple(known)


def _attempts_allowed(max_retry: Any) -> int | None:
    allowed = as_count(max_retry.get("count") if isinstance(max_retry, dict) else max_retry)
    return None if allowed is None else max(1, allowed)


def _usage(node: Fields) -> dict[str, Any]:
    """The fields of a step that come from its `cost_data`."""
    written = node.values.get("cost_data")
    if written is None:
        return {}
    if not isinstance(written, dict):
        node.fault(rules.BAD_COST, "cost_data", f"is {describe(written)}, not an object, and was left out")
        return {}
    fields = Fields(node.source, (*node.keys, "cost_data"), written, node.owner, node.step)
    for key in ("tokens", "cost_rmb"):
        if key in written and written[key] is None:
            fields.fault(rules.BAD_COST, key, "is null, not a number, and was left out")
    if written and "tokens" not in written and "cost_rmb" not in written:
        node.fault(rules.BAD_COST, "cost_data", "has neither 'tokens' nor 'cost_rmb', and was left out")
    tokens, cost = fields.count("tokens", rules.BAD_COST), fields.number("cost_rmb", rules.BAD_COST)
    estimated = bool(as_flag(written.get("est"))) and (tokens, cost) != (None, None)
    model = shorten(fields.text("model") or "", 100) or None
    return {"tokens": tokens, "cost": cost, "model": model, "estimated": estimated}


def _output_text(node: Fields, output: Any) -> str | None:
    if output is None or output == {}:
        return None
    level = [output]
    for _ in range(limits.NESTING):
        containers = (each for each in level if isinstance(each, list | dict))
        level = [
            inner for each in containers for inner in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return json.dumps(output, ensure_ascii=False)
    node.fault(rules.BAD_VALUE, "output_data", f"nests over {limits.NESTING} levels deep and was left out")
    return None
