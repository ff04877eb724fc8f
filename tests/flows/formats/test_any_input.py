import copy
import json
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.flows.draw import render_flow
from skillgraph.flows.impact import flow_impact
from skillgraph.flows.plan import plan_flow
from skillgraph.runs.flow_or_run import check_flows, read_flow, read_flows
from tests.flow_support import EXAMPLES, FLOWS, chain, faults, pipeline, task

quick = settings(
    max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
WORDS = st.sampled_from(["", "$start", "$finish", "start", "loop", "each", "1", "triage", "notes", "\ud800"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.just("id"), inner, max_size=3),
    max_leaves=5,
)
SOUND = [
    yaml.safe_load(file.read_bytes())
    for file in (
        *(EXAMPLES[name] for name in ("pipeline", "multi_agent", "dify")),
        FLOWS / "bikes_source.json",
    )
]


def survives(content, name):
    Path(name).write_bytes(content)
    try:
        flows = read_flows(name)
    except SkillgraphError as error:
        assert str(error).startswith(name)
        return
    for flow in flows:
        assert len(flow.steps_by_id) == len(flow.steps)
        assert {end for link in flow.links for end in (link.source, link.target)} <= set(flow.steps_by_id)
        assert json.loads(render_flow(flow, format="json"))["kind"] == "skills.flow"
        for step in flow.steps[:3]:
            assert render_flow(flow, focus=step.id, depth=9).startswith("flowchart")
            assert {each.id for each in flow_impact(flow, step.id).affected} < set(flow.steps_by_id)


def places(value):
    for key in (
        list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    ):
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("sound", SOUND)
@quick
@given(changes=st.lists(st.tuples(st.integers(0, 10_000), VALUES), min_size=1, max_size=8))
def test_any_value_anywhere_in_a_flow(sound, changes):
    damaged = copy.deepcopy(sound)
    spots = list(places(damaged))
    for index, value in changes:
        holder, key = spots[index % len(spots)]
        holder[key] = value
    survives(json.dumps(damaged).encode(), "flow.json")


@pytest.mark.parametrize("format", ["pipeline", "dify", "phases"])
@quick
@given(at=st.integers(0, 3000), lost=st.integers(0, 200), added=st.binary(max_size=12))
def test_any_bytes_anywhere_in_a_file(format, at, lost, added):
    content = EXAMPLES[format].read_bytes()
    survives(content[:at] + added + content[at + lost :], EXAMPLES[format].name)


@pytest.mark.parametrize("format", ["pipeline", "multi_agent", "dify", "phases"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_encodings_and_line_ends_change_nothing(format, encoding):
    file = Path(EXAMPLES[format].name)
    file.write_bytes(EXAMPLES[format].read_bytes())
    clean = render_flow(read_flow(file), format="json")
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert render_flow(read_flow(file), format="json") == clean


def test_a_long_chain_and_a_long_cycle_need_no_recursion(read):
    content = chain(5000)
    content["agents"].append(task("end", "s4999", type="for-each", items="nodes.s0.output_data"))
    flow = read(content)
    assert (faults(flow), len(plan_flow(flow).critical_path)) == ([("pipeline-size", "")], 5001)
    content["agents"][0]["depends_on"] = ["s4999"]
    assert "(4,991 more)" in read(content).findings[1].message


def test_steps_that_all_wait_for_each_other_are_one_cycle(read):
    ids = [f"s{n}" for n in range(60)]
    flow = read(pipeline(*(task(each, *(other for other in ids if other != each)) for each in ids)))
    assert faults(flow) == [("flow-cycle", "s0")]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pipeline(*[{}] * (limits.FLOW_STEPS + 1)), "20,001 steps"),
        (pipeline(task("a", *["a"] * (limits.FLOW_LINKS + 1))), "200,000 links"),
        (pipeline(task("a", inputs=json.loads("[" * 200 + "]" * 200))), "100 levels"),
    ],
    ids=["steps", "links", "nesting"],
)
def test_a_flow_past_a_limit_is_refused(write, content, reason):
    write({"big.json": json.dumps(content).encode()})
    [finding] = check_flows("big.json")
    assert (finding.code, reason in finding.message) == ("flow-unreadable", True)
