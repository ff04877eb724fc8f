"""What a runtime will refuse or ignore, each beside a near case that is sound."""

import pytest

from tests.support import market, skill

PLUGIN, MARKET = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
NAMELESS = "---\ndescription: Helps.\n---\n"
WORDY = f"when_to_use: {'word ' * 320}"


@pytest.fixture
def faults(cli, write):
    def check(files):
        write({"skills/a/SKILL.md": skill("a"), **files})
        found = cli("check", "--root", ".", "--json").data["findings"]
        return [
            (each["code"], each["severity"], each.get("subject"))
            for each in found
            if each["severity"] != "info"
        ]

    return check


def hook(command, **more):
    return {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command, **more}]}]}}


def in_plugin(command, **more):
    return {PLUGIN: {"name": "p"}, "hooks/hooks.json": hook(command, **more)}


@pytest.mark.parametrize(
    "files",
    [
        in_plugin('"${CLAUDE_PLUGIN_ROOT}"/bin/gone.sh --key SECRET'),
        in_plugin("KEY=SECRET python3 -u $CLAUDE_PLUGIN_ROOT/bin/gone.sh; echo done"),
        in_plugin('node "${CLAUDE_PLUGIN_ROOT}"/run.js "${CLAUDE_PLUGIN_ROOT}"/bin/gone.sh') | {"run.js": ""},
        in_plugin("cd /tmp && bash ${CLAUDE_PLUGIN_ROOT}/bin/gone.sh test"),
        in_plugin("bash", args=["${CLAUDE_PLUGIN_ROOT}/bin/gone.sh"]),
        {".claude/settings.json": hook('"$CLAUDE_PROJECT_DIR"/bin/gone.sh')},
        {".cursor/hooks.json": {"hooks": {"stop": [{"command": "./bin/gone.sh"}]}}},
        {PLUGIN: {"name": "p"}, ".mcp.json": {"x": {"command": "${CLAUDE_PLUGIN_ROOT}/bin/gone.sh"}}},
        {"gemini-extension.json": {"mcpServers": {"x": {"command": "${extensionPath}${/}bin${/}gone.sh"}}}},
    ],
)
def test_a_missing_script_is_an_error_that_names_only_its_path(cli, faults, files, write):
    assert faults(files) == [("script-missing", "error", "bin/gone.sh")]
    assert "SECRET" not in cli("check").out
    assert cli("graph", "--json").data["warnings"] == []
    (write({"bin/gone.sh": ""}) / "bin/gone.sh").chmod(0o755)
    assert faults({}) == []
    assert faults({"skillgraph.toml": 'exclude = ["bin"]'}) == []


@pytest.mark.parametrize(
    "files",
    [
        in_plugin("./scripts/in-the-users-project.sh"),
        in_plugin("$CLAUDE_PROJECT_DIR/theirs.sh"),
        in_plugin("${CLAUDE_PLUGIN_DATA}/made.sh"),
        in_plugin("node ${CLAUDE_PLUGIN_ROOT}/dist/index.js"),
        in_plugin("${CLAUDE_PLUGIN_ROOT}/optional.sh || true"),
        in_plugin('[ -x "$CLAUDE_PLUGIN_ROOT/x.sh" ] && "$CLAUDE_PLUGIN_ROOT/x.sh"'),
        in_plugin("cp /tmp/x.sh ${CLAUDE_PLUGIN_ROOT}/x.sh"),
        in_plugin("date > ${CLAUDE_PLUGIN_ROOT}/log.txt"),
        in_plugin("node --env-file ${CLAUDE_PLUGIN_ROOT}/local.env"),
        in_plugin("${CLAUDE_PLUGIN_ROOT}/$OS/run.sh"),
        {".claude/settings.json": hook("npx prettier ./src/x.js")},
        {".claude/settings.json": hook("~/bin/mine.sh")},
    ],
)
def test_a_path_that_is_not_certainly_missing_is_no_finding(faults, files):
    assert faults(files) == []


def listed(**entry):
    return {MARKET: market({"name": "p", "source": "./", **entry}, {"name": "far", "source": {}})}


def plugin(place=PLUGIN, **fields):
    return {place: {"name": "p", **fields}}


