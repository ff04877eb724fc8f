"""`skills diff` lists every type of part, and with `--all` what requires a change."""

import os
import re
import shutil

import pytest

import skillgraph
from tests.support import mermaid_text, skill


def hooks(command, event="Stop", **group):
    return {"hooks": {event: [{**group, "hooks": [{"type": "command", "command": command}]}]}}


RUN = "${CLAUDE_PLUGIN_ROOT}/hooks/stop.sh"
KIT = {
    ".claude-plugin/plugin.json": {"name": "kit"},
    "skills/plan/SKILL.md": skill("plan", "Think it through."),
    "skills/cook/SKILL.md": skill("cook", "Heat the pan.", "requires: [plan]"),
    "skills/other/SKILL.md": skill("other", "Unrelated."),
    "agents/chef.md": skill("chef", "Lead.", "skills: [cook]"),
    "commands/serve-up.md": "Carry the plates to the table, and wish them well.",
    "hooks/hooks.json": hooks(RUN),
    "hooks/stop.sh": "echo done",
    ".mcp.json": {"mcpServers": {"docs": {"command": "docs", "env": {"KEY": "old"}}}},
    "CLAUDE.md": "Be brief.",
}


@pytest.fixture
def change(write, project, tmp_path):
    def make(after, before=None):
        write({**KIT, **(before or {})})
        shutil.copytree(project, tmp_path / "base")
        for path in [path for path, content in after.items() if content is None]:
            os.remove(path)
        write({path: content for path, content in after.items() if content is not None})

    return make


def details(data):
    return [(each["status"], each["id"], *each["aspects"]) for each in data["parts"]["details"]]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"commands/serve-up.md": None}, ("removed", "kit/commands/serve-up")),
        (
            {"commands/serve-up.md": None, "commands/dish.md": KIT["commands/serve-up.md"]},
            ("renamed", "kit/commands/dish"),
        ),
        ({"hooks/hooks.json": None}, ("removed", "kit/hooks/Stop")),
        ({"hooks/hooks.json": hooks(RUN, "SessionEnd")}, ("renamed", "kit/hooks/SessionEnd", "event")),
        ({"hooks/hooks.json": hooks(RUN, matcher="Bash")}, ("changed", "kit/hooks/Stop", "matchers")),
        ({"hooks/hooks.json": hooks(f"{RUN} --key hunter2")}, ("changed", "kit/hooks/Stop", "definition")),
        ({"hooks/stop.sh": "echo hunter2"}, ("changed", "kit/hooks/Stop", "hooks/stop.sh")),
        (
            {".mcp.json": {"mcpServers": {"docs": {"command": "docs", "env": {"KEY": "hunter2"}}}}},
            ("changed", "kit/mcp/docs", "definition"),
        ),
        (
            {".mcp.json": {"mcpServers": {"manual": KIT[".mcp.json"]["mcpServers"]["docs"]}}},
            ("renamed", "kit/mcp/manual"),
        ),
        ({"CLAUDE.md": "Be kind."}, ("changed", "kit/instructions/CLAUDE.md", "body")),
    ],
)
def test_a_change_to_any_type_of_part_is_listed_without_its_settings(cli, change, after, expected):
    change(after)
    assert details(cli("diff", "../base", "--json").data) == [expected]
    for format in ("text", "markdown", "json"):
        output = cli("diff", "../base", "--all", "--format", format).out
        assert expected[1] in output and "hunter2" not in output


def test_settings_that_are_only_laid_out_anew_are_no_change(cli, change):
    change({".mcp.json": '{"mcpServers":{"docs":{"env":{"KEY":"old"},"command":"docs"}}}'})
    assert cli("diff", "../base").out == "No changes against ../base.\n"


def test_another_server_in_the_same_place_is_no_rename(cli, change):
    change({".mcp.json": {"mcpServers": {"chat": {"command": "chat"}}}})
    assert details(cli("diff", "../base", "--json").data) == [
        ("added", "kit/mcp/chat"),
        ("removed", "kit/mcp/docs"),
    ]


def test_a_hooks_script_that_is_gone_is_searched_for(cli, change):
    change({"hooks/hooks.json": None, "hooks/stop.sh": None}, {"Makefile": "try:\n\tsh hooks/stop.sh"})
    [finding] = cli("diff", "../base", "--json").data["findings"]["new"]
    assert (finding["path"], finding["line"], finding["subject"]) == ("Makefile", 2, "hooks/stop.sh")


def test_all_compares_the_relations_of_all_parts(cli, change):
    change({"commands/serve-up.md": 'Call Skill(skill="cook").'})
    assert cli("diff", "../base", "--json").data["edges"]["added"] == []
    [edge] = cli("diff", "../base", "--all", "--json").data["edges"]["added"]
    assert edge["id"] == "kit/commands/serve-up|requires|kit/cook"
    assert skillgraph.diff("../base", all_parts=True).added_edges[0].id == edge["id"]


@pytest.mark.parametrize(("text", "status"), [(skill("plan", "Think twice."), "changed"), (None, "removed")])
def test_the_comment_draws_a_change_and_lists_what_requires_it(cli, change, text, status):
    change({"skills/plan/SKILL.md": text})
    required = cli("diff", "../base", "--all", "--json").data["requiredBy"]
    assert [each["id"] for each in required] == [
        "kit/cook|requires|kit/plan",
        "kit/agents/chef|requires|kit/cook",
    ]
    comment = cli("diff", "../base", "--all", "--format", "markdown").out
    drawn = mermaid_text(re.search(r"(?s)```mermaid\n(.*?)```", comment)[1])
    assert f"plan {status}" in drawn and "chef" in drawn and "other" not in drawn
    assert re.search(rf"\| skill {status} \| `kit/plan` \|.*\| `kit/cook` \|", comment)
    assert "What requires a change" not in comment
    whole = cli("diff", "../base", "--all", "--format", "markdown", "-V").out
    assert f"| `kit/cook` | `kit/plan` | {status} | `skills/cook/SKILL.md:4` |" in whole
    assert "used by kit/cook" in cli("diff", "../base", "--all").out
    text = cli("diff", "../base", "--all", "-V").out
    assert "kit/agents/chef requires kit/cook  affected; agents/chef.md:4" in text
    assert "requiredBy" not in cli("diff", "../base", "--json").data


def test_a_call_that_a_split_sends_into_another_plugin(cli, change):
    shop = skill("shop-list", "List what to buy, aisle by aisle.")
    before = {
        "one/.claude-plugin/plugin.json": {"name": "one"},
        "one/skills/bake/SKILL.md": skill("bake", 'Call Skill(skill="shop-list").'),
        "one/skills/shop-list/SKILL.md": shop,
    }
    moved = {"two/.claude-plugin/plugin.json": {"name": "two"}, "two/skills/shop-list/SKILL.md": shop}
    change({"one/skills/shop-list/SKILL.md": None, **moved}, before)
    [finding] = cli("diff", "../base", "--json").data["findings"]["new"]
    assert finding["path"] == "one/skills/bake/SKILL.md" and "dependencies" in str(finding)
