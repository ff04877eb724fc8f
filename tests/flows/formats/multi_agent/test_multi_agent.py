import pytest

from skillgraph.flows.draw import render_flow
from skillgraph.runs.flow_or_run import read_flow
from tests.flow_support import FLOWS, faults, links


def agent(agent_id, jumps_to=None, **fields):
    groups = [{"matchStatus": None, "action": {"actionType": "SWITCH_TO_AGENT", "targetAgentId": jumps_to}}]
    tools = [{"name": "t", "toolAfterExecuteActions": groups}] if jumps_to else []
    return {"agentId": agent_id, "usedPlugins": tools, **fields}


def test_the_parcels_export():
    flow = read_flow(FLOWS / "parcels_multi_agent.json")
    assert links(flow) == {
        ("1", "2", "optional", None),
        ("2", "3", "branch", "find_parcel: FOUND (reply, then jump)"),
        ("2", "$transfer", "branch", "find_parcel: LOST"),
        ("3", "$finish", "branch", "classifier: thanks"),
        ("3", "$transfer", "branch", "classifier: otherwise"),
    }
    assert faults(flow) == [
        ("flow-unreachable", "4"),
        ("multi-agent-only-optional", "2"),
        ("multi-agent-only-optional", "3"),
        ("multi-agent-unbound-tool", "2"),
        ("multi-agent-unhandled-status", "2"),
    ]
    assert render_flow(flow).count("-.->") == 1


@pytest.mark.parametrize(
    "wrap",
    [lambda g: g, lambda g: {"multiAgentGraph": g}, lambda g: {"data": [{"meta": {"multiAgentGraph": g}}]}],
)
def test_an_inferred_entry_is_marked_in_any_shape(read, wrap):
    flow = read(wrap({"agents": [agent(1), agent(2, "1")], "agentEdges": [{"from": "1", "to": 2}]}))
    assert (flow.entry, flow.entry_inferred, faults(flow)) == (
        ("2",),
        True,
        [("multi-agent-inferred-entry", "2")],
    )
    assert "inferred entry" in render_flow(flow)


def knowledge(**config):
    return {"knowledgeAiReplyPlugin": {"meta": {"knowledgeAiReplyConfig": config}}}


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"jumps_to": 1.0}, None),
        ({"jumps_to": 9}, "multi-agent-missing-agent"),
        ({"meta": knowledge(directoryIds=[])}, "multi-agent-no-knowledge"),
        ({"meta": knowledge(directoryIds=[1])}, None),
        ({"meta": knowledge(enabled=False)}, None),
        ({"displayPrompt": "{{<b>t</b>}} {{KB_Reply}}", "jumps_to": 1}, None),
        ({"prompt": "你好".encode().decode("latin-1")}, "multi-agent-garbled-prompt"),
        ({"prompt": "cafÃ©"}, "multi-agent-garbled-prompt"),
        ({"prompt": "«\xa0Le café\xa0» à São Paulo, 你好"}, None),
    ],
)
def test_each_fault(read, fields, code):
    assert faults(read({"entryAgentId": 1, "agents": [agent(1, **fields)]})) == (
        [(code, "1")] if code else []
    )
