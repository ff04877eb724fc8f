"""GitHub refuses a SARIF file with over 25,000 results, or over 10 MB when zipped."""

import gzip
import json
from dataclasses import replace

import skillgraph
from skillgraph.checks import formats
from tests.support import skill


def findings(write, notes):
    write({"agents/a.md": skill("a", "Work.", "skills: [gone]"), "skills/b/SKILL.md": skill("b")})
    [error] = (each for each in skillgraph.check(skillgraph.load_catalog()) if each.severity == "error")
    return [*(replace(error, severity="info", path=f"{line}.md", cause=None) for line in range(notes)), error]


def test_past_the_limit_the_gravest_findings_are_kept(write):
    [run] = json.loads(formats.findings_sarif(findings(write, 25_001)))["runs"]
    assert len(run["results"]) == 25_000 and run["results"][0]["level"] == "error"
    assert "2 findings" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_the_zipped_size_is_limited_too(write, monkeypatch):
    monkeypatch.setattr(formats, "_SARIF_ZIPPED_BYTES", 2_000)
    text = formats.findings_sarif(findings(write, 1_000))
    assert len(gzip.compress(text.encode())) < 2_020 and '"level": "error"' in text
