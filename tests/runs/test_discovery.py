import re

from skillgraph.catalog.load import load_catalog
from skillgraph.runs.discovery import find_runs
from skillgraph.runs.report.html import report_body, run_list, series_section, trend_chart
from tests.run_states import node, saved, state
from tests.support import DEMO, skill

PIPELINE = {"pipeline_name": "Job", "agents": [{"id": "a", "depends_on": []}]}


def found_in(write, files):
    return find_runs(load_catalog(write({"skills/s/SKILL.md": skill("s"), **files})))


def test_a_run_is_tied_to_the_nearest_pipeline_of_its_name(write):
    found = found_in(
        write,
        {
            "one/pipelines/job.json": PIPELINE,
            "two/pipelines/job.json": PIPELINE,
            "one/runs/a.json": state({"a": node(0, 1, output_data="SECRET")}),
            "two/runs/a.json": state({"a": node(0, 1)}, begin=100),
            "two/runs/other.json": state({"a": node(0, 1)}, begin=200, name="Other"),
        },
    )
    assert [(run.path, run.pipeline_path) for run in found.runs] == [
        ("two/runs/other.json", None),
        ("two/runs/a.json", "two/pipelines/job.json"),
        ("one/runs/a.json", "one/pipelines/job.json"),
    ]
    assert [run.path for run in found.series_of("one/pipelines/job.json").runs] == ["one/runs/a.json"]
    assert found.runs[-1].steps[0].output is None


def test_a_run_is_tied_to_a_template_by_the_name_of_the_pipeline_in_it(write):
    template = {"name": "A template", "pipeline": PIPELINE}
    found = found_in(write, {"t.json": template, "state.json": state({"a": node(0, 1)})})
    assert found.runs[0].pipeline_path == "t.json"


def test_the_history_is_found_and_a_broken_state_is_only_a_finding(write):
    found = found_in(
        write,
        {
            "runs/.execution_history.json": saved("history/.execution_history.json"),
            "runs/state.json": saved("history/state.json"),
            "runs/half.json": '{\n"pipeline_id": "x", "pipeline_name": "x",\n"nodes": {"a',
            "runs/state.2.json": "",
            "editor/state.json": "",
        },
    )
    assert [run.source for run in found.pipelines[0].runs] == ["history"] * 4 + ["state"]
    assert [finding.place for finding in found.findings] == ["runs/half.json:3", "runs/state.2.json:1"]


def test_the_demo_has_sound_runs_of_every_kind_with_parts_for_the_site():
    found = find_runs(load_catalog(DEMO))
    series = found.series_of("marketing/pipelines/launch-post.json")
    assert found.findings == ()
    assert {run.outcome for run in series.runs} == {"succeeded", "degraded", "failed", "rejected"}

    def link(run):
        return f"{run.id}.html"

    addresses = {link(run) for run in found.runs}
    for part in (series_section(series, link), trend_chart(series, link), run_list(found.runs, link)):
        assert set(re.findall('href="(.*?)"', part)) == addresses
    assert set(re.findall(r"<h\d( id)?", report_body(found.runs[0]))) == {" id"}
