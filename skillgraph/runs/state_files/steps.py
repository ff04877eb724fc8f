"""One node of a state as a step."""

import json
import re
from collections.abc import Container
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

from skillgraph import limits
from skillgraph.model.rules import runs as rules
from skillgraph.runs.run import RunStep, StepOutcome
from skillgraph.runs.state_files.fields import (
    Fields,
    JsonFile,
    as_count,
    as_flag,
    as_number,
    as_text,
    describe,
)
from skillgraph.runs.state_files.outcomes import decision, hit_limit, split_error, step_outcome
from skillgraph.runs.state_files.times import in_zone, read_time
from skillgraph.wording import TERMINAL_CODE, one_line, shorten

_LONGEST_ERROR = 20_000
_LONGEST_NAME = 1000
# An error is often a tool's own output, with the codes that colour it on a terminal.


class _Usage(NamedTuple):
    tokens: int | None = None
    cost: float | None = None
    model: str | None = None
    estimated: bool = False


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
    error = split_error(_error_text(node))
    outcome = step_outcome(node, kind, output, error)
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
        tokens=usage.tokens,
        cost=usage.cost,
        model=usage.model,
        estimated=usage.estimated,
        error=error.text,
        detail=decision(node, kind, outcome, output),
        bad_expression=error.mark == "expression",
        hit_limit=hit_limit(kind, output),
        reclaimed=error.mark == "reclaimed",
        simulated=output == {"result": f"{step_id}_done"},
        output=_output_text(node, written_output) if include_output else None,
    )


def _error_text(node: Fields) -> str | None:
    error = node.values.get("error")
    text = (as_text(error.get("message")) if isinstance(error, dict) else None) or node.text("error") or ""
    text = re.sub(TERMINAL_CODE, "", text)
    if len(text) > _LONGEST_ERROR:
        return f"{text[:_LONGEST_ERROR]}… ({len(text) - _LONGEST_ERROR:,} more characters)"
    return text.strip() or None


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


def _usage(node: Fields) -> _Usage:
    written = node.values.get("cost_data")
    if written is None:
        return _Usage()
    if not isinstance(written, dict):
        node.fault(rules.BAD_COST, "cost_data", f"is {describe(written)}, not an object, and was left out")
        return _Usage()
    fields = Fields(node.source, (*node.keys, "cost_data"), written, node.owner, node.step)
    for key in ("tokens", "cost_rmb"):
        if key in written and written[key] is None:
            fields.fault(rules.BAD_COST, key, "is null, not a number, and was left out")
    if written and "tokens" not in written and "cost_rmb" not in written:
        node.fault(rules.BAD_COST, "cost_data", "has neither 'tokens' nor 'cost_rmb', and was left out")
    tokens, cost = fields.count("tokens", rules.BAD_COST), fields.number("cost_rmb", rules.BAD_COST)
    estimated = bool(as_flag(written.get("est"))) and (tokens, cost) != (None, None)
    return _Usage(tokens, cost, shorten(fields.text("model") or "", 100) or None, estimated)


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
