"""`skills diff` finds the old name or path of a part in any text file, and leaves ordinary words alone."""

import shutil

import pytest

from tests.support import skill

IDEAS = "Ask three questions, then list the options and their costs."
KIT = {
    ".claude-plugin/plugin.json": {"name": "kit", "repository": "https://github.com/acme/kit.git"},
    "skills/house-rules/SKILL.md": skill("house-rules", "Wipe your feet, and shut the gate behind you."),
    "skills/audit/SKILL.md": skill("audit", "Count the spoons."),
    "skills/ship/SKILL.md": skill("ship", "Sail."),
    "skills/tidy-up/SKILL.md": skill("tidy-up", "Sweep."),
    "agents/tester.md": skill("tester", "Taste it."),
    "agents/reviewer.md": skill("reviewer", "Look twice."),
    "commands/git/publish.md": "Push it all.",
    ".mcp.json": {"mcpServers": {"docs": {"command": "serve-docs"}}},
}
GONE = ("skills/house-rules", "skills/audit", "agents/tester.md", "commands/git/publish.md", ".mcp.json")


@pytest.fixture
def findings(cli, write, project, tmp_path):
    """The new findings, once some files are gone and others written."""

    def after(files, gone=GONE, written=None, kit=KIT):
        write({**kit, **files})
        shutil.copytree(project, tmp_path / "base")
        for path in gone:
            (shutil.rmtree if (project / path).is_dir() else type(project).unlink)(project / path)
        write(written or {})
        found = cli("diff", "../base", "--root", ".", "--json").data["findings"]["new"]
        return [each for each in found if each["severity"] != "info"]

    return after


def places(found):
    return [(each["path"], each["line"], each["severity"]) for each in found]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("NOTES.md", "- **house-rules**: how we behave"),
        ("NOTES.md", "Everyone must know house-rules by heart."),
        ("NOTES.md", "先读house-rules再开始。"),
        ("NOTES.md", "Afterwards, use `audit` for big changes."),
        ("NOTES.md", "Ask the tester agent."),
        ("NOTES.md", "Ask @agent-tester."),
        ("NOTES.md", "| audit | Counts |\n| tidy-up | Sweeps |\n| ship | Sends a skill |"),
        ("NOTES.md", "Copy it to `~/.claude/skills/audit/`."),
        ("NOTES.md", "https://github.com/acme/kit/tree/main/skills/audit"),
        ("notes.txt", "Then type /git:publish."),
        ("notes.txt", "In Cursor, type /git-publish."),
        ("notes.txt", "Then kit:audit it."),
        ("hooks/start", 'cat "$ROOT/skills/audit/SKILL.md"'),
        ("hooks/start.cmd", r"type %ROOT%\skills\audit\SKILL.md"),
        ("hooks/start.js", "read(join(root, 'skills', 'audit', 'SKILL.md'))"),
        ("ci/job.yml", "run: tool --skill audit"),
        ("ci/job.yml", "agent: tester"),
        ("ci/bundles.json", '{"skills": ["ship", "audit"]}'),
        ("ci/allow.json", '["mcp__docs__search"]'),
        (".gitlab-ci.yml", "changes: [agents/tester.md]"),
        ("skills/ship/scripts/run.py", "# Needs house-rules."),
        ("skills/changelog/run.sh", "echo house-rules"),
    ],
)
def test_an_old_name_or_path_is_found(findings, path, text):
    files = {"skills/changelog/SKILL.md": skill("changelog"), path: text}
    assert places(findings(files)) == [(path, 1, "warning")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("NOTES.md", "We audit the books, and every tester may publish docs."),
        ("NOTES.md", "An **audit** is dull. Set the mode to `audit`."),
        ("NOTES.md", "Run `npm audit`, then GET `/audit`."),
        ("NOTES.md", "See my-house-rules, house-rules-2 and house-rules_old."),
        ("NOTES.md", "It was formerly `house-rules`."),
        ("NOTES.md", "See https://github.com/other/kit/tree/main/skills/audit and other:audit."),
        ("NOTES.md", "## Changelog\n### 1.0\n- Added house-rules."),
        ("app.py", 'import audit\nlog("audit", "src/audit/main.py", "/audit")\necho $audit'),
        ("package.json", '{"keywords": ["skills", "ship", "tidy-up", "audit", "house-rules"]}'),
        ("NOTES.md", "A skill may plan, ship or audit."),
        ("CHANGELOG.md", "Added house-rules."),
        ("docs/RELEASE-NOTES.txt", "Added house-rules."),
        (".changeset/calm-owls.md", "Added house-rules."),
        ("docs/archive/plan.md", "Add house-rules."),
        ("docs/2025-01-31-plan.md", "Add house-rules."),
        ("picture.bin", b"\x89\0\1\2 house-rules \0"),
    ],
)
def test_ordinary_words_and_records_are_left_alone(findings, path, text):
    assert findings({path: text}) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_line_is_true_however_the_file_is_saved(findings, encoding):
    text = "Één\r\n\r\nRead house-rules.\r\n".encode(encoding)
    assert places(findings({"notes.txt": text})) == [("notes.txt", 3, "warning")]


