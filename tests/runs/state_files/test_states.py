import json
import re

import pytest

from skillgraph import limits, read_run
from tests.run_states import EXPECTED, RUNS, at, chain, node, saved, state, steps_of


@pytest.fixture
def report(cli, write):
    def report_on(content, *flags):
        write({"state.json": content})
        return cli("report", "state.json", "--json", *flags).data

    return report_on


@pytest.mark.parametrize("name", EXPECTED)
def test_every_saved_run_has_its_true_outcomes_and_times(cli, name):
    data = cli("report", RUNS / name, "--json").data
    found = data | data["totals"] | {"steps": {s["id"]: [s["outcome"], s["seconds"]] for s in data["steps"]}}
    assert {key: found[key] for key in EXPECTED[name]} == EXPECTED[name]
    assert [finding["code"] for finding in data["findings"]] == ["run-cost"] * name.startswith("bad-cost")


@pytest.mark.parametrize(
    ("name", "step", "retries", "attempts", "passes"),
    [
        ("retry-skip-default", "fetch", 2, 3, 1),
        ("fail-abort-resume", "transform", 2, 2, 1),
        ("fail-abort-resume", "load", 0, 0, 0),
        ("control-error", "gate", 0, 1, 1),
        ("while-loop", "patch", 0, 1, 3),
        ("evaluate", "draft", 0, 1, 2),
    ],
)
def test_repeats_are_the_real_ones(name, step, retries, attempts, passes):
    found = read_run(RUNS / name / "state.json").by_id[step]
    assert (found.retries, found.attempts, found.passes) == (retries, attempts, passes)


def test_a_task_whose_output_says_no_is_not_a_rejection(report):
    assert report(state({"a": node(0, 1, output_data={"approved": False})}))["outcome"] == "succeeded"


def test_an_aborted_run_failed_even_if_no_step_did(report):
    assert report(state({"a": node(0, 1)}, status="aborted"))["outcome"] == "failed"


def test_the_join_of_an_empty_for_each_still_waits_for_it():
    run = read_run(RUNS / "for-each-empty/state.json")
    assert run.by_id["merge"].depends_on == ("each",)
    assert ("each", "merge") in [(link.source, link.target) for link in run.flow.links]


@pytest.mark.parametrize(
    "spelling",
    [
        r"\1-\2-\3 \4",
        r"\1-\2-\3T\4Z",
        r"\1-\2-\3t\4.250z",
        r"\1-\2-\3T\4+08:00",
        r"\1/\2/\3 \4,5 -0330",
        r"\3.\2.\1 \4",
        r"\2/\3/\1 \4 AM",
        r"\3 Dec \1 \4",
        r"December \3, \1, \4",
    ],
)
def test_other_spellings_of_times_give_the_same_result(report, spelling):
    name = "success-parallel-cost/state.json"
    data = report(re.sub(r"(\d{4})-(\d\d)-(\d\d)T([\d:]{8})", spelling, json.dumps(saved(name))))
    assert [step["seconds"] for step in data["steps"]] == [s for _, s in EXPECTED[name]["steps"].values()]
    assert (data["wallSeconds"], data["findings"]) == (20, [])


def test_a_time_without_a_zone_is_in_the_zone_that_the_id_gives_away(report):
    nodes = {"a": node(1, completed_at="2026-03-02T01:00:05Z", status="completed")}
    data = report(state(nodes, pipeline_id="Job_1772413200"))
    assert (data["steps"][0]["seconds"], data["created"]) == (4, "2026-03-02T09:00:00+08:00")
    assert data["findings"] == []
    assert "Only some" in str(report(state(nodes))["findings"])


@pytest.mark.parametrize(
    "end", ["yesterday", "2026-03-02", "02/03/2026 09:00:05", 5, at(-1), [], "2026-13-45 09:00"]
)
def test_a_time_that_cannot_be_right_is_unknown_and_reported_at_its_line(report, project, end):
    data = report(state({"a": node(0, 1, completed_at=end, name="First")}))
    (finding,) = data["findings"]
    assert (data["steps"][0]["seconds"], finding["code"]) == (None, "run-time")
    assert finding["message"].startswith("Step 'a' (First): 'completed_at'")
    assert "completed_at" in (project / "state.json").read_text().splitlines()[finding["line"] - 1]


@pytest.mark.parametrize(
    ("cost_data", "tokens", "cost", "faults"),
    [
        ({"tokens": "1,200", "cost_rmb": " 0.5"}, 1200, 0.5, 0),
        ({"tokens": 0, "cost_rmb": 0}, 0, 0, 0),
        ({"tokens": True, "cost_rmb": "0,5"}, None, None, 2),
        ({"tokens": -1, "cost_rmb": float("nan")}, None, None, 2),
        ({"tokens": 10**400, "cost_rmb": "inf"}, None, None, 2),
        ("cheap", None, None, 1),
        ({"dollars": 3}, None, None, 1),
    ],
)
def test_only_numbers_count_as_cost(report, cost_data, tokens, cost, faults):
    data = report(state({"a": node(0, 1, cost_data=cost_data)}))
    assert (data["totals"]["tokens"], data["totals"]["cost"], len(data["findings"])) == (tokens, cost, faults)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ((RUNS / "half-done/state.json").read_bytes()[:900], "cut off"),
        ({"pipeline_id": "x", "nodes": []}, "'nodes' is a list"),
        ({"pipeline_id": "x", "nodes": {}}, "'nodes' is empty"),
        (saved("half-done/pipeline.json"), "it is a pipeline"),
        (saved("history/.execution_history.json"), "skills compare"),
        (b"[" * 100_000, "nests"),
    ],
    ids=range(7),
)
def test_a_file_with_no_run_is_named_with_the_cause(cli, write, content, cause):
    write({"bad.json": content})
    result = cli("report", "bad.json")
    assert (result.code, result.out) == (1, "")
    assert "bad.json" in result.err and cause in result.err


