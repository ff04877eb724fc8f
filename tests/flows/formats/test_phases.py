import pytest

from skillgraph import find_flows, load_catalog
from skillgraph.errors import SkillgraphError
from skillgraph.runs.flow_or_run import read_flow, read_flows
from tests.flow_support import FLOWS, links
from tests.support import skill


def headings(*titles, marks="##"):
    return "".join(f"{marks} {title}\n\nText.\n\n" for title in titles)


THREE = headings("Step 1", "Step 2", "Step 3")
DEEPER = THREE.replace("##", "###")


@pytest.fixture
def phased(write):
    def read_body(body, fields=""):
        write({"skills/s/SKILL.md": skill("s", body, fields), "agents/critic.md": skill("critic")})
        return read_flows("skills/s")

    return read_body


def test_the_deck_coordinator():
    flow = read_flow(FLOWS / "deck-coordinator/skills/deck-coordinator/SKILL.md")
    assert links(flow) == {
        *((a, b, "next", None) for a, b in ("AB", "BC", "CD", "DE")),
        ("A", "agent:topic-picker", "delegates", None),
        ("C", "agent:deck-critic", "delegates", None),
        ("E", "agent:deck-critic", "delegates", None),
        ("E", "E", "loop", "最多重来 3 轮"),
    }
    assert flow.steps[0].notes[0].startswith("降级规则")
    assert flow.steps_by_id["agent:deck-critic"].reference.target == "deck-coordinator/agents/deck-critic"
    assert (flow.entry, "Inferred" in flow.captions[0]) == (("A",), True)


@pytest.mark.parametrize(
    ("body", "ids"),
    [
        (headings("🚀 Phase 0: Go", "2.1 Phase 1 — 3D view", "**PHASE 2** End"), "0 1 2"),
        (headings("阶段1：选材", "阶段 2", "阶段 2.5", "阶段 3"), "1 2 2.5 3"),
        (headings("Stage A", "Stage B", "Notes", "Stage C"), "A B C"),
        (headings("1️⃣ Step 1", "Step 2 - 5 Whys", "Step 3", "Step 4-6"), "1 2 3"),
        ("# Migration helper\n\n" + THREE, "1 2 3"),
    ],
)
def test_headings_that_are_phases(phased, body, ids):
    [flow] = phased(body)
    assert [step.id for step in flow.steps] == ids.split()


@pytest.mark.parametrize(
    "body",
    [
        headings("Step 1", "Step 2", "Step 2b"),
        headings("Step 1", "Step 2", "Step 4"),
        headings("Step 2", "Step 3", "Step 4"),
        headings("Step 1", "Phase 2", "Step 3"),
        headings("After Step 1", "After Step 2", "After Step 3"),
        headings("1. A", "2. B", "3. C"),
        f"```\n{THREE}```\n",
        f"<!--\n{THREE}-->\n",
        "> ## Step 1\n> ## Step 2\n> ## Step 3\n",
        "- item\n\n  ## Step 1\n\n  ## Step 2\n\n  ## Step 3\n",
        "# Title\n\n## Worked examples\n\n" + DEEPER,
        "## Phase 7\n\n" + DEEPER,
        THREE + "```\n\n## Step 4\n",
    ],
)
def test_headings_that_are_not(phased, body):
    with pytest.raises(SkillgraphError, match="three or more headings"):
        phased(body)


def test_the_frontmatter_can_turn_phases_off(phased):
    with pytest.raises(SkillgraphError, match="turns phases off"):
        phased(THREE, "metadata: {workflow: {phases: false}}")


def test_each_group_is_a_flow(phased):
    assert [flow.name for flow in phased(f"## Set up\n{DEEPER}## Use\n{DEEPER}")] == ["s: Set up", "s: Use"]


def test_lettered_phases_stand_side_by_side_unless_there_is_a_plain_one(phased):
    [flow] = phased(headings("Step 1", "Step 2A", "Step 2B", "Step 3", "Step 3b"))
    assert [f"{link.source}>{link.target}" for link in flow.links] == ["1>2A", "1>2B", "2A>3", "2B>3", "3>3b"]


