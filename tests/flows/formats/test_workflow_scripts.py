"""A plugin's workflow, whose phases and agents are read from its script."""

import pytest

from skillgraph import build_site, find_flows, load_catalog, read_flow
from tests.flow_support import links
from tests.site.reading import Page
from tests.support import skill

SCRIPT = """// Looks the ferry over.
export const meta = {
  name: 'inspect',
  description: 'Looks the hull over.',
  phases: [{ title: 'Survey', detail: 'One agent a deck' }, { detail: "Fix it", title: "Mend" }],
}
const PROMPT = `SECRET: never call phase('Fake') or use agentType: 'ferry:cook'`
const quote = /['`]/
const recheck = () => agent('Look again.', { agentType: 'ferry:surveyor', phase: 'The captain\\'s word' })
// phase('Old'); agent('Cook.', { agentType: 'ferry:cook' })
phase('Survey')
await parallel(DECKS.map((deck) => () => agent(`Look at ${deck}.`, { agentType: 'ferry:surveyor' })))
await agent('Weld.', { phase: "Mend", "agentType": "ferry:welder" })
await agent('Look around.', { agentType: 'Explore' })
phase(`Deck ${deck}`)
"""


@pytest.fixture(autouse=True)
def ferry(write):
    agents = {f"agents/{name}.md": skill(name) for name in ("surveyor", "welder", "cook")}
    write({".claude-plugin/plugin.json": {"name": "ferry"}, "workflows/look.js": SCRIPT, **agents})


def test_the_phases_and_their_agents():
    [flow] = find_flows(load_catalog(".")).flows
    assert (flow.name, flow.format_title) == ("inspect", "Workflow script")
    assert [(step.id, step.description, step.line) for step in flow.own_steps] == [
        ("Survey", "One agent a deck", 5),
        ("Mend", "Fix it", 5),
        ("The captain's word", None, 9),
    ]
    assert links(flow) == {
        ("Survey", "Mend", "next", None),
        ("Mend", "The captain's word", "next", None),
        ("Survey", "agent:surveyor", "delegates", None),
        ("Survey", "agent:Explore", "delegates", None),
        ("Mend", "agent:welder", "delegates", None),
        ("The captain's word", "agent:surveyor", "delegates", None),
    }
    assert links(read_flow("workflows/look.js")) == links(flow)


def test_the_graph_has_the_same_calls(cli):
    edges = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert {(edge["kind"], edge["target"]) for edge in edges} == {
        ("requires", "ferry/agents/surveyor"),
        ("requires", "ferry/agents/welder"),
    }


def test_its_page_has_no_prompt(project):
    site = build_site(load_catalog("."), project / "site").output
    [page] = site.glob("flows/*/index.html")
    assert "Mend phase Calls welder" in Page(page).text
    assert "Explore" not in Page(site / "commands/ferry/inspect/index.html").text
    assert not any("SECRET" in each.read_text("utf-8") for each in site.rglob("*.html"))


def test_a_script_with_no_phase_is_no_flow(cli, write):
    write({"workflows/look.js": "export const meta = { name: 'a', description: 'B.' }\nawait agent('Go.')"})
    result = cli("diagram", "workflows/look.js")
    assert (result.code, "the script names no phase" in result.err) == (1, True)
    assert find_flows(load_catalog(".")).flows == ()


def test_a_script_costs_no_tokens_on_use(cli):
    assert cli("needs", "inspect", "--json").data["parts"][0]["estimatedTokens"]["body"] == 0
