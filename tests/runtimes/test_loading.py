"""Which runtimes load a part, under which name, and what an install copies."""

import random

import pytest

from skillgraph import SkillgraphError, list_parts, load_catalog
from tests.support import files_under, market, skill

FERRY = {
    ".claude-plugin/marketplace.json": market({"name": "ferry", "source": "./ferry"}),
    "ferry/.claude-plugin/plugin.json": {"name": "ferry"},
    "ferry/skills/moor/SKILL.md": skill("moor"),
    "ferry/commands/git/ci.md": "---\ndescription: Commits.\n---\nCommit $ARGUMENTS.\n",
    "ferry/agents/pilot.md": skill("pilot"),
    ".opencode/commands/git/push.md": "Push.",
}


def listed(cli, field, *flags):
    return {e["name"]: e.get(field) for e in cli("list", "--root", ".", "--json", *flags).data["parts"]}


def test_list_and_graph_say_who_loads_each_part(cli, write):
    write(FERRY)
    expected = {
        "moor": ["claude-code", "codex", "copilot"],
        "ci": ["claude-code"],
        "pilot": ["claude-code", "copilot"],
        "push": ["opencode"],
    }
    assert listed(cli, "loadedBy") == expected
    nodes = cli("graph", "--all", "--root", ".", "--json", "--runtime", "copilot").data["nodes"]
    assert {each["name"]: each["loadedBy"] for each in nodes} == {e: expected[e] for e in ("moor", "pilot")}


@pytest.mark.parametrize(
    ("runtime", "expected"),
    [
        ("claude-code", {"moor": "/ferry:moor", "ci": "/ferry:git:ci", "pilot": None}),
        ("codex", {"moor": "$ferry:moor"}),
        ("copilot", {"moor": "/moor", "pilot": None}),
        ("opencode", {"push": "/git/push"}),
        ("gemini", {}),
    ],
)
def test_runtime_keeps_what_it_loads_as_its_users_type_it(cli, write, runtime, expected):
    write(FERRY)
    assert listed(cli, "invocation", "--runtime", runtime) == expected


def test_an_unknown_runtime_is_refused(write):
    write(FERRY)
    with pytest.raises(SkillgraphError, match="claude-code"):
        list_parts(load_catalog("."), runtime="claude")


def test_a_lone_skill_loads_wherever_a_copy_would(cli, write):
    write({"skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": "No frontmatter."})
    assert listed(cli, "loadedBy") == {
        "a": ["claude-code", "codex", "copilot", "cursor", "gemini", "opencode"],
        "b": ["claude-code", "cursor", "gemini"],
    }


def test_a_runtime_that_loads_a_copy_loads_the_part(cli, write):
    write(FERRY | {"ferry/.cursor/skills/moor/SKILL.md": skill("moor")})
    assert listed(cli, "invocation", "--runtime", "cursor") == {"moor": "/moor"}


def test_a_manifest_that_does_not_parse_has_its_line_and_the_rest_is_read(cli, write):
    write(FERRY | {"ferry/.claude-plugin/plugin.json": '{\n"name": "ferry",\n}'})
    write({"tug/plugin.json": '{\n\n"name" "tug"}', "tug/skills/tow/SKILL.md": skill("tow")})
    found = cli("check", "--root", ".", "--json").data["findings"]
    assert [(each["path"], each["line"], each["severity"]) for each in found if ".json" in each["path"]] == [
        ("ferry/.claude-plugin/plugin.json", 3, "error"),
        ("tug/plugin.json", 3, "warning"),
    ]
    loaded_by = listed(cli, "loadedBy")
    assert (loaded_by["moor"], loaded_by["tow"]) == (["copilot"], ["copilot"])


def test_an_install_copies_its_folder_and_the_links_that_the_runtime_keeps(write, project):
    write(FERRY | {"common/knots/SKILL.md": skill("knots")})
    (project / "ferry/skills/knots").symlink_to("../../common/knots")
    places = ("ferry/skills/moor/SKILL.md", "ferry/skills/knots/SKILL.md", "common/knots/SKILL.md")
    assert {each.runtime: [*map(each.copies, places)] for each in load_catalog(".").packages} == {
        "claude-code": [True, True, False],
        "codex": [True, False, False],
        "copilot": [True, True, False],
    }


def test_a_workflow_is_named_by_its_meta_and_calls_agents(cli, write):
    script = """// Looks.
        export const meta = {phases: [{name: 'first'}], name: "inspect", description: 'It\\'s a look.'}
        await agent('Look.', { agentType: 'ferry:pilot' })"""
    write(FERRY | {"ferry/workflows/look.js": script})
    assert listed(cli, "description")["inspect"] == "It's a look."
    [edge] = cli("graph", "--all", "--root", ".", "--json").data["edges"]
    assert (edge["id"], edge["locations"][0]["line"]) == (
        "ferry/commands/inspect|requires|ferry/agents/pilot",
        3,
    )


def test_commands_may_stand_in_the_manifest(cli, write):
    commands = {"berth": {"source": "./texts/place.md"}, "hail": {"content": "Call."}}
    write({".claude-plugin/plugin.json": {"name": "p", "commands": commands}, "texts/place.md": "Go."})
    assert listed(cli, "invocation") == {"berth": "/p:berth", "hail": "/p:hail"}


