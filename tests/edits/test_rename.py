import os

import pytest

from tests.support import files_under, git, skill

PLAN, COOK = "skills/plan/SKILL.md", "skills/cook/SKILL.md"
PLUGIN = {".claude-plugin/plugin.json": {"name": "kit", "repository": "https://github.com/us/kit"}}


@pytest.mark.parametrize(
    "line",
    [
        "Run `/kit:NAME --deep`, then kit:NAME again, and plan well.",
        "Use the `NAME` skill to make a plan.",
        "Run `/NAME` first.",
        "See [NAME](../NAME/SKILL.md#steps) and [the plan](../NAME/).",
        "See [`NAME`](<../NAME/plan/plan.md>).",
        'Call Skill(skill="NAME").',
        "## Workflow Position\n\nTypically follows: NAME",
        "```sh\npython ${CLAUDE_PLUGIN_ROOT}/skills/NAME/plan/run.py --plan\n```",
        "https://github.com/us/kit/tree/main/skills/NAME",
        "Load skills/some-group/NAME now.",
        "先运行/kit:NAME再继续。",
        "## The `NAME` skill\n\n## My plan\n\n[a](#the-NAME-skill) [b](#my-plan)",
    ],
)
def test_a_reference_keeps_its_form(rename, write, project, line):
    write(PLUGIN | {PLAN: skill("plan", "## Steps\n"), "skills/plan/plan/plan.md": ""})
    write({COOK: skill("cook", line.replace("NAME", "plan"))})
    rename()
    assert (project / COOK).read_text() == skill("cook", line.replace("NAME", "design"))
    assert (project / "skills/design/SKILL.md").read_text() == skill("design", "## Steps\n")
    assert not (project / "skills/plan").exists()


@pytest.mark.parametrize(
    "name, line",
    [
        ("plan", "Make a plan. Planning is hard, and the plan-b is `terraform plan`."),
        ("plan", "Write `docs/plan.md` and `other:plan`, then GET /plan from https://example.com/plan."),
        ("plan", "Copy `fixtures/skills/plan/a.txt`."),
        ("pre-mortem", "Run a pre-mortem on it. If the pre-mortem fails, save `.pre-mortem/state.json`."),
        ("pre-mortem", '```json\n{"keywords": ["skills", "cook", "pre-mortem"], "type": "pre-mortem"}\n```'),
        ("pre-mortem", "See https://github.com/them/other/tree/main/skills/pre-mortem."),
    ],
)
def test_an_ordinary_word_is_not_touched(rename, write, project, name, line):
    write(
        PLUGIN | {f"skills/{name}/SKILL.md": skill(name, f"A {name} is useful.\n"), COOK: skill("cook", line)}
    )
    write({"fixtures/skills/plan/a.txt": ""})
    rename(name)
    assert (project / COOK).read_text() == skill("cook", line)
    assert (project / "skills/design/SKILL.md").read_text() == skill("design", f"A {name} is useful.\n")


def test_without_apply_nothing_changes_and_doubts_are_listed(cli, write, project):
    write({PLAN: skill("plan", "# Plan\n"), COOK: skill("cook", "A plan.\nIts state is `plan` at first.\n")})
    before, result = files_under(project), cli("rename", "plan", "design", "--json")
    assert files_under(project) == before
    assert result.data["files"] == [{"path": "skills/design/SKILL.md", "status": "renamed", "oldPath": PLAN}]
    assert [(each["path"], each["line"], each["quote"]) for each in result.data["unsure"]] == [
        (COOK, 6, "Its state is `plan` at first."),
        (PLAN, 5, "# Plan"),
    ]
    assert f"{COOK}:6: unsure:" in cli("rename", "plan", "design", "-q").err


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    "old, new", [("plan", "design"), ("ak:plan", "/ak:design"), ("ak-plan", "ak-design")]
)
def test_prefixes_manifests_the_config_and_files_above_the_root(
    cli, rename, write, project, old, new, in_git
):
    def kit(name):
        return {
            "kits/core/kit.yaml": f"exports:\n  skills:\n    - name: ak-{name}\n    - ak-cook\n",
            "kits/shop/kit.yaml": "extends: core\ntags: [plan]\n",
            f"kits/core/skills/ak-{name}/SKILL.md": skill(f'"ak:{name}"'),
            "kits/core/skills/ak-cook/SKILL.md": skill("ak:cook", f"Use `/ak:{name}`.", f"related: [{name}]"),
            "skillgraph.toml": f'workflow.chains = [["{name}", "cook"], ["shop/ak-{name}", "cook"]]\n'
            f'check.ignore = {{ "core/skills/ak-{name}/**" = ["link-dead"] }}\n',
            "README.md": f"Plan with [`/ak:{name}`](kits/core/skills/ak-{name}/SKILL.md).\n",
            ".github/workflows/ci.yml": f"run: sh kits/core/skills/ak-{name}/test.sh\n",
            "CHANGELOG.md": "Added `/ak:plan`.\n",
        }

    write(kit("plan"))
    if in_git:
        git("init")
        git("add", ".")
    rename(old, new)
    assert files_under(project) == {path: text.encode() for path, text in kit("design").items()}
    assert cli("check", "--strict").code == 0


