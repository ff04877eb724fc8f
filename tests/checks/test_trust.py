"""What `check` must keep quiet about, and what it must not pass, when a whole repository is judged."""

import pytest

from tests.support import skill

BOX = {".claude-plugin/plugin.json": {"name": "box"}}


def skills(folder="skills", **bodies):
    return {f"{folder}/{name}/SKILL.md": skill(name, body) for name, body in bodies.items()}


@pytest.fixture
def findings(cli, write):
    def check(files):
        write(files)
        return cli("check", "--root", ".", "--json").data["findings"]

    return check


QUIET = {
    "a name that is said not to be there": skills(
        cook="There is no `/serve` command. Do not invoke the `plate` skill."
    ),
    "own sub-commands": {
        **skills(
            shop="Then run `/pay`.\n\n| Command | Does |\n|-|-|\n| `/add` | Adds |\n| `/drop` | Drops |",
            pay="",
        ),
        "skills/shop/references/more.md": "Run `/drop` to start again.",
    },
    "a top skill and the rest of its repository": {
        "SKILL.md": skill("whole", "Choose well."),
        **skills(".", tidy=""),
        "scripts/make.sh": "true",
        "notes/later.md": "Write `scripts/again.sh`, and then the `/cruise` skill.",
    },
    "a file that another skill makes": skills(
        ".claude/skills",
        start="Create [`work/log.md`](../../../work/log.md).",
        finish="Read [`work/log.md`](../../../work/log.md).",
    ),
    "a path in the user's project": {
        **skills(a="Open `docs/api/types.md` in your project."),
        "skills/a/docs/why.md": "# Why",
    },
    "scopes": {**BOX, **skills(a="Ask for the scope `box:read`, and `box:files:write`.")},
    "another host": {**BOX, **skills(a="In pi, use `/skill:b` or `/skill:c`.", b="", c="")},
    "examples and options": skills(
        a="Use a helper such as the `crop` skill.\n\nUse the `zip` skill if installed."
    ),
    "built-ins": skills(
        ".claude/skills", a='Run `/verify`, use the `update-config` skill, call Skill(skill="init").'
    ),
    "a number": skills(a="Run `/b`. For one host, use `/32`.", b=""),
    "a numbered placeholder": {
        **skills(a="Read `references/partN.md`."),
        "skills/a/references/part1.md": "x",
    },
    "a plugin that a build fills": {
        **skills(plan=""),
        "plugins/box/.claude-plugin/plugin.json": {"name": "box"},
        "plugins/box/README.md": "Run `/box:plan`.",
    },
    "a README's other links": {**skills(a=""), "README.md": "See [the licence](LICENSE.md)."},
    "translations": {
        **BOX,
        **skills(a='Call Skill(skill="b").', b="One."),
        **skills("docs/ja-JP/skills", a='Skill(skill="b")', b="一。"),
        **skills("docs/tr/skills", a='Skill(skill="b")'),
    },
    "names of the past, the future and other people": skills(
        a="`/old-name` is a deprecated alias: run `/b`.\n\nUse the `later` skill (not written yet).\n\n"
        "Adapted from the `theirs` skill.\n\nCreates: `made-up` skill",
        b="",
    ),
    "a call with a placeholder": {**BOX, **skills(a='Use subagent_type="box:<name>".')},
    "a command's import from the project": {"commands/go.md": skill("go", "@.plans/now.md")},
    "a changelog": {**BOX, **skills(a=""), "skills/a/CHANGELOG.md": "Removed `/box:old`."},
}


@pytest.mark.parametrize("name", QUIET)
def test_it_is_quiet_about(findings, name):
    assert [each for each in findings(QUIET[name]) if each["severity"] != "info"] == []


