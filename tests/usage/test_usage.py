"""`skills usage` on made-up transcripts."""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest

import skillgraph
from tests.support import skill
from tests.transcripts import Claude, Codex, tool

pytestmark = pytest.mark.usefixtures("shop")


def uses(data):
    return {part["id"]: part["count"] for part in data["parts"]}


def test_parts_edges_and_what_was_not_seen(cli):
    first = Claude().typed("shop:go").skill("shop:plan").agent("shop:scout", error=True).reply()
    first.prompt().skill("other:lint").skill("shop:ship").reply().save("logs/a.jsonl")
    Claude(day=3).typed("shop:plan").reply(after=4).typed("shop:ship").reply().save("logs/deep/b.jsonl")
    data = cli("usage", "logs", "--json").data
    plan = next(part for part in data["parts"] if part["id"] == "shop/plan")
    assert plan == {
        "id": "shop/plan",
        "count": 2,
        "typed": 1,
        "failed": 0,
        "conversations": 2,
        "lastSeen": "2026-03-05",
        "seconds": 11,
        "tokens": {"input": 3, "output": 30, "cacheRead": 300, "cacheWrite": 3000},
        "atLeast": False,
        "estimated": True,
    }
    assert data["unseen"] == ["shop/cook", "shop/debug"]
    assert {(e["source"], e["kind"], e["target"], e["count"], e["inGraph"]) for e in data["edges"]} == {
        ("shop/commands/go", "requires", "shop/plan", 1, False),
        ("shop/plan", "requires", "shop/agents/scout", 1, True),
        ("shop/commands/go", "typically_precedes", "shop/ship", 1, False),
        ("shop/plan", "typically_precedes", "shop/ship", 1, True),
    }
    assert data["untaken"] == [{"source": "shop/plan", "target": "shop/cook"}]
    assert data["others"] == [{"type": "skill", "name": "other:lint", "count": 1}]
    assert [(each["path"], each["commands"], each["failedAgents"]) for each in data["conversations"]] == [
        ("a.jsonl", {"shop:go": 1}, 1),
        ("deep/b.jsonl", {"shop:plan": 1, "shop:ship": 1}, 0),
    ]
    for format in ("text", "markdown", "html"):
        shown = cli("usage", "logs", "--format", format).out
        assert "4 of 6 skills, commands and agents were seen in 2 conversations" in shown
        assert "about 18 tokens in every conversation" in shown and "never taken" in shown


@pytest.mark.parametrize(
    ("call", "part"),
    [
        (tool("Skill", skill="shop:cook"), "shop/cook"),
        (tool("Skill", skill="shop:go"), "shop/commands/go"),
        (tool("Skill", skill="ship"), "shop/ship"),
        (tool("Skill", skill="other:plan"), None),
        (tool("Skill", skill="debug"), None),
        (tool("Skill", skill="shop:scout"), None),
        (tool("Task", subagent_type="shop:scout"), "shop/agents/scout"),
        (tool("Agent", subagent_type="scout"), None),
        (tool("mcp__plugin_shop_docs__find"), "shop/mcp/docs"),
        (tool("mcp__docs__find"), None),
    ],
)
def test_names_resolve_as_claude_code_resolves_them(cli, call, part):
    file = Claude().prompt().use(call).reply().save("a.jsonl")
    assert uses(cli("usage", file, "--json").data) == ({part: 1} if part else {})


def test_a_bare_name_is_a_projects_own_skill_and_never_one_of_two_plugins(cli, write):
    write(
        {
            "kits/bar/.claude-plugin/plugin.json": {"name": "bar"},
            "kits/bar/skills/ship/SKILL.md": skill("ship"),
        }
    )
    write(
        {
            "kits/.claude/skills/cook/SKILL.md": skill("cook"),
            "kits/skillgraph.toml": "roles.project = ['.claude/**']",
        }
    )
    file = Claude().prompt().skill("cook").skill("ship").reply().save("a.jsonl")
    [part] = uses(cli("usage", file, "--json").data)
    assert part.endswith("/cook") and part != "shop/cook"


