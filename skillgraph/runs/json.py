"""`skills.run`: a run's report."""

import json
from datetime import datetime
from typing import Any, get_args

from skillgraph.output.json import (
    BOOLEAN,
    FINDING,
    INTEGER,
    NUMBER,
    TEXT,
    array,
    envelope,
    finding_data,
    nullable,
    one_of,
    record,
)
from skillgraph.runs.assess import Assessment
from skillgraph.runs.run import Run, RunOutcome, RunStep, StepOutcome, Total, incomplete_totals
from skillgraph.runs.words import verdict

_OUTCOME = one_of(*get_args(RunOutcome))
INCOMPLETE = array(one_of(*get_args(Total)))
_USAGE = {"tokens": nullable(INTEGER), "cost": nullable(NUMBER), "estimated": BOOLEAN}
_STEP_FIELDS = {
    "id": TEXT,
    "label": TEXT,
    "type": TEXT,
    "outcome": one_of(*get_args(StepOutcome)),
    "start": nullable(TEXT),
    "end": nullable(TEXT),
    "seconds": nullable(NUMBER),
    "maxSeconds": nullable(NUMBER),
    "retries": INTEGER,
    "attempts": INTEGER,
    "passes": INTEGER,
    **_USAGE,
    "model": nullable(TEXT),
    "dependsOn": array(TEXT),
    "parent": nullable(TEXT),
    "error": nullable(TEXT),
    "detail": nullable(TEXT),
}
_SUB_RUN = record(
    {
        "id": TEXT,
        "name": TEXT,
        "path": TEXT,
        "outcome": _OUTCOME,
        "wallSeconds": nullable(NUMBER),
        "steps": array(record(_STEP_FIELDS)),
    }
)
SCHEMA = record(
    {
        **_SUB_RUN["properties"],
        "steps": array(record(_STEP_FIELDS, {"subRun": _SUB_RUN, "output": {}})),
        "verdict": TEXT,
        "status": nullable(TEXT),
        "created": nullable(TEXT),
        "updated": nullable(TEXT),
        "criticalPath": array(TEXT),
        "totals": record({**_USAGE, "retries": INTEGER, "incomplete": INCOMPLETE}),
        "currency": one_of("CNY"),
        "models": array(
            record({"model": nullable(TEXT), "steps": INTEGER, **_USAGE, "incomplete": INCOMPLETE})
        ),
        "problems": array(
            record({"step": TEXT, "blocks": array(TEXT), "blocksComplete": BOOLEAN, "ranAfter": array(TEXT)})
        ),
        "advice": array(record({"code": TEXT, "steps": array(TEXT), "message": TEXT})),
        "notes": array(TEXT),
        "findings": array(FINDING),
    }
)


def run_json(assessment: Assessment) -> str:
    """A run and what follows from it. What is unknown is null."""
    run = assessment.run
    data = {
        **_run(run),
        "verdict": verdict(assessment),
        "status": run.status,
        "created": time_data(run.created),
        "updated": time_data(run.updated),
        "criticalPath": assessment.critical_path,
        "totals": {
            "tokens": run.tokens,
            "cost": run.cost,
            "retries": run.retries,
            "estimated": run.estimated,
            "incomplete": incomplete_totals(run.steps),
        },
        "currency": "CNY",
        "models": [usage._asdict() for usage in assessment.models],
        "problems": [
            {
                "step": problem.step.id,
                "blocks": [step.id for step in problem.blocks],
                "blocksComplete": problem.blocks_complete,
                "ranAfter": [step.id for step in problem.went_on],
            }
            for problem in assessment.problems
        ],
        "advice": [advice._asdict() for advice in assessment.advice],
        "notes": assessment.notes,
        "findings": [finding_data(finding) for finding in run.findings],
    }
    return envelope("skills.run", data)


def time_data(time: datetime | None) -> str | None:
    """ISO 8601, with a zone only if the run's file gives one."""
    return time.isoformat() if time else None


def _run(run: Run) -> dict[str, Any]:
    return {
        "id": run.id,
        "name": run.name,
        "path": run.path,
        "outcome": run.outcome,
        "wallSeconds": run.wall_seconds,
        "steps": [_step(step, run) for step in run.steps],
    }


def _step(step: RunStep, run: Run) -> dict[str, Any]:
    timing = run.timing(step)
    data: dict[str, Any] = {
        "id": step.id,
        "label": step.label,
        "type": step.type,
        "outcome": step.outcome,
        "start": time_data(step.start),
        "end": time_data(step.end),
        "seconds": step.seconds,
        "maxSeconds": timing.seconds if timing and timing.kind == "at_most" else None,
        "retries": step.retries,
        "attempts": step.attempts,
        "passes": step.passes,
        "tokens": step.tokens,
        "cost": step.cost,
        "estimated": step.estimated,
        "model": step.model,
        "dependsOn": step.depends_on,
        "parent": step.parent,
        "error": step.error,
        "detail": step.detail,
    }
    if step.sub_run:
        data["subRun"] = _run(step.sub_run)
    if step.output is not None:
        # Python writes NaN and Infinity into a state, but they are not JSON.
        data["output"] = json.loads(step.output, parse_constant=lambda _: None)
    return data
