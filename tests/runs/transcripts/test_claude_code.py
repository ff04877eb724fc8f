"""Claude Code's transcripts as runs. All of them are made up."""

import json

import pytest

from tests.support import mermaid_text, svg_text
from tests.transcripts import Claude, agent_call, tool


def tokens(replies):
    return {
        "input": replies,
        "output": 10 * replies,
        "cacheRead": 100 * replies,
        "cacheWrite": 1000 * replies,
    }


@pytest.fixture
def report(cli):
    def read(transcript):
        data = cli("report", transcript.save("logs/main.jsonl"), "--json").data
        return data | {"by_label": {step["label"]: step for step in data["steps"]}}

    return read


def tree(data):
    labels = {step["id"]: step["label"] for step in data["steps"]}
    return [(labels.get(step["parent"]), step["label"]) for step in data["steps"]]


def test_a_reply_counts_once_with_its_largest_figures_however_often_it_is_written(report):
    transcript = Claude().prompt().use(tool("Bash")).reply()
    transcript.records *= 2
    data = report(transcript)
    assert data["conversation"]["tokens"] == tokens(2)
    assert (data["totals"]["tokens"], data["totals"]["incomplete"]) == (2222, [])
    assert (data["outcome"], data["wallSeconds"], len(data["steps"])) == ("succeeded", 3, 1)


def test_calls_belong_to_the_skill_at_work_and_skills_in_a_row_are_siblings(report):
    data = report(
        Claude()
        .typed("kit:go")
        .skill("plan")
        .agent("scout")
        .skill("cook")
        .use(tool("mcp__docs__find"))
        .reply()
    )
    assert tree(data) == [
        (None, "Turn 1"),
        ("Turn 1", "/kit:go"),
        ("/kit:go", "plan"),
        ("plan", "scout"),
        ("/kit:go", "cook"),
        ("cook", "docs"),
    ]
    plan, cook = data["by_label"]["plan"], data["by_label"]["cook"]
    assert (plan["end"], plan["endEstimated"], plan["tokensWithin"]) == (cook["start"], True, tokens(2))
    assert (plan["atLeast"], cook["atLeast"]) == (True, False)


def test_a_skill_that_failed_to_load_leaves_the_one_before_at_work(report):
    data = report(Claude().prompt().skill("plan").skill("nope", error=True).agent("scout").reply())
    assert ("plan", "scout") in tree(data)
    assert (data["outcome"], data["by_label"]["nope"]["outcome"]) == ("degraded", "failed")


def test_an_attributed_skill_has_a_recorded_end(report):
    transcript = (
        Claude().prompt().skill("plan").reply(attributionSkill="plan", after=7).agent("scout").reply()
    )
    data = report(transcript)
    assert (data["by_label"]["plan"]["seconds"], data["by_label"]["plan"]["endEstimated"]) == (7, False)
    assert ("Turn 1", "scout") in tree(data)


@pytest.mark.parametrize("place", ["logs/agent-{}.jsonl", "logs/main/subagents/agent-{}.jsonl"])
def test_agents_files_are_found_and_nested(report, place):
    Claude(isSidechain=True).prompt().skill("lint").agent("inner", agentId="b").reply().save(
        place.format("a")
    )
    Claude(isSidechain=True).prompt().reply().save(place.format("b"))
    Claude(isSidechain=True).prompt().reply().save(place.format("acompact-1"))
    Claude(isSidechain=True, sessionId="other").prompt().reply().save("logs/agent-c.jsonl")
    data = report(Claude().prompt().agent("outer", 20, agentId="a", totalTokens=5).reply())
    assert {("outer", "lint"), ("lint", "inner"), (None, "compaction")} <= set(tree(data))
    assert data["by_label"]["outer"]["tokensWithin"] == tokens(4)
    assert (data["conversation"]["tokens"], data["conversation"]["atLeast"]) == (tokens(7), False)


def test_a_renamed_main_file_keeps_its_agents(cli):
    Claude(isSidechain=True).prompt().reply().save("subagents/agent-a.jsonl")
    file = Claude().prompt().agent("scout", agentId="a").save("renamed.jsonl")
    assert cli("report", file, "--json").data["conversation"]["tokens"] == tokens(2)


def test_an_agent_that_a_script_started_is_named_by_its_note(report, write):
    Claude(isSidechain=True).prompt().reply().save("logs/main/subagents/workflows/w/agent-a.jsonl")
    write({"logs/main/subagents/workflows/w/agent-a.meta.json": {"agentType": "tester"}})
    assert report(Claude().prompt().reply())["by_label"]["tester"]["type"] == "agent"


def test_version_1_keeps_an_agent_in_the_main_file(report):
    call = agent_call("scout", "CANARY task")
    transcript = Claude().prompt().reply(call).prompt("CANARY task", isSidechain=True, parentUuid=None)
    transcript.reply(isSidechain=True)
    for before, record in zip(transcript.records[-2:], transcript.records[-1:], strict=False):
        record["parentUuid"] = before["uuid"]
    data = report(transcript.result(call).reply())
    assert (data["by_label"]["scout"]["tokensWithin"], data["conversation"]["atLeast"]) == (tokens(1), False)


@pytest.mark.parametrize(
    ("status", "outcome"), [("completed", "succeeded"), ("failed", "failed"), ("killed", "rejected")]
)
def test_an_agent_in_the_background_ends_at_its_first_notification(report, status, outcome):
    transcript = Claude().prompt().agent("scout", 0, agentId="a", status="async_launched").reply()
    scout = report(transcript.notify("a", status, 59).reply().notify("a", after=30))["by_label"]["scout"]
    assert (scout["seconds"], scout["outcome"], scout["inBackground"]) == (60, outcome, True)


