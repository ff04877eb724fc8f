"""Codex's transcripts as runs. All of them are made up."""

import json

import pytest

from tests.transcripts import Codex

DAY = "sessions/2026/03/02/rollout-{}.jsonl"


def tokens(requests):
    return {"input": 40 * requests, "output": 10 * requests, "cacheRead": 60 * requests, "cacheWrite": 0}


@pytest.fixture
def report(cli):
    return lambda transcript: cli("report", transcript.save(DAY.format("main")), "--json").data


def named(data, type):
    return [step["label"] for step in data["steps"] if step["type"] == type]


def test_each_request_counts_once_even_if_the_total_falls(report):
    transcript = Codex().turn().event("token_count", info=None).spend().spend()
    transcript.total = -50
    found = report(transcript.done())["conversation"]
    assert (found["tokens"], found["tokensByModel"]) == (tokens(3), {"model-b": tokens(3)})


def test_a_fork_leaves_out_the_past_that_it_replays(report):
    transcript = Codex("0500", forked_from_id="0100").turn("0200").call("spawn_agent").done()
    data = report(transcript.turn("0600").done())
    assert (data["conversation"]["tokens"], len(data["steps"])) == (tokens(1), 1)


@pytest.mark.parametrize(
    ("command", "skills"),
    [
        ("cat .agents/skills/pdf/SKILL.md", ["pdf"]),
        ("cd x && sed -n '1,200p' \"/h/.codex/skills/.system/pdf/SKILL.md\" | head", ["pdf"]),
        ("cat skills/a/SKILL.md skills/b/SKILL.md; nl skills/a/SKILL.md", ["a", "b"]),
        (["bash", "-lc", "cat skills/pdf/SKILL.md"], ["pdf"]),
        (r"Get-Content C:\h\skills\pdf\SKILL.md", ["pdf"]),
        ("rg name skills/pdf/SKILL.md", []),
        ("git diff skills/pdf/SKILL.md | cat", []),
        ("cat > skills/pdf/SKILL.md", []),
        ("sed -i s/a/b/ skills/pdf/SKILL.md", []),
        ("cat skills/*/SKILL.md", []),
        ("cat /home/CANARY/SKILL.md", []),
    ],
)
def test_a_skill_is_used_when_its_file_is_printed(report, command, skills):
    assert named(report(Codex().turn().call("exec_command", cmd=command).done()), "skill") == skills


def test_a_skill_counts_once_a_turn_whether_typed_or_read_in_a_script(report):
    script = 'await tools.exec_command({cmd: "cat /h/skills/pdf/SKILL.md"});'
    transcript = Codex().turn().says("<skill>\n<name>pdf</name>\nCANARY</skill>")
    for _ in range(2):
        transcript.item("custom_tool_call", name="exec", call_id="x", input=script).done().turn()
    assert [step["typed"] for step in report(transcript)["steps"] if step["type"] == "skill"] == [True, False]


def test_an_agents_file_is_found_on_a_later_day_and_a_refused_agent_failed(report):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "0500"}}}
    Codex("0700", source=source).turn().spend().done().save("sessions/2026/03/03/rollout-child.jsonl")
    transcript = Codex().turn().call("spawn_agent", agent_type="worker")
    data = report(transcript.call("spawn_agent", json.dumps({"agent_id": "0700"})).done())
    agents = [(s["label"], s["outcome"], s["tokens"]) for s in data["steps"] if s["type"] == "agent"]
    assert agents == [("worker", "failed", None), ("default", "succeeded", 220)]
    assert (data["conversation"]["tokens"], data["conversation"]["atLeast"]) == (tokens(3), False)


def test_a_server_call_that_is_written_in_two_ways_counts_once(report):
    transcript = Codex().turn().item("function_call", name="find", namespace="mcp__docs__", call_id="x")
    ended = {"invocation": {"server": "docs"}, "duration": {"secs": 1}, "result": {"Err": "CANARY"}}
    data = report(transcript.event("mcp_tool_call_end", call_id="x", **ended).event("turn_aborted"))
    assert [(step["label"], step["outcome"]) for step in data["steps"]] == [
        ("Turn 1", "rejected"),
        ("docs", "failed"),
    ]


def test_long_outputs_give_the_same_as_short_ones(report):
    def transcript(text):
        return Codex().turn().call("shell", text).call("spawn_agent", json.dumps({"task_name": text})).done()

    assert report(transcript("CANARY" * 1000)) == report(transcript("CANARY"))
