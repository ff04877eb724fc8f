"""What prose says of another part, and which words are no part's name at all."""

import pytest

from tests.support import skill

PLUGIN = {".claude-plugin/plugin.json": {"name": "kit"}}


@pytest.fixture
def read(cli, write):
    """The kinds of the edges that a skill's text gives, by their target's name."""

    def edges_of(body, fields="", more=None):
        names = ("shop-list", "snack-plan", "bake", "status")
        write(PLUGIN | {f"skills/{name}/SKILL.md": skill(name) for name in names} | (more or {}))
        write({"agents/taster.md": skill("taster"), "skills/menu/SKILL.md": skill("menu", body, fields)})
        found = {}
        for edge in cli("graph", "--all", "--heuristic", "--json").data["edges"]:
            found.setdefault(edge["target"].split("/")[-1], []).append(
                edge["kind"].removeprefix("typically_")
            )
        return {name: " ".join(kinds) for name, kinds in found.items()}

    return edges_of


SAYINGS = {
    "requires": [
        "Invoke `shop-list` for each dish.",
        "Apply the **shop-list** skill.",
        "Run a quick /shop-list session.",
        "Then delegate the counting to shop-list.",
        "Follow [the list](../shop-list/SKILL.md).",
        "`shop-list` must be loaded.",
        "1. **shop-list**",
        "| Phase | Skill |\n|-|-|\n| 2 | shop-list |",
        "This skill uses the following skills:\n\n- shop-list",
        "Before cooking, run `shop-list` first.",
        "After `shop-list` ends, go on. Invoke `shop-list` once.",
        "1. First invoke the `shop-list` skill.",
        "If a dish is new, run the `/shop-list` skill.",
        "Use your Skill tool to engage the `shop-list` skill.",
        "1. **Count**: If a dish is new, run `/shop-list`.",
        "Run `/shop-list` to find missing spices.",
        "Load the `shop-list` skill first.",
        "Before starting, read the `shop-list` skill.",
        "Before you start, load these:\n\n- `shop-list`",
        "## Next steps\n\n1. Read `skills/shop-list/SKILL.md`.",
        "调用 `shop-list` 生成清单。",
        "请使用shop-list技能。",
    ],
    "follows": [
        "Run `shop-list` first.",
        "Run `shop-list` to get the list first.",
        "Run `/shop-list --all {week}` first.",
        "Use this after shop-list.",
        "If it is missing, tell the user to run `/shop-list`.",
        "It takes the output of `shop-list`.",
        "This skill assumes `shop-list` has run.",
        "## Prerequisites\n\n- Run `shop-list`.",
        "## When not to use\n\n- With no list, use `shop-list` first.",
        "`/shop-list` → `/menu`",
        '> "No list found. Run `/shop-list`."',
        "Run `/shop-list` if the list is missing.",
        "先运行 `shop-list`。",
        "在 `shop-list` 完成之后使用。",
    ],
    "precedes": [
        "Hand off to `shop-list`.",
        "<next_steps>\nRun `shop-list`.\n</next_steps>",
        "When done, suggest `/shop-list`.",
        "**Suggest:** run `/shop-list`.",
        'Suggestion: "Run `/shop-list` to see the rest."',
        "Tell the user to run `/shop-list`.",
        "The menu feeds `shop-list`.",
        "**Next:** Run `shop-list`.",
        "## Next steps\n\n1. Run `/shop-list`.",
        "```\nMenu saved.\n\nNext steps:\n1. Run /kit:shop-list\n```",
        "`/menu` → `/shop-list`",
        "下一步：运行 `shop-list`。",
        "完成后交给 `shop-list`。",
    ],
    "alternative": [
        "<Do_Not_Use_When>\n- The user wants to shop -- use `shop-list`\n</Do_Not_Use_When>",
        "This buys nothing (use `shop-list` for that).",
        "Use `shop-list` instead.",
        "For groceries alone, use `shop-list`.",
        "NOT for: groceries (use shop-list).",
        "## When not to use\n\n- Only groceries are wanted: use `shop-list`.",
        "| Need | Use instead |\n|-|-|\n| Groceries | shop-list |",
        "This only plans; use `shop-list` for groceries.",
        "Run `/shop-list` (the short one) instead.",
        "For groceries alone, suggest `/shop-list`.",
        "## When not to use\n\nStop, and recommend `/shop-list`.",
        "## What this skill is not\n\n- A shopper. Use `shop-list`.",
        "只买菜时改用 `shop-list`。",
    ],
    "related": [
        "When using `/shop-list`, give the week.",
        "The next time someone runs `/shop-list`, it is lost.",
        "The dishes were counted via `/shop-list`.",
        "Items stay here until `/shop-list` is run.",
        "It no longer hands off to shop-list.",
        "## When to invoke this skill\n\nIt compares its sums with those that `/shop-list` had.",
        "## Common mistakes\n\n- Invoking `shop-list` directly",
        "Print:\n\n```\n1. `/shop-list all`\n```",
        "- **Shop**: [not set, run /shop-list]",
        "Schedule a count using `/shop-list`.",
        "Remind the user that they can invoke `shop-list`.",
        "Tell the user to run `shop-list` at any time.",
        "`shop-list` has the units.",
        "For the units, see `shop-list`.",
        "Invoked by `shop-list`.",
        "Never call `shop-list`.",
        "You do not need to run `/shop-list`.",
        "Don't use `shop-list` here.",
        "Skills such as shop-list read it.",
        "| Groceries → `shop-list` |\n|-|",
        "## See also\n\n- Use `shop-list` for groceries.",
        "Run `shop-list` first. Hand off to `shop-list`.",
        "See `../shop-list/references/`.",
        "### Delegation map\n\nReports to: `shop-list` for the budget",
        "```\nRouting:\n- Groceries → invoke /shop-list\n```",
        '> "Run `/shop-list` to see the rest."',
        "- `[B] Run /shop-list`",
        "- Food → invoke `/shop-list`\n- Maps → invoke `/a`\n- Mail → invoke `/b`\n- Bills → invoke `/c`",
        "Consider running `/shop-list`.",
        "Recommend `/shop-list` first.",
        "## Staff\n\n| # | Name |\n|-|-|\n| 1 | `shop-list` |",
        "Available helpers:\n\n1. `shop-list` counts",
        "Spawn counters during shop-list.",
        "不要调用 `shop-list`。",
        "由 `shop-list` 调用。",
    ],
}


