"""Nothing private leaves a transcript. In these made-up ones, all private text says CANARY."""

import copy
import pickle
import random
import traceback
from pathlib import Path

import pytest

import skillgraph
from tests.support import files_under, mermaid_text, svg_text
from tests.transcripts import Claude, Codex, tool

pytestmark = pytest.mark.usefixtures("shop")

FORMATS = {
    "report": "text markdown html json",
    "gantt": "svg html mermaid",
    "diagram": "mermaid dot svg json",
    "usage": "text markdown html json",
}
NAMES = ("skill", "subagent_type", "model", "hookEvent", "name", "server")


def claude():
    transcript = Claude(gitBranch="CANARY").record("ai-title", aiTitle="CANARY").hook("SessionStart")
    transcript.typed("shop:go").skill("shop:plan CANARY").agent("foreign", error=True).agent("CANARY\nCANARY")
    transcript.agent("shop:scout", agentId="CANARY", status="async_launched").use(
        tool("mcp__foreign__CANARY")
    )
    transcript.reply().hook("Stop", "tidy.sh CANARY").notify("CANARY").reply().typed("home/CANARY/x").reply()
    return transcript.record("CANARY").add({"type": "user", "timestamp": "CANARY"})


def codex():
    transcript = Codex().turn().call("exec_command", cmd="cat /CANARY/skills/plan/SKILL.md # CANARY")
    transcript.call("spawn_agent", '{"task_name": "CANARY"}', message="CANARY", task_name="CANARY")
    return transcript.event("mcp_tool_call_end", call_id="CANARY", invocation={"server": "foreign"}).done()


@pytest.mark.parametrize("make", [claude, codex])
def test_no_output_message_or_cache_holds_private_text(cli, make, tmp_path):
    file = make().save(tmp_path / "projects/-home-CANARY/main.jsonl")
    file.write_text(file.read_text() + '{"cut": "CANARY')
    for command, formats in FORMATS.items():
        for format in formats.split():
            result = cli(command, file, "--format", format, "-V", "-o", f"out/{command}.{format}")
            assert result.code == 0 and "CANARY" not in result.err
    for arguments in ([], ["--format=html"], ["--format=markdown"], ["--json", "--summary"]):
        result = cli("usage", tmp_path / "projects", *arguments)
        assert "plan" in result.out and "CANARY" not in result.out + result.err
    assert "CANARY" not in cli("report", file, "--include-outputs", "--json").out
    written = files_under(Path("out")) | files_under(tmp_path / "cache")
    assert len(written) > 15 and not [name for name, content in written.items() if b"CANARY" in content]
    assert b"CANARY" not in pickle.dumps((skillgraph.read_run(file), skillgraph.read_usage(file)))


@pytest.mark.parametrize("format", FORMATS["usage"].split())
def test_a_summary_names_only_the_roots_parts(cli, format):
    claude().save("logs/private-name.jsonl")
    assert "foreign" in cli("usage", "logs", "--format", format).out
    summary = cli("usage", "logs", "--format", format, "--summary").out
    assert "plan" in summary and not any(word in summary for word in ("foreign", "private-name", "model-a"))


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


@pytest.mark.parametrize("make", [claude, codex])
def test_a_value_of_any_shape_in_any_place_neither_crashes_nor_leaks(make):
    chance, transcript, catalog = random.Random(1), make(), skillgraph.load_catalog()
    sound = transcript.records
    odd = [
        None,
        True,
        -1,
        1e300,
        float("nan"),
        "",
        ["CANARY"],
        {"CANARY": "CANARY"},
        "0001-01-01",
        "9999-12-31",
    ]
    for _ in range(150):
        transcript.records = copy.deepcopy(sound)
        for holder, key in chance.sample([*places(transcript.records)], 8):
            holder[key] = chance.choice(odd + ["CANARY"] * 3 * (key not in NAMES))
        file = transcript.save("a.jsonl")
        try:
            run, usage = skillgraph.read_run(file), skillgraph.read_usage(file, catalog)
            shown = [skillgraph.render_report(run, format=format) for format in ("markdown", "json")]
            shown += [skillgraph.render_gantt(run), skillgraph.render_usage(usage, format="json")]
        except skillgraph.SkillgraphError as error:
            shown = traceback.format_exception(error)
        assert "CANARY" not in "".join(shown)


def test_names_stay_text(cli):
    name = '<img/src=x>"`|*a*#;:%%\x1b[31m'
    file = Claude().prompt().skill(name).agent(name, error=True).reply().save("a.jsonl")
    for command, format in (("report", "html"), ("gantt", "html"), ("usage", "html"), ("usage", "markdown")):
        shown = cli(command, file, "--format", format).out
        assert "img/src" in shown and "<img" not in shown.replace("\\<", "") and "\x1b" not in shown
    assert "\x1b" not in cli("report", file).out + cli("usage", file).out
    for command in ("gantt", "diagram"):
        assert '<img/src=x>"`|*a*#;:%%' in svg_text(cli(command, file, "--format", "svg").out)
        assert "img/src=x" in mermaid_text(cli(command, file, "--format", "mermaid").out)