def test_codex_names_a_skill_by_its_folder_and_a_plugin_by_its_path(cli):
    transcript = Codex().turn()
    for folder in (
        ".agents/skills/plan",
        "/plugins/cache/m/shop/1/skills/cook",
        "/plugins/cache/m/x/1/skills/ship",
    ):
        transcript.call("exec_command", cmd=f"cat {folder}/SKILL.md")
    assert uses(cli("usage", transcript.done().save("a.jsonl"), "--json").data) == {
        "shop/plan": 1,
        "shop/cook": 1,
    }


def test_a_hook_is_the_roots_only_if_it_runs_the_roots_script(cli):
    transcript = Claude().prompt().reply().hook("Stop", "/h/shop/hooks/tidy.sh CANARY")
    file = transcript.prompt().reply().hook("Stop").save("a.jsonl")
    assert uses(cli("usage", file, "--json").data) == {"shop/hooks/Stop": 1}


def test_a_part_that_kits_inherit_is_one_part(cli, write):
    write({"kits/base/kit.yaml": "name: base", "kits/base/skills/lint/SKILL.md": skill("lint")})
    write({"kits/heir/kit.yaml": "name: heir\nextends: base"})
    data = cli("usage", Claude().prompt().skill("lint").save("a.jsonl"), "--json").data
    assert uses(data) == {"base/lint": 1} and "heir/lint" not in data["unseen"]


def test_a_call_made_turns_later_was_taken(cli):
    Claude().typed("shop:plan").reply().save("logs/a.jsonl")
    Claude().typed("shop:plan").reply().prompt().skill("shop:cook").reply().save("logs/b.jsonl")
    assert cli("usage", "logs", "--json").data["untaken"] == [
        {"source": "shop/plan", "target": "shop/agents/scout"}
    ]


def test_a_copied_past_and_a_file_given_twice_count_once(cli):
    transcript = Claude().prompt().skill("shop:plan").reply()
    transcript.save("logs/a.jsonl")
    transcript.prompt().skill("shop:ship").reply().save("logs/b.jsonl")
    Codex().turn().done().save("logs/c.jsonl")
    shutil.copytree("logs", "backup")
    data = cli("usage", "logs", "logs/a.jsonl", "backup", "--json").data
    assert uses(data) == {"shop/plan": 1, "shop/ship": 1}
    assert (data["totals"]["conversations"], data["totals"]["tokens"]["output"]) == (3, 50)


def test_without_a_root_it_says_what_ran(cli):
    shutil.rmtree("kits")
    result = cli("usage", Claude().prompt().skill("lint").reply().save("a.jsonl"))
    assert result.code == 0 and "What ran" in result.out and "lint" in result.out


def test_since(cli):
    Claude().prompt().skill("shop:plan").save("logs/a.jsonl")
    Claude(day=5).prompt().skill("shop:ship").save("logs/b.jsonl")
    assert uses(cli("usage", "logs", "--since", "2026-03-07", "--json").data) == {"shop/ship": 1}
    assert "No conversation since 2026-03-08" in cli("usage", "logs", "--since", "2026-03-08").err
    assert cli("usage", "logs", "--since", "03/07/2026").code == 2


def test_what_a_folder_holds_besides_is_counted(cli, write):
    Claude().prompt().record("new-thing").reply().save("logs/a.jsonl")
    Claude(sessionId="gone").prompt().reply().save("logs/agent-a.jsonl")
    write({"logs/history.jsonl": "{}", "logs/old.jsonl.zst": b"", "logs/settings.json": {}})
    notes = " ".join(cli("usage", "logs", "--json").data["notes"])
    assert all(f"Skipped 1 {what}" in notes for what in ("record", "file", "compressed file", "agent's file"))


def test_summaries_add_up_to_what_the_transcripts_give(cli):
    Claude().typed("shop:plan").agent("shop:scout").reply().save("logs/a.jsonl")
    Claude(day=2).typed("shop:plan").skill("shop:cook").skill("other").reply().save("logs/b.jsonl")
    for name in "ab":
        cli("usage", f"logs/{name}.jsonl", "--summary", "-o", f"team/{name}.json")
    whole = cli("usage", "logs", "--summary", "--json")
    assert cli("usage", "team", "--summary", "--json") == whole
    assert cli("usage", "team/a.json", "logs/b.jsonl", "--summary", "--json") == whole
    assert "other" not in whole.out and "conversations" not in whole.data


