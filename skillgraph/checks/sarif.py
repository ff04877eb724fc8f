"""Findings as SARIF 2.1.0, which code scanning services and editors read."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from skillgraph._version import __version__
from skillgraph.model.finding import Finding
from skillgraph.model.rules import all_rules
from skillgraph.wording import one_line

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def findings_sarif(findings: Sequence[Finding]) -> str:
    """One run with the rules that were broken. The findings' paths count from the repository's top."""
    indexes = {code: index for index, code in enumerate(sorted({finding.code for finding in findings}))}
    driver = {"name": "skillgraph", "version": __version__, "rules": [_rule(code) for code in indexes]}
    run = {"tool": {"driver": driver}, "results": [_result(each, indexes[each.code]) for each in findings]}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(code: str) -> dict[str, Any]:
    rule = all_rules()[code]
    advice = f"{rule.summary} To change its severity, list {code} under [check.severity] in skillgraph.toml."
    return {
        "id": code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": advice},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        # GitHub shows no result without a line.
        "region": {"startLine": finding.line or 1},
    }
    text = one_line(f"{finding.message} {finding.suggestion or ''}")
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        # In a message, `{0}` is a placeholder and `[text](target)` a link.
        "message": {
            "text": re.sub(r"\{\d+\}", r"{\g<0>}", re.sub(r"\[([^\[\]]*)\](?=\()", r"\\[\1\\]", text))
        },
        "locations": [{"physicalLocation": location}],
    }
