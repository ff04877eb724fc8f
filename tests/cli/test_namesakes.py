"""A name that fits several parts is answered for all of them, or refused with their ids."""

import json

import pytest

from tests.support import skill

BOTH = {"a/tone-guide", "b/tone-guide"}


@pytest.fixture(autouse=True)
def two_kits(write):
    for kit in "ab":
        write({f"kits/{kit}/.claude-plugin/plugin.json": {"name": kit}})
        write({f"kits/{kit}/skills/tone-guide/SKILL.md": skill("tone-guide", f"The tone of {kit}.")})
    write(
        {
            "kits/b/skills/answer/SKILL.md": skill(
                "answer", "Run `/tone-guide` first.", "requires: [tone-guide]"
            )
        }
    )


def ids(parts):
    return {part["id"] for part in parts}


def test_needs_answers_for_all(cli):
    assert ids(cli("needs", "tone-guide", "--reverse", "--json").data["parts"]) == {*BOTH, "b/answer"}
    result = cli("needs", "tone-guide", "--reverse")
    assert "Required by 1 skill" in result.out and "a/tone-guide, b/tone-guide" in result.err
    assert "Nothing requires a/tone-guide." in cli("needs", "a:tone-guide", "--reverse").out


def test_a_graph_answers_for_all(cli):
    data = cli("graph", "--all", "--skill", "tone-guide", "--upstream", "--json").data
    assert ids(data["nodes"]) == {*BOTH, "b/answer"}
    assert "a/tone-guide, b/tone-guide" in data["warnings"][-1]


@pytest.mark.parametrize("command", ["needs tone-guide --reverse", "graph --all --skill tone-guide"])
def test_a_region_answers_for_all(cli, write, project, command):
    write({"README.md": f"<!-- skillgraph: {command} -->\n<!-- /skillgraph -->\n"})
    assert cli("embed", "README.md").code == 0
    assert "answer" in (project / "README.md").read_text()


@pytest.mark.parametrize("line", ["show tone-guide", "rename tone-guide voice"])
def test_a_command_about_one_part_refuses_and_lists_them(cli, line):
    failure = json.loads(cli(*line.split(), "--json").err)
    assert failure["error_code"] == "ambiguous_name" and all(id in failure["error"] for id in BOTH)


@pytest.mark.parametrize(
    "name", ["b/tone-guide", "b:tone-guide", "b/skills/tone-guide", "kits/b/skills/tone-guide/SKILL.md"]
)
def test_every_command_takes_the_same_ways_to_name_one(cli, name):
    assert cli("show", name, "--json").data["skill"]["id"] == "b/tone-guide"
    assert ids(cli("needs", name, "--json").data["parts"]) == {"b/tone-guide"}
    assert ids(cli("graph", "--skill", name, "--depth", 0, "--json").data["nodes"]) == {"b/tone-guide"}
    assert "b/skills/voice/SKILL.md" in cli("rename", name, "voice").out
    assert cli("adopt", name).code == 0


def test_a_skills_path_is_the_skill_though_it_holds_a_hook(cli, write):
    hook = "hooks: {Stop: [{hooks: [{type: command, command: date}]}]}"
    write({"kits/a/skills/watch/SKILL.md": skill("watch", "", hook)})
    assert len(cli("list", "--type", "hook", "--json").data["parts"]) == 1
    assert cli("show", "a/skills/watch/SKILL.md", "--json").data["skill"]["id"] == "a/watch"


def test_show_gives_a_file_that_two_kits_inherit_and_says_so(cli, write):
    write({"kits/core/kit.yaml": "internal: true", "kits/core/skills/plan/SKILL.md": skill("plan")})
    write({f"kits/{kit}/kit.yaml": "extends: core" for kit in "cd"})
    data = cli("show", "plan", "--json").data
    assert data["skill"]["id"] == "c/plan"
    assert data["warnings"] == ["'plan' matches c/plan, d/plan, which are one file. This is c/plan."]
    assert cli("show", "plan").err == f"warning: {data['warnings'][0]}\n"
    assert cli("show", "d/plan", "--json").data["warnings"] == []


def test_show_refuses_two_hooks_of_one_file(cli, write):
    hook = [{"hooks": [{"type": "command", "command": "date"}]}]
    write({"kits/a/hooks/hooks.json": {"hooks": {"Stop": hook, "SessionStart": hook}}})
    assert json.loads(cli("show", "a/hooks/hooks.json", "--json").err)["error_code"] == "ambiguous_name"
