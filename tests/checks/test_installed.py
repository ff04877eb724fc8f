"""What works in the checkout, and fails once it is installed."""

import subprocess

import pytest

from tests.support import market, skill

ROOT = "${CLAUDE_PLUGIN_ROOT}"
PLUGIN = {
    ".claude-plugin/marketplace.json": market({"name": "p", "source": "./p"}),
    "p/.claude-plugin/plugin.json": {"name": "p"},
    "p/skills/a/SKILL.md": skill("a"),
    "p/go.sh": "#!/bin/sh\n",
    "common/x.md": "Shared.",
    "common/x.sh": "#!/bin/sh\n",
}
SERVER = {"p/.mcp.json": {"mcpServers": {"sky": {"command": "sky"}}}}
SCRIPT = {"p/skills/a/scripts/s.py": ""}
CODEX = {"p/.codex-plugin/plugin.json": {"name": "p"}}


def hook(command, event="Stop", path="p/hooks/hooks.json", **group):
    return {path: {"hooks": {event: [{**group, "hooks": [{"type": "command", "command": command}]}]}}}


def body(text, fields=""):
    return {"p/skills/a/SKILL.md": skill("a", text, fields)}


def agent(fields, folder="p"):
    return {f"{folder}/agents/b.md": skill("b", fields=fields).replace("the work", "another job")}


def found(cli, *more):
    result = cli("check", "--root", ".", "--json", *more)
    assert "CANARY" not in result.out
    return [f"{each['severity']} {each['code']}" for each in result.data["findings"]]


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


CASES = {
    "warning path-leaves-plugin": [
        body("Read [x](../../../common/x.md).\n\nRead `../../../common/x.md`."),
        hook(f'sh "{ROOT}/../common/x.sh" CANARY'),
    ],
    "info path-leaves-plugin": [body("Read `common/x.md`.")],
    "warning path-from-checkout": [
        body("```sh\npython3 skills/a/scripts/s.py\n```") | SCRIPT,
        body("Run `python ~/.claude/skills/a/scripts/s.py`.") | SCRIPT,
        hook("KEY=CANARY sh ./go.sh CANARY"),
        hook('sh "$CLAUDE_PROJECT_DIR/go.sh"'),
        {"p/.mcp.json": {"mcpServers": {"sky": {"command": "sh", "args": ["go.sh", "CANARY"]}}}},
    ],
    "warning path-from-home": [
        body("Run `python /Users/fen/code/p/skills/a/scripts/s.py`.") | SCRIPT,
        hook("sh /home/CANARY/CANARY.sh"),
    ],
    "warning variable-unset": [
        hook('sh "${PLUGIN_ROOT}/go.sh" CANARY'),
        hook("sh CLAUDE_PLUGIN_ROOT/go.sh"),
        hook(f'sh "{ROOT}/common/x.sh"', path=".claude/settings.json"),
    ],
    "info variable-unquoted": [hook(f"sh {ROOT}/go.sh")],
    "warning hook-event": [hook("echo CANARY", "stop"), hook("echo", "afterFileEdit")],
    "warning tool-unscoped": [
        SERVER | agent("tools: Read, mcp__sky__get, mcp__sky__put"),
        SERVER | hook("echo CANARY", "PreToolUse", matcher="mcp__sky__.*"),
    ],
    "info tool-unscoped": [SERVER | body("Call `mcp__sky__get`.")],
    "warning field-ignored": [
        agent("allowed-tools: Read"),
        agent("permissionMode: plan"),
        agent("mcpServers:\n  db:\n    command: CANARY"),
        CODEX | body("", "disable-model-invocation: true"),
    ],
    "warning script-not-executable": [hook(f'"{ROOT}/go.sh" CANARY')],
    "warning script-crlf": [hook(f'bash "{ROOT}/go.sh"') | {"p/go.sh": b"exit 0\r\n"}],
    "warning version-differs": [
        {
            ".claude-plugin/marketplace.json": market({"name": "p", "source": "./p", "version": "2"}),
            "p/.claude-plugin/plugin.json": {"name": "p", "version": "1"},
        }
    ],
    "warning readme-install": [
        {"README.md": "`/plugin install q@m`"},
        {"README.md": "```\n/plugin marketplace add us/project\n/plugin install p@us\n```"},
    ],
    "warning part-skipped": [hook("echo", path="p/.claude-plugin/hooks/hooks.json")],
    "error part-shape": [{"p/hooks/hooks.json": {"Stop": []}}],
    "info plugin-unlisted": [{"q/.claude-plugin/plugin.json": {"name": "q"}}],
    "info readme-count": [{"README.md": "This plugin has 3 skills."}],
    "info name-built-in": [{"p/commands/resume.md": "---\ndescription: Goes on.\n---\nGo on."}],
    "info file-unnamed": [SCRIPT | {"p/skills/a/notes.md": "Lost."}],
    "": [
        body(f"Read `{ROOT}/go.sh`, and [the licence](https://example.org)."),
        body("For example, `../../../common/x.md`."),
        body("```sh\npython3 scripts/s.py\ncd p && python3 skills/a/scripts/s.py\n```") | SCRIPT,
        body("Such as `/Users/you/p/skills/a/scripts/s.py` or `/home/fen/a.csv`.") | SCRIPT,
        body("Run one of `scripts/`.") | SCRIPT,
        body("Run `scripts/s.py`.")
        | {"p/skills/a/scripts/s.py": "import aid", "p/skills/a/scripts/aid.py": ""},
        hook(f'cd "{ROOT}" && sh go.sh'),
        body("Read `./package.json`.") | {"package.json": {}},
        hook("./gradlew check"),
        hook(f'PLUGIN_ROOT="{ROOT}"; sh "$PLUGIN_ROOT/go.sh"'),
        hook("sh common/x.sh", path=".claude/settings.json"),
        CODEX | hook(f'sh "{ROOT}/go.sh"', "Notification"),
        CODEX | body("", "disable-model-invocation: true") | {"p/skills/a/agents/openai.yaml": "policy: {}"},
        SERVER | agent("tools: mcp__sky__get, mcp__plugin_p_sky__get, mcp__skyline__get"),
        SERVER | hook("echo", "PreToolUse", matcher="mcp__sky__get|mcp__plugin_p_sky__get"),
        agent("permissionMode: plan", ".claude"),
        {"README.md": "```\ndroid plugin marketplace add us/project\ndroid plugin install p@project\n```"},
        {"README.md": "```\n/plugin marketplace add them/shop\n/plugin install p@shop\n```"},
    ],
}


