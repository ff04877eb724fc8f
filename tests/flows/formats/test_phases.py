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
        (headings("1️⃣ Step 1", "Step 2 - 5 Whys", "Step 3", "Step 4-6"), "1 2 3 4-6"),
        ("## Steps 1-2\n### Step 1\n### Step 2\n## Step 3\n", "1 2 3"),
        (headings("Step 1/3", "Step 2/3", "Step 3/3"), "1 2 3"),
        (headings("Step One", "Step Two", "Step Three"), "One Two Three"),
        (headings("Phase I", "Phase II", "Phase III", "Phase IV"), "I II III IV"),
        (headings("第一步：读取", "第二步：分析", "第三步：输出"), "一 二 三"),
        (headings("Step 1", "Step 2"), "1 2"),
        (headings("Step 1", "Step 2", "Step 4"), "1 2 4"),
        (headings("Phase 2", "Phase 3", "Phase 4"), "2 3 4"),
        (headings("Phase 0", "Pipeline") + headings("Phase 1", "Phase 2", marks="###"), "0 1 2"),
        ("## Before\n### Step 1\n### Step 2\n## After\n### Step 3\n", "1 2 3"),
        ("## Phase A\n" + DEEPER + "## Phase B\n## Phase C\n", "A B C"),
        ("# Phase 7: Finish\n" + THREE, "1 2 3"),
        ("## Step 1\n### Step 1a\n### Step 1b\n## Step 2\n## Step 3\n", "1 2 3"),
        (THREE + "```\n\n## Step 4\n", "1 2 3 4"),
        ("## Migration workflow\n" + DEEPER, "1 2 3"),
        (headings("1. Parse arguments", "2. Load the plan", "2b. Ask", "3. Report"), "1 2 2b 3"),
        ("## Workflow\n" + headings("1. Discovery", "2. Design", "3. Delivery", marks="###"), "1 2 3"),
        ("## Process\n\n**Step 1: Look.** Text.\n\n**Step 2:** Think.\n\n**Step 3: Act**\n", "1 2 3"),
        ("# Migration helper\n\n" + THREE, "1 2 3"),
    ],
)
def test_headings_that_are_phases(phased, body, ids):
    [flow] = phased(body)
    assert [step.id for step in flow.steps] == ids.split()


@pytest.mark.parametrize(
    "body",
    [
        headings("Step 1", "Step 1b"),
        headings("Step 1", "Step 4", "Step 9"),
        headings("1. Caching", "2. Memory layout", "3. Threads"),
        "## Best practices\n" + headings("1. Use a cache", "2. Keep it small", "3. Test it", marks="###"),
        headings("Step 1", "Phase 2", "Step 3"),
        headings("After Step 1", "After Step 2", "After Step 3"),
        headings("1. A", "2. B", "3. C"),
        f"```\n{THREE}```\n",
        f"<!--\n{THREE}-->\n",
        "> ## Step 1\n> ## Step 2\n> ## Step 3\n",
        "- item\n\n  ## Step 1\n\n  ## Step 2\n\n  ## Step 3\n",
        "# Title\n\n## Worked examples\n\n" + DEEPER,
    ],
)
def test_headings_that_are_not(phased, body):
    with pytest.raises(SkillgraphError, match="no headings such as"):
        phased(body)


LIST = "1. **Gather** - read the notes.\n2. Write the draft. Be brief.\n3. **Send it:** by post.\n"
PADDING = "## Background\n\n" + "Words about other things. " * 40 + "\n\n"


@pytest.mark.parametrize(
    "body",
    [
        LIST,
        f"{PADDING}## Core Workflow\n\n{LIST}",
        f"{PADDING}## Instructions\n\n{LIST}",
        f"{PADDING}## Letters\n\nDo these in order:\n\n{LIST}",
        f"{PADDING}# More\n\n## Steps\n\n{LIST}",
        f"<process>\n{LIST}</process>\n\n{PADDING}",
        f"## Principles\n\n1. Keep calm.\n2. Do less.\n3. Test it.\n4. Stop.\n\n## Process\n\n{LIST}",
        "## Steps\n\n" + LIST.replace("\n2.", "\n\nSome prose.\n\n| a |\n|---|\n| b |\n\n2."),
        "## Steps\n\n" + LIST.replace("\n2.", "\n   1. Open it.\n   2. Shut it.\n2."),
        "## Steps\n\n" + LIST.replace("2.", "1.").replace("3.", "1."),
        ("## Steps\n\n" + LIST).replace("\n", "\r\n"),
    ],
)
def test_a_list_that_is_the_main_procedure(phased, body):
    [flow] = phased(body)
    assert (flow.name, [(step.label, step.type) for step in flow.steps]) == (
        "s",
        [("1. Gather", "phase"), ("2. Write the draft", "phase"), ("3. Send it", "phase")],
    )


