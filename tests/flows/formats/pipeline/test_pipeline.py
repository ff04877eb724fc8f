from pathlib import Path

import pytest

from skillgraph.runs.flow_or_run import check_flows, read_flow
from tests.flow_support import FLOWS, SECRET, chain, faults, links, pipeline, task

VERDICTS = [line.split() for line in (FLOWS / "odd-pipelines/verdicts.tsv").read_text().splitlines()]


@pytest.mark.parametrize(("name", "verdict"), VERDICTS)
def test_each_odd_pipeline_gets_its_verdict_and_is_still_drawn(name, verdict, cli):
    findings = check_flows(FLOWS / "odd-pipelines" / name)
    severities = {finding.severity for finding in findings}
    assert next((each for each in ("error", "warning", "info") if each in severities), "clean") == verdict
    assert all(finding.line and finding.suggestion and finding.step for finding in findings)
    assert cli("diagram", FLOWS / "odd-pipelines" / name, "--json").data["steps"]


def test_branches_replace_plain_links(read):
    flow = read(
        pipeline(
            task("a", type="condition", condition="True", on_true=["b"], on_false=["c"]),
            task("b", "a", type="switch", switch="1", cases={"x": ["d"], "default": ["d"]}, default=["c"]),
            task("c", "a", "b"),
            task("d", "b"),
        )
    )
    assert links(flow) == {
        ("a", "b", "branch", "true"),
        ("a", "c", "branch", "false"),
        ("b", "d", "branch", "x"),
        ("b", "d", "branch", "default"),
        ("b", "c", "branch", "default"),
    }
    assert (flow.entry, flow.findings) == (("a",), ())


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({"type": "while-loop", "condition": "True", "loop_body": ["b", "a"]}, "at most 10 times"),
        ({"type": "while-loop", "condition": "1", "loop_body": ["a"], "max_iterations": 5000}, "1,000 times"),
        ({"type": "evaluate", "quality_expr": "1", "retry_targets": ["a", "b"]}, "at most 3 times"),
    ],
)
def test_a_loop_goes_back_to_the_first_step_of_its_body(read, fields, label):
    flow = read(pipeline(task("a"), task("b", "a"), task("c", "b", **fields)))
    [loop] = [link for link in flow.links if link.kind == "loop"]
    assert (loop.source, loop.target, flow.findings) == ("c", "a", ())
    assert loop.label.endswith(label)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"id": 7}, "pipeline-bad-id"),
        ({"id": " "}, "pipeline-bad-id"),
        ({"depends_on": "a"}, "flow-bad-field"),
        ({"retry": -1}, "pipeline-odd-setting"),
        ({"retry": True}, "pipeline-odd-setting"),
        ({"retry": {"count": 11}}, "pipeline-odd-setting"),
        ({"timeout": 0}, "pipeline-odd-setting"),
        ({"timeout": "60"}, "pipeline-odd-setting"),
        ({"timeout": 3601}, "pipeline-odd-setting"),
        ({"timeout": 10**400}, "pipeline-odd-setting"),
        ({"fallback": "retry"}, "pipeline-retry-fallback"),
        ({"retries": 2}, "pipeline-ignored-key"),
        ({"on_true": []}, "pipeline-ignored-key"),
        ({"model": "m", "output_format": "csv", "comment": "c"}, None),
        ({"type": "approval", "timeout": 0}, None),
        ({"type": "approval", "timeout_seconds": -1}, "pipeline-odd-setting"),
        ({"type": "approval", "timeout_action": "maybe"}, "pipeline-odd-setting"),
        ({"type": "condition", "condition": "True"}, "pipeline-incomplete"),
        ({"type": "switch", "switch": "1", "cases": {}}, "flow-missing-field"),
        ({"type": "switch", "switch": "1", "cases": {"x": 1}}, "flow-bad-field"),
        ({"type": "switch", "switch": "1", "cases": {"x": []}, "default": ["gone"]}, "flow-unknown-step"),
        ({"type": "for-each"}, "flow-missing-field"),
        ({"type": "for-each", "items": [1]}, "flow-bad-field"),
        ({"type": "for-each", "items": "[1]", "template": []}, "flow-bad-field"),
        ({"type": "for-each", "items": "[1]", "template": {"timeout": -1}}, "pipeline-odd-setting"),
        ({"type": "for-each", "items": "[1]", "join": ["a"]}, "pipeline-unordered"),
        ({"type": "while-loop", "condition": "1", "loop_body": []}, "flow-missing-field"),
        ({"type": "while-loop", "condition": "1", "loop_body": ["z"]}, "pipeline-unordered"),
        ({"type": "evaluate", "retry_targets": ["a"]}, "flow-missing-field"),
        (
            {"type": "evaluate", "quality_expr": "1", "retry_targets": ["a"], "max_eval_rounds": 0},
            "pipeline-odd-setting",
        ),
        ({"type": "pipeline"}, "flow-missing-field"),
    ],
)
def test_a_fault_in_a_step_is_found_once(read, fields, code):
    flow = read(pipeline(task("a"), task("b", "a") | fields, task("z", "a")))
    assert [finding.code for finding in flow.findings] == ([code] if code else [])