FOUND = {
    "a lost skill in a table of skills": (
        skills(
            a="| Skill | Does |\n|-|-|\n| `/b` | B |\n| `/c` | C |\n| `/gone` | Lists what was removed |",
            b="",
            c="",
        ),
        ("skills/a/SKILL.md", "command-missing", "warning"),
    ),
    "a README's command": (
        {**BOX, **skills(a=""), "README.md": "Run `/box:gone`."},
        ("README.md", "skill-missing", "warning"),
    ),
    "a README's link to a skill": (
        {**skills(a=""), "README.md": "[Gone](skills/gone/SKILL.md)"},
        ("README.md", "link-dead", "warning"),
    ),
    "a skill of another plugin, with this one's prefix": (
        {
            "box/.claude-plugin/plugin.json": {"name": "box"},
            "tin/.claude-plugin/plugin.json": {"name": "tin"},
            **skills("box/skills", a="Run `/box:b`."),
            **skills("tin/skills", b=""),
        },
        ("box/skills/a/SKILL.md", "skill-missing", "warning"),
    ),
    "a rules file": (
        {**skills(".claude/skills", a=""), ".claude/rules/way.md": "Run `/a`, then run `/gone`."},
        (".claude/rules/way.md", "command-missing", "warning"),
    ),
    "an import": (
        {**skills(a=""), "GEMINI.md": "@./skills/gone/SKILL.md"},
        ("GEMINI.md", "link-dead", "error"),
    ),
    "a handoff": (
        {".github/agents/a.agent.md": skill("a", "", "handoffs:\n  - label: On\n    agent: gone")},
        (".github/agents/a.agent.md", "agent-missing", "error"),
    ),
    "a relation field": (
        {**skills(b=""), "skills/a/SKILL.md": skill("a", "", "metadata:\n  related_skills: [b, old-one]")},
        ("skills/a/SKILL.md", "related-missing", "warning"),
    ),
    "a call that only a user may make": (
        {
            **skills(a='Call Skill(skill="b").'),
            "skills/b/SKILL.md": skill("b", "", "disable-model-invocation: yes"),
        },
        ("skills/a/SKILL.md", "call-user-only", "warning"),
    ),
    "a plugin's agent with no prefix": (
        {**BOX, **skills(a='Use subagent_type: "critic".'), "agents/critic.md": skill("critic")},
        ("skills/a/SKILL.md", "call-unprefixed", "warning"),
    ),
    "a call into another plugin": (
        {
            "box/.claude-plugin/plugin.json": {"name": "box"},
            "tin/.claude-plugin/plugin.json": {"name": "tin"},
            **skills("box/skills", a='Call Skill(skill="tin:b").'),
            **skills("tin/skills", b=""),
        },
        ("box/skills/a/SKILL.md", "call-undeclared-plugin", "warning"),
    ),
    "a label that is not read": (
        skills(a="## Workflow Position\n\n**Afterwards perhaps:** `/b`", b=""),
        ("skills/a/SKILL.md", "workflow-label", "warning"),
    ),
}


@pytest.mark.parametrize("name", FOUND)
def test_it_finds(findings, name):
    files, expected = FOUND[name]
    found = [(each["path"], each["code"], each["severity"]) for each in findings(files)]
    assert [each for each in found if each[2] != "info"] == [expected]


def test_a_declared_dependency_allows_the_call(findings):
    files = FOUND["a call into another plugin"][0]
    assert (
        findings({**files, "box/.claude-plugin/plugin.json": {"name": "box", "dependencies": ["tin"]}}) == []
    )


def described(name, description):
    return {f"skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: {description}\n---\n{name}"}


def test_descriptions_that_compete_are_one_note(findings):
    request = "Use to resize, crop, rotate or compress photos and screenshots"
    files = described("a", request) | described("b", f"{request} quickly") | described("c", f"{request} too")
    [note] = findings(files | described("d", "Use to write, sign and post letters to banks and landlords"))
    assert (note["code"], note["severity"]) == ("description-overlap", "info")
    assert "'a', 'b', 'c'" in note["message"]


def test_exact_copies_are_one_note_and_a_drifted_one_is_named(findings):
    texts = {name: f"One {name}.\n\nTwo.\n\nThree.\n\nFour." for name in "abc"}
    copies = skills(".agents/skills", **texts | {"c": texts["c"] + "\n\nFive."})
    found = findings(skills(".claude/skills", **texts) | copies)
    assert sorted(each["code"] for each in found) == ["copy-drifted", "copy-exact"]
    assert [each["subject"] for each in found if each["code"] == "copy-drifted"] == ["c"]


