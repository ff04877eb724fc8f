"""Reports and comparisons as Markdown, with pictures in Mermaid, for a pull request or an issue."""

from collections.abc import Iterable, Iterator, Sequence

from skillgraph.model.finding import Finding
from skillgraph.output.markdown import code, escape, fence, table
from skillgraph.output.picture.formats import draw
from skillgraph.runs.assess import Assessment
from skillgraph.runs.comparison import Comparison
from skillgraph.runs.gantt.conversation import chart_of
from skillgraph.runs.gantt.mermaid import gantt_mermaid
from skillgraph.runs.report import comparison_sheet, sheet
from skillgraph.runs.report.comparison_sheet import cause_tables
from skillgraph.runs.report.picture import report_picture
from skillgraph.runs.report.table import Cell, Table
from skillgraph.runs.words import LOOKS, verdict
from skillgraph.wording import shorten


def report_markdown(assessment: Assessment) -> str:
    """A run's report."""
    run, totals = assessment.run, sheet.totals(assessment.run)
    recovered = (
        f"**{escape(step.label)}**: {escape(shorten(step.error or '', 300))}"
        for step in sheet.recovered(assessment)
    )
    blocks = [
        f"# {escape(run.name)}",
        f"**{LOOKS[run.outcome].symbol} {escape(verdict(assessment))}**",
        " · ".join(f"{label}: **{escape(value)}**" for label, value, _ in totals),
        *(escape(f"{labels}: {caveat}") for labels, caveat in sheet.caveats(totals)),
        *_bullets(
            escape(f"{label}: {steps}" + f". {caveat}" * bool(caveat))
            for label, steps, caveat in sheet.leaders(run)
        ),
        " · ".join(filter(None, [code(sheet.file_name(run.path)), sheet.dates(run)])),
        *_section("Needs attention", _problems(assessment)),
        *_section("Advice", _bullets(escape(each.message) for each in assessment.advice)),
        *_section("Flow", [fence(draw(report_picture(assessment), "mermaid").text, "mermaid")]),
        *_section("Timeline", _timeline(assessment)),
        *_section("Steps", markdown_table(sheet.step_table(assessment))),
        *_section(sheet.model_title(run), markdown_table(sheet.model_table(assessment))),
        *_sub_runs(assessment),
        *_section("Errors that a retry got past", _bullets(recovered)),
        *_section("Notes", _bullets(map(escape, sheet.notes(assessment)))),
        *_findings(run.findings),
        *_section(
            "Outputs",
            (
                f"### {escape(step.label)}\n\n{fence(text, 'json')}"
                for step, text in sheet.outputs(assessment)
            ),
        ),
    ]
    return "\n\n".join(blocks) + "\n"


def comparison_markdown(comparison: Comparison) -> str:
    """Each pipeline's runs."""
    blocks = ["# Runs compared"]
    for series in comparison.pipelines:
        changes = markdown_table(comparison_sheet.change_table(series))
        blocks += [
            f"## {escape(series.name)}",
            " ".join(
                [f"**{escape(comparison_sheet.headline(series))}**", *comparison_sheet.cautions(series)]
            ),
            *map(escape, comparison_sheet.explanations(series)),
            *(
                block
                for title, parts in cause_tables(series)
                for block in (f"### {title}", *markdown_table(parts))
            ),
            "### Runs, newest first",
            *markdown_table(comparison_sheet.run_table(series)),
            *(["### Steps that changed", *changes] if changes else []),
            escape(" ".join(comparison_sheet.footnotes(series))),
        ]
    return "\n\n".join([*blocks, *_findings(comparison.findings)]) + "\n"


def _section(title: str, blocks: Iterable[str]) -> list[str]:
    content = list(blocks)
    return [f"## {title}", *content] if content else []


def _bullets(items: Iterable[str]) -> list[str]:
    text = "\n".join(f"- {item}" for item in items)
    return [text] if text else []


def _findings(findings: Sequence[Finding]) -> list[str]:
    return _section(
        "Faults in the files",
        _bullets(f"{code(f.place)}: {escape(f.message)}" for f in sheet.shareable(findings)),
    )


def _timeline(assessment: Assessment) -> list[str]:
    chart = chart_of(assessment)
    if not any(row.mark for row in chart.rows):
        return []
    drawing = gantt_mermaid(chart)
    key = chart.notes if assessment.run.conversation else ["★ marks the critical path."]
    return [fence(drawing.text, "mermaid"), " ".join([*key, *drawing.notes])]


def _problems(assessment: Assessment) -> Iterator[str]:
    for step, step_id, look, what, lists in sheet.passages(assessment):
        aside = f" ({code(step_id)})" if step_id else ""
        yield f"### {look.symbol} {escape(step.label)}{aside} {escape(what)}"
        if step.error:
            yield fence(step.error)
        for lead, steps in lists:
            yield f"{lead}: {', '.join(escape(shorten(each.label, 100)) for each in steps)}"


def _sub_runs(assessment: Assessment) -> Iterator[str]:
    for step, inner in sheet.sub_runs(assessment):
        blocks = [escape(verdict(inner)), *markdown_table(sheet.step_table(inner)), *_problems(inner)]
        yield from _section(escape(f"Sub-pipeline of {step.label}: {inner.run.name}"), blocks)


def markdown_table(source: Table) -> list[str]:
    right = [index for index, header in enumerate(source.headers) if header in source.numbers]
    rows = [[_cell(cell) for cell in row] for row in source.rows]
    return [table(source.headers, rows, right=right)] if rows else []


def _cell(cell: Cell) -> str:
    text = "↳ " * cell.depth + escape(str(cell.look) if cell.look else cell.text)
    return f"{text} {code(cell.aside)}" if cell.aside else text
