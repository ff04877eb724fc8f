"""Which files are parts, in each runtime's layout, and what is known of each."""

import pytest

from skillgraph import load_catalog
from tests.support import market, skill

PLUGIN = {".claude-plugin/plugin.json": {"name": "p"}}
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}}
FLAT_HOOKS = {"version": 1, "hooks": {"stop": [{"command": "true"}]}}
SERVERS = {"mcpServers": {"db": {"command": "db-server"}}}
SHARED = {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "shared"}

PROJECT_FILES = [
    (".claude/skills/a/SKILL.md", skill("label"), "a", "claude-code", "/label"),
    (".claude/skills/ak-a/SKILL.md", skill("ak:a"), "ak-a", "claude-code", "/ak:a"),
    (".claude/commands/git/push.md", "Push.", "commands/push", "claude-code", "/git:push"),
    (".claude/settings.json", HOOKS, "hooks/Stop", "claude-code", None),
    (".claude/rules/a/b.md", "Be kind.", "instructions/.claude/rules/a/b.md", "claude-code", None),
    (".mcp.json", SERVERS, "mcp/db", "claude-code", None),
    ("CLAUDE.md", "Be kind.", "instructions/CLAUDE.md", "claude-code", None),
    ("AGENTS.md", "Be kind.", "instructions/AGENTS.md", None, None),
    (".agents/skills/a/SKILL.md", skill("a"), "a", "codex", "$a"),
    (".codex/hooks.json", HOOKS, "hooks/Stop", "codex", None),
    (".codex/config.toml", 'model = "m"\n[mcp_servers.db]\ncommand = "x"', "mcp/db", "codex", None),
    (".cursor/commands/go.md", "Go.", "commands/go", "cursor", "/go"),
    (".cursor/hooks.json", FLAT_HOOKS, "hooks/stop", "cursor", None),
    (".cursor/mcp.json", SERVERS, "mcp/db", "cursor", None),
    (".cursor/rules/a.mdc", "---\nglobs: *.py\n---\nHi.", "instructions/.cursor/rules/a.mdc", "cursor", None),
    (".github/skills/a/SKILL.md", skill("a"), "a", "copilot", "/a"),
    (".github/agents/draft.agent.md", "---\ndescription: Drafts.\n---\n", "agents/draft", "copilot", None),
    (".github/prompts/tidy.prompt.md", "Tidy.", "commands/tidy", "copilot", "/tidy"),
    (".github/hooks/audit.json", FLAT_HOOKS, "hooks/stop", "copilot", None),
    (".gemini/commands/git/commit.toml", 'prompt = "Go"', "commands/commit", "gemini", "/git:commit"),
    (".gemini/settings.json", SERVERS, "mcp/db", "gemini", None),
    ("GEMINI.md", "Be kind.", "instructions/GEMINI.md", "gemini", None),
    ("a/SKILL.md", skill("a"), "a", None, "/a"),
]


def parts():
    return {part.id: part for part in load_catalog(".").parts}


@pytest.mark.parametrize(("path", "content", "key", "runtime", "invocation"), PROJECT_FILES)
def test_one_file_of_any_layout_makes_a_root(write, path, content, key, runtime, invocation):
    write({path: content})
    catalog = load_catalog()
    assert [(each.id, each.runtime, each.invocation) for each in catalog.parts] == [
        (f"project/{key}", runtime, invocation)
    ]
    assert catalog.findings == ()


def test_a_runtimes_folder_can_be_the_root(write):
    write({path: content for path, content, *_ in PROJECT_FILES if path.startswith(".claude/")})
    found = load_catalog(".claude").parts
    assert {part.type for part in found} == {"skill", "command", "hook", "instructions"}
    assert {part.runtime for part in found} == {"claude-code"}


def test_workflows_of_github_make_no_root(cli, write):
    write({".github/workflows/ci.yml": "on: push", "plugin.json": {"name": "a grafana panel"}})
    assert "No skills here" in cli("graph").err


@pytest.mark.parametrize("beside", ["skills/b", ".claude/skills/b", "b", "plugins/p/skills/b"])
def test_a_hint_says_that_kits_hides_skills(cli, write, beside):
    write({"kits/k/skills/a/SKILL.md": skill("a")})
    assert "--root ." not in cli("graph").err
    write({f"{beside}/SKILL.md": skill("b")})
    assert f"{beside}/SKILL.md" in cli("graph").err and "--root ." in cli("graph").err
    assert "--root ." not in cli("graph", "--root", "kits").err + cli("graph", "-q").err
    write({"skillgraph.toml": 'root = "kits"'})
    assert "--root ." not in cli("graph").err


