import io
import re

import networkx as nx
import pytest

from tests.support import mermaid_text, skill, svg_text


@pytest.fixture(autouse=True)
def kits(write):
    section = "## Workflow Position\n"
    write(
        {
            "kits/core/kit.yaml": "",
            "kits/core/skills/ak-plan/SKILL.md": skill("ak:plan", section + "Typically precedes: /ak:cook"),
            "kits/dev/kit.yaml": "extends: core",
            "kits/dev/skills/ak-cook/SKILL.md": skill(
                "ak:cook", "", "metadata: {workflow: {follows: ak-plan}}\ntags: [a]"
            ),
            "kits/dev/skills/ak-test/SKILL.md": skill("ak:test", section + "Typically follows: /ak:cook"),
            "kits/dev/skills/ak-docs/SKILL.md": skill("ak:docs", "After /ak:test, ask the `editor` agent."),
            "kits/dev/agents/editor.md": "---\nname: editor\n---\n",
            "kits/ops/skills/审查/SKILL.md": skill("审查"),
        }
    )


def ids(result):
    return " ".join(node["id"].rpartition("/")[2].removeprefix("ak-") for node in result.data["nodes"])


def test_json(cli):
    data = cli("graph", "--json").data
    assert data["nodes"][0] == {
        "id": "dev/ak-cook",
        "name": "ak:cook",
        "kitId": "dev",
        "description": "Does the work of this sample.",
        "tags": ["a"],
        "sourcePath": "dev/skills/ak-cook/SKILL.md",
    }
    assert data["edges"][1] == {
        "id": "dev/ak-plan|typically_precedes|dev/ak-cook",
        "source": "dev/ak-plan",
        "target": "dev/ak-cook",
        "kind": "typically_precedes",
        "confidence": "derived",
        "evidence": "Typically precedes: /ak:cook",
        "locations": [{"path": "core/skills/ak-plan/SKILL.md", "line": 6}],
    }


def test_text_has_counts_then_edges(cli):
    lines = cli("graph").out.splitlines()
    assert lines[0] == "5 skills in 2 kits, 3 edges (1 explicit, 2 derived)"
    assert lines[3].split() == [
        "typically_follows",
        "dev/ak-plan",
        "explicit",
        "dev/skills/ak-cook/SKILL.md:4",
    ]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--kit dev", "cook docs plan test"),
        ("--kit dev --agents", "editor cook docs plan test"),
        ("--skill plan", "cook plan test"),
        ("--skill dev/ak-plan --heuristic", "cook docs plan test"),
        ("--skill ak-plan --depth 1", "cook plan"),
        ("--skill ak:cook --upstream", "cook plan"),
        ("--skill cook --downstream", "cook test"),
        ("--skill test --upstream --depth 1 --heuristic", "cook docs test"),
        ("--skill test --edge-kind typically_precedes", "test"),
        ("--skill 审查", "审查"),
    ],
)
def test_selection(cli, flags, expected):
    assert ids(cli("graph", "--json", *flags.split())) == expected


@pytest.mark.parametrize("kit", ["core", "nope"])
def test_an_internal_or_unknown_kit_lists_the_ids(cli, kit):
    result = cli("graph", "--kit", kit)
    assert result.code == 1 and "dev, ops" in result.err


def test_an_unknown_edge_kind_warns_and_keeps_the_nodes(cli):
    result = cli("graph", "--json", "--edge-kind", "nope")
    assert (result.code, len(result.data["nodes"]), result.data["edges"]) == (0, 5, [])
    assert "Unknown edge kind 'nope'" in result.data["warnings"][0]


def test_an_unknown_skill_keeps_the_graph_and_offers_names(cli):
    result = cli("graph", "--json", "--skill", "plna")
    assert (result.code, len(result.data["nodes"])) == (0, 5)
    assert "Near names: ak:plan" in result.data["warnings"][0]


def test_a_picture_draws_workflow_order_once_with_a_look_for_each_confidence(cli):
    source = cli("graph", "--heuristic", "--format", "mermaid").out
    names = dict(re.findall(r'(n\d+)\["ak:(\w+)"', source))
    arrows = [(names[a], arrow, names[b]) for a, arrow, b in re.findall(r"(n\d+) (\S+) (n\d+)", source)]
    assert arrows == [("cook", "-->", "test"), ("docs", "-.->", "test"), ("plan", "==>", "cook")]
    assert {"dev", "ops", "ak:plan", "审查"} <= set(mermaid_text(source).split())


def test_the_ending_of_the_output_file_picks_the_format(cli, project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for name in ("g.svg", "g.dot", "g.graphml", "g.md"):
        assert cli("graph", "-o", f"out/{name}").out == ""
    read = {file.suffix: file.read_text(encoding="utf-8") for file in (project / "out").iterdir()}
    assert "审查" in svg_text(read[".svg"])
    assert read[".dot"].startswith("digraph") and read[".md"].startswith("```mermaid\nflowchart")
    network = nx.read_graphml(io.StringIO(read[".graphml"]))
    assert network.edges["dev/ak-test", "dev/ak-cook"]["kind"] == "typically_follows"


@pytest.mark.parametrize("format", ["text", "json", "mermaid", "dot", "svg", "graphml"])
def test_an_empty_root_is_not_a_failure(cli, project, format):
    (project / "empty").mkdir()
    result = cli("graph", "--root", "empty", "--format", format)
    assert result.code == 0 and result.out and "No SKILL.md" in result.err


def test_with_no_edges_a_hint_mentions_heuristic(cli):
    assert "--heuristic" in cli("graph", "--kit", "ops").err
    assert cli("graph", "--kit", "ops", "-q").err == cli("graph").err == ""