def test_a_whole_result_reads_back(cli):
    cli("usage", Claude().typed("shop:plan").skill("other").reply().save("a.jsonl"), "-o", "saved.json")
    assert cli("usage", "saved.json").out == cli("usage", "a.jsonl").out


def test_summaries_that_may_overlap_get_a_warning_and_a_repeat_counts_once(cli):
    for name in ("plan", "ship"):
        cli(
            "usage", Claude().typed(f"shop:{name}").reply().save("a.jsonl"), "--summary", "-o", f"{name}.json"
        )
    shutil.copy("plan.json", "again.json")
    result = cli("usage", "plan.json", "ship.json", "again.json", "--summary", "--json")
    assert uses(result.data) == {"shop/plan": 1, "shop/ship": 1}
    assert "may overlap: plan.json and ship.json" in result.err and "counted once" in result.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format":1', '"format":2', "A later release"),
        ('"count":1', '"count":"CANARY"', "damaged"),
        ('"seconds":1.0', '"seconds":NaN', "damaged"),
        ('"parts"', '"CANARY"', "lacks 'parts'"),
        ('"unseen"', "\n<<<<<<< CANARY", "saved.json:2: "),
    ],
)
def test_a_bad_summary_is_refused(cli, old, new, message):
    text = cli("usage", Claude().typed("shop:plan").reply().save("a.jsonl"), "--summary", "--json").out
    Path("saved.json").write_text(text.replace(old, new))
    result = cli("usage", "saved.json")
    assert result.code == 1 and message in result.err and "CANARY" not in result.err


def test_progress_is_shown_for_much_input(cli, monkeypatch):
    Claude().prompt().skill("shop:plan").save("logs/a.jsonl")
    assert cli("usage", "logs").err == ""
    monkeypatch.setattr("skillgraph.cli.usage._WORTH_PROGRESS", 1)
    assert "Reading transcripts" in cli("usage", "logs").err
    assert cli("usage", "logs", "-q").err == ""


def test_a_transcript_is_never_overwritten(cli, tmp_path):
    file = Claude().prompt().reply().save(tmp_path / "logs/a.jsonl")
    before = file.read_bytes()
    assert cli("usage", file.parent, "-o", file).code == 1 and file.read_bytes() == before


def test_from_python():
    file, heard = Claude().typed("shop:plan").reply().save("a.jsonl"), []
    usage = skillgraph.read_usage(file, since=date(2026, 3, 1), progress=lambda *both: heard.append(both))
    assert (usage.parts[0].id, usage.parts[0].uses, usage.totals.tokens.output) == ("shop/plan", 1, 10)
    assert heard[-1] == (file.stat().st_size,) * 2
    assert json.loads(skillgraph.render_usage(usage, format="json"))["kind"] == "skills.usage"


def test_a_skill_that_an_agent_preloads_is_not_unseen_if_that_agent_ran(cli, write):
    write(
        {
            "kits/shop/agents/scout.md": skill("scout", fields="skills: [cook, manual]\nrequires: [ship]"),
            "kits/shop/agents/idle.md": skill("idle", fields="skills: [debug]"),
            "kits/shop/skills/manual/SKILL.md": skill("manual", fields="disable-model-invocation: true"),
        }
    )
    file = Claude().prompt().agent("shop:scout").reply().save("a.jsonl")
    cli("usage", file, "--summary", "-o", "summary.json")
    for source in (file, "summary.json"):
        data = cli("usage", source, "--json").data
        assert data["preloaded"] == [{"source": "shop/agents/scout", "target": "shop/cook"}]
        assert "shop/cook" not in data["unseen"]
        assert {"shop/debug", "shop/manual", "shop/ship"} <= {*data["unseen"]}
        assert "2 of 8 skills" in cli("usage", source).out


def test_the_files_to_report_on_are_named_whole(cli):
    name = "rollout-2026-03-02T09-00-00-00000000-0000-7000-8000-000000000500.jsonl"
    assert name in cli("usage", Codex().turn().spend().done().save(name)).out