def test_a_plugins_parts_take_its_prefix_but_the_projects_own_do_not(write):
    write(PLUGIN | {"skills/folder/SKILL.md": skill("name"), ".claude/skills/own/SKILL.md": skill("own")})
    write({"commands/go.md": "Go.", "commands/name.md": "Shadowed.", "workflows/scan.js": "export {}"})
    write({"agents/review/locks.md": skill("locks"), "hooks/hooks.json": HOOKS, ".mcp.json": SERVERS})
    assert {key: (part.plugin, part.invocation) for key, part in parts().items()} == {
        "p/folder": ("p", "/p:name"),
        "p/own": (None, "/own"),
        "p/commands/go": ("p", "/p:go"),
        "p/commands/name": ("p", None),
        "p/commands/scan": ("p", "/p:scan"),
        "p/agents/locks": ("p", None),
        "p/hooks/Stop": ("p", None),
        "p/mcp/db": ("p", None),
    }
    assert parts()["p/agents/locks"].aliases == ("review:locks",)


@pytest.mark.parametrize(
    "files",
    [
        {"docs/commands/build.md": "Use $ARGUMENTS.", "cli/commands/run.md": "---\ntitle: run\n---\n"},
        {"commands/build.go": "package commands", "commands/DESIGN.md": "Notes."},
        {"rules/no-eval.js": "export {}", "rules/no-eval.md": "# no-eval", "docs/rules/a.md": "# a"},
        {"skills/a/AGENTS.md": "All.", "skills/a/rules/one.md": "One.", "skills/a/commands/x.md": "X."},
        {"templates/app/CLAUDE.md": "Hi.", "examples/x/.mcp.json": SERVERS, "src/mcp.json": SERVERS},
        {"workflows/build.js": "export {}", "src/hooks/hooks.json": HOOKS, "commands/a.toml": "a = 1"},
        {"CLAUDE.local.md": "Mine.", ".claude/settings.local.json": HOOKS, ".claude/settings.json": {"a": 1}},
    ],
)
def test_other_things_with_the_same_names_are_no_parts(write, files):
    write({"skills/a/SKILL.md": skill("a"), **files})
    assert (list(parts()), load_catalog(".").findings) == (["project/a"], ())


def test_a_bare_folder_of_commands_counts_if_its_files_show_it(write):
    write({"team/commands/fix.md": "Fix $ARGUMENTS.", "team/commands/plain.md": "Plain."})
    assert list(parts()) == ["project/commands/fix", "project/commands/plain"]


def test_commands_of_one_name_are_told_apart_by_their_folders(write):
    write({f".claude/commands/{name}.md": "Go." for name in ("git/push", "docker/push", "git/commit")})
    assert {key: (part.name, part.aliases) for key, part in parts().items()} == {
        "project/commands/commit": ("commit", ("git:commit",)),
        "project/commands/docker:push": ("push", ("docker:push",)),
        "project/commands/git:push": ("push", ("git:push",)),
    }


@pytest.mark.parametrize("quote", ['"""', "'''"])
def test_a_toml_command_keeps_its_text_where_it_stands(write, quote):
    text = (
        f'# Note\ndescription = "Ships."\nother = "x"\nprompt = {quote}\nRun "/test".\nkey = "y"\n{quote}\n'
    )
    write({"gemini-extension.json": {"name": "ext"}, "commands/ship.toml": text})
    command = parts()["ext/commands/ship"]
    shown = command.document.text
    assert [line.strip() for line in shown.split("\n")] == [
        "",
        "Ships.",
        "",
        "",
        'Run "/test".',
        'key = "y"',
        "",
        "",
    ]
    assert (command.description, shown.index("/test")) == ("Ships.", text.index("/test"))


@pytest.mark.parametrize(
    ("fields", "by_user", "by_model"),
    [("", True, True), ("user-invocable: No", False, True), ("disable-model-invocation: 1", True, False)],
)
def test_who_may_invoke_a_skill(write, fields, by_user, by_model):
    write({".claude/skills/a/SKILL.md": skill("a", fields=fields)})
    part = parts()["project/a"]
    assert (part.user_invocable, part.model_invocable, bool(part.invocation)) == (by_user, by_model, by_user)


