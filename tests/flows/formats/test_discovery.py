import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from skillgraph import Flow, Step, limits, render_flow, render_gantt
from skillgraph.catalog.load import load_catalog
from skillgraph.flows.discovery import find_flows
from skillgraph.runs.flow_or_run import check_flows
from tests.flow_support import FLOWS, chain
from tests.support import DEMO, skill

STATE = {"pipeline_id": "p_1", "pipeline_name": "p", "nodes": {"a": {"status": "pending"}}}


def found(**options):
    return find_flows(load_catalog("."), **options)


def test_the_demo_has_a_sound_flow_of_each_format():
    catalog = load_catalog(DEMO)
    demo = find_flows(catalog)
    assert ({flow.format for flow in demo.flows}, demo.all_findings) == (
        {"pipeline", "chatflow", "multi_agent", "dify", "phases"},
        (),
    )
    flows = {flow.name: flow for flow in demo.flows}
    assert len({step.type for name in ("Release", "Security audit") for step in flows[name].steps}) == 8
    assert [each.target for each in flows["Release"].requires] == [
        "engineer/ak-changelog",
        "engineer/ak-release",
    ]
    assert flows["Release"].steps_by_id["audit"].reference.target == flows["Security audit"].path
    assert "phases" not in {flow.format for flow in find_flows(catalog, phases=False).flows}


def test_a_flow_belongs_to_the_kit_or_skill_that_holds_it(write):
    write({"k/kit.yaml": "name: k", "k/skills/s/SKILL.md": skill("s")})
    write({"k/skills/s/assets/a.json": chain(2), "k/b.JSON": json.dumps(chain(2)).encode("utf-16")})
    assert [(flow.path, flow.kit_id, flow.skill_id) for flow in found().flows] == [
        ("k/b.JSON", "k", None),
        ("k/skills/s/assets/a.json", "k", "k/s"),
    ]


def test_unrelated_files_are_passed_over_even_if_broken(write):
    write(
        {
            "turbo.json": {"pipeline": {"build": {}}},
            "entry.json": {"entry": "main.js"},
            "graph.json": {"nodes": [{"key": "a", "type": "person"}], "edges": []},
            "schema.json": {"$schema": "x", "properties": {"pipeline_name": {}, "agents": {}}},
            "checkpoint.json": {"pipeline_id": "p", "node_states": {}},
            "tsconfig.json": "{ // a comment\n}",
            "compose.yml": "agents:\n  - depends_on: [db]\n",
            "chart.yaml": "app: {{ .Values }}: [",
            "binary.json": b"\xff\xfe\x00",
        }
    )
    result = found()
    assert (result.flows, result.findings, result.states, result.histories) == ((), (), (), ())


def test_a_broken_flow_is_a_finding_and_the_rest_is_read(write):
    write(
        {
            "good.json": chain(2),
            "cut.json": json.dumps(chain(2))[:-9],
            "app.yml": "app:\n  mode: workflow\nworkflow:\n  graph: [\n",
            "chat.json": '{"entry": "a",\n "nodes": [{"key": "a",}]}',
        }
    )
    result = found()
    assert [flow.path for flow in result.flows] == ["good.json"]
    assert [(each.place, each.code) for each in result.findings] == [
        (place, "flow-unreadable") for place in ("app.yml:4", "chat.json:2", "cut.json:1")
    ]


def test_runs_are_listed_even_if_cut_off_or_too_large_for_a_flow(write, monkeypatch):
    monkeypatch.setattr(limits, "FLOW_BYTES", limits.MEGABYTE)
    padding = {"padding": "x" * limits.MEGABYTE}
    write({"a.json": STATE, "b.json": json.dumps(STATE)[:-5], "c.json": STATE | padding, ".h.json": [STATE]})
    write({"data.json": padding, "flow.json": chain(2) | padding})
    result = found()
    assert (result.states, result.histories) == (("a.json", "b.json", "c.json"), (".h.json",))
    assert [(each.path, "limit" in each.message) for each in result.findings] == [("flow.json", True)]


def test_a_chatflow_kept_in_several_forms_is_one_flow(project):
    shutil.copytree(FLOWS / "bikes", "bikes")
    source = json.loads((FLOWS / "bikes_source.json").read_text("utf-8"))
    (project / "renamed.json").write_text(json.dumps(source))
    source["nodes"][1]["title"] = "Another title"
    (project / "bikes_source.json").write_text(json.dumps(source))
    result = found()
    assert [(flow.path, flow.copies) for flow in result.flows] == [
        ("bikes/blocks", ("bikes_source.json", "renamed.json"))
    ]
    assert [(each.path, each.code) for each in result.findings] == [
        ("bikes_source.json", "chatflow-copy-differs")
    ]


@pytest.mark.parametrize(
    ("content", "code"),
    [(None, "flow-unreadable"), ("{", "flow-unreadable"), ([1], "flow-unknown-format"), (STATE, None)],
)
def test_a_named_file_that_is_no_flow_is_an_error(write, content, code):
    write({} if content is None else {"x.json": content})
    assert [(each.code, each.severity) for each in check_flows("x.json")] == (
        [(code, "error")] if code else []
    )


@pytest.mark.parametrize(
    ("duration", "end", "found"),
    [("7秒", None, []), ("soon", None, [("run-time", "warning")]), ("7秒", -5, [("file-syntax", "error")])],
)
def test_a_named_history_is_checked(write, duration, end, found):
    entry = {"pipeline_id": "p_1", "pipeline_name": "p", "status": "completed", "total_duration": duration}
    write({"x.json": json.dumps([entry])[:end]})
    assert [(each.code, each.severity) for each in check_flows("x.json")] == found


def test_check_loads_no_reader_for_a_root_with_no_flows(write):
    write({"s/SKILL.md": skill("s"), "graph.json": {"start": 1, "nodes": [{"id": 1}]}})
    code = "import skillgraph as s, sys; s.check(s.load_catalog('.')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "skillgraph.flows.discovery" in loaded.split()
    assert re.findall(r"flows\.formats\.\w+\.(?:reader|checks)|networkx", loaded) == []


def test_a_flow_that_a_program_built_is_drawn_as_its_format_is():
    steps = (Step(id="a", label="A", type="task", timeout=5),)
    flow = Flow(name="f", format="pipeline", path="f.json", entry=("a",), steps=steps)
    assert "gantt" in render_gantt(flow, format="mermaid")
    assert "Start" not in render_flow(flow)
    assert "Start" in render_flow(replace(flow, format="multi_agent"))
