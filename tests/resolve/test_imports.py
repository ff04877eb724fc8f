"""What a part pulls in with `@path` speaks for that part, in the graph, `needs`, `check` and `diff`."""

import shutil

import pytest

from tests.support import skill

STEPS = 'Task(subagent_type="chef")\n\n@./more.md\n'
KIT = {
    ".claude-plugin/plugin.json": {"name": "kit"},
    "commands/cook.md": "@~/.claude/box/steps.md",
    "box/steps.md": STEPS,
    "box/more.md": "Invoke the `bake` skill.\n\n@./steps.md\n",
    "agents/chef.md": skill("chef"),
    "skills/bake/SKILL.md": skill("bake"),
}


def needed(cli, name):
    return cli("needs", name, "--root", ".", "--format", "paths").out.split()


@pytest.mark.parametrize(
    "start", ["~/.claude", "$HOME/.codex", "${HOME}/.claude", "./.claude", "${CLAUDE_PLUGIN_ROOT}", ".."]
)
def test_a_part_needs_what_it_imports_and_what_that_calls(cli, write, start):
    write(KIT | {"commands/cook.md": f"Follow @{start}/box/steps.md to the end."})
    assert sorted(needed(cli, "cook")) == sorted(KIT.keys() - {".claude-plugin/plugin.json"})
    assert "commands/cook.md" in cli("needs", "chef", "--reverse", "--format", "paths").out


@pytest.mark.parametrize(
    "text",
    ["`@../box/steps.md`", "@box/steps.md", "@~/.claude/NOTES.md", "@../box/my.local.md", "@~/box/steps.md"],
)
def test_code_and_the_users_own_files_give_no_edge(cli, write, text):
    write(KIT | {"commands/cook.md": text, "NOTES.md": STEPS, "box/my.local.md": STEPS})
    assert cli("graph", "--all", "--json").data["edges"] == []


def test_imported_text_costs_tokens_when_its_importer_does(cli, write):
    write({"CLAUDE.md": "@docs/a.md", ".claude/commands/go.md": "@docs/a.md", "docs/a.md": "word " * 80})
    nodes = cli("graph", "--all", "--json").data["nodes"]
    tokens = {node["type"]: node["estimatedTokens"] for node in nodes}
    assert (tokens["instructions"]["listing"], tokens["instructions"]["body"]) == (103, 0)
    assert tokens["command"]["body"] == 103


def test_check_reads_imported_text_once(cli, write):
    write(
        KIT | {"commands/fry.md": "@../box/steps.md\n\n@~/.claude/box/gone.md\n\n@~/.claude/agents/mine.md"}
    )
    write({"box/steps.md": 'Call `Skill(skill="boil")`.'})
    found = [each for each in cli("check", "--json").data["findings"] if each["severity"] != "info"]
    assert [(each["path"], each["line"], each["code"]) for each in found] == [
        ("box/steps.md", 1, "skill-missing"),
        ("commands/fry.md", 3, "path-missing"),
    ]


@pytest.mark.parametrize(
    ("gone", "where"), [("box/steps.md", "commands/cook.md"), ("agents/chef.md", "box/steps.md")]
)
def test_diff_fails_if_an_import_or_what_it_calls_is_gone(cli, write, project, tmp_path, gone, where):
    write(KIT)
    shutil.copytree(project, tmp_path / "base")
    (project / gone).unlink()
    found = cli("diff", "../base", "--json").data["findings"]["new"]
    assert [each["path"] for each in found if each["severity"] == "error"] == [where]


def test_an_edit_of_imported_text_changes_its_importer(cli, write, project, tmp_path):
    write(KIT)
    shutil.copytree(project, tmp_path / "base")
    write({"box/more.md": KIT["box/more.md"] + "Then rest."})
    assert "changed  kit/commands/cook  box/more.md" in cli("diff", "../base").out
