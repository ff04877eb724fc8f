"""What really happened to a step or a run, which is often not what its `status` says."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from skillgraph.model.rules import runs as rules
from skillgraph.runs.run import RunOutcome, RunStep, StepOutcome
from skillgraph.runs.state_files.fields import Fields, as_count, as_flag, as_text, describe
from skillgraph.wording import count, shorten

# The orchestrator says what it did about an error only by putting these words before it.
_MARKS = {
    "已跳过": "skipped",
    "使用默认值降级": "defaulted",
    "控制流求值失败": "expression",
    "自动重置": "reclaimed",
}
_MARKED = re.compile(f"({'|'.join(_MARKS)})[：:] *")
_LIMIT_REACHED = "已达最大"


class Error(NamedTuple):
    """A step's error without the orchestrator's prefix, and what that prefix meant."""

    text: str | None
    mark: str | None = None


def split_error(text: str | None) -> Error:
    """Take the orchestrator's prefix off an error."""
    match = _MARKED.match(text or "")
    return Error(text[match.end() :] or None, _MARKS[match[1]]) if text and match else Error(text)


def step_outcome(node: Fields, kind: str, output: Mapping[str, Any], error: Error) -> StepOutcome:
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


def decision(node: Fields, kind: str, outcome: StepOutcome, output: Mapping[str, Any]) -> str | None:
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


def _name_of(step_id: str, beside: Fields) -> str:
    """What the report calls another step of the same run."""
    other = beside.source.value["nodes"].get(step_id)
    name = as_text(other.get("name")) if isinstance(other, dict) else None
    return shorten(name or "", 60) or step_id