@pytest.mark.parametrize(("kind", "body"), [(kind, body) for kind in SAYINGS for body in SAYINGS[kind]])
def test_the_words_around_a_name_give_its_kind(read, kind, body):
    assert read(body) == {"shop-list": kind}


def test_what_a_description_says_that_users_run_is_no_call(cli, write):
    menu = "---\nname: menu\ndescription: Use when asked to plan meals or run /shop-list.\n---\n"
    write(PLUGIN | {"skills/menu/SKILL.md": menu, "skills/shop-list/SKILL.md": skill("shop-list")})
    edges = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert [edge["kind"] for edge in edges] == ["related"]


def test_a_cue_reaches_every_name_of_a_list_and_no_further(read):
    body = "Hand off to `shop-list`, `bake` or snack-plan. The `taster` agent is picky."
    assert read(body) == {
        "shop-list": "precedes",
        "bake": "precedes",
        "snack-plan": "precedes",
        "taster": "related",
    }


def test_what_another_part_does_is_only_mentioned(read):
    assert read("`/bake` builds it by running `/shop-list`.") == {"bake": "related", "shop-list": "related"}


def test_each_labelled_line_of_a_paragraph_is_read_alone(read):
    assert read("**Next:** `shop-list`\n**Note:** snack-plan is older") == {
        "shop-list": "precedes",
        "snack-plan": "related",
    }


