"""`skills graph --all`: what authors declare, and how it is given."""

import json
import random

import pytest

from tests.support import DEMO, mermaid_text, skill, svg_text

PLUGIN = {".claude-plugin/plugin.json": {"name": "kit"}}


def edges(cli, *flags):
    found = cli("graph", "--json", *flags).data["edges"]
    return [f"{e['id'].replace('kit/', '').replace('typically_', '')} {e['confidence']}" for e in found]


@pytest.fixture
def kit(write):
    write(PLUGIN | {f"skills/{name}/SKILL.md": skill(name) for name in ("bake", "cool", "ice")})
    write({"agents/chef.md": skill("chef"), ".mcp.json": {"mcpServers": {"pantry": {"command": "x"}}}})


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("metadata:\n  related-skills: bake, cool\n  tags: [ice]", "related|bake related|cool"),
        ("metadata:\n  acme:\n    relatedSkills: [bake]", "related|bake"),
        ("DEPENDS_ON: bake", "requires|bake"),
        ("requires:\n  skills: [cool]\n  bins: [ice]", "requires|cool"),
        ("dependencies:\n  - name: bake\n    version: ice\n  - numpy>=1", "requires|bake"),
        ("allowed_skills: [bake]\nagents: [chef]", "requires|agents/chef requires|bake"),
        ("prerequisites: [bake]\nbenefits-from: cool", "follows|bake follows|cool"),
        ("handoffs:\n  - label: ice\n    agent: chef", "precedes|agents/chef"),
        ("replaced_by: bake\nused_by: cool", "alternative|bake related|cool"),
        ("tools: Read, Agent(chef), Skill(bake)", "requires|agents/chef requires|bake"),
        ("allowed-tools: Read mcp__plugin_kit_pantry__count", "requires|mcp/pantry"),
        ("disallowed-tools: mcp__pantry__count\ncategory: bake\ntriggers: [cool]\naudience: ice", ""),
        ("inputs:\n  - name: bake\n    required: cool", ""),
    ],
)
def test_a_field_in_any_dialect_is_explicit(cli, write, kit, fields, expected):
    write({"skills/a/SKILL.md": skill("a", fields=fields)})
    assert edges(cli, "--all") == [f"a|{each} explicit" for each in expected.split()]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("**REQUIRED SUB-SKILL:** Use kit:bake", "requires|bake"),
        ("Requires: bake, `cool`", "requires|bake requires|cool"),
        ("- **Prerequisites:**\n  - `/bake`", "follows|bake"),
        ("依赖：`bake`", "requires|bake"),
        (
            '```\nSkill(skill="kit:bake")\nsubagent_type: "kit:chef"\n```',
            "requires|agents/chef requires|bake",
        ),
        ("## Workflow Position\nTypically precedes: /ice", "precedes|ice"),
        ("Apply the `bake` skill, then the `chef` agent.\n\n```\nRequires: bake\n```", ""),
    ],
)
def test_a_label_or_a_call_is_derived_and_other_prose_is_opt_in(cli, write, kit, body, expected):
    write({"skills/a/SKILL.md": skill("a", body)})
    assert edges(cli, "--all") == [f"a|{each} derived" for each in expected.split()]
    assert edges(cli, "--all", "--agents") == edges(cli, "--all")


def test_the_config_adds_keys_and_labels(cli, write, kit):
    write({"skillgraph.toml": '[relations]\nrequires = ["pulls_in"]\nfollows = ["Input from"]'})
    write({"skills/a/SKILL.md": skill("a", "Input from: cool", "pulls-in: bake")})
    assert edges(cli, "--all") == ["a|requires|bake explicit", "a|follows|cool derived"]


def test_without_all_the_new_forms_are_only_mentions_between_skills(cli, write, kit):
    write({"skills/a/SKILL.md": skill("a", "Requires: cool\n\nSpawn the `chef` agent.", "depends_on: bake")})
    assert edges(cli) == []
    assert edges(cli, "--heuristic") == ["a|related|bake heuristic", "a|related|cool heuristic"]
    graph = cli("graph", "--heuristic", "--json").data
    assert not any({"type", "estimatedTokens", "cue"} & set(each) for each in graph["nodes"] + graph["edges"])


