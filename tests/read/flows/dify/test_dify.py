import pytest
import yaml

from skillgraph.api.flows import flow_impact, plan_flow, read_flow, render_flow
from tests.flow_support import EXAMPLES, faults, links


def node(node_id, kind="llm", parent=None, **data):
    return {"id": node_id, "parentId": parent, "data": {"type": kind, "title": str(node_id), **data}}


def export(nodes, *edges):
    written = [dict(zip(("source", "target", "sourceHandle"), each, strict=False)) for each in edges]
    graph = {"nodes": [node("s", "start"), *nodes], "edges": written}
    return yaml.safe_dump({"app": {"name": "App"}, "workflow": {"graph": graph}}).encode()


def test_cases_classes_and_fail_branches_are_labelled(read):
    test = [{"variable_selector": ["s", "pin"], "comparison_operator": "is", "value": "1234"}]
    cases = [{"case_id": name, "conditions": test} for name in ("u1", "u2")]
    nodes = [
        node("new", "if-else", cases=cases),
        node("old", "if-else", conditions=test),
        node(
            "q", "question-classifier", classes=[{"id": 1, "name": "Billing"}], error_strategy="fail-branch"
        ),
        node(17, "a-future-type"),
        {"id": "note", "type": "custom-note", "data": {"type": ""}},
    ]
    ways = [("s", "new"), ("new", "old", "u1"), ("new", "q", "u2"), ("new", 17, False), ("old", 17, True)]
    flow = read(export(nodes, *ways, ("q", 17, "1"), ("q", 17, "fail-branch")), "app.yml")
    assert links(flow) == {
        ("s", "new", "next", None),
        ("new", "old", "branch", "IF pin is …"),
        ("new", "q", "branch", "ELIF pin is …"),
        ("new", "17", "branch", "ELSE"),
        ("old", "17", "branch", "IF pin is …"),
        ("q", "17", "branch", "Billing"),
        ("q", "17", "error", "on error"),
    }
    assert (len(flow.steps), flow.findings) == (5, ())


def test_what_follows_an_iteration_waits_for_its_body():
    flow = read_flow(EXAMPLES["dify"])
    assert (flow.steps_by_id["gist"].parent, flow.steps_by_id["each"].first_child) == ("each", "each-start")
    assert plan_flow(flow).critical_path[-5:] == ("each", "each-start", "gist", "digest", "done")
    assert flow_impact(flow, "gist").affected == (("digest", 1), ("done", 2))
    assert 'subgraph g0["Each comment (iteration, in parallel)"]' in render_flow(flow)


def test_containers_nest(read):
    nodes = [
        node("o", "loop", start_node_id="i"),
        node("i", "iteration", "o", start_node_id="x"),
        node("x", parent="i"),
    ]
    flow = read(export([*nodes, node("e", "end")], ("s", "o"), ("o", "e")), "app.yml")
    assert (plan_flow(flow).critical_path, flow.findings) == (("s", "o", "i", "x", "e"), ())
    assert render_flow(flow).count("subgraph") == 2


@pytest.mark.parametrize(
    ("content", "found"),
    [
        (export([], ("s", "gone")), [("flow-unknown-step", "s")]),
        (export([node("a")]), [("flow-unreachable", "a")]),
        (export([node("t", "trigger-webhook")]), []),
        (export([node("a"), node("b")], ("s", "a"), ("a", "b"), ("b", "a")), [("flow-cycle", "a")]),
        (
            export([node("a", "if-else"), node("b")], ("s", "a"), ("a", "b", "stale")),
            [("flow-unknown-exit", "a")],
        ),
        (export([node("a", parent="gone")], ("s", "a")), [("dify-container", "a")]),
        (export([node("a", "loop", "a")], ("s", "a")), [("dify-container", "a")]),
        (
            export([node("a", "loop", start_node_id="s"), node("b", parent="a")], ("s", "a")),
            [("dify-container", "a")],
        ),
    ],
)
def test_each_fault_and_the_flow_is_still_drawn(read, content, found):
    flow = read(content, "app.yml")
    assert faults(flow) == found
    assert "</svg>" in render_flow(flow, format="svg")
