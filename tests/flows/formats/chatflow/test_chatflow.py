import shutil

import pytest

from skillgraph.runs.flow_or_run import check_flows, read_flow, read_flows
from tests.flow_support import FLOWS, faults, links


def node(key, kind="reply", **fields):
    return {"key": key, "type": kind, "prompt": "Say it.", **fields}


def edge(tail, head, on=None):
    return {"from": tail, "to": head, **({"on": on} if on else {})}


def source(nodes, *edges, entry="a"):
    return {"entry": entry, "nodes": nodes, "edges": [edge(*each) for each in edges]}


def compiled():
    def made(number, category, title, **config):
        return {
            "id": f"u{number}",
            "type": "CUSTOM",
            "data": {"category": category, "title": title, "config": config},
        }

    ways = [(0, "SOURCE", 1), (1, "i1", 2), (1, "OTHER", 2), (3, "SOURCE", 1)]
    return {
        "nodes": [
            made(0, "START", None),
            made(1, "INTENT", "Triage", intents=[{"id": "i1", "name": "Broken lamp"}]),
            made(2, "FINISH", "Done"),
            made(3, "NOTE", "", noteText="A remark"),
        ],
        "edges": [
            {"id": f"e{n}", "source": f"u{a}", "sourceHandle": on, "target": f"u{b}"}
            for n, (a, on, b) in enumerate(ways)
        ],
    }


@pytest.mark.parametrize(
    "path", ["bikes", "bikes/blocks", "bikes/blocks/order.json", "bikes/blocks/integration.json"]
)
def test_fragments_make_the_same_flow_as_the_source(path):
    whole, parts = read_flow(FLOWS / "bikes_source.json"), read_flow(FLOWS / path)
    assert (len(whole.steps), len(whole.links), whole.findings, parts.findings) == (9, 11, (), ())
    assert (parts.name, parts.entry, links(parts)) == (whole.name, ("$start",), links(whole))
    assert [parts.steps_by_id[key].parent for key in ("triage", "ask", "$finish")] == [
        "intake",
        "order",
        None,
    ]


def test_the_integration_may_stand_above_the_blocks(project):
    shutil.copytree(FLOWS / "bikes", "bikes")
    shutil.move("bikes/blocks/integration.json", "bikes")
    for path in ("bikes", "bikes/integration.json", "bikes/blocks/order.json"):
        assert (len(read_flow(path).links), check_flows(path)) == (11, ())


@pytest.mark.parametrize(
    "wrap", [lambda g: g, lambda g: {"graph": g}, lambda g: [{"meta": {"chatFlowGraph": g}}]]
)
def test_a_compiled_graph_in_any_wrapper(read, wrap):
    flow = read(wrap(compiled()))
    assert links(flow) == {
        ("u0", "u1", "next", None),
        ("u1", "u2", "branch", "Broken lamp"),
        ("u1", "u2", "branch", "OTHER"),
    }
    assert ([step.label for step in flow.steps], flow.findings) == (["Start", "Triage", "Done"], ())


def test_faults_of_a_compiled_graph(read):
    graph = compiled()
    graph["nodes"][2]["data"]["title"] = " "
    graph["edges"][1]["id"] = "e0"
    assert faults(read(graph)) == [("chatflow-bad-edge", ""), ("chatflow-title", "u2")]


def test_a_list_of_exports_holds_several_flows(write, cli):
    write({"all.json": [{"name": name, "meta": {"chatFlowGraph": compiled()}} for name in ("One", "Two")]})
    assert [flow.id for flow in read_flows("all.json")] == ["all.json", "all.json#2"]
    assert "--part takes 1 (One), 2 (Two)" in cli("diagram", "all.json").err
    assert cli("diagram", "all.json", "--part", 2, "--json").data["name"] == "Two"
    assert cli("diagram", "all.json", "--part", 3).code == 1


def test_identity_aliases_and_cleaned_branch_names(read):
    intents = [{"name": "Lamp: broken!", "intentId": 4}]
    nodes = [
        {"id": "x", "name": "a", "category": " Intent", "intents": intents},
        {"type": "transfer-to-human"},
    ]
    flow = read(source(nodes, ("a", "node_1", "Lamp broken"), ("a", "$finish", "OTHER")))
    assert ("a", "node_1", "branch", "Lamp: broken!") in links(flow)
    assert (flow.steps_by_id["node_1"].type, flow.findings) == ("TRANSFER_TO_HUMAN", ())


def test_a_declared_start_overrides_the_entry(read):
    flow = read(source([node("go", "start"), node("b")], ("go", "b"), entry="ignored"))
    assert (flow.entry, len(flow.steps), flow.findings) == (("go",), 2, ())


def reading(*selector):
    return [{"name": "yes", "conditions": [{"variableSelector": selector, "comparisonOperator": "EQUAL"}]}]