def test_bundled_markdown_counts_but_not_templates_or_changelogs(cli, write, kit):
    files = {"references/steps.md": "bake", "templates/t.md": "cool", "CHANGELOG.md": "ice"}
    write({f"skills/a/{path}": f"\nInvoke the `{name}` skill." for path, name in files.items()})
    write({"skills/a/SKILL.md": skill("a")})
    [edge] = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert (edge["target"], edge["cue"]) == ("kit/bake", "invoke")
    assert edge["locations"] == [{"path": "skills/a/references/steps.md", "line": 2}]


def test_an_instruction_file_imports_parts_and_states_a_chain(cli, write, kit):
    write({"CLAUDE.md": "@skills/ice/SKILL.md\n\nUsual order: `/bake` → `/cool`"})
    assert edges(cli, "--all") == ["instructions/CLAUDE.md|requires|ice derived"]
    assert "bake|precedes|cool heuristic" in edges(cli, "--all", "--heuristic")


def test_a_hook_requires_the_skill_that_its_script_names(cli, write, kit):
    handler = {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"}
    write({"hooks/hooks.json": {"hooks": {"Stop": [{"hooks": [handler]}]}}})
    write({"hooks/start.sh": 'KEY=CANARY cat "${CLAUDE_PLUGIN_ROOT}/skills/ice/SKILL.md"'})
    assert edges(cli, "--all") == ["hooks/Stop|requires|ice derived"]
    for line in ("graph --all -V", "needs Stop -V", "needs Stop --json", "show ice -V", "show Stop --json"):
        result = cli(*line.split())
        assert "ice" in result.out and "CANARY" not in result.out


def test_a_reference_stays_within_its_runtimes_copy(cli, write):
    for folder in (".claude", ".opencode"):
        write(
            {
                f"{folder}/skills/a/SKILL.md": skill("a", "Requires: b"),
                f"{folder}/skills/b/SKILL.md": skill("b"),
            }
        )
    graph = cli("graph", "--all", "--role", "all", "--json").data
    home = {node["id"]: node["sourcePath"].split("/")[0] for node in graph["nodes"]}
    assert sorted((home[e["source"]], home[e["target"]]) for e in graph["edges"]) == [
        (".claude",) * 2,
        (".opencode",) * 2,
    ]


def test_a_chain_in_the_config_is_an_explicit_order(cli, write, kit):
    write({"skillgraph.toml": '[workflow]\nchains = [\n  ["bake", "cool",\n   "kit:ice", "chef"],\n]'})
    assert edges(cli) == ["bake|precedes|cool explicit", "cool|precedes|ice explicit"]
    assert cli("graph", "--json").data["edges"][1]["locations"] == [{"path": "skillgraph.toml", "line": 4}]
    assert "ice|precedes|agents/chef explicit" in edges(cli, "--all")


def test_a_fault_in_a_chain_has_its_line(cli, write, kit):
    write({"skillgraph.toml": '[workflow]\nchains = [["bake",\n  "cooll"]]'})
    [warning] = cli("graph", "--json").data["warnings"]
    assert warning.startswith("skillgraph.toml:3: ") and "Did you mean 'cool'?" in warning
    assert cli("check").code == 1
    write({"skillgraph.toml": '[workflow]\nchains = ["bake", "cool"]'})
    assert "skillgraph.toml:2: 'workflow.chains' must hold lists" in cli("graph").err


def test_selecting_by_type_and_direction(cli, write, kit):
    write({"commands/dinner.md": "Requires: bake", "skills/bake/SKILL.md": skill("bake", "Requires: cool")})

    def nodes(*flags):
        return [node["name"] for node in cli("graph", "--all", "--json", *flags).data["nodes"]]

    assert nodes("--type", "command", "--type", "mcp") == ["dinner", "pantry"]
    assert nodes("--skill", "bake", "--upstream") == ["bake", "dinner"]
    assert nodes("--skill", "/kit:dinner", "--downstream") == ["bake", "dinner", "cool"]
    assert "Add --all to see command" in cli("graph", "--type", "command").err
    assert "kit/commands/dinner is no skill. Add --all" in cli("graph", "--skill", "dinner").err
    assert cli("show", "mcp/pantry").out.startswith("pantry  kit/mcp/pantry")


def test_beside_a_picture_only_some_warnings_are_shown(cli, write):
    write({f"skills/s{number}/SKILL.md": "No frontmatter." for number in range(20)})
    flags = ("graph", "--format", "mermaid", "--skill", "gone")
    err = cli(*flags).err
    assert (err.count("warning: "), cli(*flags, "-V").err.count("warning: ")) == (12, 21)
    assert "No skill matches 'gone'" in err and "and 9 more warnings" in err


def test_an_empty_graph_says_how_much_more_there_is(cli, write, kit):
    write({"commands/dinner.md": "Apply the `bake` skill, and then the `cool` skill."})
    assert "--all --heuristic gives 3 relations" in cli("graph").err


def test_pictures_tell_types_and_kinds_apart_and_draw_an_order_once(cli, write, kit):
    write({"skills/a/SKILL.md": skill("a", fields="next: b\nagent: chef\nreplaced_by: ice\nrelated: cool")})
    write({"skills/b/SKILL.md": skill("b", fields="after: a\nrelated: a")})
    source = cli("graph", "--all", "--format", "mermaid").out
    assert [source.count(f" {arrow} ") for arrow in ("==>", "-->", "-.->")] == [1, 1, 2]
    for text in (mermaid_text(source), svg_text(cli("graph", "--all", "--format", "svg").out)):
        assert all(words in text for words in ("chef agent", "pantry MCP server", "comes before", "requires"))


def test_a_dense_picture_is_thinned_and_says_so(cli, write):
    names = [f"s{number}" for number in range(80)]
    for number, name in enumerate(names):
        fields = f"requires: [base, tool, s{number // 2}]\nrelated: s{(number + 7) % 80}"
        write({f"skills/{name}/SKILL.md": skill(name, fields=fields)})
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("base", "tool")})
    text = svg_text(cli("graph", "--all", "--format", "svg").out)
    assert "Not drawn:" in text and "mentions" in text and all(f"{name} " in text for name in names)