CODEX, CURSOR = ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json"
CODEX_MARKET = ".agents/plugins/marketplace.json"
MONITORS = [{"name": "m", "command": '"${CLAUDE_PLUGIN_ROOT}"/gone.sh --key SECRET'}]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (plugin(hooks="./gone.json"), ("kit-missing-export", "error", "./gone.json")),
        (plugin(skills=["./skills/gone"]), ("kit-missing-export", "error", "./skills/gone")),
        (plugin(skills=["./skills/*"]), ("kit-missing-export", "error", "./skills/*")),
        (plugin(commands="./bots") | {"bots/.keep": ""}, ("kit-missing-export", "warning", "./bots")),
        (plugin(CURSOR, hooks="./x"), ("kit-missing-export", "warning", "./x")),
        (listed(source="./gone"), ("kit-missing-export", "error", "./gone")),
        (plugin(skills="./skills/a/SKILL.md"), ("plugin-skill-file", "warning", "./skills/a/SKILL.md")),
        (plugin(CURSOR, skills="./skills/a/SKILL.md"), None),
        (plugin(skills="skills/a"), ("plugin-refused", "error", "skills/a")),
        (plugin(CODEX, skills="skills/a"), ("plugin-path", "error", "skills/a")),
        (plugin(CODEX, skills="skills/"), None),
        (plugin(".github/plugin/plugin.json", skills="skills/a"), None),
        (plugin(f"x/{PLUGIN}", skills="./../skills"), ("plugin-path", "error", "./../skills")),
        ({CODEX: {}}, ("kit-manifest", "warning", None)),
        (plugin(version=1), ("plugin-refused", "error", "p")),
        ({PLUGIN: {}}, ("plugin-refused", "error", "project")),
        (listed(strict=False) | plugin(skills="./skills/a"), None),
        (listed(strict=False, skills="./skills/a"), None),
        (listed(strict=False, skills="./skills/a") | plugin(), ("plugin-strict", "error", "p")),
        (listed() | plugin(dependencies=["fra"]), ("plugin-dependency", "error", "fra")),
        (listed() | plugin(dependencies=["far", {"name": "x", "marketplace": "other"}]), None),
        (plugin(dependencies=["anything"]), None),
        (
            {MARKET: market({"name": "p", "source": "./p"}, metadata={"pluginRoot": "./all"}), "all/p/x": ""},
            ("plugin-source", "error", "./p"),
        ),
        (listed(source="p") | {"p/x": ""}, ("plugin-source", "error", "p")),
        ({MARKET: market(owner=None)}, ("marketplace-refused", "error", "m")),
        ({MARKET: market(name="Inline")}, ("marketplace-refused", "error", "Inline")),
        ({MARKET: market(name="healthcare")}, ("marketplace-refused", "warning", "healthcare")),
        ({MARKET: market(name="healthcare", owner={"name": "Anthropic"})}, None),
        ({".codex-plugin/marketplace.json": market()}, ("marketplace-refused", "error", None)),
        (
            {CODEX_MARKET: market({"name": "q", "source": "./"})} | plugin(CODEX),
            ("plugin-refused", "error", "q"),
        ),
        # Codex would refuse this too, but nothing says that it is meant for Codex.
        (listed(name="q") | plugin(), None),
        (plugin() | {"monitors/monitors.json": MONITORS}, ("script-missing", "error", "gone.sh")),
        ({".claude/agents/b.md": NAMELESS}, ("agent-name", "error", "b")),
        ({".claude/agents/b.md": skill("team:b")}, ("agent-name", "error", "team:b")),
        (plugin() | {"agents/b.md": NAMELESS}, None),
        ({".github/agents/b.agent.md": NAMELESS, "agents/c.md": NAMELESS}, None),
        ({".claude/workflows/b.js": "run()"}, ("part-skipped", "warning", "b")),
        (
            {".github/skills/b/SKILL.md": skill("b", fields="argument-hint: [x]")},
            ("part-skipped", "warning", "b"),
        ),
        ({".claude/skills/b/SKILL.md": skill("b", fields="argument-hint: [x]")}, None),
        ({".claude/skills/ops/b/SKILL.md": skill("b")}, ("skill-too-deep", "warning", ".claude/skills/ops")),
        (plugin() | {"skills/ops/b/SKILL.md": skill("b")}, ("skill-too-deep", "warning", "skills/ops")),
        ({".claude/skills/b/SKILL.md": skill("b"), ".claude/skills/b/c/SKILL.md": skill("c")}, None),
        ({".agents/skills/ops/b/SKILL.md": skill("b")}, None),
        (
            plugin(skills="./skills/new/b")
            | {f"skills/{e}/SKILL.md": skill(e[-1]) for e in ("new/b", "old/c")},
            None,
        ),
        (plugin(skills="./.claude/skills/ops/b") | {".claude/skills/ops/b/SKILL.md": skill("b")}, None),
        ({".claude/skills/b/SKILL.md": skill("b", fields=WORDY)}, ("description-cut", "warning", "b")),
        ({".agents/skills/b/SKILL.md": skill("b", fields=WORDY)}, None),
    ],
)
def test_what_a_runtime_will_not_load(faults, files, expected):
    assert faults(files) == ([expected] if expected else [])


def test_a_link_lifts_a_deep_skill(faults, write, project):
    write({".claude/skills/ops/b/SKILL.md": skill("b")})
    (project / ".claude/skills/b").symlink_to("ops/b")
    assert faults({}) == []


def test_built_ins_are_known(faults):
    body = 'Run `/verify` and `/babysit`, use the `skill-creator` skill, and call Skill(skill="init").'
    assert faults({".claude/skills/b/SKILL.md": skill("b", body, "context: fork\nagent: claude")}) == []