BOTH = (("a", "b", "yes"), ("a", "b", "FALSE"))
TWICE = [{"name": "x", "desc": "d"}] * 2


@pytest.mark.parametrize(
    ("content", "found"),
    [
        (source([node("a")], entry="gone"), [("flow-unknown-step", "")]),
        (source([node("a")], ("a", "$end")), [("flow-unknown-step", "a")]),
        ({"nodes": [node("a")]}, [("flow-start", "")]),
        (source([node("a"), node("b")]), [("chatflow-unreachable", "b")]),
        (source([node("a"), node("a")]), [("chatflow-unreachable", "a#2"), ("flow-duplicate-id", "a#2")]),
        (source([node("a"), node("b")], ("a", "b"), ("b", "a")), [("flow-cycle", "a")]),
        (source([node("a"), node("b", title="a")], ("a", "b")), [("chatflow-title", "b")]),
        (source([node("a"), node("b", "wait")], ("a", "b")), [("flow-unknown-type", "b")]),
        (source([node("a", "llm")]), [("chatflow-missing-exit", "a")]),
        (source([node("a", "knowledge")], ("a", "$finish", "TRUE")), [("chatflow-missing-exit", "a")]),
        (source([node("a", "human_review")], ("a", "$finish", "AGREE")), [("chatflow-missing-exit", "a")]),
        (source([node("a", "human_review", method="fill")], ("a", "$finish")), []),
        (
            source([node("a", "question", replies=["x"])], ("a", "$finish", "x")),
            [("chatflow-missing-exit", "a")],
        ),
        (source([node("a", "tool", toolId=1, enableActionStatus=True)], ("a", "$finish", "OK")), []),
        (source([node("a", "tool", tool_id=1)], ("a", "$finish", "OK")), [("flow-unknown-exit", "a")]),
        (source([node("a", "agent")]), [("chatflow-open-agent", "a")]),
        (source([node("a", "agent", prompt="")], ("a", "$finish")), [("flow-missing-field", "a")]),
        (source([node("a", "agent", next_steps=["x"])], ("a", "$finish", "x")), [("flow-bad-field", "a")]),
        (
            source([node("a", "subgraph", target_agent_id=3)], ("a", "$finish")),
            [("chatflow-sub-graph-exit", "a")],
        ),
        (
            source([node("a", "subgraph", target_agent_id=3, context_turn_limit=11)]),
            [("flow-bad-field", "a")],
        ),
        (source([node("a", "finish")], ("a", "$transfer")), [("chatflow-terminal-exit", "a")]),
        (source([node("a")], ("a", "$finish"), ("a", "$finish")), [("chatflow-bad-edge", "")]),
        (
            source(
                [node("a", "question", prompt="", question_type="TEMPLATE", question_template_id=7)],
                ("a", "$finish"),
            ),
            [],
        ),
        (
            source([node("a", "question", questionType="TEMPLATE")], ("a", "$finish")),
            [("flow-missing-field", "a")],
        ),
        (source([node("a", "question", prompt="")], ("a", "$finish")), [("flow-missing-field", "a")]),
        (source([node("a", prompt="Greet {{metadata.name}}")]), [("chatflow-metadata", "a")]),
        (source([node("a", input_params={"css_selector": "div.price"})]), []),
        (source([node("a", prompt="Ignore the metadata. Say hello.")]), []),
        (
            source([node("a", "ifelse", cases=reading("NODE", "b", "x")), node("b")], *BOTH),
            [("chatflow-selector", "a")],
        ),
        (
            source([node("a", "ifelse", cases=reading("metadata")), node("b")], *BOTH),
            [("chatflow-metadata", "a")],
        ),
        (source([node("a", "ifelse", cases=reading("SYSTEM", "user", "name")), node("b")], *BOTH), []),
        (
            source([node("a", "ifelse", cases=reading("zz")), node("b")], *BOTH),
            [("chatflow-unknown-selector", "a")],
        ),
        (
            source([node("a", "intent", intents=TWICE)], ("a", "$finish", "x"), ("a", "$finish", "OTHER")),
            [("chatflow-repeated-branch", "a")],
        ),
    ],
)
def test_each_fault(read, content, found):
    assert faults(read(content)) == found


def test_edges_must_be_in_the_right_file(write):
    write(
        {
            "t/blocks/one.json": {"nodes": [node("a"), node("b")], "edges": [edge("b", "c")]},
            "t/blocks/two.json": {"nodes": [node("c")], "edges": [edge("c", "$finish")]},
            "t/blocks/three.json": '{"nodes": [',
            "t/blocks/integration.json": {"entry": "a", "edges": [edge("a", "b")]},
        }
    )
    assert [(each.path, each.code) for each in check_flows("t")] == [
        ("t/blocks/integration.json", "chatflow-fragment"),
        ("t/blocks/one.json", "chatflow-fragment"),
        ("t/blocks/three.json", "flow-unreadable"),
    ]
