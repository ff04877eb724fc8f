import json

import pytest
import yaml

from skillgraph.runs.flow_or_run import read_flow
from tests.flow_support import EXAMPLES, FLOWS, SECRET, chain, pipeline, task
from tests.support import mermaid_text, svg_text

SHOWN = {
    "pipeline": [
        "All clear?",
        "fan out",
        "join",
        "at most 2 times",
        "runs Security audit",
        "1 attempt, then abort",
    ],
    "chatflow": ["unsubscribe", "What do they need?", "LACK_KNOWLEDGE", "Transfer to a human"],
    "multi_agent": ["Book a seat", "reply, then jump", "the model may choose it"],
    "dify": ["Each comment", "IF comments not empty", "ELSE", "on error"],
    "phases": ["Phase 3B: Review", "code-reviewer", "at most 3 rounds", "Fallback", "Inferred"],
}


@pytest.mark.parametrize("format", EXAMPLES)
def test_each_format_renders_in_the_real_mermaid_and_as_svg(cli, format):
    result = cli("diagram", EXAMPLES[format])
    assert (result.code, result.err, cli("diagram", EXAMPLES[format], "--json").data["format"]) == (
        0,
        "",
        format,
    )
    for text in (mermaid_text(result.out), svg_text(cli("diagram", EXAMPLES[format], "--format", "svg").out)):
        assert [each for each in SHOWN[format] if each.replace(" ", "") not in text.replace(" ", "")] == []
    assert cli("diagram", EXAMPLES[format], "--format", "dot").out.startswith("digraph")


def test_a_faulty_flow_is_drawn_with_its_faults_marked_in_words(cli, write):
    write({"p.json": pipeline(task("end", name='<b>"x"</b>'), task("b", "end", "gone"))})
    result = cli("diagram", "p.json")
    assert (result.code, result.err.startswith("p.json:"), "[flow-unknown-step]" in result.err) == (
        0,
        True,
        True,
    )
    text = mermaid_text(result.out)
    assert '<b>"x"</b>' in text and "1 error" in text


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("package.json", {"name": "x"}, "This is not a flow."),
        ("notes.txt", "a: b: c", "This is not a flow."),
        ("empty/x.txt", "", "This is not a flow."),
        ("p.json", {"pipeline_name": "x"}, "no 'agents'"),
        ("chat.yml", "app: {}\nmodel_config: {}", "has no graph"),
        ("README.md", "# Hello", "no headings such as"),
    ],
)
def test_what_is_no_flow_gets_the_list_of_formats(cli, write, name, content, reason):
    write({name: content})
    result = cli("diagram", name)
    assert (result.code, result.out) == (1, "")
    assert all(words in result.err for words in (reason, "CHAT_FLOW", "MULTI_AGENT", "Dify", "SKILL.md"))
    assert json.loads(cli("diagram", name, "--json").err)["error_code"] == "not_a_flow"


PRIVATE = {"prompt", "displayPrompt", "question", "url", "value", "code", "text", "params", "default_value"}


def with_secrets(value):
    if isinstance(value, list):
        return [with_secrets(each) for each in value]
    if isinstance(value, dict) and value.get("type") != "SWITCH_AGENT":
        return {key: SECRET if key in PRIVATE else with_secrets(each) for key, each in value.items()}
    return value


@pytest.mark.parametrize(
    "file", [*(EXAMPLES[name] for name in ("pipeline", "multi_agent", "dify")), FLOWS / "bikes_source.json"]
)
def test_private_fields_change_the_digest_but_reach_no_output(cli, write, file):
    content = with_secrets(yaml.safe_load(file.read_bytes()))
    text = yaml.safe_dump(content) if file.suffix == ".yml" else json.dumps(content, indent=1)
    write(
        {file.name: text.encode(), f"broken{file.suffix}": text.replace(SECRET, f'"{SECRET}" ]', 1).encode()}
    )
    digests = {step.digest for step in read_flow(file.name).steps} - {
        step.digest for step in read_flow(file).steps
    }
    assert digests
    for format in ("mermaid", "dot", "svg", "json"):
        for name in (file.name, f"broken{file.suffix}"):
            result = cli("diagram", name, "-V", "--format", format)
            assert result.code == (name != file.name)
            assert not any(private in result.out + result.err for private in (SECRET, *digests))


def test_moving_a_node_on_the_canvas_keeps_its_digest(write):
    content = yaml.safe_load(EXAMPLES["dify"].read_bytes())
    write({"a.json": content})
    for node in content["workflow"]["graph"]["nodes"]:
        node["position"], node["data"]["selected"] = {"x": 1, "y": 2}, True
    write({"b.json": content})
    assert read_flow("a.json").steps == read_flow("b.json").steps


def test_focus_keeps_a_part_with_stubs(cli, write):
    write({"p.json": chain(20)})
    data = cli("diagram", "p.json", "--focus", "s10", "--depth", 2, "--json").data
    assert [step["id"] for step in data["steps"]] == ["s8", "s9", "s10", "s11", "s12"]
    assert ([stub["id"] for stub in data["stubs"]], len(data["links"])) == (["s7", "s13"], 4)
    drawn = cli("diagram", "p.json", "--focus", "s10").out
    assert '>"S8"]' in drawn and "S7" not in drawn and "3 of 20 steps" in drawn
    assert cli("diagram", "p.json", "--depth", 1).code == 2


def test_focus_bundles_many_stubs_and_opens_a_container(cli, write):
    write({"p.json": pipeline(task("hub"), *(task(f"s{n}", "hub") for n in range(30)))})
    assert "29 more steps" in cli("diagram", "p.json", "--focus", "s0").out
    data = cli("diagram", EXAMPLES["dify"], "--focus", "each comment", "--depth", 0, "--json").data
    assert [step["id"] for step in data["steps"]] == ["each", "each-start", "gist"]


def test_a_run_is_drawn_with_its_outcomes(cli, write):
    nodes = {"a": {"status": "failed", "depends_on": []}, "b": {"status": "pending", "depends_on": ["a"]}}
    write({"state.json": {"pipeline_id": "p_1", "pipeline_name": "p", "nodes": nodes}})
    assert [step["outcome"] for step in cli("diagram", "state.json", "--json").data["steps"]] == [
        "failed",
        "pending",
    ]
    assert "failed" in cli("diagram", "state.json", "--focus", "a").out


def test_a_for_each_is_planned_with_the_timeout_of_its_children(cli, write):
    step = {"id": "each", "type": "for-each", "items": "[1]", "timeout": 600, "template": {}}
    write({"p.json": {"pipeline_name": "p", "agents": [step]}})
    assert cli("plan", "p.json", "--json").data["seconds"] == 60