@pytest.mark.parametrize(
    ("prose", "loops"),
    [
        ("If it fails, go back to **Step 1**.", [("1", "go back")]),
        ("Return to step 1.\n\nStop after at most 3 review rounds.", [("1", "at most 3 review rounds")]),
        ("回到步骤 1", [("1", "go back")]),
        ("Go back to Phase 1 of the project.", []),
        ("Try again, max 2 attempts.", [("2", "max 2 attempts")]),
        ("上限 3 轮", [("2", "上限 3 轮")]),
        ("Do not go back to Step 1. Refer back to Step 1. Go to Step 3.", []),
        ("It is up to 3 times faster.", []),
        ("```\ngo back to Step 1\n```", []),
    ],
)
def test_loops(phased, prose, loops):
    [flow] = phased(f"## Step 1\n## Step 2\n\n{prose}\n\n## Step 3\n")
    assert [(link.target, link.label) for link in flow.links if link.kind == "loop"] == loops


def test_delegation(phased):
    [flow] = phased(
        "## Step 1\n\n```\nStep 2  subagent(critic)\n```\n\nTask(x), then the `ghost` agent.\n\n"
        '## Step 2\n\n## Step 3\n\nsubagent_type: "stranger", and ask critic again. See critic.md.\n'
    )
    assert {(link.source, link.target) for link in flow.links if link.kind == "delegates"} == {
        ("2", "agent:critic"),
        ("3", "agent:critic"),
        ("3", "agent:stranger"),
    }
    assert flow.steps_by_id["agent:stranger"].notes == ("outside this kit",)


def test_a_runtimes_own_agent_is_called_built_in(phased):
    [flow] = phased('## Step 1\n\nsubagent_type: "Explore"\n\n## Step 2\n\n## Step 3\n')
    assert flow.steps_by_id["agent:Explore"].notes == ("built in",)


def test_inline_html_and_anchors_are_no_part_of_a_phase(phased):
    titles = ('<a id="one"></a>Step 1: <b>Plan</b>', "Step 2: Add `<img>` to <page>", "Step 3: Ship {#ship}")
    (flow,) = phased(headings(*titles))
    assert [step.label for step in flow.steps] == [
        "Step 1: Plan",
        "Step 2: Add <img> to <page>",
        "Step 3: Ship",
    ]


def test_a_way_back_may_give_the_title_before_the_number(phased):
    (flow,) = phased(THREE + "If it fails, return to the plan (Step 1). It is in the notes (Step 2).")
    assert {each for each in links(flow) if each[2] == "loop"} == {("3", "1", "loop", "go back")}


@pytest.mark.parametrize(
    ("agent", "later", "is_linked"),
    [
        ("critic", "Re-check with the critic.", True),
        ("critic", "Re-check with the Critic.", True),
        ("fact-checker", "Re-check with fact-checker.", True),
        ("fact-checker", "Re-check with the fact\nchecker.", True),
        ("Plan", "Re-check with `Plan`.", True),
        ("Plan", "Plan the next release.", False),
        ("critic", "Critic reviews vary.", False),
    ],
)
def test_a_later_phase_may_name_an_agent_again_though_the_kit_lacks_it(phased, agent, later, is_linked):
    (flow,) = phased(f'## Step 1\n\nsubagent_type: "{agent}"\n\n## Step 2\n\n## Step 3\n\n{later}\n')
    assert (("3", f"agent:{agent}", "delegates", None) in links(flow)) == is_linked


@pytest.mark.parametrize("after", [" Then stop.", "\n\nAnother paragraph.", "\n- An item."])
def test_a_wrapped_fallback_is_a_whole_sentence(phased, after):
    sentence = "if the agent is not installed, check each claim\nyourself against the sources, and say so."
    (flow,) = phased(f"{THREE}**Fallback:** {sentence}{after}")
    assert flow.steps[-1].notes == (f"Fallback: {' '.join(sentence.split())}",)


def test_a_command_in_phases_is_a_flow(write, cli):
    write(
        {
            ".claude-plugin/plugin.json": {"name": "kit"},
            "commands/build.md": f'---\ndescription: Builds.\n---\n{THREE}subagent_type: "critic"\n',
            "agents/critic.md": skill("critic"),
        }
    )
    (flow,) = find_flows(load_catalog(".")).flows
    assert (flow.name, flow.command_id, flow.skill_id) == ("build", "kit/commands/build", None)
    assert flow.steps[-1].reference.target == "kit/agents/critic"
    assert cli("diagram", "commands/build.md", "--json").data["name"] == "build"
