"""Findings as text for a terminal, JSON, GitHub Actions commands and SARIF."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from skillgraph._version import __version__
from skillgraph.checks.causes import Cause, by_cause
from skillgraph.model.finding import SEVERITIES, Finding, Severity
from skillgraph.model.rules import all_rules
from skillgraph.output.json import FINDING, INTEGER, array, envelope, finding_data, present, record
from skillgraph.output.terminal import Painter, Style, painter
from skillgraph.wording import count, listing, one_line, printable

_STYLES: dict[Severity, Style] = {"error": "red", "warning": "yellow", "info": "blue"}
_MOST_PLACES = 12
_CAUSE = FINDING | {"properties": FINDING["properties"] | {"count": INTEGER, "places": array(FINDING)}}
SCHEMA = record({"findings": array(_CAUSE), "counts": record(dict.fromkeys(SEVERITIES, INTEGER))})
_GITHUB_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SARIF_RESULTS, _SARIF_ZIPPED_BYTES = 25_000, 9_500_000
_SARIF_PLACES = 100
_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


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
    if hidden := 0 if verbose else len(by_cause(each for each in findings if each.severity == "info")):
        summary += " " + paint(f"-V shows {count(hidden, 'note')}.", "dim")
    return (
        "\n".join([*lines, *([""] if lines else []), summary, *_config_lines(shown, external, paint)]) + "\n"
    )


def shown_findings(findings: Iterable[Finding], *, verbose: bool) -> list[Finding]:
    return [finding for finding in findings if verbose or finding.severity != "info"]


def lines_by_cause(findings: Iterable[Finding], paint: Painter, *, verbose: bool) -> Iterator[str]:
    """Each cause in full, with its other places under it. Those that read alike stand together too."""
    groups: dict[object, list[Cause]] = {}
    for cause in by_cause(findings):
        first = cause.finding
        groups.setdefault((first.code, first.severity, first.cause or first.message), []).append(cause)
    for cause, *alike in groups.values():
        first, others = cause.finding, [*cause.others, *(each for other in alike for each in other.places)]
        yield from finding_lines(first, paint)
        if others:
            yield "    " + paint(_elsewhere(cause, others), "dim")
        for finding in others if verbose else others[:_MOST_PLACES]:
            subject = finding.subject if finding.message != first.message else None
            yield f"      {paint(finding.place, '')}  {paint(subject or '', 'dim')}".rstrip()
        if not verbose and others[_MOST_PLACES:]:
            yield "      " + paint(f"and {len(others) - _MOST_PLACES:,} more (-V shows all)", "dim")


def _elsewhere(cause: Cause, others: Sequence[Finding]) -> str:
    first = cause.finding
    if first is not cause.places[0]:
        return f"It shows in {count(len(others), 'place')}."
    differs = any(each.message != first.message for each in others)
    return f"The same in {count(len(others), 'more place')}." + f" {first.cause}" * differs


def _in_one_line(cause: Cause) -> str:
    """The message, the advice and the other places."""
    words = [cause.finding.message, cause.finding.suggestion or ""]
    if others := cause.others:
        words += [_elsewhere(cause, others), f"See {listing([each.place for each in others], _MOST_PLACES)}."]
    return one_line(" ".join(words))


def finding_lines(finding: Finding, paint: Painter) -> list[str]:
    place, severity = paint(finding.place, "bold"), paint(finding.severity, _STYLES[finding.severity])
    first = f"{place}: {severity}: {paint(finding.message, '')} {paint(f'[{finding.code}]', 'dim')}"
    return [first, f"    {paint(finding.suggestion, '')}"] if finding.suggestion else [first]


def verdict(findings: Iterable[Finding], checked: str) -> str:
    return f"{tally(findings) or 'No errors or warnings'} in {checked}."


def tally(findings: Iterable[Finding]) -> str:
    """`2 errors, 1 warning`, or nothing. It counts causes."""
    counts = Counter(cause.finding.severity for cause in by_cause(findings))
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


def check_json(findings: Sequence[Finding]) -> str:
    causes = by_cause(findings)
    counts = Counter(cause.finding.severity for cause in causes)
    data = {"findings": [*map(_cause_data, causes)], "counts": {each: counts[each] for each in SEVERITIES}}
    return envelope("skills.check", data)


def _cause_data(cause: Cause) -> dict[str, Any]:
    places = [*map(finding_data, cause.places)] if cause.others else None
    return {**finding_data(cause.finding), **present(count=len(cause.places), places=places)}


_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C", "\t": " "})


def findings_github(findings: Sequence[Finding], checked: str) -> str:
    """A GitHub Actions command for each cause, then a count for the log.

    Paths count from the repository's top. Errors come first, as GitHub shows only so many.
    """
    lines = []
    for cause in sorted(by_cause(findings), key=_gravity):
        finding = cause.finding
        line = f",line={finding.line}" if finding.line else ""
        properties = f"file={printable(finding.path.translate(_IN_PROPERTY))}{line},title={finding.code}"
        message = _in_one_line(cause).translate(_IN_MESSAGE)
        lines.append(f"::{_GITHUB_COMMANDS[finding.severity]} {properties}::{message}\n")
    return "".join(lines) + one_line(verdict(findings, checked)) + "\n"


def findings_sarif(findings: Sequence[Finding]) -> str:
    """SARIF 2.1.0, with the rules that were broken. The findings' paths count from the repository's top.

    GitHub refuses a whole file that is past its limits, so then only the gravest findings are kept.
    """
    most, causes = _SARIF_RESULTS, by_cause(findings)
    while True:
        kept = sorted(causes, key=_gravity)[:most] if len(causes) > most else causes
        text = _sarif(kept, left_out=len(causes) - len(kept))
        if len(zlib.compress(text.encode())) < _SARIF_ZIPPED_BYTES:
            return text
        most = len(kept) // 2


def _gravity(cause: Cause) -> int:
    return SEVERITIES.index(cause.finding.severity)


def _sarif(causes: Sequence[Cause], left_out: int) -> str:
    indexes = {code: index for index, code in enumerate(sorted({each.finding.code for each in causes}))}
    driver = {"name": "skillgraph", "version": __version__, "rules": [_sarif_rule(code) for code in indexes]}
    run: dict[str, Any] = {
        "tool": {"driver": driver},
        "results": [_sarif_result(each, indexes[each.finding.code]) for each in causes],
    }
    if left_out:
        text = f"Left out to stay within GitHub's limits: {count(left_out, 'finding')}. --json gives all."
        notes = [{"level": "warning", "message": {"text": text}}]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notes}]
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _sarif_rule(code: str) -> dict[str, Any]:
    rule = all_rules()[code]
    advice = f"{rule.summary} To change its severity, list {code} under [check.severity] in skillgraph.toml."
    return {
        "id": code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": advice},
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
    }


def _sarif_location(finding: Finding) -> dict[str, Any]:
    file = {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    # GitHub shows no result without a line.
    return {"physicalLocation": {"artifactLocation": file, "region": {"startLine": finding.line or 1}}}


def _sarif_result(cause: Cause, rule_index: int) -> dict[str, Any]:
    finding, text = cause.finding, _in_one_line(cause)
    related = [{"id": n, **_sarif_location(each)} for n, each in enumerate(cause.others[:_SARIF_PLACES], 1)]
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": _SARIF_LEVELS[finding.severity],
        # In a message, `{0}` is a placeholder and `[text](target)` a link.
        "message": {
            "text": re.sub(r"\{\d+\}", r"{\g<0>}", re.sub(r"\[([^\[\]]*)\](?=\()", r"\\[\1\\]", text))
        },
        "locations": [_sarif_location(finding)],
        **({"occurrenceCount": len(cause.places), "relatedLocations": related} if related else {}),
    }