def test_an_agent_and_a_command_in_a_subfolder(rename, write, project):
    def kit(agent, command):
        return {
            ".claude-plugin/plugin.json": f'{{"name": "kit", "agents": ["./agents/{agent}.md"]}}',
            f"agents/{agent}.md": skill(agent),
            f"commands/git/{command}.md": f"Usage: `/git:{command}`. Then commit.\n",
            COOK: skill(
                "cook", f'Run `/git:{command}`, with `subagent_type: "kit:{agent}"`.', f"agent: {agent}"
            ),
        }

    write(kit("tester", "commit"))
    rename("tester", "checker")
    rename("git:commit", "save")
    assert files_under(project) == {path: text.encode() for path, text in kit("checker", "save").items()}


def test_a_name_that_is_a_title_stays_one(rename, write, project):
    def kit(file, title):
        lead = skill("lead", "Ask an API Architect.", f"handoffs:\n  - agent: {title}")
        return {f".github/agents/{file}.agent.md": skill(f"'{title}'"), ".github/agents/lead.agent.md": lead}

    write(kit("api-architect", "API Architect"))
    rename("api-architect", "web-designer")
    assert files_under(project) == {
        path: text.encode() for path, text in kit("web-designer", "Web Designer").items()
    }


def test_a_pipelines_dependency_follows(rename, write, project):
    text = '{"template": {"dependencies": [{"skill_id": "NAME", "description": "To plan"}]}}'
    write({PLAN: skill("plan"), "flows/a.json": text.replace("NAME", "plan")})
    rename()
    assert (project / "flows/a.json").read_text() == text.replace("NAME", "design")


def test_a_prefix_that_only_a_folder_shows(rename, write, project):
    write(
        {
            "skills/ck-plan/SKILL.md": skill("ck-plan"),
            COOK: skill("cook", "Run `/ck:plan`."),
            "a.sh": "/ck:plan",
        }
    )
    rename("ck-plan", "ck-design")
    assert (project / COOK).read_text().endswith("`/ck:design`.") and (
        project / "a.sh"
    ).read_text() == "/ck:design"


def test_a_namesake_in_another_kit_is_left(cli, rename, write, project):
    for kit in "ab":
        write({f"{kit}/.claude-plugin/plugin.json": {"name": kit}, f"{kit}/{PLAN}": skill("plan", kit)})
        write({f"{kit}/{COOK}": skill("cook", "Use the `plan` skill, `/a:plan` or `/b:plan`.")})
    write({"README.md": "Use the `plan` skill: a/skills/plan, b/skills/plan."})
    assert "a/plan, b/plan" in cli("rename", "plan", "design").err
    [doubt] = rename("a/plan")["unsure"]
    assert (doubt["path"], doubt["reason"]) == ("README.md", "It could also mean b/plan.")
    assert (project / "a" / COOK).read_text().endswith("`design` skill, `/a:design` or `/b:plan`.")
    assert (project / "b" / COOK).read_text().endswith("`plan` skill, `/a:design` or `/b:plan`.")
    assert (project / "README.md").read_text() == "Use the `plan` skill: a/skills/design, b/skills/plan."


def test_copies_and_links_for_other_runtimes_follow(rename, write, project):
    for runtime in (".claude", ".opencode"):
        write({f"{runtime}/{PLAN}": skill("plan"), f"{runtime}/{COOK}": skill("cook", "Run `/plan`.")})
    (project / ".agents/skills").mkdir(parents=True)
    (project / ".agents/skills/plan").symlink_to("../../.claude/skills/plan/")
    (project / ".cursor").mkdir()
    (project / ".cursor/skills").symlink_to("../.claude/skills")
    (project / "notes.md").symlink_to(f".claude/{PLAN}")
    rename()
    for runtime in (".claude", ".opencode", ".agents", ".cursor"):
        assert (project / runtime / "skills/design/SKILL.md").read_text() == skill("design")
        assert "plan" not in os.listdir(project / runtime / "skills")
    assert (project / ".opencode" / COOK).read_text().endswith("`/design`.")
    assert os.readlink(project / ".agents/skills/design") == "../../.claude/skills/design/"
    assert os.readlink(project / "notes.md") == ".claude/skills/design/SKILL.md"