@pytest.mark.parametrize(
    "body",
    [
        *(f"## {title}\n\n{LIST}" for title in ("Rules", "Error recovery", "Output format", "Example")),
        f"{PADDING}## Stamps\n\n{LIST}",
        f"## Letter workflow\n\n{LIST}\n## Parcel workflow\n\n{LIST}",
        f"## Common workflows\n\n### Letters\n\n{LIST}",
        "1. Apples\n2. Pears\n3. Plums\n",
        f"## Steps\n\n```\n{LIST}```\n",
    ],
)
def test_a_list_that_is_not(phased, body):
    with pytest.raises(SkillgraphError, match="no numbered list that is its main procedure"):
        phased(body)


def test_headings_win_over_the_lists_in_and_around_them(phased):
    [flow] = phased(f"## Workflow\n\n{LIST}\n## Step 1\n\n{LIST}\n## Step 2\n## Step 3\n")
    assert [step.label for step in flow.steps] == ["Step 1", "Step 2", "Step 3"]


def test_a_sub_procedure_has_its_sections_title_and_comes_after_the_main_one(phased):
    assert [flow.name for flow in phased(f"{PADDING}## Adding a stamp\n{DEEPER}")] == ["s: Adding a stamp"]
    flows = phased(f"{PADDING}## Adding a stamp\n{DEEPER}## Workflow\n{DEEPER}")
    assert [flow.name for flow in flows] == ["s", "s: Adding a stamp"]


@pytest.mark.parametrize(
    ("prose", "branches"),
    [
        ("If the cache is warm, skip to **Step 3**.", {("3", "If the cache is warm")}),
        ("Go straight to Step 4 when `a.md` exists.", {("4", "when a.md exists")}),
        ("**Already built:** jump to Step 3.", {("3", "Already built")}),
        ("If it is there, say so. Skip to Step 3.", {("3", "If it is there")}),
        ("If done, go to Step 4; otherwise go to Step 2.", {("4", "If done"), ("2", "otherwise")}),
        ("If it is small, skip Steps 2-3.", {("4", "If it is small")}),
        ("如果已经存在，跳到步骤 3。", {("3", "如果已经存在")}),
        ("When it is ready, proceed to Step 2.", set()),
        ("Never skip to Step 3. Do not skip Step 2. The result is used in Step 4. Go to Step 9.", set()),
    ],
)
def test_a_branch_has_its_condition(phased, prose, branches):
    [flow] = phased(f"## Step 1\n\n{prose}\n\n## Step 2\n## Step 3\n## Step 4\n")
    assert {(link.target, link.label) for link in flow.links if link.kind == "branch"} == branches


def test_modes_are_a_decision_and_not_parallel_work(phased):
    [flow] = phased(headings("Phase 1", "Phase 2A: Scan Mode", "Phase 2B: Add Mode", "Phase 3"))
    assert [link.kind for link in flow.links] == ["branch", "branch", "next", "next"]
    assert [step.role for step in flow.steps] == ["decision", "step", "step", "step"]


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
        ("If it fails, go back to **Step 1**.", [("1", "If it fails")]),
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
        '## Step 2\n\n## Step 3\n\nsubagent_type: "stranger", and ask `critic` again. See critic.md.\n'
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
    assert {each for each in links(flow) if each[2] == "loop"} == {("3", "1", "loop", "If it fails")}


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


@pytest.mark.parametrize(
    "step",
    [
        '<step name="{words}" priority="first">\n## Example\n\n1. Look.\n2. Look again.\n</step>\n\n',
        '  <step n="{number}" goal="{words}">\n    <action>Look.</action>\n  </step>\n\n',
        "<step>{words}. Then rest.</step>\n",
        "<Phase>\n### {words}\n\nText.\n</Phase>\n",
    ],
)
def test_steps_written_as_tags(phased, step):
    titles = ("Read it", "Mend it", "Ship it")
    steps = "".join(step.format(number=number, words=words) for number, words in enumerate(titles, 1))
    [flow] = phased(f"<process>\n\n{steps}</process>\n")
    assert [each.label for each in flow.steps] == ["1. Read it", "2. Mend it", "3. Ship it"]
    assert (flow.name, links(flow)) == ("s", {("1", "2", "next", None), ("2", "3", "next", None)})


def test_a_tag_holds_its_calls_and_jumps(phased):
    [flow] = phased(
        '<step name="draft_it">\nWrite.\n</step>\n\n'
        '<step name="judge">\nSpawn the `critic` agent.\n</step>\n\n'
        '<step name="end">\nIf it fails, go back to Step 1.\n</step>\n'
    )
    assert flow.steps[0].label == "1. draft it"
    assert {("2", "agent:critic", "delegates"), ("3", "1", "loop")} < {link[:3] for link in links(flow)}


@pytest.mark.parametrize("around", ["```xml\n{}```", "<example>\n{}</example>"])
def test_tags_that_are_only_shown(phased, around):
    with pytest.raises(SkillgraphError):
        phased(around.format("<step>Read it.</step>\n" * 3))
