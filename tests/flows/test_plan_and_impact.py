import json

import pytest

from tests.flow_support import EXAMPLES, pipeline, task


@pytest.fixture(autouse=True)
def diamond(write):
    again = task("again", "join", type="while-loop", condition="True", loop_body=["a"], timeout=0.5)
    steps = [
        task("a", timeout=10),
        task("z", "a", timeout=300),
        task("b", "a"),
        task("c", "b"),
        task("join", "c", "z"),
    ]
    write({"p.json": pipeline(*steps, again)})


def test_stages_and_the_critical_path_by_timeouts(cli):
    data = cli("plan", "p.json", "--json").data
    assert data["stages"] == [["a"], ["b", "z"], ["c"], ["join"], ["again"]]
    assert (data["criticalPath"], data["seconds"]) == (["a", "z", "join", "again"], 370.5)
    assert {"id": "c", "start": 70, "end": 130, "slack": 180} in data["schedule"]
    text = cli("plan", "p.json").out
    assert "* z (Z)  [5 min]" in text and "  b (B)  [1 min, 3 min to spare]" in text


def test_only_depends_on_orders_a_pipeline(cli, write):
    write({"q.json": pipeline(task("if", type="condition", condition="True", on_true=["b"]), task("b"))})
    result = cli("plan", "q.json", "--json")
    assert (result.data["stages"], "does not depend on it" in result.err) == ([["b", "if"]], True)


def test_a_cycle_has_no_plan(cli, write):
    write({"q.json": pipeline(task("a", "b"), task("b", "a"))})
    result = cli("plan", "q.json", "--json")
    assert (result.code, result.out, "a -> b -> a" in json.loads(result.err)["error"]) == (1, "", True)


def test_a_format_without_timeouts_invents_none(cli):
    data = cli("plan", EXAMPLES["phases"], "--json").data
    assert (data["stages"], data["seconds"]) == ([["1"], ["2"], ["3A", "3B"], ["4"], ["5"]], None)


def test_impact_gives_shortest_distances_and_ignores_the_way_back(cli):
    def affected(path, step):
        return [
            (each["id"], each["distance"]) for each in cli("impact", path, step, "--json").data["affected"]
        ]

    assert affected("p.json", "a") == [("b", 1), ("z", 1), ("c", 2), ("join", 2), ("again", 3)]
    assert affected("p.json", "JOIN") == [("again", 1)]
    assert affected(EXAMPLES["phases"], "tester") == [("3A", 1), ("4", 2), ("5", 3)]
    assert cli("impact", "p.json", "again").out == "Nothing depends on again (AGAIN).\n"
    assert "Directly\n  c (C)\n" in cli("impact", "p.json", "b").out


def test_an_unknown_or_ambiguous_step_is_refused(cli, write):
    result = cli("impact", "p.json", "jion")
    assert (result.code, "Did you mean" in result.err) == (1, True)
    write({"q.json": pipeline(task("a", name="Same"), task("b", "a", name="Same"))})
    assert "Give an id: 'a', 'b'" in cli("impact", "q.json", "same").err


def test_a_chain_is_planned_one_step_at_a_time(cli, write):
    write({"p.json": pipeline(task("a"), task("b", "a"))})
    assert "2 steps in 2 stages, one at a time" in cli("plan", "p.json").out


def test_the_critical_path_names_a_step_whose_id_an_editor_made_up(cli, write):
    stamp, uuid = "1714456604511", "0b9c1f2e-77aa-4c1d-9e3b-5d6f7a8b9c0d"
    steps = task(stamp, name="Ask"), task(uuid, stamp, name="Think"), task("reply", uuid, name="Send it")
    write({"p.json": pipeline(*steps)})
    assert "Ask -> Think -> reply\n" in cli("plan", "p.json").out