def test_show_has_exactly_a_parts_edges_in_the_graph(cli):
    graph = cli("graph", "--all", "--heuristic", "--json", "--root", DEMO).data
    for node in random.Random(1).sample(graph["nodes"], 12):
        shown = cli("show", node["id"], "--json", "--root", DEMO).data
        own = [edge for edge in graph["edges"] if node["id"] in (edge["source"], edge["target"])]
        assert (shown["edges"], shown["estimatedTokens"]) == (own, node["estimatedTokens"])
        required = [edge["target"] for edge in own if edge["id"].startswith(f"{node['id']}|requires|")]
        assert [each["id"] for each in shown["requires"]] == required


def test_every_edge_of_the_demo_has_its_quote_on_its_line(cli):
    found = json.loads(cli("graph", "--all", "--heuristic", "--json", "--root", DEMO).out)["data"]["edges"]
    assert {edge["confidence"] for edge in found} == {"explicit", "derived", "heuristic"}
    for edge in found:
        path, line = edge["locations"][0].values()
        assert edge["evidence"] in (DEMO / path).read_text(encoding="utf-8").splitlines()[line - 1]
        assert edge["kind"] == "related" or edge["cue"]


def test_a_plugin_and_its_source_in_the_root_each_keep_their_edges(cli, write):
    write({"skillgraph.toml": 'name = "kit"', "plugins/kit/.codex-plugin/plugin.json": {"name": "kit"}})
    for folder in ("skills", "plugins/kit/skills"):
        write(
            {f"{folder}/a/SKILL.md": skill("a", "Invoke `$bake`."), f"{folder}/bake/SKILL.md": skill("bake")}
        )
    graph = cli("graph", "--all", "--role", "all", "--heuristic", "--json", "--root", ".").data
    paths = {node["id"]: node["sourcePath"] for node in graph["nodes"]}
    assert sorted((paths[edge["source"]], paths[edge["target"]]) for edge in graph["edges"]) == [
        ("plugins/kit/skills/a/SKILL.md", "plugins/kit/skills/bake/SKILL.md"),
        ("skills/a/SKILL.md", "skills/bake/SKILL.md"),
    ]
