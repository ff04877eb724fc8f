"""Findings for reading in a terminal."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from skillgraph.model.finding import SEVERITIES, Finding, Severity
from skillgraph.output.terminal import Painter, Style, painter
from skillgraph.wording import count

_STYLES: dict[Severity, Style] = {"error": "red", "warning": "yellow", "info": "blue"}
_MOST_PLACES = 12


def findings_text(
    findings: Sequence[Finding], checked: str, *, colour: bool, verbose: bool, external: Sequence[str] = ()
) -> str:
    """Each cause once, from `path:line`, which editors can open, then a count.

    `checked` says what was read, and `external` is what the config lists already.
    """
    paint = painter(colour)
    shown = shown_findings(findings, verbose=verbose)
    lines = list(lines_by_cause(shown, paint, verbose=verbose))
    summary = paint(verdict(shown, checked), "bold" if shown else "green")
    if hidden := len(findings) - len(shown):
        summary += " " + paint(f"-V shows {count(hidden, 'note')}.", "dim")
    return (
        "\n".join([*lines, *([""] if lines else []), summary, *_config_lines(shown, external, paint)]) + "\n"
    )


def shown_findings(findings: Iterable[Finding], *, verbose: bool) -> list[Finding]:
    return [finding for finding in findings if verbose or finding.severity != "info"]


def lines_by_cause(findings: Iterable[Finding], paint: Painter, *, verbose: bool) -> Iterator[str]:
    """Findings with one cause stand together: the first in full, and the others' places under it."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.code, finding.severity, finding.cause or finding.message), []).append(
            finding
        )
    for first, *others in groups.values():
        yield from finding_lines(first, paint)
        if others:
            differs = any(each.message != first.message for each in others)
            cause = f" {first.cause}" if differs else ""
            yield "    " + paint(f"The same in {count(len(others), 'more place')}.{cause}", "dim")
        for finding in others if verbose else others[:_MOST_PLACES]:
            subject = finding.subject if finding.message != first.message else None
            yield f"      {paint(finding.place, '')}  {paint(subject or '', 'dim')}".rstrip()
        if not verbose and others[_MOST_PLACES:]:
            yield "      " + paint(f"and {len(others) - _MOST_PLACES:,} more (-V shows all)", "dim")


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


def _config_lines(findings: Iterable[Finding], external: Sequence[str], paint: Painter) -> list[str]:
    names = sorted({finding.external for finding in findings if finding.external})
    if not names:
        return []
    line = f"external = {json.dumps([*external, *names], ensure_ascii=False)}"
    return [
        "",
        "If these names come from elsewhere, put this at the top of skillgraph.toml:",
        paint(line, ""),
    ]
