"""`skills.run`: a run's report."""

import json
from typing import Any, get_args

from skillgraph.output.json import (
    BOOLEAN,
    FINDING,
    INTEGER,
    NUMBER,
    TEXT,
    array,
    data_of,
    envelope,
    finding_data,
    nullable,
    one_of,
    record,
)
from skillgraph.runs.assess import Assessment
from skillgraph.runs.conversation import Conversation, TokenCounts
from skillgraph.runs.run import Run, RunOutcome, RunStep, StepOutcome, Total, incomplete_totals
from skillgraph.runs.words import verdict

_OUTCOME = one_of(*get_args(RunOutcome))
INCOMPLETE = array(one_of(*get_args(Total)))
_USAGE = {"tokens": nullable(INTEGER), "cost": nullable(NUMBER), "estimated": BOOLEAN}
TOKEN_COUNTS = record(dict.fromkeys(("input", "output", "cacheRead", "cacheWrite"), INTEGER))
_IN_CONVERSATION = {
    "workingSeconds": NUMBER,
    "tokensWithin": TOKEN_COUNTS,
    **dict.fromkeys(("atLeast", "endEstimated", "typed", "inBackground"), BOOLEAN),
}
_CONVERSATION = record(
    {
        "runtime": TEXT,
        "workingSeconds": NUMBER,
        "tokens": TOKEN_COUNTS,
        "tokensByModel": {"type": "object", "additionalProperties": TOKEN_COUNTS},
        "atLeast": BOOLEAN,
        **dict.fromkeys(("agentsWithoutFile", "brokenLines", "unknownRecords"), INTEGER),
    }
)
_STEP = record(
    {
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
)
_SUB_RUN = record(
    {
        "id": TEXT,
        "name": TEXT,
        "path": TEXT,
        "outcome": _OUTCOME,
        "wallSeconds": nullable(NUMBER),
        "steps": array(_STEP),
    }
)
SCHEMA = record(
    {
        **_SUB_RUN["properties"],
        "steps": array(record(_STEP["properties"], {"subRun": _SUB_RUN, "output": {}, **_IN_CONVERSATION})),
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
    },
    {"conversation": _CONVERSATION},
)


def run_json(assessment: Assessment) -> str:
    """A run and what follows from it. What is unknown is null."""
    run = assessment.run
    totals = {"tokens": run.tokens, "cost": run.cost, "retries": run.retries, "estimated": run.estimated}
    problems = [
        {
            "step": problem.step.id,
            "blocks": [step.id for step in problem.blocks],
            "blocksComplete": problem.blocks_complete,
            "ranAfter": [step.id for step in problem.went_on],
        }
        for problem in assessment.problems
    ]
    data = data_of(
        run,
        SCHEMA,
        steps=[_step(step, run) for step in run.steps],
        verdict=verdict(assessment),
        criticalPath=assessment.critical_path,
        totals=totals | {"incomplete": incomplete_totals(run.steps)},
        currency="CNY",
        models=[usage._asdict() for usage in assessment.models],
        problems=problems,
        advice=[advice._asdict() for advice in assessment.advice],
        notes=assessment.notes,
        findings=[finding_data(finding) for finding in run.findings],
    )
    if run.conversation:
        data["conversation"] = _conversation(run.conversation)
        data["totals"]["incomplete"] = ["tokens"] * run.conversation.at_least
    return envelope("skills.run", data)


def token_data(tokens: TokenCounts) -> dict[str, int]:
    return dict(zip(TOKEN_COUNTS["required"], tokens, strict=True))


def _conversation(conversation: Conversation) -> dict[str, Any]:
    return {
        "runtime": conversation.runtime,
        "workingSeconds": conversation.working_seconds(conversation.start, conversation.end),
        "tokens": token_data(conversation.tokens),
        "tokensByModel": {model: token_data(each) for model, each in conversation.by_model.items()},
        "atLeast": conversation.at_least,
        "agentsWithoutFile": conversation.agents_without_records,
        "brokenLines": conversation.broken_lines,
        "unknownRecords": conversation.unknown_records,
    }


def _step(step: RunStep, run: Run) -> dict[str, Any]:
    timing = run.timing(step)
    data = data_of(step, _STEP, maxSeconds=timing.seconds if timing and timing.kind == "at_most" else None)
    if run.conversation and (activity := step.activity):
        data |= {
            "workingSeconds": run.conversation.working_seconds(activity.start, activity.end),
            "tokensWithin": token_data(activity.tokens_within),
            "atLeast": run.conversation.lacks_tokens(activity),
            "endEstimated": activity.end_estimated,
            "typed": activity.typed,
            "inBackground": activity.in_background,
        }
    if inner := step.sub_run:
        data["subRun"] = data_of(inner, _SUB_RUN, steps=[_step(each, inner) for each in inner.steps])
    if step.output is not None:
        # Python writes NaN and Infinity into a state, but they are not JSON.
        data["output"] = json.loads(step.output, parse_constant=lambda _: None)
    return data