@pytest.mark.parametrize(("wanted", "files"), [(key, each) for key, some in CASES.items() for each in some])
def test_one_cause_is_one_finding_and_a_sound_plugin_has_none(cli, write, wanted, files):
    write(PLUGIN | files)
    assert found(cli) == [wanted] * bool(wanted)
    assert "CANARY" not in cli("check", "--root", ".", "--format", "patch").out


def test_a_link_into_the_plugin_is_copied_by_claude_code_and_dropped_by_codex(cli, write, project):
    write(PLUGIN | body("Read [x](x.md)."))
    (project / "p/skills/a/x.md").symlink_to("../../../common/x.md")
    assert found(cli) == []
    write(CODEX)
    assert found(cli) == ["warning path-leaves-plugin"]


def test_skills_of_no_plugin_that_share_a_folder_are_one_note(cli, write):
    write({f"skills/{name}/SKILL.md": skill(name, f"Read `../../common/{name}.md`.") for name in "ab"})
    write({"common/a.md": "A.", "common/b.md": "B."})
    [note] = [each for each in cli("check", "--json").data["findings"] if each["code"].startswith("path")]
    assert note["code"] == "path-leaves-skill" and "2 skills reach into 'common/'" in note["message"]


def test_a_projects_skill_has_no_plugin_root_and_needs_the_agents_that_it_names(cli, write):
    text = f"Read `{ROOT}/x.md`, then `.claude/agents/gone.md`."
    write({".claude/skills/a/SKILL.md": skill("a", text), "x.md": "X."} | agent("", ".claude"))
    assert found(cli) == ["warning path-missing", "warning variable-unset"]


def test_the_mends_leave_nothing_to_find(cli, write, project):
    text = "Call mcp__sky__get, then `python3 skills/a/scripts/s.py -v` and `sh p/go.sh`."
    write(PLUGIN | SERVER | SCRIPT | body(text, "allowed-tools: mcp__sky__get"))
    write(agent("allowed-tools: Read"))
    write({"README.md": b"/plugin marketplace add us/project\r\n/plugin install p@project\r\n"})
    write({".claude-plugin/marketplace.json": b'{"name": "m", "owner": {"name": "Us"},\n'
           b'"plugins": [{"name": "p", "source": "p"}]}'})  # fmt: skip
    for _ in range(2):  # Nothing loads from a plugin until its source is mended.
        cli("check", "--root", ".", "--apply")
    assert found(cli) == []
    assert (
        (project / "p/skills/a/SKILL.md")
        .read_text()
        .endswith(
            "allowed-tools: mcp__plugin_p_sky__get\n---\nCall mcp__plugin_p_sky__get, then "
            f'`python3 "${{CLAUDE_SKILL_DIR}}/scripts/s.py" -v` and `sh "{ROOT}/go.sh"`.'
        )
    )
    assert (project / "README.md").read_bytes().endswith(b"install p@m\r\n")


