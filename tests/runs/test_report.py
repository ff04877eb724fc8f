import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from skillgraph import read_run
from skillgraph.runs.api import render_report
from skillgraph.runs.report.picture import run_picture
from tests.run_states import RUNS, chain, node, saved, state, steps_of

FORMATS = ("text", "markdown", "html", "json")
HOSTILE = '<script>x</script> | [a](b) "q" \x1b[2J'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("format", FORMATS[:3])
def test_the_verdict_comes_first_and_then_the_failure(cli, format):
    out = cli("report", RUNS / "fail-abort-resume/state.json", "--format", format).out
    text = Page(out).text if format == "html" else out
    order = ["Failed at 'Transform'. 2 steps are blocked.", "Slowest", "schema mismatch", "Load, Notify"]
    assert re.search(".*".join(map(re.escape, order)), text, re.DOTALL)


@pytest.mark.parametrize("format", FORMATS)
def test_outputs_appear_only_on_request(cli, write, format):
    nodes = {
        "a": node(0, 1, output_data={"key": "SECRET", "ratio": float("nan")}),
        "route": node(
            1, 1, type="switch", cases={"x": []}, output_data={"value": "SECRET", "matched": "SECRET"}
        ),
        "route__0": node(1, 2, item="SECRET", item_index=0),
    }
    write({"state.json": state(nodes), ".dashboard_token": "TOKEN"})
    assert "SECRET" not in cli("report", "state.json", "--format", format).out
    asked = cli("report", "state.json", "--format", format, "--include-outputs").out
    assert "SECRET" in asked and "TOKEN" not in asked


def test_json_gives_an_output_as_a_value(cli):
    data = cli("report", RUNS / "special-characters/state.json", "--json", "--include-outputs").data
    assert steps_of(data)["a.b-c"]["output"] == [1, 2]


@pytest.mark.parametrize("command", ["report", "compare"])
def test_users_text_stays_text(cli, write, command):
    usage = {"tokens": 1, "model": HOSTILE}
    for begin, length in ((0, 1), (100, 5)):
        nodes = {
            HOSTILE: node(begin, begin + length, name=HOSTILE, cost_data=usage, type=HOSTILE),
            "b": node(begin, status="failed", error=f"{HOSTILE}\n```\n# heading"),
            "c": node(None, None, "b", name=HOSTILE, retry_count=HOSTILE),
        }
        write({f"{begin}.json": state(nodes, length, begin, HOSTILE)})
    arguments = [command, "100.json", *["0.json"] * (command == "compare"), "--format"]
    markdown = MarkdownIt("commonmark").enable("table").render(cli(*arguments, "markdown").out)
    for page in (Page(cli(*arguments, "html").out), Page(markdown)):
        assert not {"script", "a"} & set(page.tags) and page.tags.count("h1") == 1
        assert HOSTILE.replace(" \x1b[2J", "") in page.text and "\x1b" not in page.text
    result = cli(*arguments, "text")
    assert "\x1b" not in result.out + result.err


def test_the_html_file_loads_nothing(cli):
    out = cli("report", RUNS / "success-parallel-cost/state.json", "--format", "html").out
    assert not {"src", "href"} & Page(out).attributes
    assert "url(" not in out and "@import" not in out and RUNS.as_posix() not in out


@pytest.mark.parametrize("format", FORMATS[:3])
def test_estimates_are_marked(cli, format):
    out = cli("report", RUNS / "later-version-shapes/state.json", "--format", format).out
    assert "~¥0.36" in out and "¥0.002" in out and "~¥0.002" not in out


def test_colour_changes_nothing_else():
    run = read_run(RUNS / "for-each/state.json")
    coloured = render_report(run, colour=True)
    assert "\x1b[33m» skipped" in coloured
    assert re.sub("\x1b.*?m", "", coloured) == render_report(run)


def test_columns_line_up_with_wide_characters(cli, write):
    write({"state.json": state({"审查代码": node(0, 1), "abcdefgh": node(0, 1)})})
    out = cli("report", "state.json").out
    assert "  审查代码  ✓" in out and "  abcdefgh  ✓" in out


