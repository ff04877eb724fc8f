"""Reports, diagrams, Gantt charts and comparisons of saved runs. Jinja is loaded only for HTML and SVG."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from skillgraph.errors import SkillgraphError, require_format
from skillgraph.flows.draw import draw_flow
from skillgraph.flows.formats.table import with_traits
from skillgraph.flows.plan import plan_flow
from skillgraph.model.finding import in_order
from skillgraph.model.flow import Flow
from skillgraph.model.paths import PathLike
from skillgraph.output.picture.model import Drawing
from skillgraph.runs.assess import assess
from skillgraph.runs.compare import build_series, record_of
from skillgraph.runs.compare_json import comparison_json
from skillgraph.runs.comparison import Comparison
from skillgraph.runs.discovery import RunFiles
from skillgraph.runs.gantt.chart import plan_chart
from skillgraph.runs.gantt.conversation import chart_of
from skillgraph.runs.gantt.mermaid import gantt_mermaid
from skillgraph.runs.json import run_json
from skillgraph.runs.report.markdown import comparison_markdown, report_markdown
from skillgraph.runs.report.picture import run_picture
from skillgraph.runs.report.text import comparison_text, report_text
from skillgraph.runs.run import Run
from skillgraph.wording import listing

_REPORT_FORMATS = ("text", "markdown", "html", "json")
_GANTT_FORMATS = ("svg", "html", "mermaid")


def compare_runs(paths: PathLike | Iterable[PathLike], *, last: int | None = 20) -> Comparison:
    """The `last` runs of each pipeline in state files, history files and folders of them.

    A bad file gives a finding. Raises SkillgraphError if a path does not exist or no run is found.
    """
    if last is not None and last < 2:
        raise ValueError("`last` must be at least 2, or None for all runs.")
    given = [Path(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if missing := [path.as_posix() for path in given if not os.path.exists(path)]:
        raise SkillgraphError(f"No such file or folder: {listing(missing)}.", "not_found")
    files = RunFiles()
    for path in sorted(given, key=os.path.isdir):
        (files.add_folder if path.is_dir() else files.add_file)(path, path.as_posix())
    files.add_snapshots(Path())
    findings = in_order(files.findings)
    series = build_series([*map(record_of, files.runs), *files.records], last=last)
    if not series:
        places = listing([path.as_posix() for path in given])
        reasons = [str(finding) for finding in findings[:10]] or ["Looked for state and history files."]
        raise SkillgraphError(" ".join([f"No run was found in {places}.", *reasons]), "no_runs")
    return Comparison(pipelines=series, findings=findings)


def render_report(run: Run, *, format: str = "text", colour: bool = False) -> str:
    """A run's report as `text`, `markdown`, `html` or `json`, with any outputs that were read."""
    require_format(format, _REPORT_FORMATS)
    match format:
        case "text":
            return report_text(assess(run), colour=colour)
        case "markdown":
            return report_markdown(assess(run))
        case "html":
            from skillgraph.runs.report.html import report_page

            return report_page(run)
        case _:
            return run_json(assess(run))


def render_comparison(comparison: Comparison, *, format: str = "text", colour: bool = False) -> str:
    """A comparison as `text`, `markdown`, `html` or `json`."""
    require_format(format, _REPORT_FORMATS)
    match format:
        case "text":
            return comparison_text(comparison, colour=colour)
        case "markdown":
            return comparison_markdown(comparison)
        case "html":
            from skillgraph.runs.report.html import comparison_page

            return comparison_page(comparison)
        case _:
            return comparison_json(comparison)


def draw_flow_or_run(subject: Flow | Run, format: str, around: str | None = None, depth: int = 1) -> Drawing:
    """The diagram of a flow, or of a run's flow with what happened to each step."""
    if isinstance(subject, Flow):
        return draw_flow(subject, format, around, depth)
    flow, outcomes = (
        replace(subject.flow, findings=subject.findings),
        {s.id: s.outcome for s in subject.steps},
    )
    return draw_flow(flow, format, around, depth, outcomes=outcomes, picture_of=partial(run_picture, subject))


def render_gantt(subject: Run | Flow, *, format: str = "svg") -> str:
    """The Gantt chart of a run, or of a pipeline's planned schedule, as `svg`, `html` or `mermaid`."""
    return draw_gantt(subject, format).text


def draw_gantt(subject: Run | Flow, format: str) -> "Drawing":
    """What `render_gantt` gives, with notes on anything that the format could not hold."""

    require_format(format, _GANTT_FORMATS)
    if isinstance(subject, Run):
        chart = chart_of(assess(subject))
    elif (subject := with_traits(subject)).traits.has_times:
        chart = plan_chart(plan_flow(subject))
    else:
        message = (
            f"{subject.path} has no times to draw ({subject.traits.title}): a Gantt chart needs "
            "a run or a pipeline. `skills plan` gives its stages."
        )
        raise SkillgraphError(message, "no_times")
    match format:
        case "svg":
            from skillgraph.runs.gantt.svg import gantt_svg

            return Drawing(gantt_svg(chart))
        case "html":
            from skillgraph.runs.report.html import gantt_page

            return Drawing(gantt_page(chart))
        case _:
            return gantt_mermaid(chart)
