"""What a condition compares with could be a password, so it is shown only to a user who asks."""

import pytest

from skillgraph import find_flows, load_catalog, read_flow
from tests.flow_support import SECRET, pipeline, task

_PROMPT = "a prompt that nobody may see"
_DIFY_TEST = {"variable_selector": ["s", "pin"], "comparison_operator": "is", "value": SECRET}
_CHAT_TEST = {"variableSelector": ["SYSTEM", "user", "pin"], "comparisonOperator": "EQUAL", "value": SECRET}
FLOWS = {
    "dify": {
        "app": {"name": "App"},
        "workflow": {
            "graph": {
                "nodes": [
                    {"id": "s", "data": {"type": "start"}},
                    {"id": "a", "data": {"type": "if-else", "conditions": [_DIFY_TEST]}},
                    {"id": "b", "data": {"type": "llm", "prompt_template": [{"text": _PROMPT}]}},
                ],
                "edges": [
                    {"source": "s", "target": "a"},
                    {"source": "a", "target": "b", "sourceHandle": "true"},
                ],
            }
        },
    },
    "chatflow": {
        "entry": "a",
        "nodes": [
            {"key": "a", "type": "if_else", "cases": [{"id": "OK", "conditions": [_CHAT_TEST]}]},
            {"key": "b", "type": "reply", "prompt": _PROMPT},
        ],
        "edges": [{"from": "a", "on": on, "to": "b"} for on in ("OK", "FALSE")],
    },
    "pipeline": pipeline(
        task("s", default_value=_PROMPT),
        task("a", "s", type="condition", condition=f"nodes.s.output_data.pin == '{SECRET}'", on_true=["b"]),
        task("b", "a"),
    ),
}


@pytest.fixture(params=FLOWS, autouse=True)
def flow_file(request, write):
    write({"f.json": FLOWS[request.param]})


def test_the_flag(cli):
    for format in ("mermaid", "dot", "svg", "json"):
        assert "KEEP" not in cli("diagram", "f.json", "--format", format).out
        shown = cli("diagram", "f.json", "--format", format, "--include-values").out
        assert ("KEEP" in shown, "nobody" in shown) == (True, False)


@pytest.mark.parametrize("asked", [False, True])
def test_the_argument(asked):
    found = find_flows(load_catalog("."), include_values=asked).flows
    for flow in (read_flow("f.json", include_values=asked), *found):
        assert (SECRET in repr(flow), flow.hides_values) == (asked, not asked)


@pytest.mark.parametrize("asked", [False, True])
def test_the_setting(cli, write, project, asked):
    write({"skillgraph.toml": f"[site]\ninclude_values = {str(asked).lower()}\n"})
    assert cli("site", "--root", ".", "-o", "out").code == 0
    published = "".join(file.read_text() for file in (project / "out").rglob("*") if file.is_file())
    assert (SECRET in published, _PROMPT in published) == (asked, False)
    assert SECRET not in cli("diagram", "f.json", "--json").out
