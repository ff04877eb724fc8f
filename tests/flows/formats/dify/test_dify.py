from itertools import pairwise

import pytest
import yaml

from skillgraph import find_flows, load_catalog
from skillgraph.flows.draw import render_flow
from skillgraph.flows.impact import flow_impact
from skillgraph.flows.picture import flow_picture
from skillgraph.flows.plan import plan_flow
from skillgraph.runs.flow_or_run import read_flow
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


def app(mode, *nodes):
    """A start with the input `topic`, and then these nodes in a row."""
    nodes = [node("s", "start", variables=[{"variable": "topic"}]), *nodes]
    edges = [{"source": first["id"], "target": second["id"]} for first, second in pairwise(nodes)]
    head = {"rag_pipeline": {"name": "App"}} if mode == "rag_pipeline" else {"app": {"mode": mode}}
    declared = {"environment_variables": [{"name": "TOKEN"}], "conversation_variables": [{"name": "memory"}]}
    return yaml.safe_dump(
        {**head, "workflow": {"graph": {"nodes": nodes, "edges": edges}, **declared}}
    ).encode()


def in_text(selector):
    return "{{#" + ".".join(selector) + "#}}"


@pytest.mark.parametrize(
    "reader",
    [
        lambda it: node("a", "end", outputs=[{"value_selector": it}]),
        lambda it: node("a", "knowledge-retrieval", query_variable_selector=it),
        lambda it: node("a", "list-operator", variable=it),
        lambda it: node("a", "parameter-extractor", query=it),
        lambda it: node("a", "variable-aggregator", variables=[it]),
        lambda it: node(
            "a",
            "variable-aggregator",
            advanced_settings={"group_enabled": True, "groups": [{"variables": [it]}]},
        ),
        lambda it: node("a", "tool", tool_parameters={"file": {"type": "variable", "value": it}}),
        lambda it: node("a", "assigner", items=[{"input_type": "variable", "value": it}]),
        lambda it: node("a", context={"enabled": True, "variable_selector": it}),
        lambda it: node("a", prompt_template=[{"text": f"{in_text(it)} and again {in_text(it)}"}]),
    ],
)
def test_a_selector_must_read_what_is_there(read, reader):
    for sound in (
        ["s", "topic"],
        ["s", "sys.query"],
        ["sys", "query"],
        ["env", "TOKEN"],
        ["conversation", "memory"],
        ["rag", "shared", "x"],
    ):
        assert read(app("workflow", reader(sound)), "app.yml").findings == ()
    for broken, words in (
        (["removed", "text"], "node 'removed'"),
        (["s", "topik"], "Did you mean 'topic'?"),
        (["env", "TOKN"], "Did you mean 'TOKEN'?"),
        (["env", "memory"], "the environment variable 'memory'"),
        (["conversation", "TOKEN"], "the conversation variable 'TOKEN'"),
    ):
        (finding,) = read(app("workflow", reader(broken)), "app.yml").findings
        assert (finding.code, finding.severity, finding.step) == ("dify-selector", "warning", "a")
        assert words in str(finding)


GONE = ["removed", "text"]


@pytest.mark.parametrize(
    "idle",
    [
        node("a", context={"enabled": False, "variable_selector": GONE}),
        node("a", vision={"enabled": False, "configs": {"variable_selector": GONE}}),
        node("a", prompt_template=[{"edition_type": "jinja2", "text": in_text(GONE)}]),
        node("a", prompt_config={"jinja2_variables": [{"value_selector": GONE}]}),
        node("a", desc=in_text(GONE), prompt_template=[{"text": "{{#context#}}"}]),
        node("a", "code", code=in_text(GONE)),
        node("a", "if-else", cases=[{"case_id": "true"}], conditions=[{"variable_selector": GONE}]),
        node("a", "http-request", body={"type": "none", "data": in_text(GONE)}),
        node("a", "variable-aggregator", advanced_settings={"groups": [{"variables": [GONE]}]}),
        node("a", "tool", tool_parameters={"tags": {"type": "constant", "value": GONE}}),
    ],
)
def test_a_setting_that_is_off_reads_nothing(read, idle):
    assert read(app("workflow", idle), "app.yml").findings == ()


@pytest.mark.parametrize(
    ("mode", "kind", "allowed"),
    [
        ("workflow", "end", True),
        ("workflow", "answer", False),
        ("advanced-chat", "answer", True),
        ("advanced-chat", "end", False),
        ("rag_pipeline", "answer", False),
        ("a-future-mode", "answer", True),
    ],
)
def test_a_mode_has_its_own_last_node(read, mode, kind, allowed):
    assert faults(read(app(mode, node("a", kind)), "app.yml")) == ([] if allowed else [("dify-mode", "a")])


def test_a_knowledge_pipeline_is_found_under_a_root(write):
    graph = {
        "nodes": [node("d", "datasource"), node("k", "knowledge-index")],
        "edges": [{"source": "d", "target": "k"}],
    }
    export = {"kind": "rag_pipeline", "rag_pipeline": {"name": "Manuals"}, "workflow": {"graph": graph}}
    write({"a.yml": yaml.safe_dump(export), "b.json": export})
    flows = find_flows(load_catalog(".")).flows
    assert [(flow.name, flow.format_title, flow.entry, flow.findings) for flow in flows] == [
        ("Manuals", "Dify knowledge pipeline", ("d",), ())
    ] * 2


def test_only_an_answer_that_nothing_follows_is_an_end(read):
    flow = read(app("advanced-chat", node("wait", "answer"), node("last", "answer")), "app.yml")
    assert [step.role for step in flow.steps] == ["start", "step", "end"]


def branching(*cases):
    written = [
        {
            "case_id": f"c{number}",
            "conditions": [
                {"variable_selector": selector, "comparison_operator": "is", "value": value}
                for selector, value in tests
            ],
        }
        for number, tests in enumerate(cases)
    ]
    ways = [("if", "b", case["case_id"]) for case in written]
    return export([node("if", "if-else", cases=written), node("b")], ("s", "if"), *ways)


def test_branches_differ_while_their_values_are_hidden(read):
    kind = ["s", "type"]
    flow = read(
        branching([(kind, "pdf")], [(kind, "doc")], [(kind, "xls")], [(kind, "{{#s.other#}}")]), "app.yml"
    )
    assert [link.label for link in flow.links[1:]] == [
        "IF type is … (case 1)",
        "ELIF type is … (case 2)",
        "ELIF type is … (case 3)",
        "ELIF type is other (case 4)",
    ]
    flow = read(branching([(["s", "text"], "x")], [(["b", "text"], "x")]), "app.yml")
    assert [link.label for link in flow.links[1:]] == ["IF s.text is …", "ELIF b.text is …"]


def test_a_long_condition_is_cut_between_words_and_stays_distinct(read):
    shared = [(["s", f"a_rather_long_name_{n}"], "x") for n in range(4)]
    flow = read(branching(*([*shared, (["s", last], "x")] for last in ("p", "q", "r"))), "app.yml")
    assert flow.links[-1].label.endswith("and r is …")
    drawn = [arrow.label for arrow in flow_picture(flow).arrows[1:]]
    assert len(set(drawn)) == 3
    assert set(" ".join(drawn).split()) <= {
        *" ".join(link.label or "" for link in flow.links).split(),
        "(1)",
        "(2)",
    }
