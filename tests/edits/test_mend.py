import pytest
import yaml

import skillgraph
from tests.support import skill

PLAN = "skills/plan/SKILL.md"


def mended(cli, project, path=PLAN):
    """A file's text after the patch, which must leave nothing to find."""
    result = cli("check", "--format", "patch", "--apply", "--strict")
    assert result.code == 0, result
    assert cli("check", "--format", "patch").out == ""
    return (project / path).read_text()


@pytest.mark.parametrize(
    "wrong, right",
    [
        ("[a](GUIDE.md) and [b](GUIDE.md)", "[a](guide.md) and [b](guide.md)"),
        ("[Guide.md](./Guide.md?plain=1#top)", "[Guide.md](./guide.md?plain=1#top)"),
        ("[a](References/my%20notes.md)", "[a](references/My%20Notes.md)"),
        ("[a](<references/my notes.md>)", "[a](<references/My Notes.md>)"),
        ("[a](/skills/Plan/guide.md)", "[a](/skills/plan/guide.md)"),
        ("[a][g]\n\n[g]: Guide.md", "[a][g]\n\n[g]: guide.md"),
        ("[a](References/)", "[a](references/)"),
        ("Run `${CLAUDE_SKILL_DIR}/Guide.md`.", "Run `${CLAUDE_SKILL_DIR}/guide.md`."),
    ],
)
def test_letter_case(cli, write, project, wrong, right):
    write({PLAN: skill("plan", wrong), "skills/plan/guide.md": "", "skills/plan/references/My Notes.md": ""})
    assert mended(cli, project) == skill("plan", right)


def test_a_path_that_fits_two_files_is_left(cli, write):
    write({PLAN: skill("plan", "[a](GUIDE.md)"), "skills/plan/guide.md": "", "skills/plan/Guide.md": ""})
    result = cli("check", "--format", "patch")
    assert (result.code, result.out) == (1, "") and "gives 1 finding" in result.err


def test_a_link_from_the_wrong_base(cli, write, project):
    inner = "skills/plan/references/a.md"
    write({PLAN: skill("plan"), inner: "[b](./references/b.md#top) [c](./c%20d.md)\n"})
    write({"skills/plan/references/b.md": "", "skills/plan/c d.md": ""})
    assert mended(cli, project, inner) == "[b](./b.md#top) [c](../c%20d.md)\n"


def test_a_stale_prefix_in_prose_and_in_a_statement(cli, write, project):
    text = "Use `/kit:cook`, not `other:thing`.\n\n## Workflow Position\n\nTypically precedes: kit:cook\n"
    write({".claude-plugin/plugin.json": {"name": "kit-zh"}, "skills/cook/SKILL.md": skill("cook")})
    write({PLAN: skill("plan", text)})
    assert mended(cli, project) == skill("plan", text.replace("kit:", "kit-zh:"))


@pytest.mark.parametrize(
    "entry, value",
    [
        ("description: Tidy logs. Use when: it's noisy  ", "Tidy logs. Use when: it's noisy"),
        ("description: Fixes issue #12 tickets", "Fixes issue #12 tickets"),
        ("description: Use when: logs\n  are noisy", "Use when: logs are noisy"),
        ("description: 'It's for plans'", "It's for plans"),
        ('description: "Says "hi" to all"', 'Says "hi" to all'),
        ('description: "Fast" mode for plans', '"Fast" mode for plans'),
        ("description: `plan` makes plans", "`plan` makes plans"),
        ("Description: Use when: noisy", "Use when: noisy"),
    ],
)
def test_a_description_is_read_by_any_loader(cli, write, project, entry, value):
    write({PLAN: f"---\nname: plan\n{entry}\n\nlicense: MIT\n---\nText.\n"})
    text = mended(cli, project)
    assert yaml.safe_load(text.split("---")[1]) == {"name": "plan", "description": value, "license": "MIT"}
    assert text.endswith("\n\nlicense: MIT\n---\nText.\n")


@pytest.mark.parametrize(
    "entry",
    [
        "description: Plans. # a note",
        'description: "Plans',
        'description: "One" or "two"',
        "description: Plans\n  license: MIT",
        "description: Plans\ntags: [a, b",
    ],
)
def test_a_value_with_two_readings_is_left(cli, write, entry):
    write({PLAN: f"---\nname: plan\n{entry}\n---\n"})
    result = cli("check", "--format", "patch", "--strict")
    assert (result.code, result.out) == (1, "")


def test_a_skills_file_gets_its_name_and_links_follow(cli, write, project):
    write({"skills/cook/skill.md": skill("cook")})
    write({PLAN: skill("plan", "[a](../cook/skill.md) [b](../cook/SKILL.md) [c](../Cook/Skill.md)")})
    assert mended(cli, project).count("(../cook/SKILL.md)") == 3
    assert [each.name for each in (project / "skills/cook").iterdir()] == ["SKILL.md"]


def test_only_the_findings_that_check_gives_are_mended(cli, write, project, monkeypatch):
    for name in ("plan", "cook", "ship"):
        write({f"skills/{name}/SKILL.md": skill(name, "[a](Guide.md)\n"), f"skills/{name}/guide.md": ""})
    write({"skillgraph.toml": '[check.ignore]\n"skills/ship/**" = ["*"]'})
    files = skillgraph.mend(skillgraph.load_catalog()).files
    assert [each.path for each in files] == ["skills/cook/SKILL.md", PLAN]
    monkeypatch.chdir("skills/cook")
    assert cli("check", "../plan", "--apply").code == 0
    assert "(guide.md)" in (project / PLAN).read_text()
    assert "(Guide.md)" in (project / "skills/cook/SKILL.md").read_text()
    assert cli("check", "--apply", "--json").code == 2