def test_a_run_past_the_limit_is_refused(cli, write, monkeypatch):
    monkeypatch.setattr(limits, "FLOW_STEPS", 2)
    write({"state.json": state(chain(3))})
    assert "3 steps, and the limit is 2" in cli("report", "state.json").err


def test_a_damaged_step_does_not_lose_the_others(report):
    data = report(state({"a": node(0, 1), "b": 7, "c": node(1, 2, "a", "gone")}))
    assert [step["outcome"] for step in data["steps"]] == ["succeeded", "pending", "succeeded"]
    assert [(f["code"], f["step"]) for f in data["findings"]] == [("run-value", "b"), ("run-dependency", "c")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_keep_the_fallbacks(report, encoding):
    text = (RUNS / "retry-skip-default/state.json").read_text(encoding="utf-8").replace("\n", "\r\n")
    geocode = steps_of(report(text.encode(encoding)))["geocode"]
    assert (geocode["outcome"], geocode["error"]) == ("defaulted", "no key")


def test_a_state_in_a_legacy_encoding_is_kept_with_a_warning(report):
    data = report((RUNS / "retry-skip-default/state.json").read_text(encoding="utf-8").encode("gb18030"))
    assert "geocode" in steps_of(data) and "file-encoding" in [each["code"] for each in data["findings"]]


@pytest.mark.parametrize("command", ["report", "diagram"])
def test_json_that_its_encoding_breaks_is_told_so(cli, write, command):
    write({"state.json": '{"pipeline_name": "診", "agents": []}'.encode("gbk")})
    result = cli(command, "state.json")
    assert result.code == 1 and "save it as UTF-8" in result.err


def test_a_sub_pipeline_is_read_from_the_state_beside_it(cli):
    inner = steps_of(cli("report", RUNS / "sub-pipeline/state.json", "--json").data)["invoice"]["subRun"]
    assert (inner["name"], len(inner["steps"])) == ("Invoice check", 4)


@pytest.mark.parametrize(
    ("inner", "code", "message"),
    [
        (state({"x": node(0, 1)}, begin=3600), "run-sub-pipeline", "another run"),
        (None, "run-sub-pipeline", "not beside"),
        (b"{", "file-syntax", "cut off"),
        (state({}), "run-unreadable", "no steps"),
    ],
)
def test_a_sub_pipeline_that_is_not_this_runs_is_left_out(report, write, inner, code, message):
    write({"state_call_sub.json" if inner else "elsewhere.json": inner or state({"x": node(0, 1)})})
    data = report(
        state({"call": node(0, 1, type="pipeline", output_data={"sub_state_path": "elsewhere.json"})})
    )
    assert "subRun" not in data["steps"][0]
    assert data["findings"][0]["code"] == code
    assert message in data["findings"][0]["message"]


def test_a_sub_pipeline_that_calls_itself_is_read_once(report, write):
    looping = state({"call": node(0, 1, type="pipeline")})
    write({"state_call_sub.json": looping})
    assert "subRun" not in report(looping)["steps"][0]["subRun"]["steps"][0]


def test_a_checkpoint_shows_a_failure_that_resuming_wiped(cli, write):
    resumed = saved("fail-abort-resume/state.resumed.json")
    checkpoint = {"pipeline_id": resumed["pipeline_id"], "node_states": {"transform": "failed"}}
    write({"state.json": resumed, ".recovery_checkpoints/checkpoint_resume_1.json": checkpoint})
    assert re.search("Transform .* resumed after failing", cli("report", "state.json").out)


def test_an_error_loses_its_terminal_colours(report):
    data = report(state({"a": node(0, status="failed", error="\x1b[1;31mError\x1b[0m: [disk] full")}))
    assert data["steps"][0]["error"] == "Error: [disk] full"


def test_a_huge_number_is_called_too_large(report):
    (finding,) = report(state({"a": node(0, 1, cost_data={"cost_rmb": 1e308})}))["findings"]
    assert "too large" in finding["message"]


def test_an_untaken_step_names_its_decider_as_the_table_does(cli):
    assert "'Route' chose another branch" in cli("report", RUNS / "condition-switch/state.json").out


@pytest.mark.parametrize(
    ("command", "name", "content", "words"),
    [
        ("report", "app.yml", "app: {}", "Not a run state"),
        ("gantt", "agents.json", [{"agents": [{"id": 1}], "entryAgentId": 1}], "has no times to draw"),
        ("gantt", "past.json", [{"pipeline_id": "p_1"}], "skills compare"),
    ],
)
def test_another_kind_of_file_is_refused_as_what_it_is(cli, write, command, name, content, words):
    write({name: content})
    result = cli(command, name)
    assert result.code == 1
    assert words in result.err
