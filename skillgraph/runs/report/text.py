"""Reports and comparisons for the terminal."""

from collections.abc import Iterator, Sequence

from skillgraph.output.markdown import printable_lines
from skillgraph.output.terminal import Painter, Style, painter, table
from skillgraph.runs.assess import Assessment
from skillgraph.runs.comparison import Comparison, RunSeries
from skillgraph.runs.report import comparison_sheet, sheet
from skillgraph.runs.report.comparison_sheet import cause_tables
from skillgraph.runs.report.table import Cell, Figure, Table
from skillgraph.runs.run import timing_text
from skillgraph.runs.words import LOOKS, Look, tally, verdict
from skillgraph.wording import listing, one_line, shorten

_STYLES: dict[str, Style] = {
    "red": "red",
    "green": "green",
    "yellow": "yellow",
    "blue": "blue",
    "grey": "dim",
}
_WIDEST_CELL = 72  # A Codex transcript's name fits whole.
_WIDEST_LAST_CELL = 240
_LINES_OF_ERROR = 12


def report_text(assessment: Assessment, *, colour: bool = False) -> str:
    """A run's report: the verdict, then what needs attention, then the figures."""
    paint = painter(colour)
    run, look = assessment.run, LOOKS[assessment.run.outcome]
    counts = ", ".join(f"{number:,} {each.word}" for each, number in tally(assessment))
    totals = sheet.totals(run)
    figures = [f"{label}: {counts if label == 'Steps' else value}" for label, value, _ in totals]
    path = [run.by_id[each] for each in assessment.critical_path]
    chain = [
        shorten(step.label, 40) + (f" ({timing_text(timing)})" if timing and timing.seconds else "")
        for step, timing in zip(path, map(run.timing, path), strict=True)
    ]
    chain[10:-10] = [f"{len(chain) - 20:,} more"] if len(chain) > 21 else chain[10:-10]
    lines = [
        paint(f"{look.symbol} {run.name}: {verdict(assessment)}", _style(look) or "bold"),
        f"  {one_line(' · '.join(figures))}",
        *(f"    {paint(f'{labels}: {caveat}', 'dim')}" for labels, caveat in sheet.caveats(totals)),
        *_leaders(sheet.leaders(run), paint),
        f"  {paint(' · '.join(filter(None, [run.path, sheet.dates(run)])), 'dim')}",
        *_section(paint, "Needs attention", list(_problems(assessment, paint))),
        *_section(paint, "Advice", [f"- {one_line(each.message)}" for each in assessment.advice]),
        *_section(paint, "Steps", text_table(paint, sheet.step_table(assessment))),
        *_section(paint, "Critical path", [one_line(" → ".join(chain))] if len(chain) > 1 else []),
        *_section(paint, sheet.model_title(run), text_table(paint, sheet.model_table(assessment))),
        *_sub_runs(assessment, paint),
        *_section(
            paint,
            "Errors that a retry got past",
            [
                one_line(f"{step.label}: {shorten(step.error or '', 200)}")
                for step in sheet.recovered(assessment)
            ],
        ),
        *_section(paint, "Notes", [f"- {one_line(note)}" for note in sheet.notes(assessment)]),
    ]
    for step, output in sheet.outputs(assessment):
        lines += _section(paint, f"Output of {step.label}", printable_lines(output))
    return "\n".join(lines) + "\n"


def comparison_text(comparison: Comparison, *, colour: bool = False) -> str:
    """Each pipeline's runs, under the sentence that says how the newest compares."""
    paint = painter(colour)
    return "\n".join("\n".join(_series(series, paint)) + "\n" for series in comparison.pipelines)


def _leaders(rankings: Sequence[Figure], paint: Painter) -> Iterator[str]:
    for label, steps, caveat in rankings:
        yield f"  {one_line(f'{label}: {steps}')}"
        if caveat:
            yield f"    {paint(caveat, 'dim')}"


def _series(series: RunSeries, paint: Painter) -> list[str]:
    return [
        paint(f"{series.name}: {comparison_sheet.headline(series)}", "bold"),
        *(f"  {paint(f'! {each}', 'yellow')}" for each in comparison_sheet.cautions(series)),
        *map(one_line, comparison_sheet.explanations(series)),
        *(
            line
            for title, parts in cause_tables(series)
            for line in _section(paint, title, text_table(paint, parts))
        ),
        *_section(paint, "Runs, newest first", text_table(paint, comparison_sheet.run_table(series))),
        *_section(paint, "Steps that changed", text_table(paint, comparison_sheet.change_table(series))),
        "",
        *(paint(note, "dim") for note in comparison_sheet.footnotes(series)),
    ]


def _problems(assessment: Assessment, paint: Painter) -> Iterator[str]:
    for step, step_id, look, what, lists in sheet.passages(assessment):
        aside = f" ({step_id})" if step_id else ""
        yield paint(f"{look.symbol} {step.label}{aside} {what}", _style(look))
        error = printable_lines(step.error or "")
        # A traceback says what went wrong at its end.
        if len(error) > _LINES_OF_ERROR:
            error[3:-8] = [f"… {len(error) - 11:,} more lines, which the other formats give"]
        yield from (f"  │ {line}" for line in error)
        for lead, steps in lists:
            yield "  " + one_line(f"{lead}: {listing([shorten(each.label, 60) for each in steps], 100)}")


def _sub_runs(assessment: Assessment, paint: Painter) -> Iterator[str]:
    for step, inner in sheet.sub_runs(assessment):
        title = f"Sub-pipeline of {step.label}, {inner.run.name}: {verdict(inner)}"
        yield from _section(
            paint, title, [*_problems(inner, paint), *text_table(paint, sheet.step_table(inner))]
        )


def _section(paint: Painter, title: str, lines: Sequence[str]) -> list[str]:
    return ["", paint(title, "bold"), *(f"  {line}".rstrip() for line in lines)] if lines else []


def text_table(paint: Painter, source: Table) -> list[str]:
    headers = [paint(header, "dim") for header in source.headers]
    rows = [
        [paint(text, _style(cell.look)) for cell, text in zip(row, _row_texts(row), strict=True)]
        for row in source.rows
    ]
    numbers = [index for index, header in enumerate(source.headers) if header in source.numbers]
    return table([headers, *rows], right=numbers) if rows else []


def _style(look: Look | None) -> Style:
    return _STYLES.get(look.tone, "") if look else ""


def _row_texts(row: Sequence[Cell]) -> list[str]:
    """The last cell pushes no other aside, so it can be longer."""
    return [*(_cell_text(cell, _WIDEST_CELL) for cell in row[:-1]), _cell_text(row[-1], _WIDEST_LAST_CELL)]


def _cell_text(cell: Cell, widest: int) -> str:
    text = str(cell.look) if cell.look else shorten(cell.text, widest)
    return "↳ " * cell.depth + text + (f" ({shorten(cell.aside, 40)})" if cell.aside else "")
