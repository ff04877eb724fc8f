"""Reports, Gantt charts and comparisons as HTML: parts for the site's pages, and whole files.

A page that holds these parts includes base.css, `picture_css()`, viewer.css and run.css. All can be read
with no script.
"""

import hashlib
from base64 import b64encode
from collections.abc import Callable, Container, Sequence
from typing import Any

from markupsafe import Markup

from skillgraph.model.finding import Finding
from skillgraph.output.picture.svg import picture_css
from skillgraph.output.picture.viewer import View, view_of
from skillgraph.output.templates import Overrides, asset_text, environment, reporting_faults
from skillgraph.output.units import UNKNOWN, duration, moment
from skillgraph.runs import words
from skillgraph.runs.assess import Assessment, assess
from skillgraph.runs.compare import record_of, sort_time
from skillgraph.runs.comparison import Comparison, RunSeries
from skillgraph.runs.gantt import svg
from skillgraph.runs.gantt.chart import Chart
from skillgraph.runs.gantt.conversation import chart_of
from skillgraph.runs.gantt.layout import NameFitter, sections_of, ticks
from skillgraph.runs.report import comparison_sheet, sheet
from skillgraph.runs.report.comparison_sheet import RunLink, cause_tables, cost_explanation, time_explanation
from skillgraph.runs.report.picture import report_picture, step_to_open_on
from skillgraph.runs.report.table import Cell, Table, table_of
from skillgraph.runs.run import Run
from skillgraph.runs.words import LOOKS, Look, at_least, cost_text
from skillgraph.wording import one_line, printable

_MOST_TREND_BARS = 30
_MOST_JUMPS = 5

_UNREADABLE = Look("?", "unreadable", "yellow")


def report_body(run: Run, *, overrides: Overrides | None = None) -> Markup:
    """All of a run's report below the page's title."""
    assessment = assess(run)
    return _report(assessment, _flow_view(assessment), overrides)


def _flow_view(assessment: Assessment) -> View:
    return view_of(report_picture(assessment), step_to_open_on(assessment))


def _report(assessment: Assessment, flow: View, overrides: Overrides | None) -> Markup:
    run, chart = assessment.run, chart_of(assessment)
    totals, leaders = sheet.totals(run), sheet.leaders(run)
    return macro("report", overrides)(
        _report_parts(assessment)
        | {
            "look": words.LOOKS[run.outcome],
            "error": sheet.first_error(assessment),
            "totals": [(label, value) for label, value, _ in totals],
            "caveats": sheet.caveats(totals),
            "leaders": [(label, steps) for label, steps, _ in leaders],
            "leader_caveats": {label: caveat for label, _, caveat in leaders},
            "tally": words.tally(assessment),
            "file": sheet.file_name(run.path),
            "findings": sheet.shareable(run.findings),
            "dates": sheet.dates(run),
            "advice": assessment.advice,
            "flow": flow.svg,  # For a user's own run/report.html.
            "viewer": flow,
            "gantt": gantt_figure(chart, overrides=overrides) if any(r.mark for r in chart.rows) else None,
            "models": sheet.model_table(assessment),
            "models_title": sheet.model_title(run),
            "inner": [(step, _report_parts(inner)) for step, inner in sheet.sub_runs(assessment)],
            "recovered": sheet.recovered(assessment),
            "notes": sheet.notes(assessment),
            "outputs": list(sheet.outputs(assessment)),
        }
    )


def gantt_figure(chart: Chart, *, overrides: Overrides | None = None) -> Markup:
    """A chart with its legend and notes, and no heading."""
    sections, notes = sections_of(chart)
    whole, width = svg.Scale(chart.length or 1), svg.names_width(chart)
    fitter = NameFitter(row.label for row in chart.rows)
    drawn = []
    for section in sections:
        scale = svg.Scale(section.length, start=section.start)
        drawn.append(
            {
                "height": len(section.rows) * svg.ROW,
                "names": Markup(svg.names(section, width, fitter, for_page=True)),
                "axis": Markup(svg.axis(scale)),
                "plot": Markup(svg.plot(chart, section, scale)),
                "figures": Markup(svg.figures(section)),
            }
        )
    jumps = [
        (row, number)
        for tone in ("red", "blue", "yellow")
        for number, section in enumerate(sections, 1)
        for row in section.rows
        if row.is_trouble and row.look.tone == tone
    ]
    return macro("gantt", overrides)(
        chart,
        {
            "sections": drawn,
            "jumps": jumps[:_MOST_JUMPS],
            "names_width": width,
            "axis": Markup(svg.axis(whole)),
            "overview": Markup(svg.overview(chart, whole)) if len(sections) > 1 else None,
            "overview_height": svg.OVERVIEW,
            "legend": [(Markup(swatch), meaning) for swatch, meaning in svg.legend(chart)],
            "notes": [*chart.notes, *notes],
        },
    )


