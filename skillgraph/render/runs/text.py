"""Reports and comparisons for the terminal."""

import unicodedata
from collections.abc import Iterator, Sequence

from skillgraph.analysis.runs.assess import Assessment
from skillgraph.analysis.runs.units import duration
from skillgraph.model.comparison import Comparison, RunSeries
from skillgraph.render.markdown_text import printable_lines
from skillgraph.render.runs import comparison_sheet, sheet
from skillgraph.render.runs.sheet import Cell, Table
from skillgraph.render.runs.words import LOOKS, tally, verdict
from skillgraph.wording import listing, one_line, shorten

_CODES = {"bold": 1, "faint": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "grey": 2}
_WIDEST_CELL = 60
_WIDEST_LAST_CELL = 240
_LINES_OF_ERROR = 12


class _Pen:
    """Makes every piece of text safe for a terminal, and colours it if asked."""

    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def __call__(self, text: str, *styles: str) -> str:
        text = one_line(text)
        codes = ";".join(str(_CODES[style]) for style in styles if style in _CODES)
        return f"\x1b[{codes}m{text}\x1b[0m" if self._colour and codes and text else text

    def section(self, title: str, lines: Sequence[str]) -> list[str]:
        return ["", self(title, "bold"), *(f"  {line}".rstrip() for line in lines)] if lines else []

    def table(self, table: Table) -> list[str]:
        if not table.rows:
            return []
        texts = [table.headers, *map(_row_texts, table.rows)]
        tones = [["faint"] * len(table.headers)]
        tones += ([cell.look.tone if cell.look else "" for cell in row] for row in table.rows)
        widths = [max(map(_columns, column)) for column in zip(*texts, strict=True)]
        lines = []
        for row, row_tones in zip(texts, tones, strict=True):
            cells = []
            for header, text, tone, width in zip(table.headers, row, row_tones, widths, strict=True):
                padding = " " * (width - _columns(text))
                cells.append(
                    padding + self(text, tone) if header in table.numbers else self(text, tone) + padding
                )
            lines.append("  ".join(cells).rstrip())
        return lines


def report_text(assessment: Assessment, *, colour: bool = False) -> str:
    """A run's report: the verdict, then what needs attention, then the figures."""
    pen = _Pen(colour)
    run, look = assessment.run, LOOKS[assessment.run.outcome]
    counts = ", ".join(f"{number:,} {each.word}" for each, number in tally(assessment))
    figures = [f"{label}: {counts if label == 'Steps' else value}" for label, value in sheet.totals(run)]
    path = [run.by_id[each] for each in assessment.critical_path]
    chain = [shorten(s.label, 40) + (f" ({duration(s.seconds)})" if s.seconds else "") for s in path]
    chain[10:-10] = [f"{len(chain) - 20:,} more"] if len(chain) > 21 else chain[10:-10]
    lines = [
        pen(f"{look.symbol} {run.name}: {verdict(assessment)}", "bold", look.tone),
        f"  {pen(' · '.join(figures))}",
        *(f"  {pen(f'{label}: {steps}')}" for label, steps in sheet.leaders(run)),
        f"  {pen(' · '.join(filter(None, [run.path, sheet.dates(run)])), 'faint')}",
        *pen.section("Needs attention", list(_problems(assessment, pen))),
        *pen.section("Advice", [f"- {pen(each.message)}" for each in assessment.advice]),
        *pen.section("Steps", pen.table(sheet.step_table(assessment))),
        *pen.section("Critical path", [pen(" → ".join(chain))] if len(chain) > 1 else []),
        *pen.section("Tokens and cost by model", pen.table(sheet.model_table(assessment))),
        *_sub_runs(assessment, pen),
        *pen.section(
            "Errors that a retry got past",
            [pen(f"{step.label}: {shorten(step.error or '', 200)}") for step in sheet.recovered(assessment)],
        ),
        *pen.section("Notes", [f"- {pen(note)}" for note in sheet.notes(assessment)]),
    ]
    for step, output in sheet.outputs(assessment):
        lines += pen.section(f"Output of {step.label}", printable_lines(output))
    return "\n".join(lines) + "\n"


def comparison_text(comparison: Comparison, *, colour: bool = False) -> str:
    """Each pipeline's runs, under the sentence that says how the newest compares."""
    pen = _Pen(colour)
    return "\n".join("\n".join(_series(series, pen)) + "\n" for series in comparison.pipelines)


def _series(series: RunSeries, pen: _Pen) -> list[str]:
    return [
        pen(f"{series.name}: {comparison_sheet.headline(series)}", "bold"),
        *filter(None, [pen(comparison_sheet.explanation(series))]),
        *(f"  {pen(f'! {each}', 'yellow')}" for each in comparison_sheet.cautions(series)),
        *pen.section("Runs, newest first", pen.table(comparison_sheet.run_table(series))),
        *pen.section("Steps that changed", pen.table(comparison_sheet.change_table(series))),
        "",
        *(pen(note, "faint") for note in comparison_sheet.footnotes(series)),
    ]


def _problems(assessment: Assessment, pen: _Pen) -> Iterator[str]:
    for step, step_id, look, what, lists in sheet.passages(assessment):
        aside = f" ({step_id})" if step_id else ""
        yield pen(f"{look.symbol} {step.label}{aside} {what}", look.tone)
        error = printable_lines(step.error or "")
        # A traceback says what went wrong at its end.
        if len(error) > _LINES_OF_ERROR:
            error[3:-8] = [f"… {len(error) - 11:,} more lines, which the other formats give"]
        yield from (f"  │ {line}" for line in error)
        for lead, steps in lists:
            yield "  " + pen(f"{lead}: {listing([shorten(each.label, 60) for each in steps], 100)}")


def _sub_runs(assessment: Assessment, pen: _Pen) -> Iterator[str]:
    for step, inner in sheet.sub_runs(assessment):
        title = f"Sub-pipeline of {step.label}, {inner.run.name}: {verdict(inner)}"
        yield from pen.section(title, [*_problems(inner, pen), *pen.table(sheet.step_table(inner))])


def _row_texts(row: Sequence[Cell]) -> list[str]:
    """The last cell pushes no other aside, so it can be longer."""
    return [*(_cell_text(cell, _WIDEST_CELL) for cell in row[:-1]), _cell_text(row[-1], _WIDEST_LAST_CELL)]


def _cell_text(cell: Cell, widest: int) -> str:
    text = str(cell.look) if cell.look else shorten(cell.text, widest)
    return "↳ " * cell.depth + text + (f" ({shorten(cell.aside, 30)})" if cell.aside else "")


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in shown)