def test_the_flow_gives_each_outcome_a_colour_and_a_word():
    boxes = run_picture(read_run(RUNS / "approval-rejected/state.json")).boxes
    assert [(box.tone, box.details[0]) for box in boxes] == [
        ("green", "✓ succeeded in 2 s"),
        ("red", "⊘ rejected"),
        ("grey", "■ blocked"),
    ]


def test_a_large_run_has_a_row_a_step_and_a_picture_of_the_part_that_matters(cli, write):
    nodes = chain(300) | {"end": node(1500, None, "s299", status="failed")}
    write({"state.json": state(nodes, 1501)})
    html = cli("report", "state.json", "--format", "html").out
    page = Page(html)
    assert '<a href="#timeline-13">✗ end</a>' in html and 'id="timeline-13"' in html
    assert page.tags.count("tr") == 302
    assert "2 of 301 steps, around those that need attention" in page.text


def test_the_order_of_keys_in_the_file_does_not_change_the_steps_order(cli, write):
    content = saved("while-loop/state.json")
    write({"state.json": content | {"nodes": dict(sorted(content["nodes"].items()))}})
    assert re.search(r"\n  Patch .*\n  Test .*\n  Again .*\n  Merge ", cli("report", "state.json").out)


@pytest.mark.parametrize("command", ["report", "compare"])
@pytest.mark.parametrize("format", ["markdown", "html"])
def test_a_page_to_share_holds_no_absolute_path(cli, write, command, format):
    folder = write({"state.json": state({"a": node(0, 1, cost_data=5)})})
    page = cli(command, folder / "state.json", "--format", format).out
    assert "state.json:" in page
    assert str(folder) not in page


@pytest.mark.parametrize(
    ("limit", "said"), [(0, "a person refused"), (600, "a person refused"), (60, "timed out after 1 min")]
)
def test_a_rejection_says_who_made_it(cli, write, limit, said):
    gate = node(0, 60, type="approval", timeout_seconds=limit, output_data={"approved": False})
    write({"state.json": state({"gate": gate}, 60)})
    assert cli("report", "state.json", "--json").data["verdict"] == f"Rejected at 'gate' ({said})."


def error_shown(write, error):
    write({"run.json": state({"a": node(0, status="failed", error=error)})})
    return read_run("run.json").by_id["a"].error


@pytest.mark.parametrize(
    ("error", "secret"),
    [
        ("401: Incorrect API key provided: {}.", "abc123def"),
        ("GET https://example.org/v1?key={}&page=2 failed", "canary"),
        ("Cannot reach postgres://bob:{}@db.example.org/shop", "can@ary"),
        ("headers: {{'Authorization': 'Bearer {}'}}", "canary"),
        ("curl -H 'Authorization: Bearer {}' exited 22", "canary-77"),
        ('body: {{"password": "{}"}}', "canary"),
        ("SHOP_TOKEN={} deploy exited 1", "canary"),
        ("deploy --api-key {} exited 1", "canary"),
        ("密钥{}无效", "sk-" + "canary7" * 3),
        ("Refused {} twice", "0a1b" * 8),
    ],
)
def test_a_credential_in_an_error_is_hidden_and_the_rest_stays(write, error, secret):
    assert error_shown(write, error.format(secret)).rstrip(".") == error.format("[hidden]").rstrip(".")


@pytest.mark.parametrize(
    "error",
    [
        "Invalid token: expired at 12:30",
        "KeyError: 'title'",
        "max_tokens=4096 is over the limit",
        "API key is missing: set SHOP_TOKEN=$TOKEN",
        "https://example.org:8443/a@b gave 503 for task-2026-03-17-publish",
    ],
)
def test_an_ordinary_error_is_shown_whole(write, error):
    assert error_shown(write, error) == error


def test_no_report_has_a_key_and_no_picture_has_an_error(cli, write):
    error_shown(write, "Refused: token=canary")
    for format in FORMATS:
        shown = cli("report", "run.json", "--format", format).out
        assert "Refused" in shown and "canary" not in shown
    for command, format in (("gantt", "svg"), ("gantt", "html"), ("diagram", "svg"), ("diagram", "dot")):
        result = cli(command, "run.json", "--format", format)
        assert result.code == 0 and "Refused" not in result.out
