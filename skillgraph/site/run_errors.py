"""Keeping the text of runs' errors, which can hold keys, out of a site."""

from dataclasses import replace

from skillgraph.runs.comparison import RunSeries
from skillgraph.runs.run import Run
from skillgraph.site.content import Content

_HIDDEN = "The error's text is not published (site.include_errors)."


def without_error_text(content: Content) -> Content:
    """No page or template is given the text, but each still knows which steps had an error."""
    return replace(content, runs=tuple(map(_run, content.runs)), series=tuple(map(_series, content.series)))


def _series(series: RunSeries) -> RunSeries:
    return replace(series, runs=tuple(replace(each, run=each.run and _run(each.run)) for each in series.runs))


def _run(run: Run) -> Run:
    steps = (
        replace(step, error=step.error and _HIDDEN, sub_run=step.sub_run and _run(step.sub_run))
        for step in run.steps
    )
    return replace(run, steps=tuple(steps))
