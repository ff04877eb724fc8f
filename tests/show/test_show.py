"""`skills show`."""

import json

import pytest

from tests.support import skill

PHASES = "## Phase 1: Read\n## Phase 2: Think\n## Phase 3: Write\n"


@pytest.fixture(autouse=True)
def kit(write):
    workflow = "## Workflow Position\nTypically precedes: `/kit:cook`\n"
    body = f"Read `guide.md`, [x](gone.md) and kit:ship.\n{workflow}{PHASES}"
    write(
        {
            ".claude-plugin/plugin.json": {"name": "kit"},
            "skills/plan/SKILL.md": skill("plan", body, "agent: planner"),
            "skills/plan/guide.md": "x" * 400,
            "skills/plan/logo.png": b"\x89PNG",
            "skills/idea/SKILL.md": skill("idea", fields="metadata:\n  workflow:\n    precedes: [plan]"),
            "skills/cook/SKILL.md": skill("cook", fields="metadata:\n  workflow:\n    follows: [plan]"),
            "skills/ship/SKILL.md": skill("ship", "[x](gone.md)"),
            "skills/ship/notes.md": "\nGo back to the `plan` skill.",
            "skills/alone/SKILL.md": skill("alone", "审查" * 50),
            "agents/planner.md": skill("planner", fields="skills: plan"),
            "commands/go.md": "Run `/plan`.",
        }
    )


def places(connections):
    return {each["id"]: [(at["path"], at["line"]) for at in each["locations"]] for each in connections}


def test_all_that_touches_a_skill_comes_with_its_evidence(cli):
    data = cli("show", "plan", "--json").data
    assert data["skill"]["id"] == "kit/plan"
    assert places(data["before"]) == {"kit/idea": [("skills/idea/SKILL.md", 6)]}
    assert places(data["after"]) == {"kit/cook": [("skills/cook/SKILL.md", 6), ("skills/plan/SKILL.md", 8)]}
    assert (data["after"][0]["confidence"], data["after"][0]["evidence"]) == ("explicit", "follows: [plan]")
    assert places(data["mentions"]) == {"kit/ship": [("skills/plan/SKILL.md", 6)]}
    assert places(data["mentionedBy"]) == {
        "kit/commands/go": [("commands/go.md", 1)],
        "kit/ship": [("skills/ship/notes.md", 2)],
    }
    assert places(data["agents"]["delegatesTo"]) == {"kit/agents/planner": [("skills/plan/SKILL.md", 4)]}
    assert places(data["agents"]["usedBy"]) == {"kit/agents/planner": [("agents/planner.md", 4)]}
    assert [(each["format"], each["own"]) for each in data["flows"]] == [("phases", True)]
    guide, logo = data["files"]
    assert (guide["estimatedTokens"], guide["namedAt"]["line"]) == (100, 6)
    assert logo == {"path": "skills/plan/logo.png"}
    assert [(each["path"], each["code"]) for each in data["findings"]] == [
        ("skills/plan/SKILL.md", "name-built-in"),
        ("skills/plan/SKILL.md", "link-dead"),
    ]


def test_a_template_that_needs_the_skill_is_among_its_flows(cli, write):
    pipeline = {"pipeline_name": "p", "agents": [{"id": "a", "name": "A", "role": "r", "task": "t"}]}
    write({"flows/t.json": {"name": "t", "pipeline": pipeline, "dependencies": [{"skill_id": "cook"}]}})
    assert [(each["path"], each["own"]) for each in cli("show", "cook", "--json").data["flows"]] == [
        ("flows/t.json", False)
    ]


def test_the_text_quotes_one_line_for_each_connection_and_all_with_verbose(cli):
    result = cli("show", "plan")
    assert result.code == 0
    quoted = "skills/cook/SKILL.md:6  follows: [plan]"
    facts = "explicit, 2 lines  (metadata.workflow.follows)"
    assert f"Typically precedes (1)\n  kit/cook  {facts}\n    {quoted}\n\n" in result.out
    assert "skills/plan/SKILL.md:8  Typically precedes: `/kit:cook`" in cli("show", "plan", "-V").out


def test_tokens_are_called_an_estimate(cli):
    out = cli("show", "alone").out
    assert "9 for its listing, 100 for its body (an estimate)" in out
    assert "It names no other part, and none names it." in out


@pytest.mark.parametrize(
    "name", ["kit/plan", "PLAN", "/plan", "/kit:plan", "skills/plan/", "./skills/plan/SKILL.md"]
)
def test_the_ways_to_name_a_skill(cli, name):
    assert cli("show", name, "--json").data["skill"]["id"] == "kit/plan"


def test_an_unknown_name_fails_with_a_way_on(cli):
    result = cli("show", "plna")
    assert (result.code, result.out, "Near names: plan" in result.err) == (1, "", True)
    assert json.loads(cli("show", "zzz", "--json").err)["error_code"] == "unknown_skill"
