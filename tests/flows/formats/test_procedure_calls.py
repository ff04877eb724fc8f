"""What a procedure's steps call, and that the graph says the same."""

import pytest

from skillgraph import find_flows, load_catalog
from tests.support import skill

COORDINATOR = """Do these in order:

1. Invoke the `cut-cloth` skill. Never run `/gift-wrap` here.
2. Spawn `seam-checker`, then run `/press-flat`.
3. Write the label. See also `gift-wrap`.

   ```markdown
   Signed off by: seam-checker
   ```
4. Delegate to **seam-checker**, and use subagent_type: "stranger".
"""
CALLS = {("1", "cut-cloth"), ("2", "seam-checker"), ("2", "press-flat"), ("4", "seam-checker")}


@pytest.fixture(autouse=True)
def tailor(write):
    write(
        {
            ".claude-plugin/plugin.json": {"name": "tailor"},
            "skills/make-shirt/SKILL.md": skill("make-shirt", COORDINATOR),
            "skills/cut-cloth/SKILL.md": skill("cut-cloth"),
            "skills/gift-wrap/SKILL.md": skill("gift-wrap"),
            "commands/press-flat.md": "---\ndescription: Presses.\n---\nPress it.\n",
            "agents/seam-checker.md": skill("seam-checker"),
        }
    )


def calls_in(data):
    targets = {step["id"]: step.get("reference", {}).get("target") for step in data["steps"]}
    return {(link["source"], targets[link["target"]]) for link in data["links"] if targets[link["target"]]}


@pytest.mark.parametrize("root", [(), ("--root", ".")])
def test_a_flow_and_the_graph_have_the_same_calls(cli, root):
    drawn = calls_in(cli("diagram", "skills/make-shirt/SKILL.md", *root, "--json").data)
    edges = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert {(step, target.rpartition("/")[2]) for step, target in drawn} == CALLS
    assert {target for _, target in drawn} == {edge["target"] for edge in edges if edge["kind"] == "requires"}


def test_a_file_alone_gives_the_flow_that_its_root_does(cli):
    [flow] = find_flows(load_catalog(".")).flows
    alone = cli("diagram", "skills/make-shirt", "--json").data
    assert [(step["id"], step["type"]) for step in alone["steps"]] == [(s.id, s.type) for s in flow.steps]
    assert [step.id for step in flow.steps if step.reference] == [
        "skill:cut-cloth",
        "agent:seam-checker",
        "command:press-flat",
        "agent:stranger",
    ]


def test_a_file_that_is_no_part_calls_the_parts_of_its_kit(cli, write):
    write({"notes/draft.md": COORDINATOR})
    drawn = calls_in(cli("diagram", "notes/draft.md", "--json").data)
    assert {(step, target.rpartition("/")[2]) for step, target in drawn} == CALLS


def test_what_a_step_calls_is_no_step_of_the_count_or_the_plan(cli):
    assert "4 steps" in cli("show", "make-shirt").out
    assert len(cli("plan", "skills/make-shirt", "--json").data["stages"]) == 4


@pytest.mark.parametrize(
    ("prose", "is_call"),
    [
        ("Give the shirt and the pattern to the `seam-checker` agent.", True),
        ("Have **seam-checker** look at it.", True),
        ("- **seam-checker** *(if it has seams)*: Look at each one.", True),
        ("**Agent**: `seam-checker`", True),
        ("再交给 seam-checker。", True),
        ("Do not give it to the `seam-checker` agent.", False),
        ("Do not cut, sew, or spawn `seam-checker`.", False),
        ("The notes of `seam-checker` are in the box.", False),
        ("```\n- **seam-checker**: approved\n```", False),
    ],
)
def test_a_step_gives_work_to_an_agent_with_no_word_for_a_call(cli, write, prose, is_call):
    write({"skills/make-shirt/SKILL.md": skill("make-shirt", f"## Step 1\n\n{prose}\n\n## Step 2\n")})
    assert bool(calls_in(cli("diagram", "skills/make-shirt", "--json").data)) == is_call
    edges = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert any(edge["kind"] == "requires" for edge in edges) == is_call


def test_a_one_word_agent_that_is_spawned_as_a_subagent(cli, write):
    body = "## Step 1\n\nSpawn the critic as a subagent.\n\n## Step 2\n"
    write({"agents/critic.md": skill("critic"), "skills/make-shirt/SKILL.md": skill("make-shirt", body)})
    assert calls_in(cli("diagram", "skills/make-shirt", "--json").data) == {("1", "tailor/agents/critic")}
