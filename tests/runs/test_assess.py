import pytest

from skillgraph.output.units import duration, yuan
from tests.run_states import RUNS, chain, node, state


@pytest.fixture
def report(cli, write):
    def report_on(source, seconds=10):
        if isinstance(source, dict):
            write({"state.json": state(source, seconds)})
        return cli("report", "state.json" if isinstance(source, dict) else RUNS / source, "--json").data

    return report_on


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("condition-switch/state.json", "classify route fix score gate ship log"),
        ("for-each/state.json", "scan each each__2 merge"),
        ("fail-abort-resume/state.json", "extract transform"),
        ("retry-skip-default/state.json", "fetch geocode load"),
        ("half-done/state.json", "fetch prices"),
        ("not-started/state.json", ""),
    ],
)
def test_the_critical_path(report, name, path):
    assert report(name)["criticalPath"] == path.split()


def test_steps_that_end_in_one_second_are_ordered_by_their_dependencies(report):
    assert report({"c": node(1, 1, "b"), "b": node(1, 1, "a"), "a": node(0, 1)})["criticalPath"] == list(
        "abc"
    )


SKIPPED = {"status": "skipped", "error": "已跳过：x"}


@pytest.mark.parametrize(
    ("nodes", "seconds", "path"),
    [
        # The run waited for the step with no recorded end.
        ({"x": node(0, status="failed"), "b": node(1, 5)}, 600, "x"),
        ({"x": node(0, **SKIPPED), "b": node(1, 400), "c": node(600, 610, "x", "b")}, 610, "xc"),
        # Another step's end explains the wait.
        ({"x": node(0, status="failed"), "b": node(1, 600)}, 600, "b"),
        ({"x": node(2, **SKIPPED), "b": node(1, 590), "c": node(600, 610, "x", "b")}, 610, "bc"),
        # A failure stops a run, and a skipped step does not.
        ({"x": node(0, status="failed"), "b": node(9, **SKIPPED)}, 600, "x"),
        # An expression takes no time.
        ({"x": node(0, status="failed", type="condition"), "b": node(1, 5)}, 600, "b"),
    ],
)
def test_a_step_with_no_recorded_end_is_critical_if_the_run_waited_for_it(report, nodes, seconds, path):
    assert report(nodes, seconds)["criticalPath"] == list(path)


def test_each_failure_names_all_that_it_blocks(report):
    nodes = {
        "x": node(0, status="failed"),
        "y": node(0, status="failed"),
        "only_x": node(None, None, "x"),
        "both": node(None, None, "only_x", "y"),
        "free": node(),
    }
    data = report(nodes)
    assert {p["step"]: p["blocks"] for p in data["problems"]} == {"x": ["only_x", "both"], "y": ["both"]}
    assert data["verdict"] == "Failed at 'x' and 'y'. 2 steps are blocked."


def test_a_step_that_ran_past_a_rejection_is_not_called_blocked(report):
    data = report("approval-rejected/state.stepped-after-reject.json")
    assert data["problems"] == [
        {"step": "review", "blocks": [], "blocksComplete": True, "ranAfter": ["publish"]}
    ]
    assert [advice["code"] for advice in data["advice"]] == ["ran-past-rejection"]


def priced(cost):
    return node(0, 9, cost_data={"cost_rmb": cost})


@pytest.mark.parametrize(
    ("code", "fitting", "near_miss"),
    [
        ("over-timeout", {"a": node(0, 99, timeout=98)}, {"a": node(0, 99, timeout=99)}),
        ("stale-step", {"a": node(0, timeout=49)}, {"a": node(0, timeout=49, type="approval")}),
        (
            "last-attempt",
            {"a": node(0, 99, retry_count=2, max_retry={"count": 3})},
            {"a": node(0, 99, max_retry=1)},
        ),
        ("attempts-used-up", {"a": node(0, status="failed", retry_count=2)}, {"a": node(0, status="failed")}),
        (
            "bad-expression",
            {"a": node(0, status="failed", error="控制流求值失败：x")},
            {"a": node(0, status="failed", error="x")},
        ),
        (
            "loop-limit",
            {"a": node(0, 99, type="while-loop", output_data={"stopped_reason": "已达最大迭代 5"})},
            {"a": node(0, 99, type="while-loop", output_data={"stopped_reason": "条件为假"})},
        ),
        ("idle-time", {"a": node(90, 99)}, {"a": node(90, 99, iteration=3)}),
        (
            "slowest-step",
            {"a": node(0, 80), "b": node(80, 90, "a"), "c": node(90, 99, "b")},
            {"a": node(0, 80), "b": node(30, 60), "c": node(60, 99, "b")},
        ),
        (
            "costliest-step",
            {"a": priced(3), "b": priced(1), "c": priced(1)},
            {"a": priced(2), "b": priced(1), "c": priced(1)},
        ),
    ],
)
def test_advice_is_given_only_where_the_facts_support_it(report, code, fitting, near_miss):
    assert code in [advice["code"] for advice in report(fitting, 100)["advice"]]
    assert code not in [advice["code"] for advice in report(near_miss, 100)["advice"]]


def test_a_failed_sub_pipeline_is_not_hidden_by_its_parent(report, write):
    write({"state_call_sub.json": state({"x": node(0, status="failed")})})
    assert report({"call": node(0, 9, type="pipeline")})["advice"][0]["code"] == "sub-pipeline-unsound"


def test_cost_by_model_marks_estimates(report):
    assert report("later-version-shapes/state.json")["models"] == [
        {"model": "default", "steps": 1, "tokens": 900, "cost": 0.36, "estimated": True, "incomplete": []},
        {"model": "model-a", "steps": 1, "tokens": 2000, "cost": 0.002, "estimated": False, "incomplete": []},
    ]


def test_figures_of_a_loop_are_said_to_cover_the_last_pass(report):
    assert "last pass only" in report("while-loop/state.json")["notes"][0]


def test_a_long_chain(cli, write):
    write({"state.json": state(chain(5000), 25_000)})
    assert "s9 (5 s) → 4,980 more → s4990" in cli("report", "state.json").out


def test_a_cycle_ends(report):
    data = report({name: node(0, 1, *"abc") for name in "abc"})
    assert sorted(data["criticalPath"]) == list("abc")


def test_many_failures_that_block_many_steps_do_not_multiply(cli, write):
    nodes = {f"f{n}": node(0, status="failed") for n in range(600)}
    nodes |= {f"p{n}": node(None, None, *([f"p{n - 1}"] if n else nodes)) for n in range(600)}
    write({"state.json": state(nodes)})
    text = cli("report", "state.json").out
    assert "600 steps are blocked" in text and "Blocks 600 steps" in text and "Blocks at least 1 step" in text


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (0, "0 s"),
        (0.25, "0.25 s"),
        (59.99, "1 min"),
        (185, "3 min 5 s"),
        (3599.7, "1 h"),
        (86_399, "1 d"),
        (183_600, "2 d 3 h"),
    ],
)
def test_durations(seconds, text):
    assert duration(seconds) == text


@pytest.mark.parametrize(
    ("cost", "text"), [(0, "¥0.00"), (0.00002, "¥0.00002"), (0.094, "¥0.094"), (1234.5, "¥1,234.50")]
)
def test_costs(cost, text):
    assert yuan(cost) == text
