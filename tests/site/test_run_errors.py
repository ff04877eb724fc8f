"""A run's error text is published only on request."""

from pathlib import Path

import pytest

from tests.flow_support import pipeline, task
from tests.run_states import node, state
from tests.site.reading import Page, contents
from tests.support import skill

SITE = Path("build/site")


@pytest.fixture(autouse=True)
def runs(write):
    def nodes(begin):
        return {
            "retried": node(begin, begin + 1, error="canaryretried", retry_count=1),
            "skipped": node(begin, begin + 1, status="skipped", error="已跳过：canaryskipped"),
            "odd": node(begin, status="failed", error=["canarylist"]),
            "inner": node(begin, begin + 5, type="pipeline"),
            "upload": node(begin + 1, None, "retried", status="failed", error={"message": "canaryfailed"}),
        }

    write({f"runs/{begin}.json": state(nodes(begin), begin=begin, name="Sample") for begin in (0, 100)})
    inner = state({"deep": node(101, status="failed", error="canaryinner")}, 3, 101, "Inner")
    write({"skills/a/SKILL.md": skill("a")})
    write({"runs/state_inner_sub.json": inner, "flow.json": pipeline(*map(task, nodes(0)))})


def leaks():
    return [name for name, data in contents(SITE).items() if b"canary" in data.lower()]


def test_by_default_a_page_names_the_failed_step_and_no_file_has_its_error(cli):
    assert cli("site", "--root", ".").code == 0
    assert leaks() == []
    text = Page(SITE / "runs/runs-100/index.html").text
    assert "upload failed" in text and "site.include_errors" in text


def test_the_setting_publishes_errors_and_taking_it_away_removes_them(cli, write):
    write({"skillgraph.toml": "site.include_errors = true"})
    cli("site", "--root", ".")
    text = Page(SITE / "runs/runs-100/index.html").text
    assert all(f"canary{word}" in text for word in ("retried", "skipped", "failed", "inner"))
    write({"skillgraph.toml": ""})
    cli("site", "--root", ".")
    assert leaks() == []
