"""A total or a ranking says what it leaves out, and a failed step's time counts as a bound."""

import html
import re

import pytest

from tests.run_states import RUNS, SLOW_RUNS, node, state, steps_of

FORMATS = ("text", "markdown", "html")
TIMED_OUT = SLOW_RUNS / "timed-out/run0.json"
USAGE = {"cost_data": {"tokens": 10, "cost_rmb": 1}}


def shown(cli, format, *arguments):
    """The words of any format, without its markup."""
    out = cli(*arguments, "--format", format).out
    if format == "html":
        out = html.unescape(re.sub("<.*?>", " ", out.partition("<body>")[2]))
    return " ".join(re.sub(r"[\\*|:]", "", out).split())


@pytest.mark.parametrize("format", FORMATS)
def test_a_failed_step_is_ranked_by_its_bound(cli, format):
    text = shown(cli, format, "report", TIMED_OUT)
    assert "Slowest Render video (up to 10 min 2 s), Fetch (5 s)" in text
    assert "Cost at least ¥0.009 Tokens and cost Leaves out 'Render video' (nothing recorded)." in text
    assert re.search(r"Clean \(¥0.004\)\.? Leaves out 'Render video'", text)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("command", ["report", "compare"])
def test_every_total_of_a_run_with_a_loop_is_at_least(cli, command, format):
    text = shown(cli, format, command, RUNS / "while-loop/state.json")
    # A report has the run's total and the model's, and also the step's own figure.
    is_report = command == "report"
    assert (text.count("at least 3,000"), text.count("3,000")) == ((2, 3) if is_report else (1, 1))
    assert ("passes, figures for the last only" in text) == is_report


def test_a_bound_is_never_given_as_the_time(cli):
    step = steps_of(cli("report", TIMED_OUT, "--json").data)["c"]
    assert (step["seconds"], step["maxSeconds"]) == (None, 602)
    assert "≤ 10 min 2 s" in cli("gantt", TIMED_OUT).out


def test_a_bound_ends_where_a_dependent_starts_and_a_running_step_has_none(cli, write):
    skipped = node(0, status="skipped", error="已跳过：x")
    write({"s.json": state({"a": skipped, "b": node(7, 9, "a"), "c": node(9, None, "b")}, 60)})
    assert [step["maxSeconds"] for step in cli("report", "s.json", "--json").data["steps"]] == [7, None, None]
    assert "Slowest: c (51 s so far), a (up to 7 s), b (2 s)" in cli("report", "s.json").out


@pytest.mark.parametrize(
    ("step", "incomplete"),
    [
        (node(1, 2, **USAGE), []),
        (node(1, 2, type="approval"), []),
        (node(1, 1, type="evaluate", eval_round=1), []),
        (node(), []),
        (node(1, 2), ["tokens", "cost"]),
        (node(1), ["tokens", "cost"]),
        (node(1, 2, cost_data={"tokens": 5}), ["cost"]),
        (node(1, 2, retry_count=1, **USAGE), ["tokens", "cost"]),
        (node(1, 2, iteration=1, **USAGE), ["tokens", "cost", "retries"]),
    ],
)
def test_which_totals_are_incomplete(cli, write, step, incomplete):
    write({"s.json": state({"a": node(0, 1, **USAGE), "b": step})})
    assert cli("report", "s.json", "--json").data["totals"]["incomplete"] == incomplete
    assert cli("compare", "s.json", "--json").data["pipelines"][0]["runs"][0]["incomplete"] == incomplete
    assert ("Cost: at least" in cli("report", "s.json").out) == ("cost" in incomplete)


def test_no_step_is_called_the_first_place_to_save_time_when_another_may_be_slower(cli, write):
    nodes = {"a": node(0, 42), "b": node(42, 43, "a"), "c": node(43, None, "b", status="skipped")}
    write({"s.json": state(nodes | {"d": node(99, 100, "c")}, 100)})
    assert cli("report", "s.json", "--json").data["advice"] == []