def test_a_name_after_a_long_list_of_keywords_is_found(findings):
    text = '"keywords": [' + '  "a",  ' * 40 + '"b"],\n"about": "See house-rules."'
    assert places(findings({"notes.txt": text})) == [("notes.txt", 2, "warning")]


def test_the_line_is_never_quoted(findings):
    command = "TOKEN=hunter2 cat ~/hunter2/skills/audit/hunter2 hunter2:house-rules house-rules --hunter2"
    found = findings({".claude/settings.json": {"statusLine": {"command": command}}})
    assert len(found) == 2 and "hunter2" not in str(found)


def test_the_config_and_comments_hold(findings):
    files = {
        "skillgraph.toml": 'exclude = ["vendor"]\nexternal = ["tester"]',
        "vendor/a.txt": "house-rules",
        "a.txt": "the tester agent",
        "b.sh": "echo house-rules # skillgraph-ignore",
    }
    assert findings(files) == []


def test_a_marked_name_in_a_skill_is_an_error_only_with_its_noun(findings):
    text = "Afterwards, use `audit` for big changes.\n\nDelegate to `tester` and `reviewer` subagents."
    found = findings({"skills/ship/notes.md": text})
    assert places(found) == [("skills/ship/notes.md", 1, "warning"), ("skills/ship/notes.md", 3, "error")]


def test_a_rename_gives_the_new_name_and_path(findings):
    files = {
        "NOTES.md": "- **house-rules**: how we behave",
        "hooks/start": 'cat "$ROOT/skills/house-rules/SKILL.md"',
        "GEMINI.md": "@./skills/house-rules/SKILL.md",
    }
    renamed = {"skills/home-rules/SKILL.md": KIT["skills/house-rules/SKILL.md"].replace("house", "home")}
    found = findings(files, ["skills/house-rules"], renamed)
    assert places(found) == [
        ("GEMINI.md", 1, "error"),
        ("NOTES.md", 1, "warning"),
        ("hooks/start", 1, "warning"),
    ]
    assert "is now 'home-rules'" in found[1]["message"] and "skills/home-rules" in found[2]["message"]


@pytest.mark.parametrize("is_renamed", [True, False])
def test_a_copy_for_another_runtime_hides_nothing(findings, is_renamed):
    kit = {"notes.txt": "Use the ideas skill."}
    for folder in (".claude", ".opencode"):
        kit[f"{folder}/skills/ideas/SKILL.md"] = skill("ideas", IDEAS)
        kit[f"{folder}/skills/fix/SKILL.md"] = skill("fix", "Activate `ideas` skill.")
    written = {".claude/skills/think/SKILL.md": skill("think", IDEAS)} if is_renamed else {}
    found = findings({}, [".claude/skills/ideas"], written, kit)
    assert places(found) == [(".claude/skills/fix/SKILL.md", 5, "error"), ("notes.txt", 1, "warning")]
    assert ("write 'think'" in found[0]["suggestion"]) == is_renamed


@pytest.mark.parametrize("dropped", [".claude", ".opencode"])
def test_dropping_one_runtime_leaves_the_name_right(findings, dropped):
    kit = {f"{each}/skills/ideas/SKILL.md": skill("ideas", IDEAS) for each in (".claude", ".opencode")}
    assert findings({"notes.txt": "Use the ideas skill."}, [dropped], kit=kit) == []


def test_a_namesake_in_another_plugin_is_told_apart_by_its_path(findings):
    kit = {"notes.txt": "one/agents/code-tester.md\ntwo/agents/code-tester.md\nAsk code-tester."}
    for name in ("one", "two"):
        kit[f"{name}/.claude-plugin/plugin.json"] = {"name": name}
        kit[f"{name}/agents/code-tester.md"] = skill("code-tester", "Test.")
    assert places(findings({}, ["two/agents"], kit=kit)) == [("notes.txt", 2, "warning")]


