"""`skills.compare`: the runs of each pipeline."""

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
from skillgraph.runs.comparison import Cause, ChangePart, Comparison, Measure, RunSeries, Source
from skillgraph.runs.json import INCOMPLETE, time_data
from skillgraph.runs.report.comparison_sheet import cautions, explanations, headline, part_words
from skillgraph.runs.run import RunOutcome

_RUN = record(
    {
        "id": TEXT,
        "seconds": nullable(NUMBER),
        "when": nullable(TEXT),
        "outcome": nullable(one_of(*get_args(RunOutcome), "completed")),
        "retries": nullable(INTEGER),
        "tokens": nullable(INTEGER),
        "cost": nullable(NUMBER),
        "estimated": BOOLEAN,
        "incomplete": INCOMPLETE,
        "source": one_of(*get_args(Source)),
        "path": TEXT,
    }
)
_STEP_CHANGE = record(
    {
        "id": TEXT,
        "label": TEXT,
        "previousSeconds": nullable(NUMBER),
        "newestSeconds": nullable(NUMBER),
        "changeSeconds": nullable(NUMBER),
        "critical": nullable(BOOLEAN),
        "extraPasses": INTEGER,
        "extraRetries": INTEGER,
    }
)
_PART = record(
    {
        "cause": one_of(*get_args(Cause)),
        "change": NUMBER,
        "steps": array(TEXT),
        "label": TEXT,
        "detail": TEXT,
        "previous": nullable(NUMBER),
        "newest": nullable(NUMBER),
    }
)
_PIPELINE = record(
    {
        "name": TEXT,
        "measure": one_of(*get_args(Measure)),
        "runs": array(_RUN),
        "earlierRuns": INTEGER,
        "changePercent": nullable(NUMBER),
        "medianSeconds": nullable(NUMBER),
        "medianRuns": INTEGER,
        "medianChangePercent": nullable(NUMBER),
        "unrecordedChangeSeconds": nullable(NUMBER),
        "stepChanges": array(_STEP_CHANGE),
        "changeSeconds": nullable(NUMBER),
        "timeParts": array(_PART),
        "changeCost": nullable(NUMBER),
        "costParts": array(_PART),
        "summary": TEXT,
    }
)
SCHEMA = record({"pipelines": array(_PIPELINE), "findings": array(FINDING)})


def comparison_json(comparison: Comparison) -> str:
    """Each pipeline's runs, oldest first. What is unknown is null."""
    data = {
        "pipelines": [_series(series) for series in comparison.pipelines],
        "findings": [finding_data(finding) for finding in comparison.findings],
    }
    return envelope("skills.compare", data)


def _series(series: RunSeries) -> dict[str, Any]:
    return {
        "name": series.name,
        "measure": series.measure,
        "runs": [
            {
                "id": run.id,
                "seconds": run.seconds(series.measure),
                "when": time_data(run.when),
                "outcome": run.outcome,
                "retries": run.retries,
                "tokens": run.tokens,
                "cost": run.cost,
                "estimated": run.estimated,
                "incomplete": run.incomplete,
                "source": run.source,
                "path": run.path,
            }
            for run in series.runs
        ],
        "earlierRuns": series.earlier,
        "changePercent": series.change_percent,
        "medianSeconds": series.median,
        "medianRuns": series.median_of,
        "medianChangePercent": series.median_change_percent,
        "unrecordedChangeSeconds": series.unrecorded_change,
        "stepChanges": [
            {
                "id": each.id,
                "label": each.label,
                "previousSeconds": each.previous,
                "newestSeconds": each.newest,
                "changeSeconds": each.change,
                "critical": each.critical,
                "extraPasses": each.extra_passes,
                "extraRetries": each.extra_retries,
            }
            for each in series.step_changes
        ],
        "changeSeconds": series.change_seconds,
        "timeParts": [_part(series, part, is_cost=False) for part in series.time_parts],
        "changeCost": series.change_cost,
        "costParts": [_part(series, part, is_cost=True) for part in series.cost_parts],
        "summary": " ".join([headline(series), *explanations(series), *cautions(series)]),
    }


def _part(series: RunSeries, part: ChangePart, *, is_cost: bool) -> dict[str, Any]:
    words = part_words(series, part, is_cost=is_cost)
    return {
        "cause": part.cause,
        "change": part.change,
        "steps": part.steps,
        "label": words.subject,
        "detail": words.how,
        "previous": part.previous,
        "newest": part.newest,
    }