def test_a_mend_keeps_the_quotes_around_a_command_and_what_another_runtime_needs(cli, write):
    write(PLUGIN | body('{"run": "sh p/go.sh -v"}'))
    assert f'+{{"run": "sh {ROOT}/go.sh -v"}}' in cli("check", "--format", "patch").out
    write(CODEX | SERVER | body("Run `sh p/go.sh`.", "allowed-tools: mcp__sky__get"))
    assert found(cli) == ["warning tool-unscoped", "warning path-from-checkout"]
    assert cli("check", "--format", "patch").out == ""


def test_no_patch_quotes_the_hooks_beside_a_fault(cli, write):
    hooks = "hooks:\n  Stop:\n    - hooks:\n        - command: echo CANARY\nallowed-tools: Read"
    write(agent(hooks, ".claude"))
    assert found(cli) == ["warning field-ignored"]
    assert cli("check", "--format", "patch").out == ""


def test_gits_index_decides_the_run_bit_and_the_line_ends(cli, write, project):
    write(PLUGIN | hook(f'"{ROOT}/go.sh"'))
    git("init", "-q")
    git("add", "-A")
    (project / "p/go.sh").chmod(0o755)
    assert found(cli) == ["warning script-not-executable"]
    git("add", "--chmod=+x", "p/go.sh")
    write({"p/go.sh": b"#!/bin/sh\r\n"})
    (project / "p/go.sh").chmod(0o644)
    assert found(cli) == []
    git("-c", "core.autocrlf=false", "add", "--chmod=+x", "p/go.sh")
    assert found(cli) == ["warning script-crlf"]


def test_what_git_ignores_is_reported_at_the_rule_until_it_is_added(cli, write):
    write(PLUGIN | SERVER | hook(f'node "{ROOT}/dist/x.js" CANARY') | {".gitignore": "dist/\n.mcp.json\n"})
    git("init", "-q")
    findings = cli("check", "--json").data["findings"]
    assert [(each["code"], each["path"], each["line"]) for each in findings] == [
        ("file-ignored", ".gitignore", 2),
        ("file-ignored", "p/hooks/hooks.json", 8),
    ]
    write({"p/dist/x.js": ""})
    git("add", "-f", "p")
    assert found(cli) == []


def test_a_change_without_a_new_version_is_a_note_of_diff(cli, write):
    before = PLUGIN | {"p/.claude-plugin/plugin.json": {"name": "p", "version": "1"}}
    write({f"../old/{path}": content for path, content in before.items()})

    def new(files):
        write(before | files)
        return [each["code"] for each in cli("diff", "../old", "--json").data["findings"]["new"]]

    assert new({}) == []
    assert new(body("More.")) == ["version-unchanged"]
    assert new(body("More.") | {"p/.claude-plugin/plugin.json": {"name": "p", "version": "2"}}) == []


def test_the_listing_is_in_list_on_the_page_and_a_gate(cli, write, project):
    write(
        PLUGIN
        | body("", f"when_to_use: {'x' * 70}")
        | {"p/commands/c.md": "---\ndescription: Ten chars.\n---\n"}
    )
    write({"p/skills/z/SKILL.md": "---\nname: z\ndescription: Typed.\ndisable-model-invocation: true\n---\n"})
    size = {"kit": "p", "runtime": "claude-code", "characters": 109, "budget": 8000}
    assert cli("list", "--json").data["listings"] == [size]
    assert cli("list", "--runtime", "codex", "--json").data["listings"][0]["characters"] == 29
    words = "take 109 characters in every conversation: 2% of the budget of 8,000 in Claude Code."
    assert words in cli("list").out
    cli("site", "-o", "../out")
    assert words in (project / "../out/kits/p/index.html").read_text(encoding="utf-8")
    for budget, wanted in (("109", []), ("108", ["error listing-budget"])):
        write({"skillgraph.toml": f"[budget]\nlisting = {budget}"})
        assert found(cli) == wanted
    write({"skillgraph.toml": "[budget]\nlisting = true"})
    assert "skillgraph.toml:2: 'budget.listing' must be a whole number" in cli("check").err
