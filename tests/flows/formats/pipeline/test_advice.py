"""Following a finding's advice must give a pipeline that the engine takes."""

import pytest

from tests.flow_support import SECRET, faults, pipeline, task


def gated(condition, first="a"):
    gate = task("c", first, type="condition", condition=condition, on_true=["b"])
    return pipeline(task(first), gate, task("b", "c"))


@pytest.mark.parametrize(
    ("first", "condition", "advised"),
    [
        ("a", "nodes.a.output_data.items[0].ok", "nodes.a.output_data.items[0]['ok']"),
        ("a", "nodes.a.output_data.items.0.ok.1", "nodes.a.output_data.items[0]['ok'][1]"),
        ("a", "nodes['a'].output_data.ok == 1", "nodes['a']['output_data']['ok']"),
        ("a-b", "nodes.a-b.output_data.ok", "nodes['a-b']['output_data']"),
        ("get-data", "nodes.get_data.output_data.ok", "nodes['get-data']['output_data']"),
        ("a-b", "nodes.a-b.output.status", "nodes['a-b']['output_data']"),
        ("a", "nodes.a.output.status", "nodes.a.output_data"),
    ],
)
def test_the_advised_expression_is_sound(read, first, condition, advised):
    (finding,) = read(gated(condition, first)).findings
    assert f"{advised}." in finding.suggestion
    assert read(gated(advised, first)).findings == ()


def test_a_dot_after_a_subscript_is_a_warning(read):
    (finding,) = read(gated("nodes.a.output_data.items[0].ok")).findings
    assert (finding.code, finding.severity) == ("pipeline-expression-slip", "warning")
    (finding,) = read(gated(f"nodes.a.output_data.items[nodes.a.status == '{SECRET}'].ok")).findings
    assert finding.suggestion == "Write nodes.a.output_data.items[…]['ok']."


def test_advice_makes_no_cycle(read):
    (finding,) = read(gated("nodes.b.output_data.ok")).findings
    assert "would make a cycle" in finding.suggestion


@pytest.mark.parametrize(
    ("needs", "found"), [("each", []), ("make", []), ("scan", [("pipeline-unordered", "join")])]
)
def test_a_join_may_wait_through_other_steps(read, needs, found):
    each = task("each", "scan", type="for-each", items="nodes.scan.output_data.files", join=["join"])
    assert faults(read(pipeline(task("scan"), each, task("make", "each"), task("join", needs)))) == found
