"""Findings as GitHub Actions workflow commands, which show on the lines of a pull request."""

from collections.abc import Sequence

from skillgraph.checks.text import verdict
from skillgraph.model.finding import SEVERITIES, Finding
from skillgraph.wording import one_line, printable

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C", "\t": " "})


def findings_github(findings: Sequence[Finding], checked: str) -> str:
    """One command for each finding, whose path counts from the repository's top, then a count for the log.

    Errors come first, as GitHub shows only so many.
    """
    lines = []
    for finding in sorted(findings, key=lambda each: SEVERITIES.index(each.severity)):
        line = f",line={finding.line}" if finding.line else ""
        properties = f"file={printable(finding.path.translate(_IN_PROPERTY))}{line},title={finding.code}"
        message = one_line(f"{finding.message} {finding.suggestion or ''}").translate(_IN_MESSAGE)
        lines.append(f"::{_COMMANDS[finding.severity]} {properties}::{message}\n")
    return "".join(lines) + one_line(verdict(findings, checked)) + "\n"