def test_a_command_that_becomes_a_skill_is_still_there(findings):
    files = {"commands/wrap-up.md": "Finish.", "notes.txt": "Run /wrap-up."}
    assert findings(files, ["commands/wrap-up.md"], {"skills/wrap-up/SKILL.md": skill("wrap-up")}) == []


def test_a_hook_that_reads_a_lost_skill_is_reported_once(findings):
    handler = {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/load.sh"}
    kit = {
        ".claude-plugin/plugin.json": {"name": "box"},
        "hooks/hooks.json": {"hooks": {"Stop": [{"hooks": [handler]}]}},
        "hooks/load.sh": 'cat "${CLAUDE_PLUGIN_ROOT}/skills/house-rules/SKILL.md"',
        "skills/house-rules/SKILL.md": skill("house-rules"),
    }
    assert places(findings({}, ["skills/house-rules"], kit=kit)) == [("hooks/load.sh", 1, "warning")]


def test_a_hook_that_still_runs_a_moved_script_is_an_error(cli, findings):
    def hook(command):
        return [{"hooks": [{"type": "command", "command": command}]}]

    hooks = {"Setup": hook("true"), "Stop": hook('R="$CLAUDE_PLUGIN_ROOT"; node "$R/bin/tally.js" || exit 1')}
    kit = KIT | {
        "hooks/hooks.json": {"hooks": hooks},
        "bin/tally.js": "require('./sums.js')",
        "bin/sums.js": "",
    }
    found = findings({"NOTES.md": "See bin/tally.js."}, ["bin/tally.js"], {"tools/tally.js": ""}, kit)
    assert [(each["path"], each["code"]) for each in found] == [
        ("NOTES.md", "name-stale"),
        ("hooks/hooks.json", "reference-broken"),
    ]
    assert found[1]["message"] == "kit/hooks/Stop still runs bin/tally.js, which is gone."
    assert "bin/sums.js (no longer used), bin/tally.js (removed)" in cli("diff", "../base", "--root", ".").out


@pytest.mark.parametrize("folder", ["{skill-root}", "<skill_dir>", "$SKILL_DIR", "{{SKILL_PATH}}"])
@pytest.mark.parametrize(
    "text", ["```sh\nuv run %s/scripts/sum.py --all\n```", "Run `uv run %s/scripts/sum.py`."]
)
def test_a_path_from_any_word_for_the_skills_folder_breaks(findings, folder, text):
    files = {"skills/ship/SKILL.md": skill("ship", text % folder), "skills/ship/scripts/sum.py": ""}
    found = findings(files, ["skills/ship/scripts/sum.py"])
    assert [(each["code"], each["subject"]) for each in found] == [("reference-broken", "scripts/sum.py")]


def test_a_skill_that_is_invoked_with_a_dollar_breaks(findings):
    found = findings({"skills/ship/SKILL.md": skill("ship", "Then `$audit --all` counts.")})
    assert places(found) == [("skills/ship/SKILL.md", 5, "error")]


def test_the_advice_keeps_the_hyphen_that_stands_for_a_commands_colon(findings):
    old, new = (f"---\nname: git:{name}\n---\nPush it all to the server." for name in ("publish", "push"))
    files = {"commands/git/publish.md": old, "skills/ship/SKILL.md": skill("ship", "Run `/git-publish`.")}
    [found] = findings(files, ["commands/git/publish.md"], {"commands/git/push.md": new})
    assert found["suggestion"].endswith("write '/git-push'.")


def test_a_renamed_agent_keeps_its_step_and_doubts_are_counted(cli, write, project, tmp_path):
    phases = "## Phase 1: Cook\n\nSpawn the `tester` agent.\n\n## Phase 2: Eat\n\nSit.\n\n## Phase 3: Wash\n"
    write({**KIT, "skills/ship/SKILL.md": skill("ship", phases)})
    write({"skills/audit/SKILL.md": skill("audit", "Thank the tester for it.")})
    shutil.copytree(project, tmp_path / "base")
    assert "agent:tester" in cli("diagram", "skills/ship/SKILL.md", "--json").out
    assert cli("rename", "tester", "taster", "--apply").code == 0
    result = cli("diff", "../base")
    assert "changed  step 1" in result.out
    assert "agent:" not in result.out
    assert "1 place may still mean a renamed or removed part" in result.err
    assert "may still mean" not in cli("diff", "../base", "-V").err
