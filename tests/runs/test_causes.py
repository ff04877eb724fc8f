"""A comparison names the true cause of a change, in parts that add up to it."""

import json
import random
from typing import get_args

import pytest

import skillgraph
from skillgraph.runs.comparison import Cause
from tests.run_states import RUNS, SLOW_RUNS, node, state
from tests.support import DEMO

NOT_TAKEN = {"status": "skipped", "output_data": {"_skipped_reason": "[gate]"}}


@pytest.fixture
def compared(cli, write):
    """The comparison of two runs, each of which ends with its last step unless `seconds` says otherwise."""

    def compare(before, after, seconds=(None, None)):
        for day, (nodes, length) in enumerate(zip((before, after), seconds, strict=True)):
            content = state(nodes, length or 0, pipeline_id=f"Job_{day}")
            if length is None:
                content["updated_at"] = max(each["completed_at"] or "" for each in nodes.values())
            # Both runs count from one moment, so a later year puts this one second.
            write({f"{day}.json": json.dumps(content).replace("2026-", f"{2026 + day}-")})
        return cli("compare", ".", "--json").data["pipelines"][0]

    return compare


def parts(pipeline, of="timeParts"):
    return [(part["cause"], " ".join(part["steps"]), part["change"]) for part in pipeline[of]]


def priced(cost, **more):
    return {"cost_data": {"cost_rmb": cost, "tokens": 1, **more}}


def items(*spans):
    children = {f"each__{n}": node(*span, "each", item_index=n, **priced(1)) for n, span in enumerate(spans)}
    end = max(span[1] for span in spans)
    return {"each": node(0, 0, type="for-each"), **children, "join": node(end, end + 1, *children)}


@pytest.mark.parametrize("format", ["text", "markdown", "html", "json"])
def test_a_new_step_is_the_cause(cli, format):
    out = cli("compare", SLOW_RUNS / "new-step", "--format", format).out
    out = out.replace("&#39;", "'").replace("\\", "")
    assert "403.3% slower" in out
    assert "Slower than before: 'Virus scan' (new, +2 min), 'Fetch' (+1 s)." in out
    assert "Costlier than before: 'Virus scan' (new, +¥0.12), 'Fetch' (+¥0.001)." in out
    assert format == "json" or ("+2 min 1 s" in out and "+¥0.121" in out)


