"""Findings for reading in a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from skillgraph.model.finding import SEVERITIES, Finding, Severity
from skillgraph.render.terminal import Painter, Style, painter
from skillgraph.wording import count

_STYLES: dict[Severity, Style] = {"error": "red", "warning": "yellow", "info": "blue"}


def findings_text(findings: Sequence[Finding], checked: str, *, colour: bool, verbose: bool) -> str:
    """Each finding from `path:line`, which editors can open, then a count. `checked` says what was read."""
    paint = painter(colour)
    shown = shown_findings(findings, verbose=verbose)
    lines = [line for finding in shown for line in finding_lines(finding, paint)]
    summary = paint(verdict(shown, checked), "bold" if shown else "green")
    if hidden := len(findings) - len(shown):
        summary += " " + paint(f"-V shows {count(hidden, 'note')}.", "dim")
    return "\n".join([*lines, *([""] if lines else []), summary]) + "\n"


def shown_findings(findings: Iterable[Finding], *, verbose: bool) -> list[Finding]:
    return [finding for finding in findings if verbose or finding.severity != "info"]


def finding_lines(finding: Finding, paint: Painter) -> list[str]:
    place, severity = paint(finding.place, "bold"), paint(finding.severity, _STYLES[finding.severity])
    first = f"{place}: {severity}: {paint(finding.message, '')} {paint(f'[{finding.code}]', 'dim')}"
    return [first, f"    {paint(finding.suggestion, '')}"] if finding.suggestion else [first]


def verdict(findings: Iterable[Finding], checked: str) -> str:
    return f"{tally(findings) or 'No errors or warnings'} in {checked}."


def tally(findings: Iterable[Finding]) -> str:
    """`2 errors, 1 warning`, or nothing."""
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(
        count(counts[each], "note" if each == "info" else each) for each in SEVERITIES if counts[each]
    )
