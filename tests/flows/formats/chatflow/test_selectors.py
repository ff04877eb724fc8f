import json

import pytest

from tests.flow_support import faults

# Each place where a selector can stand, as fields of a node.
PLACES = {
    "condition": lambda selector: {"inputs": [{"variableSelector": selector}]},
    "query": lambda selector: {"query_selector": selector},
    "data": lambda selector: {"additional_data": [selector]},
    "assignment": lambda selector: {"assignments": [{"source": selector}]},
    "text": lambda selector: {"template_content": f"Hello [[var:{json.dumps(selector)}]], and [[var:"},
}


def chat(**fields):
    nodes = [
        {"key": "lookup", "type": "tool", "tool_id": 1},
        {"key": "reader", "type": "reply", "prompt": "Say it.", **fields},
        {"key": "later", "type": "reply", "prompt": "Say more."},
    ]
    edges = [{"from": "lookup", "to": "reader"}, {"from": "reader", "to": "later"}]
    return {"entry": "lookup", "nodes": nodes, "edges": edges}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("selector", "code", "words"),
    [
        (["TOOL", "lookup", "status"], None, ""),
        (["SYSTEM", "user", 3], None, ""),
        (["SELF", "order-number"], None, ""),
        ({"tool_status": "lookup"}, None, ""),
        ({"system": {"category": "user"}}, None, ""),
        (["CODE", "gone", "x"], "chatflow-selector", "unknown node 'gone'"),
        ({"code": "gone", "field": "x"}, "chatflow-selector", "unknown node 'gone'"),
        ({"tool": "lokup"}, "chatflow-selector", "Did you mean 'lookup'?"),
        (["NODE", "later", "x"], "chatflow-selector", "not upstream"),
        ({"node": "later"}, "chatflow-selector", "not upstream"),
        (["TOOL"], "chatflow-selector", "names no node"),
        (["lookup", "status"], "chatflow-unknown-selector", 'Put "TOOL" before it.'),
    ],
)
def test_each_form_in_each_place(read, place, selector, code, words):
    flow = read(chat(**PLACES[place](selector)))
    assert faults(flow) == ([(code, "reader")] if code else [])
    assert words in "".join(map(str, flow.findings))


def test_a_plain_list_is_a_fault_only_where_a_selector_must_stand(read):
    assert faults(read(chat(**PLACES["assignment"](["red", "green"])))) == []
    assert faults(read(chat(**PLACES["query"](["sys", "query"])))) == [
        ("chatflow-unknown-selector", "reader")
    ]