def test_the_config_line_at_the_end_silences_the_names(cli, write):
    write(skills(a="Use the `gone` skill, run `/far-away`, and the `known` skill."))
    write({"skillgraph.toml": 'external = ["known"]'})
    write({"skillgraph.toml": cli("check").out.splitlines()[-1]})
    assert cli("check", "--json").data["findings"] == []


def test_a_reference_stays_in_its_own_copy_of_a_kit(cli, write):
    call = 'Call Skill(skill="b").'
    write({**BOX, **skills(a=call, b=""), **skills("docs/ja-JP/skills", a=call, b="")})
    graph = cli("graph", "--all", "--role", "all", "--json").data
    path = {node["id"]: node["sourcePath"] for node in graph["nodes"]}
    assert sorted((path[edge["source"]], path[edge["target"]]) for edge in graph["edges"]) == [
        ("docs/ja-JP/skills/a/SKILL.md", "docs/ja-JP/skills/b/SKILL.md"),
        ("skills/a/SKILL.md", "skills/b/SKILL.md"),
    ]


def test_a_shared_word_alone_makes_no_suggestion(cli, write):
    write(skills(**{"perl-patterns": "Use the `ruby-patterns` skill.", "b": "Use the `perl-paterns` skill."}))
    advice = {each["subject"]: each["suggestion"] for each in cli("check", "--json").data["findings"]}
    assert advice["perl-paterns"] == "Did you mean 'perl-patterns'?"
    assert "perl" not in advice["ruby-patterns"]


def test_agents_and_commands_alone_need_no_root(cli, write):
    write({"agents/a.md": skill("a", "[x](gone.md)")})
    assert "agents/a.md:5" in cli("check").out


def test_skills_two_folders_down_need_no_root(cli, write):
    write(skills("science", a="[x](gone.md)"))
    assert "science/a/SKILL.md:5" in cli("check").out


def test_a_dollar_name_is_a_skill_only_where_others_are_written_so(findings):
    files = skills(
        plan="", cook="Run `$plan`. Then run `$taste-it`, with `$HOME`.", php="Use `$user`, or run `$job`."
    )
    found = [(each["code"], each["subject"]) for each in findings(files) if each["severity"] != "info"]
    assert found == [("command-missing", "$taste-it")]


def test_a_translation_does_not_stand_in_for_a_lost_original(findings):
    texts = {
        "cook": "Use the `shop-list` skill. See [it in Japanese](../../docs/ja/skills/shop-list/SKILL.md)."
    }
    translated = skills("docs/ja/skills", **{"cook": "Use the `shop-list` skill.", "shop-list": ""})
    found = [each for each in findings(BOX | skills(**texts) | translated) if each["severity"] != "info"]
    assert [(each["code"], each["path"]) for each in found] == [("skill-missing", "skills/cook/SKILL.md")]


@pytest.mark.parametrize(("fields", "codes"), [("name: git:push", []), ("model: any", ["command-missing"])])
def test_a_hyphen_for_a_commands_colon_is_an_edge_and_sound_if_an_installer_makes_it(
    cli, findings, fields, codes
):
    command = f"---\ndescription: Pushes.\n{fields}\n---\n"
    found = findings(BOX | skills(ship="Run `/git-push`.") | {"commands/git/push.md": command})
    assert [each["code"] for each in found if each["severity"] != "info"] == codes
    edges = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert [edge["id"] for edge in edges] == ["box/ship|requires|box/commands/push"]


def test_a_marketplaces_missing_plugins_are_one_cause(cli, write):
    plugins = [{"name": name, "source": f"./{name}"} for name in ("one", "two")]
    write({**skills(a=""), ".claude-plugin/marketplace.json": {"name": "shop", "plugins": plugins}})
    text = cli("check").out
    assert text.count("[kit-missing-export]") == 1 and "./one" in text and "./two" in text