CASES = {
    "a step is gone": (
        {"a": node(0, 5), "b": node(5, 65, "a"), "c": node(65, 70, "b")},
        {"a": node(0, 6), "c": node(6, 11, "a")},
        [("gone", "b", -60), ("slower", "a", 1)],
    ),
    "another branch": (
        {"quick": node(0, 5), "slow": node(None, 0, **NOT_TAKEN), "z": node(5, 6, "quick", "slow")},
        {"quick": node(None, 0, **NOT_TAKEN), "slow": node(0, 60), "z": node(60, 62, "quick", "slow")},
        [("branch", "slow", 60), ("branch", "quick", -5), ("slower", "z", 1)],
    ),
    "the steps of a branch are one cause": (
        {"a": node(0, 1), "b": node(None, 1, "a", **NOT_TAKEN), "c": node(None, 1, "b", **NOT_TAKEN)},
        {"a": node(0, 5), "b": node(5, 7, "a"), "c": node(7, 10, "b")},
        [("branch", "c b", 5), ("slower", "a", 4)],
    ),
    "more items in turn are one cause": (
        items((0, 4)),
        items((0, 10), (10, 14), (14, 18)),
        [("items", "each__1 each__2", 8), ("slower", "each__0", 6)],
    ),
    "one more item beside the others": (
        items((0, 10), (0, 12)),
        items((0, 10), (0, 12), (0, 15)),
        [("items", "each__2", 3)],
    ),
    "a slower step that the run does not wait for": (
        {"a": node(0, 20), "b": node(0, 2)},
        {"a": node(0, 21), "b": node(0, 19)},
        [("slower", "a", 1)],
    ),
    "a step overtakes the one beside it": (
        {"a": node(0, 10), "b": node(0, 8), "z": node(10, 11, "a", "b")},
        {"a": node(0, 10), "b": node(0, 15), "z": node(15, 16, "a", "b")},
        [("slower", "b", 5)],
    ),
    "a faster step saves only until the next ends": (
        {"a": node(0, 10), "b": node(0, 8)},
        {"a": node(0, 3), "b": node(0, 8)},
        [("faster", "a", -2)],
    ),
    "two parallel stages stay apart": (
        {"a": node(0, 10), "b": node(0, 8), "m": node(10, 11, "a", "b")}
        | {"c": node(11, 21, "m"), "d": node(11, 12, "m")},
        {"a": node(0, 10), "b": node(0, 15), "m": node(15, 16, "a", "b")}
        | {"c": node(16, 26, "m"), "d": node(16, 46, "m")},
        [("slower", "d", 20), ("slower", "b", 5)],
    ),
    "parallel steps now run in turn": (
        {"a": node(0, 10), "b": node(0, 8)},
        {"a": node(0, 10), "b": node(10, 18)},
        [("overlap", "", 8)],
    ),
    "waiting": (
        {"a": node(0, 5), "b": node(6, 10, "a")},
        {"a": node(0, 6), "b": node(307, 311, "a")},
        [("waiting", "b", 300), ("slower", "a", 1)],
    ),
    "a retry": (
        {"a": node(0, 5), "b": node(6, 10, "a")},
        {"a": node(0, 5), "b": node(46, 50, "a", retry_count=2)},
        [("repeated", "b", 40)],
    ),
    "a loop, with a step beside its first pass": (
        {"a": node(0, 5), "side": node(0, 3), "b": node(5, 10, "a", "side")},
        {"a": node(20, 25, iteration=2), "side": node(0, 3), "b": node(25, 30, "a", "side", iteration=2)},
        [("repeated", "a b", 20)],
    ),
    "a step with no times is not called waiting": (
        {"a": node(0, 5), "b": node(None, 6, "a"), "c": node(6, 7, "b")},
        {"a": node(0, 5), "b": node(None, 60, "a"), "c": node(60, 61, "b")},
        [("unrecorded", "", 54)],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_cause_of_a_change_in_time(compared, case):
    before, after, expected = CASES[case]
    assert parts(compared(before, after)) == expected


def test_a_failed_step_counts_as_a_bound(compared):
    before = {"a": node(0, 60), "b": node(60, 70, "a")}
    pipeline = compared(before, {"a": node(0, status="failed"), "b": node(None, None, "a")}, (70, 600))
    assert parts(pipeline) == [("bounded", "a", 540), ("unreached", "b", -10)]
    assert "'a' (failed, up to +9 min). The rest comes to -10 s." in pipeline["summary"]


def test_cost_counts_steps_that_the_run_did_not_wait_for(compared):
    before = {"a": node(0, 9, **priced(1)), "b": node(0, 1, **priced(1, model="small")), "c": node(0, 1)}
    after = before | {"b": node(0, 1, **priced(6, model="large")), "c": node(0, 1, **priced(2))}
    pipeline = compared(before, after)
    assert (parts(pipeline), pipeline["changeCost"]) == ([], 7)
    assert parts(pipeline, "costParts") == [("costlier", "b", 5), ("unrecorded", "c", 2)]
    assert pipeline["costParts"][0]["detail"] == "costlier, now on large"
    assert "(at least ¥2.00). The previous leaves out 'c' (nothing recorded)." in pipeline["summary"]


def test_a_long_table_still_adds_up(compared, cli):
    def in_turn(length):
        return {f"s{n}": node(n * length, (n + 1) * length, *[f"s{n - 1}"][:n]) for n in range(14)}

    compared(in_turn(1), in_turn(302))
    rows = [" ".join(line.split()) for line in cli("compare", ".").out.splitlines()]
    assert "4 smaller parts +20 min 4 s" in rows
    assert "Whole run +1 h 10 min 14 s 14 s 1 h 10 min 28 s" in rows


def test_a_history_alone_blames_no_step(cli):
    (pipeline,) = cli("compare", RUNS / "history/.execution_history.json", "--json").data["pipelines"]
    assert parts(pipeline) == [("unrecorded", "", 3)]
    assert "than before" not in pipeline["summary"]


def random_run(chance, begin, needs):
    """A run of most of these steps, with pauses, repeats, failures, and times that are missing or wrong."""
    nodes, ended = {}, {}
    for step, earlier in needs.items():
        if nodes and chance.random() < 0.15:
            continue
        after = [each for each in earlier if each in nodes]
        start = max((ended[each] for each in after), default=begin) + chance.choice([0, 0, 1, 0.25, 40, -2])
        end = ended[step] = start + chance.choice([0, 1, 2.5, 7, 60, 4000])
        nodes[step] = node(start, end, *after, **priced(round(chance.random(), chance.randint(1, 7))))
        nodes[step] |= chance.choice(
            [
                *[{}] * 8,
                {"retry_count": 2},
                {"iteration": 1},
                {"cost_data": None},
                {"started_at": None},
                {"status": "failed", "completed_at": None},
                {"status": "running", "completed_at": None},
                {"status": "pending", "cost_data": None},
                NOT_TAKEN,
            ]
        )
        nodes[step] |= {"item_index": 0} if "__" in step else {}
    return state(nodes, max(*ended.values(), begin) - begin + chance.choice([0, 0, 30]), begin)


def test_parts_add_up_to_the_headline_largest_first(write):
    chance, seen = random.Random(16), set()
    for _ in range(300):
        ids = [f"s{n}" if n < 7 else f"s0__{n}" for n in range(chance.randint(1, 10))]
        needs = {step: chance.sample(ids[:n], min(n, chance.randint(0, 2))) for n, step in enumerate(ids)}
        write({"a.json": random_run(chance, 0, needs), "b.json": random_run(chance, 100_000, needs)})
        (series,) = skillgraph.compare_runs(["a.json", "b.json"]).pipelines
        old, new = (record.run for record in series.runs)
        cost = new.cost - old.cost if None not in (old.cost, new.cost) else 0
        for found, whole in (
            (series.time_parts, new.wall_seconds - old.wall_seconds),
            (series.cost_parts, cost),
        ):
            sizes = [abs(part.change) for part in found]
            assert sum(part.change for part in found) == pytest.approx(whole, abs=1e-7)
            assert sizes == sorted(sizes, reverse=True) and all(sizes)
            seen |= {part.cause for part in found}
        # The sum must not come from a remainder, or from blaming a step for more than its own change.
        if all(run.timing(step) for run in (old, new) for step in run.steps if step.attempts):
            assert "unrecorded" not in {part.cause for part in series.time_parts}
        for part in series.time_parts:
            if part.steps and part.cause != "waiting":
                assert 0 < part.change / ((part.newest or 0) - (part.previous or 0)) <= 1 + 1e-9
        assert "Job" in skillgraph.render_comparison(skillgraph.Comparison(pipelines=(series,)))
    assert seen == set(get_args(Cause))


def test_a_pause_is_not_shown_as_a_steps_time(cli):
    rows = cli("compare", DEMO / "marketing/runs", "--format", "markdown").out.splitlines()
    assert any(row.endswith("| 1 more pass | pause of 2 s | pause of 2 min 12 s |") for row in rows)
    assert any(row.endswith("| slower | 1 min 16 s | 1 min 28 s |") for row in rows)