def test_codex_keeps_its_switch_beside_the_skill(write):
    for runtime in (".agents", ".claude"):
        write({f"{runtime}/skills/a/SKILL.md": skill("a")})
        write({f"{runtime}/skills/a/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false"})
    catalog = load_catalog(".")
    assert [part.model_invocable for part in (*catalog.copies, *catalog.parts)] == [False, True]


def test_copies_for_two_runtimes_are_variants_and_no_clash(write):
    write({".claude/skills/a/SKILL.md": skill("a"), ".claude/agents/b.md": skill("b")})
    assert {part.variant for part in parts().values()} == {""}
    write({".opencode/skills/a/SKILL.md": skill("a")})
    assert [part.variant for part in parts().values()] == [".claude", ".claude"]
    assert [part.variant for part in load_catalog(".").copies] == [".opencode"]
    assert load_catalog(".").findings == ()


@pytest.mark.parametrize(
    ("path", "manifest", "runtimes"),
    [
        ("x/plugin.json", SHARED, ()),
        ("x/gemini-extension.json", {"name": "shared"}, ("gemini",)),
        ("x/.github/plugin/plugin.json", {"name": "shared"}, ("copilot",)),
        (".github/plugin/marketplace.json", market({"name": "shared", "source": "x"}), ("copilot",)),
        (
            ".agents/plugins/marketplace.json",
            market({"name": "shared", "source": {"source": "local", "path": "./x"}, "category": "tools"}),
            ("codex",),
        ),
    ],
)
def test_each_kind_of_manifest_names_a_kit(write, path, manifest, runtimes):
    write({path: manifest, "x/skills/a/SKILL.md": skill("a")})
    catalog = load_catalog(".")
    assert [(kit.id, kit.runtimes) for kit in catalog.kits] == [("shared", runtimes)]
    assert (catalog.skills[0].plugin, catalog.findings) == ("shared", ())


def test_a_manifest_may_list_globs_files_and_inline_settings(write):
    lists = {"agents": "./crew/*.md", "skills": "./packs/*", "hooks": ["./more.json", HOOKS], **SERVERS}
    write({".cursor-plugin/plugin.json": {"name": "p", **lists}, "more.json": FLAT_HOOKS})
    write({"crew/x.md": skill("x"), "crew/old/y.md": skill("y"), "packs/a/SKILL.md": skill("a")})
    assert list(parts()) == ["p/a", "p/agents/x", "p/hooks/Stop", "p/hooks/stop", "p/mcp/db"]
    assert ({part.runtime for part in parts().values()}, load_catalog(".").findings) == ({"cursor"}, ())


def test_what_manifests_say_of_kits_and_marketplaces(write):
    far = {"name": "far", "source": {"source": "url", "url": "https://me:SECRET@example.org/far.git"}}
    entries = [
        {"name": "first", "source": "one", "category": "tools"},
        {"name": "base", "source": "./b"},
        far,
    ]
    listed = {
        "name": "m",
        "owner": {"name": "Us"},
        "metadata": {"pluginRoot": "./plugins"},
        "plugins": entries,
    }
    needs = [{"name": "base", "version": "~2"}, "far"]
    plugin = {"name": "one", "author": {"name": "Ann"}, "license": "MIT", "dependencies": needs}
    write({".claude-plugin/marketplace.json": listed, "plugins/one/.claude-plugin/plugin.json": plugin})
    write({"b/.claude-plugin/plugin.json": {"name": "b", "repository": {"url": "https://example.org/b"}}})
    catalog = load_catalog(".")
    base, one = catalog.kits
    assert (one.author, one.license, one.category) == ("Ann", "MIT", "tools")
    assert base.repository == "https://example.org/b"
    assert one.entries == (("first", "m", "claude-code"),)
    assert one.dependencies == (("b", "plugins/one/.claude-plugin/plugin.json", 8),)
    assert one.outside_dependencies == ("far",)
    [marketplace] = catalog.marketplaces
    assert (marketplace.name, marketplace.owner) == ("m", "Us")
    assert [(each.name, each.source) for each in marketplace.remote_entries] == [
        ("far", "https://example.org/far.git")
    ]


def test_a_plugin_named_as_its_repository_does_not_move_the_repositorys_kit(write):
    write({"skills/a/SKILL.md": skill("a"), "plugins/x/plugin.json": SHARED | {"name": "project"}})
    assert [(kit.id, kit.path) for kit in load_catalog(".").kits] == [("project", "")]
    assert parts()["project/a"].plugin is None