@pytest.mark.parametrize(
    ("expression", "code"),
    [
        ("nodes.a.output_data.n[0] >= 1.5 and not nodes['x-1']['status'] in ['a.0', 'true']", None),
        ("len(nodes.a.output_data.s.split(',')) > nodes.c.iteration", None),
        ("nodes.a.output_data.items.0 == 1", "pipeline-expression-slip"),
        ("nodes.a.output_data.ok == true", "pipeline-expression-slip"),
        ("nodes.x-1.output_data.ok", "pipeline-expression"),
        ("nodes.gone.status", "pipeline-expression"),
        ("nodes.d.status", "pipeline-expression"),
        ("score > 1", "pipeline-expression"),
        ("open('ran', 'w')", "pipeline-expression"),
        ("9 ** 9 ** 9", "pipeline-expression"),
        ("-" * 60 + "1", "pipeline-expression"),
        ("1+" * 600 + "1", "pipeline-expression"),
        ("1 \0", "pipeline-expression"),
    ],
)
def test_expressions_are_parsed_and_never_run(read, expression, code):
    gate = task("c", "x-1", type="condition", condition=expression, on_true=["d"])
    flow = read(pipeline(task("a"), task("x-1", "a"), gate, task("d", "c")))
    assert faults(flow) == ([(code, "c")] if code else [])
    assert not Path("ran").exists()


def test_an_expression_is_drawn_without_its_text_literals(read):
    condition = f"nodes.a.output_data.key == '{SECRET}'"
    flow = read(pipeline(task("a"), task("b", "a", type="condition", condition=condition, on_true=[])))
    assert flow.steps[1].notes == ("a.key == '…'",)


def test_all_faults_come_at_once_each_at_its_line(read):
    flow = read(
        """\
        {"pipeline_name": "", "agents": [
          {"id": "fetch", "name": "F", "role": "r", "depends_on": ["parse"]},
          {"id": "parse", "name": "P", "role": "r",
           "depends_on": ["fetch",
                          "fecth"]},
          7]}
        """
    )
    assert [(finding.line, finding.code) for finding in flow.findings] == [
        (1, "flow-missing-field"),
        (2, "flow-cycle"),
        (5, "flow-unknown-step"),
        (6, "flow-bad-field"),
    ]
    assert "fetch -> parse -> fetch" in flow.findings[1].message
    assert flow.findings[2].suggestion == "Did you mean 'fetch'?"


def test_the_pipeline_as_a_whole(read):
    assert faults(read(pipeline())) == [("flow-empty", "")]
    assert faults(read(pipeline(task("a"), name="n" * 101))) == [("flow-bad-field", "")]
    assert faults(read(chain(100))) == []
    assert faults(read(chain(101))) == [("pipeline-size", "")]
    legacy = '{"pipeline_name": "发布流程", "agents": [{"id":"a","name":"审查","role":"r","depends_on":[]}]}'
    assert faults(read(legacy.encode("gbk"))) == [("pipeline-encoding", "")]


def test_a_template_needs_its_own_fields(read):
    flow = read({"name": "T", "description": "D", "version": "1", "three_elements": {}, "pipeline": chain(2)})
    assert faults(flow) == [("flow-missing-field", ""), *[("pipeline-incomplete", "")] * 3]
    assert (flow.name, flow.description) == ("Sample", "D")


def runs(ref, name="Parent", **fields):
    return pipeline(task("sub", type="pipeline", pipeline_ref=ref, **fields), name=name)


@pytest.mark.parametrize("ref", ["Invoice-Check", "child", "child.json", "old name"])
def test_a_sub_pipeline_is_found_by_name_file_or_registry(write, ref):
    write(
        {
            "p/parent.json": runs(ref),
            "p/lib/child.json": pipeline(task("a"), name="invoice check"),
            "p/registry.json": {"pipelines": {"old_name": {"path": "C:\\kit\\lib\\child.json"}}},
        }
    )
    flow = read_flow("p/parent.json")
    assert (flow.steps[0].reference.target, flow.findings) == ("lib/child.json", ())
    assert flow.steps[0].notes == ("runs invoice check (1 step)",)


