"""Layouts, manifests and statements as authors write them, through the commands."""

import pytest

from tests.support import market, skill

PLUGIN = ".claude-plugin/plugin.json"


def nodes(cli):
    return [node["id"] for node in cli("graph", "--root", ".", "--agents", "--json").data["nodes"]]


def findings(cli, *arguments):
    return cli("check", "--root", ".", "--json", *arguments).data["findings"]


def test_agents_may_be_filed_in_subfolders(cli, write):
    write(
        {
            ".claude/skills/a/SKILL.md": skill("a", fields="agent: deep"),
            ".claude/agents/team/deep.md": skill("deep"),
            f"p/{PLUGIN}": {"name": "p"},
            "p/agents/team/filed.md": skill("filed"),
            "p/agents/team/references/notes.md": skill("notes"),
            "src/agents/chat/prompt.md": skill("prompt"),
        }
    )
    assert nodes(cli) == ["p/agents/filed", "project/a", "project/agents/deep"]
    assert [(each["code"], each["subject"]) for each in findings(cli)] == [
        ("part-stray", "p:team:references:notes")
    ]


def test_other_things_may_be_called_agents(cli, write):
    write(
        {
            ".claude/skills/agents/SKILL.md": skill("agents", "Run `/agents:spawn`. See guide.md."),
            ".claude/skills/agents/guide.md": skill("guide"),
            ".claude/commands/agents/spawn.md": skill("spawn"),
        }
    )
    assert (nodes(cli), [each["code"] for each in findings(cli)]) == (["project/agents"], ["name-built-in"])


def test_an_agent_inside_a_skill_makes_no_kit(cli, write):
    write({".claude/skills/a/SKILL.md": skill("a"), ".claude/skills/a/agents/judge.md": skill("judge")})
    assert nodes(cli) == ["project/a", "project/agents/judge"]


def test_a_plugins_lists_leave_the_projects_own_files_alone(cli, write):
    write(
        {
            PLUGIN: {
                "name": "p",
                "agents": "./bots/shipped.md",
                "commands": {"go": {"source": "./lib/go.md"}},
            },
            "bots/shipped.md": skill("shipped"),
            "lib/go.md": "Go.",
            ".claude/agents/local.md": skill("local"),
            ".claude/skills/a/SKILL.md": skill("a", "Run `/go`.", "agent: local"),
        }
    )
    assert findings(cli) == []


@pytest.mark.parametrize(
    ("manifest", "advice"),
    [
        ("extend: base", "Did you mean 'extends'?"),
        ("Exports: {skills: [a]}", "Did you mean 'exports'?"),
        ("exports: {skill: [a]}", "Did you mean 'skills'?"),
        ("extends: The Base", "A kit is known by its folder's name: write 'base'."),
        ("external: x\nimports: x\nexports: {hooks: [], scripts: []}", None),
    ],
)
def test_a_slip_in_kit_yaml_is_explained(cli, write, manifest, advice):
    write({"base/kit.yaml": "name: The Base", "k/kit.yaml": manifest, "k/skills/a/SKILL.md": skill("a")})
    for arguments in ((), ("k/kit.yaml",)):
        assert [each["suggestion"] for each in findings(cli, *arguments)] == ([advice] if advice else [])


def test_naming_the_kit_is_not_advised_where_it_would_not_help(cli, write):
    write({f"skills/{group}/a/SKILL.md": skill("a") for group in ("new", "old")})
    write({"skills/b/SKILL.md": skill("b", "## Workflow Position\nTypically follows: /a")})
    [advice] = [each["suggestion"] for each in findings(cli) if each["code"] == "reference-ambiguous"]
    assert advice.startswith("Link to the file.")


@pytest.mark.parametrize("source", ["git@example.com:team/kit.git", "github:team/kit"])
def test_a_git_address_is_a_remote_plugin(cli, write, source):
    entry = {"name": "far", "source": source}
    write({".claude-plugin/marketplace.json": market(entry), "skills/a/SKILL.md": skill("a")})
    assert [each["code"] for each in findings(cli)] == ["kit-remote"]


def test_graph_takes_a_skill_with_its_kit(cli, write):
    write({f"{kit}/skills/a/SKILL.md": skill("a") for kit in "pq"})
    data = cli("graph", "--root", ".", "--skill", "/q:a", "--json").data
    assert ([node["id"] for node in data["nodes"]], data["warnings"]) == (["q/a"], [])


@pytest.mark.parametrize("config", ['exclude = ["!keep"]', '[check.ignore]\n"!keep" = "*"'])
def test_a_negated_pattern_is_refused(cli, write, config):
    write({"skills/a/SKILL.md": skill("a"), "skillgraph.toml": config})
    result = cli("graph")
    assert result.code == 1 and "cannot be negated" in result.err


@pytest.mark.parametrize(
    ("statement", "targets"),
    [
        ("either plan or test", "plan test"),
        ("any of: plan, test", "plan test"),
        ("(optional) plan", "plan"),
        ('"plan", [[test|the tests]]', "plan test"),
        ("../plan/SKILL.md, `skills/test/SKILL.md`", "plan test"),
        ('/plan "test"', "plan"),
        ('a "test" of some kind', ""),
        ("/plan, never /test", "plan"),
        ("`/plan` instead of **`/test`**", "plan"),
        ("a failed `pytest` run, a fresh `plan`", "plan"),
        ("the `Explore` agent, `test` subagent, `plan`", "plan"),
        ("~~/plan~~ /test", "test"),
        ("/plan if it is not done, /test", "plan test"),
    ],
)
def test_spellings_of_a_statement(cli, write, statement, targets):
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("plan", "test")})
    write({"skills/a/SKILL.md": skill("a", f"## Workflow Position\nTypically follows: {statement}")})
    data = cli("graph", "--json").data
    assert [edge["target"] for edge in data["edges"]] == [f"project/{name}" for name in targets.split()]
    assert data["warnings"] == []


@pytest.mark.parametrize("value", ["[../plan/SKILL.md]", '"[plan]"', """'["plan"]'""", "plan (optional)"])
def test_spellings_of_a_field(cli, write, value):
    fields = f"metadata:\n  workflow:\n    follows: {value}"
    write({"skills/plan/SKILL.md": skill("plan"), "skills/a/SKILL.md": skill("a", fields=fields)})
    assert [edge["target"] for edge in cli("graph", "--json").data["edges"]] == ["project/plan"]


@pytest.mark.parametrize(
    ("own", "root", "applies"),
    [("skills", "../other", False), ("kits", "more", False), ("kits", ".", True), (None, "../other", True)],
)
def test_the_current_folders_chains_are_for_its_own_skills(cli, write, own, root, applies):
    sound = "---\nname: {}\ndescription: Does it.\n---\n"
    write({"skillgraph.toml": '[workflow]\nchains = [["plan", "cook"]]\n'})
    for folder in filter(None, (own, f"{root}/skills" if root != "." else None)):
        write({f"{folder}/{name}/SKILL.md": sound.format(name) for name in ("plan", "cook")})
    assert bool(cli("graph", "--root", root, "--json").data["edges"]) == applies
