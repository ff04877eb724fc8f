"""Cost is counted in calls of Python functions, which does not depend on the machine or its load."""

import cProfile
import json

import pytest

from skillgraph import check_flows, find_flows, limits, load_catalog, read_flow
from tests.flow_support import pipeline, task


def rows(size):
    return [{"id": n, "key": n, "type": "person", "start": n} for n in range(size)]


UNRELATED = {
    "graph.json": lambda size: json.dumps({"start": 0, "nodes": rows(size)}),
    "table.json": lambda size: json.dumps([{"nodes": [], "start": n} for n in range(size)]),
    "staff.json": lambda size: json.dumps({"pipeline": "sales", "agents": rows(size)}),
    "builds.json": lambda size: json.dumps({"path": ".", "pipelines": dict.fromkeys(range(size), 0)}),
    "quoted.yml": lambda size: '"start": 0\n"nodes":\n' + "- id: 1\n" * size,
    "chart.yml": lambda size: "app: workflow\nview:\n  graph:\n" + "  - id: 1\n" * size,
}


def calls_to_pass_over(catalog):
    with cProfile.Profile() as profile:
        found = find_flows(catalog)
    assert (found.flows, found.findings) == ((), ())
    return sum(entry.callcount for entry in profile.getstats() if not isinstance(entry.code, str))


@pytest.mark.parametrize("name", UNRELATED)
def test_an_unrelated_file_costs_no_call_for_each_item(write, name):
    calls = []
    for size in (1000, 20_000):
        write({name: UNRELATED[name](size)})
        calls.append(calls_to_pass_over(load_catalog(".")))
    assert calls[1] - calls[0] < 1000  # For 19,000 more items.


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("flow.json", json.dumps(pipeline(task("a", inputs=dict.fromkeys(range(2000), 0))))),
        ("flow.yml", "app: {}\nworkflow:\n  graph:\n" + "".join(f"    k{n}: 0\n" for n in range(2000))),
    ],
    ids=["json", "yaml"],
)
def test_a_flow_with_too_many_values_is_refused(write, monkeypatch, name, content):
    monkeypatch.setattr(limits, "FLOW_VALUES", 1000)
    write({name: content})
    for [finding] in (check_flows(name), find_flows(load_catalog(".")).findings):
        assert (finding.code, "over 1,000 values" in finding.message) == ("flow-unreadable", True)


def test_commas_in_text_are_not_values(write, monkeypatch):
    monkeypatch.setattr(limits, "FLOW_VALUES", 1000)
    write({"flow.json": pipeline(task("a", role='"a", ' * 2000))})
    assert [step.id for step in read_flow("flow.json").steps] == ["a"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ([{"multiAgentGraph": {}}] * 1001, "over 1,000 in its file"),
        (
            pipeline(task("a", type="pipeline", params=dict.fromkeys(range(10_001), "1"))),
            "10,000 expressions",
        ),
        (pipeline(*[task("a", type="switch", switch="1" * 900)] * 250), "200,000 characters"),
    ],
    ids=["flows", "expressions", "characters"],
)
def test_what_is_slow_to_check_has_a_limit_of_its_own(write, content, reason):
    write({"flow.json": json.dumps(content)})
    for [finding] in (check_flows("flow.json"), find_flows(load_catalog(".")).findings):
        assert (finding.code, reason in finding.message) == ("flow-unreadable", True)


def test_a_run_with_too_many_values_is_refused(write):
    state = {"pipeline_id": "p", "nodes": {"a": {"output_data": [0] * limits.JSON_VALUES}}}
    write({"state.json": json.dumps(state)})
    [finding] = check_flows("state.json")
    assert (finding.severity, "over 1,000,000 values" in finding.message) == ("error", True)
