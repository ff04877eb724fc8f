"""No file makes a command crash: it gives a result or a message."""

import copy
import json
from xml.etree import ElementTree

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillgraph import read_run
from skillgraph.errors import SkillgraphError
from skillgraph.runs.api import compare_runs, render_comparison, render_gantt, render_report
from tests.run_states import EXPECTED, RUNS, at, saved

QUICK = settings(
    max_examples=80, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
WORDS = (
    "completed failed skipped running pending approval pipeline for-each switch a each each__0 \ud800 \x1b[2J"
)
TIMES = [at(0), at(10**9), "8999-12-31T23:59:59-23:00", "1971-01-01 00:00:00.001+23:00"]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(WORDS.split() + TIMES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
FILES = [saved(name) for name in (*EXPECTED, "history/.execution_history.json")]


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@st.composite
def damaged(draw):
    content = copy.deepcopy(draw(st.sampled_from(FILES)))
    everywhere = list(places(content))
    for _ in range(draw(st.integers(1, 25))):
        holder, key = everywhere[draw(st.integers(0, len(everywhere) - 1))]
        holder[key] = draw(VALUES)
    return json.dumps(content).encode()


def use_in_every_way(file):
    comparison = compare_runs([file, RUNS / "history/state.run1.json"])
    results = [render_comparison(comparison, format=each) for each in ("text", "markdown", "html", "json")]
    try:
        run = read_run(file, include_outputs=True)
    except SkillgraphError as error:
        assert file.name in str(error)
    else:
        results += [render_report(run, format=each) for each in ("text", "markdown", "html", "json")]
        results += [render_gantt(run, format=each) for each in ("html", "mermaid", "svg")]
        ElementTree.fromstring(results[-1])
    assert b"\x1b" not in "".join(results).encode()


@QUICK
@given(content=damaged())
def test_a_state_with_any_values_in_it(project, content):
    (project / "state.json").write_bytes(content)
    use_in_every_way(project / "state.json")


@QUICK
@given(content=st.binary(max_size=40) | VALUES.map(lambda value: json.dumps(value).encode()))
def test_any_bytes_or_json(project, content):
    (project / "state.json").write_bytes(content)
    use_in_every_way(project / "state.json")