def test_the_nearest_sub_pipeline_wins_and_root_widens_the_search(write):
    child = pipeline(task("a"), name="child")
    write({"a/c.json": child, "b/lib/c.json": child, "b/top/parent.json": runs("child")})
    assert faults(read_flow("b/top/parent.json")) == [("pipeline-not-found", "sub")]
    assert read_flow("b/top/parent.json", root=".").steps[0].reference.target == "b/lib/c.json"


def test_a_pipeline_must_not_include_itself(write):
    write(
        {
            "a.json": runs("B", "A"),
            "b.json": runs("A", "B"),
            "c.json": runs("A", "C"),
            "d.txt": runs("D", "D"),
        }
    )
    findings = check_flows(["a.json", "c.json", "d.txt"])
    assert [(each.path, each.code) for each in findings] == [
        ("a.json", "pipeline-includes-itself"),
        ("d.txt", "pipeline-includes-itself"),
    ]
    assert "A -> B -> A" in findings[0].message


def test_outputs_read_the_steps_of_the_sub_pipeline(write):
    outputs = {"ok": "nodes.s1.status", "bad": "nodes.sub.status"}
    write({"parent.json": runs("Sample", outputs=outputs), "child.json": chain(2)})
    [finding] = check_flows("parent.json")
    assert (finding.code, "no step 'sub'" in finding.message) == ("pipeline-expression", True)


def test_only_an_id_that_a_child_can_get_clashes(read):
    each = task("f", type="for-each", items="[1]")
    flow = read(pipeline(each, task("f__99", "f"), task("f__100", "f"), task("f__x", "f"), task("alone")))
    assert faults(flow) == [("pipeline-id-clash", "f__99"), ("pipeline-isolated", "alone")]


def gated(condition):
    return pipeline(
        task("a"), task("gate", "a", type="condition", condition=condition, on_true=["b"]), task("b", "gate")
    )


@pytest.mark.parametrize(
    ("condition", "severity", "words"),
    [
        ("nodes.a.output.score > 1", "warning", "under output_data"),
        ("nodes['a']['result']", "warning", "'result'"),
        ("nodes.a.output.status == 1", "error", "If the id is 'a'"),
        ("nodes.a.output_data.from == 'x'", "error", "['from']"),
        ("nodes.a.status == '.if' && True", "error", "in place of &&"),
        ("nodes.a.status = 1", "error", "Compare with =="),
        ("${nodes.a.status}", "error", "Leave out"),
        ("nodes.a.status is None", "error", "uses 'is'"),
        ("f'{nodes.a.status}'", "error", "an f-string"),
        ("nodes.a.retry_count ** 2", "error", "an operator"),
    ],
)
def test_a_common_slip_in_an_expression_gets_one_finding_in_plain_words(read, condition, severity, words):
    (finding,) = read(gated(condition)).findings
    assert finding.severity == severity
    assert words in f"{finding.message} {finding.suggestion}"


def test_a_value_without_its_quotes_is_not_drawn(cli, write):
    write({"p.json": gated("nodes.a.output_data.key == sk.hunter2")})
    result = cli("diagram", "p.json", "--json")
    assert "hunter2" not in result.out + result.err


def test_keys_are_spelt_right_inside_a_template_and_a_retry_object(read):
    each = task("a", type="for-each", items="[1]", template={"timout": 5}, retry={"cuont": 2})
    assert sorted(finding.suggestion for finding in read(pipeline(each)).findings) == [
        "Did you mean 'count'?",
        "Did you mean 'timeout'?",
    ]


@pytest.mark.parametrize("key", ["type", "fallback", "timeout_action"])
def test_a_setting_that_is_not_text_is_called_so(read, key):
    (finding,) = read(pipeline(task("a", **{"type": "approval", key: [SECRET]}))).findings
    assert f"has a '{key}' that is not text" in finding.message


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("condition", [r"match('\d\\d\777\'', 'a')", "1or 2.in[0x1for 3]", "'1or' == '1or'"])
def test_a_condition_that_python_warns_of_is_read_without_touching_the_warnings_filter(
    read, monkeypatch, condition
):
    def codes(text):
        flow = read(pipeline(task("a", type="condition", condition=text, on_true=["b"]), task("b", "a")))
        return [finding.code for finding in flow.findings]

    with monkeypatch.context() as patch:
        patch.delattr("warnings.catch_warnings")
        assert codes(condition) == codes("True") != codes("1 +")
