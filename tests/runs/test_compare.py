import pytest

from tests.run_states import RUNS, at, node, state

HISTORY = RUNS / "history"


def only(result):
    (pipeline,) = result.data["pipelines"]
    return pipeline


def times(pipeline):
    return [run["seconds"] for run in pipeline["runs"]]


def entry(begin, duration):
    return {
        "pipeline_id": f"Job_{begin}",
        "pipeline_name": "Job",
        "timestamp": at(begin + 9),
        "status": "completed",
        "total_duration": duration,
    }


def snapshot(begin, step, seconds):
    content = {
        "node_id": step,
        "execution_time": seconds,
        "timestamp": at(begin + 9),
        "output_data": "SECRET",
    }
    return {f".snapshots/Job_{begin}/snap_{step}.json": content}


def test_states_are_compared_by_wall_time_and_a_copy_is_the_same_run(cli):
    pipeline = only(cli("compare", HISTORY, "--json"))
    assert (pipeline["measure"], times(pipeline), pipeline["changePercent"]) == (
        "wall",
        [4, 8, 7, 8, 7],
        -12.5,
    )
    assert pipeline["medianSeconds"] == 7.5


def test_a_history_is_compared_by_its_own_measure(cli):
    pipeline = only(cli("compare", HISTORY / ".execution_history.json", "--json"))
    assert (pipeline["measure"], times(pipeline), pipeline["changePercent"]) == ("span", [3, 8, 5, 4, 7], 75)
    assert "75% slower than the previous run" in cli("compare", HISTORY / ".execution_history.json").out


def test_the_two_measures_are_never_mixed(cli, write):
    write({"state.json": state({"a": node(101, 107)}, 60, 100), ".execution_history.json": [entry(0, "3秒")]})
    pipeline = only(cli("compare", ".", "--json"))
    assert (pipeline["measure"], times(pipeline)) == ("span", [3, 6])


@pytest.mark.parametrize(
    ("written", "seconds", "faults"),
    [
        ("3分05秒", 185, 0),
        ("1时14分", 4440, 0),
        ("2m 5s", 125, 0),
        (7, 7, 0),
        ("-", None, 0),
        ("long", None, 1),
    ],
)
def test_durations_in_a_history(cli, write, written, seconds, faults):
    write({"h.json": [entry(0, written)]})
    result = cli("compare", "h.json", "--json")
    assert (times(only(result)), len(result.data["findings"])) == ([seconds], faults)


def test_pipelines_are_kept_apart(cli):
    pipelines = cli("compare", RUNS / "sub-pipeline", "--json").data["pipelines"]
    assert [(p["name"], p["changePercent"]) for p in pipelines] == [
        ("Expense claim", None),
        ("Invoice check", None),
    ]


def test_of_two_saves_of_one_run_the_later_wins(cli):
    (run,) = only(cli("compare", RUNS / "fail-abort-resume", "--json"))["runs"]
    assert (run["outcome"], run["seconds"]) == ("succeeded", 21)


def test_the_median_is_of_the_last_five_that_finished(cli, write):
    lengths = [900, 10, 20, 30, 40, 50]
    write({f"{9 - n}.json": state({"a": node(0, 1)}, length, n * 1000) for n, length in enumerate(lengths)})
    write(
        {
            "x.json": state({"a": node(0, status="failed")}, 2, 7000),
            "y.json": state({"a": node(0, 1)}, 60, 8000),
        }
    )
    pipeline = only(cli("compare", ".", "--json"))
    assert (pipeline["medianSeconds"], pipeline["medianChangePercent"]) == (30, 100)
    assert "The previous run failed" in pipeline["summary"]
    recent = only(cli("compare", ".", "--last", "3", "--json"))
    assert (times(recent), recent["earlierRuns"]) == ([50, 2, 60], 5)


def test_no_percentage_is_made_of_nothing(cli, write):
    write({"a.json": state({"a": node(0, 0)}, 0), "b.json": state({"a": node(0, 1)}, 4, 100)})
    pipeline = only(cli("compare", ".", "--json"))
    assert pipeline["changePercent"] is None
    assert "4 s slower than the previous run" in pipeline["summary"]


def test_the_steps_on_the_critical_path_account_for_a_change(cli, write):
    before = {"main": node(0, 10), "side": node(0, 1), "same": node(0, 2)}
    after = {"main": node(100, 113), "side": node(100, 108), "same": node(100, 102)}
    write({"a.json": state(before), "b.json": state(after, 13, 100)})
    pipeline = only(cli("compare", ".", "--json"))
    assert [(s["id"], s["changeSeconds"]) for s in pipeline["stepChanges"]] == [("side", 7), ("main", 3)]
    assert pipeline["summary"].endswith("Slower than before: 'main' (+3 s).")


def test_a_change_that_an_extra_pass_caused_is_not_blamed_on_step_times(cli, write):
    write({"a.json": state({"a": node(0, 10)}), "b.json": state({"a": node(110, 121, iteration=1)}, 21, 100)})
    assert "Slower than before: 'a' (1 more pass, +10 s), 'a' (+1 s)." in cli("compare", ".").out


@pytest.mark.parametrize("history", [[entry(100, "9秒"), entry(0, "4秒")], []])
def test_snapshots_give_step_times_where_the_state_is_gone(cli, write, history):
    write({"state.json": state({"a": node(100, 109)}, 9, 100), ".execution_history.json": history})
    write(snapshot(0, "a", 4.0))
    result = cli("compare", ".", "--json")
    assert [(s["previousSeconds"], s["newestSeconds"]) for s in only(result)["stepChanges"]] == [(4, 9)]
    assert times(only(result)) == [4, 9]
    assert [(p["cause"], p["steps"], p["change"]) for p in only(result)["timeParts"]] == [
        ("slower", ["a"], 5)
    ]
    assert "SECRET" not in result.out


def test_an_id_cannot_lead_out_of_the_snapshots(cli, write):
    history = [entry(0, "4秒") | {"pipeline_id": "../private"}]
    write({"state.json": state({"a": node(100, 109)}, 9, 100), "h.json": history, ".snapshots/x/i.json": {}})
    write({"private/snap_a.json": {"node_id": "a", "execution_time": 4}})
    assert only(cli("compare", "state.json", "h.json", "--json"))["stepChanges"] == []


def test_a_broken_state_in_a_folder_is_reported_and_other_files_are_not(cli, write):
    write(
        {
            "a.json": state({"a": node(0, 1)}),
            "b.json": '{"pipeline_id": "Job',
            "tsconfig.json": "{,}",
            "c.json": {},
        }
    )
    assert [finding["path"] for finding in cli("compare", ".", "--json").data["findings"]] == ["b.json"]


@pytest.mark.parametrize(
    ("path", "message"), [(".", "No run was found"), ("gone", "No such file"), ("c.json", "Neither")]
)
def test_nothing_to_compare_is_an_error(cli, write, path, message):
    write({"c.json": {}})
    result = cli("compare", path)
    assert result.code == 1 and message in result.err


def test_the_terminal_shows_a_steps_notes_whole(cli):
    assert "on the critical path, 2 fewer failed attempts" in cli("compare", HISTORY).out