def test_other_formats_keep_no_secret(cli, write, project):
    agent = 'name = "lookout"\ndescription = "Looks."\ndeveloper_instructions = "Look."\n[mcp_servers.r]\n'
    write({".codex/agents/watch.toml": agent + 'prompt = "SECRET"', ".vscode/settings.json": "SECRET"})
    write({".vscode/mcp.json": {"servers": {"sonar": {"command": "SECRET"}}}})
    write({"opencode.json": {"key": "SECRET", "mcp": {"radio": {"command": ["SECRET"]}}}})
    assert listed(cli, "loadedBy") == {"lookout": ["codex"], "sonar": ["copilot"], "radio": ["opencode"]}
    cli("site", "--root", ".", "-o", "public")
    assert b"lookout" in (published := b"".join(files_under(project / "public").values()))
    assert b"SECRET" not in published


@pytest.mark.parametrize("place", [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"])
def test_a_command_line_in_place_of_a_path_is_not_quoted(cli, write, place):
    write({place: {"name": "p", "mcpServers": ["npx x --key SECRET"]}, "skills/a/SKILL.md": skill("a")})
    out = cli("check", "--root", ".", "--json").out
    assert "must be a path" in out and "SECRET" not in out


@pytest.mark.parametrize("old", ["berth", "hail", "inspect", "lookout"])
def test_rename_changes_a_name_that_no_frontmatter_gives(cli, write, old):
    commands = {"berth": {"source": "./texts/place.md"}, "hail": {"content": "Call."}}
    write({".claude-plugin/plugin.json": {"name": "p", "commands": commands}, "texts/place.md": "Go."})
    write({"workflows/look.js": "export const meta = { name: 'inspect', description: 'Looks.' }"})
    write({".codex/agents/a.toml": 'name = "lookout"\ndescription = "A."\ndeveloper_instructions = "B."'})
    assert cli("rename", old, "fresh", "--root", ".", "--apply").code == 0
    loaded = {load.name.removeprefix("p:") for load in load_catalog(".").loads}
    assert loaded == {"berth", "hail", "inspect", "lookout", "fresh"} - {old}


@pytest.mark.parametrize("seed", range(4))
def test_no_value_in_a_manifest_stops_the_rest_from_loading(write, seed):
    dice = random.Random(seed)
    odd = [None, 7, True, "", " ", ".", "./", "../..", "/", "*", "{x}", [], [None, 7, [], "./"], {}, {"a": 7}]
    odd += [{"source": "local"}, {"source": "local", "path": ""}, {"a": {"source": "../../x"}}, "./p0"]
    keys = ["name", "source", "strict", "version", "skills", "agents", "commands", "hooks", "mcpServers"]
    keys += ["dependencies", "author"]
    places = [f".{each}-plugin/plugin.json" for each in ("claude", "codex", "cursor")] + ["plugin.json"]

    def spoilt(**sound):
        return sound | {key: dice.choice(odd) for key in dice.sample(keys, 3)}

    names = [f"p{number}" for number in range(20)]
    write({f"{name}/{dice.choice(places)}": spoilt(name=name) for name in names})
    write({f"{name}/skills/{name}/SKILL.md": skill(name) for name in names})
    for folder in (".claude-plugin", ".agents/plugins", ".github/plugin", ".cursor-plugin"):
        write({f"{folder}/marketplace.json": market(*(spoilt(name=e, source=f"./{e}") for e in names))})
    assert {part.name for part in load_catalog(".").skills} == set(names)


def test_a_commands_name_loses_only_its_whole_prefix(cli, write):
    # As Claude Code 2.1.358 lists them.
    answers = {
        ("ce/plan", "ce:plan"): "/ce:ce:ce:plan",
        ("ce/work", "ce:ce:work"): "/ce:ce:work",
        ("git/push", "ce:push"): "/ce:git:ce:push",
        ("git/pull", "git:pull"): "/ce:git:git:pull",
        ("ship", "ce:ship"): "/ce:ship",
    }
    write({".claude-plugin/plugin.json": {"name": "ce"}})
    write({f"commands/{path}.md": skill(name) for path, name in answers})
    assert listed(cli, "invocation") == {path.split("/")[-1]: typed for (path, _), typed in answers.items()}


@pytest.mark.parametrize("home", ["", "config/opencode/"])
def test_opencodes_folders_outside_its_own_give_parts(cli, write, home):
    described = "---\ndescription: Does it.\n---\nGo.\n"
    write(dict.fromkeys((f"{home}command/git/ship.md", f"{home}agent/pilot.md"), described))
    write({f"{home}agent/notes.md": "No agent.", "src/command/parse.md": described})
    write({f"{home}opencode.json": {}} if home else {})
    assert listed(cli, "loadedBy") == {"ship": ["opencode"], "pilot": ["opencode"]}
    assert listed(cli, "invocation")["ship"] == "/git/ship"


def test_the_site_installs_such_a_command_for_opencode_alone(cli, write, project):
    write({"command/git/ship.md": "---\ndescription: Ships.\n---\nGo.\n"})
    write({"skillgraph.toml": 'site.repository = "team/tools"'})
    assert cli("site").code == 0
    pages = "".join(page.read_text() for page in (project / "build/site/commands").rglob("*.html"))
    assert "tools/command/git/ship.md .opencode/commands/git/" in pages and ".claude/commands" not in pages
