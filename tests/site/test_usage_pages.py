"""A site with summaries of made-up transcripts."""

from pathlib import Path

import pytest

from tests.support import files_under, skill
from tests.transcripts import Claude


@pytest.fixture(autouse=True)
def summary(cli, write):
    write(
        {
            "kits/a/kit.yaml": "name: a",
            "kits/a/skills/plan/SKILL.md": skill("plan", fields="precedes: [ship]"),
            "kits/a/skills/ship/SKILL.md": skill("ship"),
            "kits/b/kit.yaml": "name: b",
            "kits/b/skills/hush/SKILL.md": skill("hush"),
            "kits/skillgraph.toml": 'site.usage = ["ana.json"]',
        }
    )
    Claude().typed("plan").skill("hush").skill("foreign").reply().typed("plan").reply().save("kits/log.jsonl")
    # The whole result, to show that the site takes no more of it than a summary has.
    cli("usage", "kits/log.jsonl", "-o", "kits/ana.json")


def page(address):
    return Path("build/site", address).read_text(encoding="utf-8")


def test_the_report_the_parts_pages_and_the_map(cli):
    assert cli("site").code == 0
    assert "2 of 3 skills, commands and agents were seen in 1 conversation" in page("usage/index.html")
    assert 'href="../skills/a/plan/index.html"' in page("usage/index.html")
    assert "Used 2 times in 1 conversation" in page("skills/a/plan/index.html")
    assert "Not seen in" in page("skills/a/ship/index.html")
    assert "2 uses" in page("kits/a/index.html") and "not seen" not in page("kits/a/index.html")
    everything = b"".join(files_under(Path("build/site")).values())
    assert not any(word in everything for word in (b"CANARY", b"foreign", b"log.jsonl"))


@pytest.mark.parametrize("arguments", [["--kit", "a"], []])
def test_a_part_that_is_not_published_is_not_named(cli, write, arguments):
    write({} if arguments else {"kits/b/kit.yaml": "name: b\ninternal: true"})
    assert cli("site", *arguments).code == 0
    assert "hush" not in page("usage/index.html")


def test_a_new_summary_changes_the_pages_and_an_overlap_gets_a_warning(cli, write):
    cli("site")
    cli("usage", Claude().typed("ship").reply().save("ben.jsonl"), "--summary", "-o", "kits/ben.json")
    write({"kits/skillgraph.toml": 'site.usage = ["ana.json", "ben.json"]'})
    assert "may overlap: ana.json and ben.json" in cli("site").err
    assert "Used 1 time" in page("skills/a/ship/index.html")


@pytest.mark.parametrize(
    ("name", "message"),
    [("log.jsonl", "Not a summary"), ("none.json", "cannot be read"), ("../ana.json", "out of the project")],
)
def test_only_a_summary_in_the_project_is_read(cli, write, name, message):
    write({"kits/skillgraph.toml": f'site.usage = ["{name}"]'})
    result = cli("site")
    assert result.code == 1 and "site.usage" in result.err and message in result.err
    assert "CANARY" not in result.err


def test_a_preloaded_skill_names_the_agent_that_ran(cli, write):
    write({"kits/a/agents/scout.md": skill("scout", fields="skills: [ship]")})
    cli("usage", Claude().prompt().agent("scout").reply().save("b.jsonl"), "--summary", "-o", "kits/ana.json")
    assert cli("site").code == 0
    ship = page("skills/a/ship/index.html")
    assert 'Preloaded by <a href="../../../agents/a/scout/index.html">scout</a>' in ship
    assert "Not seen" not in ship and "preloaded" in page("kits/a/index.html")
