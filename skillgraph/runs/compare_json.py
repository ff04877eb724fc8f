"""`skills.compare`: the runs of each pipeline."""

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
from skillgraph.runs.comparison import Cause, ChangePart, Comparison, Measure, RunSeries, Source
from skillgraph.runs.json import INCOMPLETE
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
    return data_of(
        series,
        _PIPELINE,
        runs=[data_of(run, _RUN, seconds=run.seconds(series.measure)) for run in series.runs],
        earlierRuns=series.earlier,
        medianSeconds=series.median,
        medianRuns=series.median_of,
        unrecordedChangeSeconds=series.unrecorded_change,
        stepChanges=[
            data_of(
                each,
                _STEP_CHANGE,
                previousSeconds=each.previous,
                newestSeconds=each.newest,
                changeSeconds=each.change,
            )
            for each in series.step_changes
        ],
        timeParts=[_part(series, part, is_cost=False) for part in series.time_parts],
        costParts=[_part(series, part, is_cost=True) for part in series.cost_parts],
        summary=" ".join([headline(series), *explanations(series), *cautions(series)]),
    )


def _part(series: RunSeries, part: ChangePart, *, is_cost: bool) -> dict[str, Any]:
    words = part_words(series, part, is_cost=is_cost)
    return data_of(part, _PART, label=words.subject, detail=words.how)