def test_a_live_file_is_unfinished(report):
    data = report(Claude().prompt().reply(agent_call("scout")))
    assert (data["outcome"], data["by_label"]["scout"]["outcome"]) == ("running", "running")


def test_built_in_commands_and_quoted_tags_are_no_steps(report):
    transcript = Claude().prompt("<command-name>/model</command-name>").prompt("<local-command-stdout>CANARY")
    transcript.prompt("What is <command-name>/ship</command-name>?").reply()
    data = report(transcript.prompt("[Request interrupted by user]"))
    assert [(step["label"], step["detail"]) for step in data["steps"]] == [("Turn 1", "interrupted")]


def test_the_records_of_one_firing_are_one_hook(report):
    transcript = Claude().hook("SessionStart").prompt().reply().hook("Stop", firing="x")
    data = report(transcript.hook("Stop", type="hook_non_blocking_error", firing="x"))
    hooks = [(step["label"], step["outcome"]) for step in data["steps"] if step["type"] == "hook"]
    assert hooks == [("SessionStart", "succeeded"), ("Stop", "failed")]


def test_a_version_that_records_too_little_says_at_least(cli):
    file = Claude(version="2.1.20").prompt().reply().save("a.jsonl")
    assert "Output tokens: at least 10" in cli("report", file).out


def test_hours_of_idle_time_are_folded_between_turns_and_within_one(cli, report):
    transcript = Claude().prompt().reply(after=20).prompt(after=7200).skill("plan")
    data = report(transcript.use(tool("AskUserQuestion"), 3600).reply(after=18))
    assert (data["wallSeconds"], data["conversation"]["workingSeconds"]) == (10_840, 40)
    chart = svg_text(cli("gantt", "logs/main.jsonl").out)
    assert "The axis leaves out 3 h of idle time, in 2 pauses." in chart
    assert "30s 35s 40s" in chart and "~19 s" in chart and "its end is an estimate" in chart


def test_plain_turns_hooks_and_server_calls_share_rows(cli):
    transcript = Claude()
    for _ in range(30):
        transcript.prompt().reply().hook("Stop")
    call = "mcp__docs__find"
    file = transcript.prompt().use(tool(call)).use(tool(call), error=True).reply().save("a.jsonl")
    for text in (cli("report", file).out, svg_text(cli("gantt", file).out)):
        assert all(label in text for label in ("Turns 1–30", "Turn 31", "docs ×2", "Stop ×30", "failed"))
        assert "Turn 7" not in text


def test_the_diagram_shows_what_called_what(cli):
    file = Claude().prompt().skill("plan").agent("scout").agent("scout", error=True).reply().save("a.jsonl")
    data = cli("diagram", file, "--json").data
    assert [(link["source"], link["target"]) for link in data["links"]] == [
        ("$start", "skill-1"),
        ("skill-1", "agent-2"),
    ]
    assert "agent · 2 times · 10 s · 1 failed" in mermaid_text(cli("diagram", file).out)
    assert "scout (agent, 5 s)" in mermaid_text(cli("gantt", file, "--format", "mermaid").out)


def test_what_cannot_be_read_is_skipped_and_counted(cli):
    file = Claude().prompt().record("new-thing").record("assistant", message=7).reply().save("a.jsonl")
    file.write_text(file.read_text() + '\n{"type": "assistant", "mess')
    found = cli("report", file, "--json").data["conversation"]
    assert (found["brokenLines"], found["unknownRecords"], found["atLeast"]) == (2, 1, True)
    assert all("a.jsonl:3" in cli(command, file).out for command in ("report", "usage"))
    assert found["tokens"] == tokens(1)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\n\n")])
def test_a_copy_as_another_program_saves_it_gives_the_same(cli, encoding, end):
    file = Claude().prompt().skill("审查").reply().save("a.jsonl")
    clean = cli("report", file).out
    file.write_bytes(file.read_text().replace("\n", end).encode(encoding))
    assert cli("report", file).out == clean


@pytest.mark.parametrize("content", ["", "CANARY", json.dumps({"display": "CANARY"}), "[1]\n", "\0\xff" * 9])
@pytest.mark.parametrize("command", ["report", "gantt", "diagram", "usage"])
def test_another_file_is_refused(cli, write, command, content):
    write({"a.jsonl": content.encode("latin-1")})
    result = cli(command, "a.jsonl")
    assert result.code == 1 and "a.jsonl: Not a transcript" in result.err and "CANARY" not in result.err


def test_an_agents_file_is_refused_as_a_run(cli):
    result = cli("report", Claude(isSidechain=True).prompt().reply().save("agent-a.jsonl"))
    assert result.code == 1 and "Name the main file" in result.err


def test_long_results_give_the_same_as_short_ones(report):
    def transcript(output):
        made = Claude().prompt().use(tool("Bash"), 9, stdout=output)
        made.agent("scout", 0, agentId="a", status="async_launched", prompt=output)
        return made.use(tool("mcp__docs__find", first=output, toolUseResult=1), text=output)

    short, long = (report(transcript("CANARY" * length)) for length in (1, 1000))
    assert long == short and long["by_label"]["scout"]["inBackground"] and "docs" in long["by_label"]