def test_a_description_that_points_elsewhere_gives_an_alternative(cli, write):
    text = "---\nname: menu\ndescription: Plans meals. For groceries, see shop-list.\n---\n"
    write({"skills/menu/SKILL.md": text, "skills/shop-list/SKILL.md": skill("shop-list")})
    [edge] = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert (edge["kind"], edge["cue"], edge["locations"][0]["line"]) == ("alternative", "for … see", 3)
    assert "see shop-list" in edge["evidence"]


@pytest.mark.parametrize(
    "body",
    [
        "Bake it, and note the status.",
        "Run `git status` and `npm run shop-list`.",
        "If `status` is set, use the `bake` label.",
        "Read `notes/bake.md`, `data/shop-list/x.csv` and `references/shop-list.md`.",
        "See https://example.org/shop-list and [shop-list](https://example.org).",
        "Save it as `[shop-list].md`, or shop-list-2.",
        'It answers GET /status.\n\n```json\n{"shop-list": "bake"}\n```',
        "```bash\necho $status /status\n```",
        "A shop-list style works best.",
        "<!-- shop-list -->",
    ],
)
def test_an_ordinary_word_is_no_edge(read, body):
    assert read(body) == {}


def test_one_word_names_a_part_of_another_plugin_only_if_it_is_called_one(read):
    other = {"x/.claude-plugin/plugin.json": {"name": "x"}, "x/skills/ship/SKILL.md": skill("ship")}
    assert read("Use `ship`, or run /ship.", more=other) == {}
    assert read("Use the `ship` skill.", more=other) == {"ship": "requires"}


def test_a_library_is_not_the_skill_that_teaches_it(read):
    library = {"skills/oven-kit/SKILL.md": skill("oven-kit", "```\npip install oven-kit\n```")}
    assert read("Use `oven-kit` to heat it, as oven-kit is quick.", more=library) == {}
    assert read("Use the oven-kit skill.", more=library) == {"oven-kit": "requires"}


def test_the_words_around_a_shared_name_choose_its_type(cli, write):
    body = "Spawn the `review` agent.\n\nSuggest the `review` command."
    write(
        {
            path: skill("review")
            for path in ("skills/review/SKILL.md", "agents/review.md", "commands/review.md")
        }
    )
    write(PLUGIN | {"skills/a/SKILL.md": skill("a", body)})
    assert [edge["id"] for edge in cli("graph", "--all", "--heuristic", "--json").data["edges"]] == [
        "kit/a|requires|kit/agents/review",
        "kit/a|typically_precedes|kit/commands/review",
    ]


def test_a_name_in_chinese_needs_a_mark_too(read):
    review = {"skills/审查/SKILL.md": skill("审查")}
    assert read("请审查代码。", more=review) == {}
    assert read("调用 `审查` 技能。", more=review) == {"审查": "requires"}


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("```js\nmcp__pantry__count({ shelf: 1 })\n```", "requires"),
        ("- `mcp__pantry__count`: how much is left", "requires"),
        ("Never call `mcp__pantry__count`.", "related"),
    ],
)
def test_a_servers_tool_is_named_to_be_called(read, body, kind):
    assert read(body, more={".mcp.json": {"mcpServers": {"pantry": {"command": "x"}}}}) == {"pantry": kind}


def test_a_folder_of_commands_is_not_the_command_of_that_name(read):
    commands = {"commands/git.md": "Any.", "commands/git/push.md": "Push."}
    assert read("See commands/git/push.md.", more=commands) == {"push": "related"}


def test_one_word_in_a_list_of_other_words_is_no_name(read):
    assert read("## Required fields\n\n- `id`, `status`, `owner`") == {}
    assert read("## Required steps\n\n- `bake`, `status`, `owner`") == {
        "bake": "requires",
        "status": "requires",
    }