def trend_chart(
    series: RunSeries, link: RunLink | None = None, *, overrides: Overrides | None = None
) -> Markup:
    """A bar for the time of each recent run, with no heading. Empty unless two runs have a time."""
    runs = series.runs[-_MOST_TREND_BARS:]
    times = [run.seconds(series.measure) for run in runs]
    if sum(seconds is not None for seconds in times) < 2:
        return Markup()
    top = max(*(seconds or 0 for seconds in times), series.median or 0) or 1
    bars = [
        {
            "look": comparison_sheet.record_look(run),
            "time": duration(seconds),
            "height": (seconds or 0) / top * 100,
            "when": moment(run.when),
            "day": run.when.strftime("%m-%d") if run.when else "",
            "clock": run.when.strftime("%H:%M") if run.when else "",
            "href": link(run.run) if link and run.run else None,
        }
        for run, seconds in zip(runs, times, strict=True)
    ]
    marks = ticks(top)
    levels = [(seconds / top * 100, label) for seconds, label in marks[:: 2 if len(marks) > 5 else 1]]
    has_median = series.median is not None and series.median_of > 1
    median = ((series.median or 0) / top * 100, duration(series.median)) if has_median else None
    return macro("trend", overrides)(series, bars, levels, median)


def series_section(
    series: RunSeries,
    link: RunLink | None = None,
    *,
    title: str = "Runs",
    anchor: str = "runs",
    overrides: Overrides | None = None,
) -> Markup:
    """A pipeline's runs under an h2: how the newest compares, the trend, the list, and the changed steps.

    `link` gives the address of a run's report.
    """
    return macro("series", overrides)(
        {
            "title": one_line(title),
            "anchor": anchor,
            "headline": comparison_sheet.headline(series),
            "cautions": comparison_sheet.cautions(series),
            "trend": trend_chart(series, link, overrides=overrides),
            "runs": comparison_sheet.run_table(series, link, files=link is None),
            "explanation": time_explanation(series),
            "cost": " ".join(
                filter(None, [comparison_sheet.cost_headline(series), cost_explanation(series)])
            ),
            "causes": cause_tables(series),
            "changes": comparison_sheet.change_table(series),
            "notes": list(comparison_sheet.footnotes(series)),
        }
    )


def run_list(
    runs: Sequence[Run],
    link: RunLink | None = None,
    *,
    earlier_saves: Container[str] = (),
    unreadable: Sequence[Finding] = (),
    sortable: bool = False,
    overrides: Overrides | None = None,
) -> Markup:
    """A table of runs of any pipelines, in the order given, with no heading."""
    table = run_list_table(runs, link, earlier_saves, unreadable)
    return macro("table", overrides)(table._replace(sortable=sortable), "Runs")


def report_page(run: Run) -> str:
    """A run's report as one file that loads nothing."""
    assessment = assess(run)
    flow = _flow_view(assessment)
    script = _viewer_script() if flow.is_large else ""
    return whole_page(
        run.name,
        "Report" if run.conversation else "Run report",
        _report(assessment, flow, None),
        script=script,
    )


def gantt_page(chart: Chart) -> str:
    """A chart as one file that loads nothing."""
    return whole_page(chart.title, "Gantt chart", gantt_figure(chart), chart.subtitle)


def comparison_page(comparison: Comparison) -> str:
    """A comparison as one file that loads nothing."""
    sections = [
        series_section(series, title=series.name, anchor=f"runs-{number}")
        for number, series in enumerate(comparison.pipelines, 1)
    ]
    findings = macro("findings", None)(sheet.shareable(comparison.findings))
    return whole_page("Runs compared", "", Markup().join([*sections, findings]))


def _report_parts(assessment: Assessment) -> dict[str, Any]:
    """What a report shows both of a run and of each of its sub-pipelines."""
    return {
        "run": assessment.run,
        "verdict": words.verdict(assessment),
        "passages": list(sheet.passages(assessment)),
        "steps": sheet.step_table(assessment),
    }


def macro(name: str, overrides: Overrides | None) -> Callable[..., Markup]:
    """The macro of a name in `run/NAME.html`."""

    @reporting_faults(overrides)
    def call(*arguments: object) -> Markup:
        found = getattr(environment(overrides).get_template(f"run/{name}.html").module, name)
        # Ids, paths and messages come from files, and HTML has no way to write a control character.
        return Markup(printable(found(*arguments)))

    return call


def _viewer_script() -> str:
    return "window.skillgraph = {};\n" + asset_text("viewport.js") + asset_text("viewer.js")


def whole_page(title: str, kind: str, body: Markup, lead: str = "", script: str = "") -> str:
    css = Markup(asset_text("base.css") + picture_css() + asset_text("viewer.css") + asset_text("run.css"))
    template = environment().get_template("run/page.html")
    return template.render(
        title=one_line(title),
        kind=kind,
        lead=one_line(lead),
        css=css,
        body=body,
        script=Markup(script),
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def run_list_table(
    runs: Sequence[Run], link: RunLink | None, earlier_saves: Container[str], unreadable: Sequence[Finding]
) -> Table:
    """A row for each file. Those that cannot be read come first, as one may be the newest run."""
    rows: list[list[Cell | str]] = [
        [
            Cell(finding.place, note=finding.message),
            Cell(_UNREADABLE.word, _UNREADABLE),
            *[UNKNOWN] * 3,
        ]
        for finding in unreadable
    ]
    for run in runs:
        record = record_of(run)
        note = run.path + ", an earlier save" * (run.path in earlier_saves)
        rows.append(
            [
                Cell(run.name, href=link(run) if link else None, note=note),
                Cell(LOOKS[run.outcome].word, LOOKS[run.outcome]),
                Cell(moment(record.when), order=sort_time(record.when).timestamp() if record.when else None),
                Cell(duration(record.wall), order=record.wall),
                Cell(
                    at_least(cost_text(run.cost, run.estimated), "cost" in record.incomplete), order=run.cost
                ),
            ]
        )
    return table_of(("Run", "Outcome", "Started", "Time", "Cost"), rows, ("Started", "Time", "Cost"))
