import pytest

import skillgraph
from tests.support import mermaid_text, skill


@pytest.fixture(autouse=True)
def plugins(write):
    cook = "Invoke the `taste` skill. Run `${CLAUDE_PLUGIN_ROOT}/bin/stir.sh`, as [the guide](guide.md) says."
    write(
        {
            "one/.claude-plugin/plugin.json": {"name": "one", "dependencies": ["three", "far"]},
            "one/commands/dinner.md": "---\ndescription: Dines.\nskills: [cook]\n---\n",
            "one/skills/cook/SKILL.md": skill("cook", cook, "depends_on: two:shop"),
            "one/skills/cook/guide.md": "x" * 400,
            "one/skills/taste/SKILL.md": skill("taste", "Requires: cook", "disable-model-invocation: true"),
            "one/skills/notes/SKILL.md": skill("notes", fields="related: taste"),
            "one/bin/stir.sh": "true",
            "two/.claude-plugin/plugin.json": {"name": "two"},
            "two/skills/shop/SKILL.md": skill("shop"),
            "three/.claude-plugin/plugin.json": {"name": "three"},
            "three/skills/other/SKILL.md": skill("other", fields="tags: [Spare]"),
        }
    )


def parts(data):
    return [(each["id"], each["via"], each["confidence"]) for each in data["parts"]]


def test_all_that_a_part_pulls_in_with_its_files_plugins_and_cost(cli):
    data = cli("needs", "dinner", "--json").data
    assert parts(data) == [
        ("one/commands/dinner", None, "explicit"),
        ("one/cook", "one/commands/dinner", "explicit"),
        ("two/shop", "one/cook", "explicit"),
        ("one/taste", "one/cook", "heuristic"),
    ]
    assert {"one/skills/cook/guide.md", "one/bin/stir.sh", "two/skills/shop/SKILL.md"} < set(data["files"])
    assert (data["kits"], data["otherKits"]) == (["one", "two", "three", "far"], ["two", "three", "far"])
    for key, total in data["estimatedTokens"].items():
        assert total == sum(each["estimatedTokens"][key] for each in data["parts"]) > 0
    assert data["estimatedTokens"]["files"] == 100
    assert data["parts"][3]["estimatedTokens"]["listing"] == 0
    assert cli("needs", "dinner", "--format", "paths").out.splitlines() == data["files"]


def test_declared_leaves_prose_out(cli):
    assert [each[0] for each in parts(cli("needs", "cook", "--declared", "--json").data)] == [
        "one/cook",
        "two/shop",
    ]


def test_reverse_says_what_would_break(cli):
    data = cli("needs", "taste", "--reverse", "--json").data
    assert [each[0] for each in parts(data)] == ["one/taste", "one/cook", "one/commands/dinner"]
    assert [edge["source"] for edge in data["namedBy"]] == ["one/notes"]
    assert "Nothing requires one/notes." in cli("needs", "notes", "--reverse").out


def test_the_text_gives_the_reason_for_each_part(cli):
    out = cli("needs", "one/skills/cook").out
    assert "  one/taste  skill, heuristic\n    one/skills/cook/SKILL.md:6: Invoke the `taste` skill." in out
    assert "Also install: two, three, far" in out
    assert "shop" in mermaid_text(cli("needs", "cook", "--format", "mermaid").out)


def test_an_unknown_part_fails_with_a_near_name(cli):
    result = cli("needs", "cook", "diner")
    assert (result.code, result.out) == (1, "") and "Near names: dinner" in result.err


def test_list_gives_the_nodes_with_how_each_is_invoked(cli):
    listed = cli("list", "--json").data["parts"]
    nodes = cli("graph", "--all", "--json").data["nodes"]
    assert [{key: part[key] for key in node} for part, node in zip(listed, nodes, strict=True)] == nodes
    assert listed[0]["invocation"] == "/one:dinner"
    for flags, names in (("--kit two", "shop"), ("--type command", "dinner"), ("--tag spare", "other")):
        assert [part["name"] for part in cli("list", "--json", *flags.split()).data["parts"]] == [names]


def test_a_markdown_list_links_from_where_it_is_written(cli, write, project):
    write({"two/skills/shop/SKILL.md": "---\nname: shop\ndescription: A | <b>[x](y)\n---\n"})
    cli("list", "--kit", "two", "-o", "docs/parts.md")
    row = (project / "docs/parts.md").read_text().splitlines()[2]
    assert row == r"| [shop](../two/skills/shop/SKILL.md) | skill | `/two:shop` | A \| \<b\>\[x\](y) |"


def test_the_api_gives_what_the_commands_print(cli):
    catalog = skillgraph.load_catalog()
    assert skillgraph.render_needs(skillgraph.needs(catalog, "cook")) == cli("needs", "cook").out
    assert (
        skillgraph.render_parts(skillgraph.list_parts(catalog, kit="one")) == cli("list", "--kit", "one").out
    )
