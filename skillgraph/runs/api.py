"""Reading, reporting and comparing saved runs. Renderers are imported only when they are used."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from skillgraph.errors import SkillgraphError, require_format
from skillgraph.files.text import UnreadableError
from skillgraph.flows.formats.table import with_traits
from skillgraph.model.finding import in_order
from skillgraph.model.flow import Flow
from skillgraph.model.paths import PathLike
from skillgraph.runs.assess import assess
from skillgraph.runs.compare import build_series, record_of
from skillgraph.runs.comparison import Comparison
from skillgraph.runs.run import Run
from skillgraph.runs.state_files.fields import JsonFile
from skillgraph.runs.state_files.reader import RunReader
from skillgraph.runs.state_files.run_files import RunFiles
from skillgraph.wording import listing

if TYPE_CHECKING:
    from skillgraph.output.picture.formats import Drawing

_REPORT_FORMATS = ("text", "markdown", "html", "json")
NOT_JSON = (".md", ".yml", ".yaml")
_GANTT_FORMATS = ("svg", "html", "mermaid")


def read_run(path: PathLike, *, include_outputs: bool = False) -> Run:
    """The run in a state file, with the runs of its sub-pipelines from the files beside it.

    Steps' outputs are private, and are kept only with `include_outputs`. Raises SkillgraphError if the
    file holds no run; lesser faults are in the run's `findings`.
    """
    file = Path(path)
    if file.is_dir():
        message = f"{file.as_posix()} is a folder. Name a state file in it, or give it to `skills compare`."
        raise SkillgraphError(message, "not_a_run")
    try:
        return RunReader(include_outputs=include_outputs).run_in(JsonFile(file, file.as_posix()))
    except UnreadableError as error:
        message = str(error.finding)
        if file.suffix.lower() in NOT_JSON and file.is_file():
            message = f"{file.as_posix()}: Not a run state, which is JSON. `skills diagram` draws a flow."
        raise SkillgraphError(message, "not_a_run") from None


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
            from skillgraph.runs.report.text import report_text

            return report_text(assess(run), colour=colour)
        case "markdown":
            from skillgraph.runs.report.markdown import report_markdown

            return report_markdown(assess(run))
        case "html":
            from skillgraph.runs.report.html import report_page

            return report_page(run)
        case _:
            from skillgraph.runs.json import run_json

            return run_json(assess(run))


def render_comparison(comparison: Comparison, *, format: str = "text", colour: bool = False) -> str:
    """A comparison as `text`, `markdown`, `html` or `json`."""
    require_format(format, _REPORT_FORMATS)
    match format:
        case "text":
            from skillgraph.runs.report.text import comparison_text

            return comparison_text(comparison, colour=colour)
        case "markdown":
            from skillgraph.runs.report.markdown import comparison_markdown

            return comparison_markdown(comparison)
        case "html":
            from skillgraph.runs.report.html import comparison_page

            return comparison_page(comparison)
        case _:
            from skillgraph.runs.compare_json import comparison_json

            return comparison_json(comparison)


def render_gantt(subject: Run | Flow, *, format: str = "svg") -> str:
    """The Gantt chart of a run, or of a pipeline's planned schedule, as `svg`, `html` or `mermaid`."""
    return draw_gantt(subject, format).text


def draw_gantt(subject: Run | Flow, format: str) -> "Drawing":
    """What `render_gantt` gives, with notes on anything that the format could not hold."""
    from skillgraph.output.picture.formats import Drawing
    from skillgraph.runs.gantt.build import plan_chart, run_chart

    require_format(format, _GANTT_FORMATS)
    if isinstance(subject, Run):
        chart = run_chart(assess(subject))
    elif (subject := with_traits(subject)).traits.has_times:
        from skillgraph.flows.plan import plan

        chart = plan_chart(plan(subject))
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
            from skillgraph.runs.gantt.mermaid import gantt_mermaid

            return gantt_mermaid(chart)