def test_a_folder_moves_whole_from_a_subfolder(rename, write, project, monkeypatch):
    inside = {"图 1.png": bytes(range(256)), 'a "b"\t.sh': b"", ".env": b"KEY=1", "run me.md": b"`/kit:plan`"}
    write(PLUGIN | {PLAN: skill("plan"), COOK: skill("cook"), ".gitignore": ".env\n"})
    write({f"skills/plan/{name}": data for name, data in inside.items()})
    (project / 'skills/plan/a "b"\t.sh').chmod(0o750)
    git("init")
    monkeypatch.chdir("skills/cook")
    rename("../plan", "设计", "--root", "../..")
    moved = {"SKILL.md": skill("设计").encode(), "run me.md": "`/kit:设计`".encode()}
    assert files_under(project / "skills/设计") == inside | moved
    assert (project / 'skills/设计/a "b"\t.sh').stat().st_mode & 0o777 == 0o750


def test_what_cannot_be_patched_is_listed(rename, write, project):
    saved = skill("cook", "Run `/plan`.").encode("utf-16")
    write({PLAN: skill("plan"), COOK: saved})
    reasons = {each["path"]: each["reason"] for each in rename()["unsure"]}
    assert list(reasons) == [COOK]
    assert "UTF-16" in reasons[COOK] and (project / COOK).read_bytes() == saved


def test_another_roots_skill_of_that_name_is_left(rename, write, project):
    text = skill("cook", "Use the `plan` skill, at [it](../plan/SKILL.md).")
    write({f"{root}/{path}": each for root in "ab" for path, each in ((PLAN, skill("plan")), (COOK, text))})
    git("init")
    git("add", ".")
    before = files_under(project / "b")
    rename("plan", "design", "--root", "a")
    assert files_under(project / "b") == before
    assert "plan" not in (project / "a" / COOK).read_text()


@pytest.mark.parametrize(
    "old, new, code",
    [
        ("plan", "cook", "name_taken"),
        ("plan", "plan", "name_taken"),
        ("plan", "tester", "name_taken"),
        ("plan", "shared", "name_taken"),
        *(("plan", new, "bad_name") for new in ("Design", "a b", "../x", "a--b", "", "x" * 65, "o:x", "12")),
        ("plna", "design", "unknown_skill"),
        ("cook", "design", "ambiguous_name"),
        ("CLAUDE.md", "design", "cannot_rename"),
        ("vendored", "design", "cannot_move"),
    ],
)
def test_it_is_refused_with_the_reason(cli, write, project, old, new, code):
    write(
        PLUGIN | {PLAN: skill("plan"), COOK: skill("cook"), "commands/cook.md": "Cooks.", "CLAUDE.md": "Hi."}
    )
    write({"agents/tester.md": skill("tester"), "skills/shared/a.txt": ""})
    write({"skills/vendored/SKILL.md": skill("vendored"), "skills/vendored/.git": "gitdir: ../x"})
    before, result = files_under(project), cli("rename", old, new, "--apply", "--json")
    assert (result.code, result.out, files_under(project)) == (1, "", before)
    assert f'"error_code":"{code}"' in result.err


def test_another_kits_name_is_refused_only_if_a_reference_would_be_misread(cli, write):
    write({f"{kit}/.claude-plugin/plugin.json": {"name": kit} for kit in "ab"})
    write({f"a/{PLAN}": skill("plan"), "b/skills/design/SKILL.md": skill("design")})
    assert cli("rename", "plan", "design").code == 0
    write({f"a/{COOK}": skill("cook", "Use the `design` skill.")})
    assert f"a/{COOK}:5 could then mean either" in cli("rename", "plan", "design").err


def test_a_links_label_changes_with_its_definition(rename, write, project):
    text = "Use [NAME] for it. The [NAME] pages are [here][NAME].\n\n[NAME]: https://example.com\n"
    write({"skills/red-team/SKILL.md": skill("red-team"), "README.md": text.replace("NAME", "red-team")})
    rename("red-team", "blue-team")
    assert (project / "README.md").read_text() == text.replace("NAME", "blue-team")


def test_a_change_that_loses_or_may_misdirect_a_reference_is_listed(rename, write):
    write(PLUGIN | {"skills/red-team/SKILL.md": skill("red-team"), "commands/red-team.md": "Attacks."})
    write({COOK: skill("cook", "Then invoke red-team.\n\nRun `/red-team`.\n")})
    plain, slash = (each for each in rename("kit/red-team", "attack")["unsure"] if each["path"] == COOK)
    assert "no plain word" in plain["reason"] and "kit/commands/red-team" in slash["reason"]
