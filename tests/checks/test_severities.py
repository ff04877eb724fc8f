"""What earns an error, a warning or nothing. Each quiet case stands beside its loud twin."""

import pytest

from tests.support import skill

BOX = {".claude-plugin/plugin.json": {"name": "box"}}
FLOW = {
    "entry": "a",
    "nodes": [{"key": "a", "type": "tool", "tool_id": 1}],
    "edges": [{"from": "a", "to": "gone"}],
}
ECHO = [{"hooks": [{"type": "command", "command": "echo done"}]}]
DIALOGUE = "<example>\nuser: Hi\n<note>\nNone\n</note>\n</example>\n"


def one(body, **more):
    return {"skills/a/SKILL.md": skill("a", body), **{f"skills/a/{k}.md": v for k, v in more.items()}}


def in_a_box(body, **more):
    """The plugin's prefix is in use, by another skill."""
    return {**BOX, **one(body, **more), "skills/polish/SKILL.md": skill("polish", "Run `/box:a`.")}


def deep(group):
    return {f".claude/skills/{path}/SKILL.md": skill(path[-1]) for path in ("a", f"{group}/b", f"{group}/c")}


LESSON = "Keep SKILL.md short. " * 5
RUNS_FROM_TOP = {**BOX, "skills/a/scripts/x.py": "", "skills/a/notes.md": "`python skills/a/scripts/x.py`"}
SKELETON = {**one("Work."), "template/SKILL.md": skill("template", "[x](gone.md)")}
CASES = {
    "a call": ({**BOX, **one('Call Skill(skill="box:gone").')}, ["error skill-missing"]),
    "the same name in prose": ({**BOX, **one("Run `/box:gone`.")}, ["warning skill-missing"]),
    "a guess": (one("Compare it with the cold-storage skill."), []),
    "a call with a fallback": (one('Call Skill(skill="tide").\n\nIf it is not installed, guess.'), []),
    "a fallback for something else": (
        one('Call Skill(skill="tide").\n\nIf no printer is installed, save it.'),
        ["error skill-missing"],
    ),
    "the host's skills": (one("Use the `xlsx` skill, and the local `claude-api` skill."), []),
    "a group of skills": ({**one("Use the `style` skill."), "skills/style/b/SKILL.md": skill("b")}, []),
    "a link in a file that is named": (one("See more.md.", more="[x](gone.md)"), ["error link-dead"]),
    "a link in a file that nothing names": (one("Work.", more="[x](gone.md)"), ["warning link-dead"]),
    "a template with an inner fence": (one("```md\n```sh\nmake\n```\n\n[x](gone.md)\n```"), []),
    "a link after such a template": (
        one("````md\n```sh\nmake\n```\n````\n\n[x](gone.md)"),
        ["error link-dead"],
    ),
    "a link in a quoted example": (one('Sum up (e.g., "Be brief. [More](gone.md)").'), []),
    "a link after a quoted example": (one('Sum up (e.g., "Be brief"). [More](gone.md)'), ["error link-dead"]),
    "a template that the README beside a top skill links to": (
        {**SKELETON, "SKILL.md": skill("top"), "README.md": "Copy [this](template/)."},
        [],
    ),
    "a template that the top skill links to": (
        {**SKELETON, "SKILL.md": skill("top", "Follow [this](template/SKILL.md).")},
        ["error link-dead"],
    ),
    "a specimen of output": (one("Work.", **{"expected_outputs/index": "[x](./north.md)"}), []),
    "a file made earlier": (one("Create `.desk/a.md`.\n\nShow [it](../../.desk/a.md)."), []),
    "a layout to lay down": (
        one("Like so:\n\n```\nreferences/log/\n└── a.md\n```\n\n`references/log/a.md` holds wins."),
        [],
    ),
    "someone else's skill": (one("Run `acme install`, then invoke the `acme-ads` skill."), []),
    "a link from the repository's top": (one("[A](skills/a/more.md)", more=""), ["warning link-wrong-base"]),
    "a prompt for something else": ({**one("Work."), "web/b/SKILL.md": "# Coach"}, []),
    "files that name only each other": (
        one("Work.", more="[x](gone.md), less.md", less="more.md"),
        ["warning link-dead"],
    ),
    "another phrase for the skill itself": (one("Run `/a` or `/mend-it`."), []),
    "a command after the skill itself": (one("Run `/a`, then run `/mend-it`."), ["warning command-missing"]),
    "a server that its user fills in": (
        {**BOX, **one("Work."), ".mcp.json": {"mcpServers": {"mail": {"type": "http", "url": ""}}}},
        [],
    ),
    "another project's script, on a further page": (
        {**one("See more.md.", more="Upstream has `scripts/verify.sh`."), "skills/a/scripts/run.sh": ""},
        [],
    ),
    "a lost script that such a page points at": (
        {**one("See more.md.", more="See `scripts/verify.sh`."), "skills/a/scripts/run.sh": ""},
        ["warning path-missing"],
    ),
    "a command in a file that nothing names": (one("Work.", more="Run `/mend-it`."), []),
    "an agent's name with a space": (one('Start `subagent_type: "Code Critic"`.'), []),
    "the maker's own marketplace": (
        {
            **one("Work."),
            ".claude-plugin/marketplace.json": {
                "name": "claude-plugins-official",
                "owner": {"name": "Anthropic"},
                "plugins": [{"name": "box", "source": "./"}],
            },
        },
        [],
    ),
    "a column of examples": (one("| Rule | Applied example |\n|-|-|\n| Link | `references/api.md` |"), []),
    "a plugin with a folder for each runtime": (
        {
            "gemini-extension.json": {"name": "box", "version": "1.0.0"},
            "GEMINI.md": "Run `${extensionPath}/start.js`.",
            "start.js": "",
            "claude/.claude-plugin/plugin.json": {"name": "box"},
            "claude/skills/a/SKILL.md": skill("a"),
            "codex/.codex-plugin/plugin.json": {"name": "box"},
            "codex/skills/a/SKILL.md": skill("a"),
        },
        [],
    ),
    "an event in two spellings": (
        {**BOX, **one("Work."), "hooks/hooks.json": {"hooks": {"stop": ECHO, "Stop": ECHO}}},
        [],
    ),
    "a template between tags": (one("<plan_template>\n[x](tasks.md)\n</plan_template>"), []),
    "a link after its tags": (one("<template>\nx\n</template>\n\n[x](tasks.md)"), ["error link-dead"]),
    "a plugin's variable": ({**BOX, **one("Read `${CLAUDE_PLUGIN_ROOT}/x.md`.")}, ["error path-variable"]),
    "another runtime's variable": ({**BOX, **one("Read `${PLUGIN_ROOT}/x.md`.")}, ["warning path-missing"]),
    "a test for a file": ({**BOX, **one('Try `[ -f "${CLAUDE_PLUGIN_ROOT}/x.md" ]`.')}, []),
    "advice to contributors": ({**BOX, **one("Work."), "CLAUDE.md": "Use `${CLAUDE_PLUGIN_ROOT}/x.md`."}, []),
    "a skill that nothing loads": (
        {**BOX, **one("Work."), "trials/b/first/SKILL.md": skill("first", "[x](gone.md)")},
        ["warning link-dead"],
    ),
    "an archive": ({**one("Work."), "archive/old/agents/b.md": skill("b", "", "skills: [gone]")}, []),
    "a rule about agents": ({**one("Work."), ".claude/rules/agents/b.md": "---\npaths: [x]\n---\nDo."}, []),
    "dialogue in a description": (
        {"agents/b.md": f"---\nname: b\ndescription: Samples:\n{DIALOGUE * 2}---\nDo."},
        ["warning frontmatter-recovered"],
    ),
    "a plugin that holds what is also offered singly": (
        {
            **BOX,
            ".claude-plugin/marketplace.json": {
                "name": "m",
                "owner": {"name": "o"},
                "plugins": [{"name": "a", "source": "./skills/a", "strict": False}],
            },
            "commands/go.md": "---\ndescription: Goes.\nuses: [a]\n---\nGo.",
            **one("Work."),
        },
        [],
    ),
    "an MCP server's tool": (in_a_box("Use `box:get_logs`."), []),
    "a skill's name with an underscore for its hyphen": (
        {**in_a_box("Use `box:get_logs`."), "skills/get-log/SKILL.md": skill("get-log")},
        ["warning skill-missing"],
    ),
    "a marker with the plugin's prefix": (in_a_box("Each reply starts `box:answer`."), []),
    "a slip with that prefix": (in_a_box("The rest is for `box:polsh`."), ["warning skill-missing"]),
    "a lost name beside a live one": (in_a_box("- `box:polish`\n- `box:wax`"), ["warning skill-missing"]),
    "a lost name in a column of agents": (
        in_a_box("| Job | Agent |\n|-|-|\n| Shine | `box:wax` |"),
        ["warning skill-missing"],
    ),
    "a name that another replaces": (in_a_box("Run `/box:polish` instead of `/box:wax`."), []),
    "a name that replaces another": (
        in_a_box("Run `/box:wax` instead of `/box:polish`."),
        ["warning skill-missing"],
    ),
    "a skill that a further page mentions": (one("See more.md.", more="See the `tides` skill."), []),
    "a skill that such a page calls": (
        one("See more.md.", more="Invoke the `tides` skill."),
        ["warning skill-missing"],
    ),
    "a slip on such a page": (
        in_a_box("See more.md.", more="See the `polsh` skill."),
        ["warning skill-missing"],
    ),
    "made-up examples": (one("**Examples:**\n\n- The `tides` skill has `references/moon.md`"), []),
    "a slip among examples": (
        one("Examples:\n\n- `references/mon.md`", **{"references/moon": ""}),
        ["warning path-missing"],
    ),
    "a plural in brackets": (one("Wait for the subagent(s)."), []),
    "a path in a lesson on skills": (one(f"{LESSON}\n\n- Tables: `references/api.md`"), []),
    "a page of that lesson": (one(f"{LESSON}\n\nSee `references/api.md`."), ["warning path-missing"]),
    "a file that is to come": (one("See `references/api.md` (coming)."), []),
    "a file that the skill lays down": (
        {**one("Run `scripts/x.py`."), "skills/a/templates/scripts/x.py": ""},
        [],
    ),
    "a script that has moved": (
        {**one("Run `scripts/x.py`."), "skills/a/tools/scripts/x.py": ""},
        ["warning path-missing"],
    ),
    "a link between templates": (
        one("Work.", **{"assets/a.template": "[b](plan.md)", "assets/plan.template": ""}),
        [],
    ),
    "what a template becomes": (one("Then read PLAN.md.", **{"assets/plan": ""}), []),
    "a folder that running makes": ({**BOX, **one("List `${CLAUDE_PLUGIN_ROOT}/node_modules`.")}, []),
    "a variable that the text sets": (
        {**BOX, **one("```sh\nPLUGIN_ROOT=$(which x)\ncat $PLUGIN_ROOT/x.md\n```")},
        [],
    ),
    "a variable that is set from the runtime's": (
        {**BOX, **one("```sh\nPLUGIN_ROOT=$CLAUDE_PLUGIN_ROOT\ncat $PLUGIN_ROOT/x.md\n```")},
        ["warning path-missing"],
    ),
    "a link to the project of its user": (one("See more.md.", more="[x](../../../AGENTS.md)"), []),
    "a link further out": (one("See more.md.", more="[x](../../../../x.md)"), ["warning link-dead"]),
    "a command for contributors": ({**RUNS_FROM_TOP, **one("Work.")}, []),
    "the same for a model": ({**RUNS_FROM_TOP, **one("See notes.md.")}, ["warning path-from-checkout"]),
    "an anchor to a tag": (one("See [it](#set_up).\n\n<set_up>\nGo.\n</set_up>"), []),
    "an anchor to a heading in a fence": (one("See [it](#set-up).\n\n```\n## Set up\n```"), []),
    "an anchor with a space": (one("See `references/b.md#Set up`.", **{"references/b": "# Set up"}), []),
    "an anchor in a saved web page": (one("## [A](#a)\n\n## [B](#b)\n\n[Beware](#beware)"), []),
    "an anchor in any other page": (one("## A\n\n## B\n\n[Beware](#beware)"), ["warning link-anchor"]),
    "skills that are filed too deep": (deep("maths"), ["warning skill-too-deep"]),
    "skills that are put away": (deep("archive"), []),
    "trials of a skill": (
        {
            **one("Work."),
            "skills/a-workspace/skill-snapshot/SKILL.md": skill("a", "[x](gone.md)"),
            "skills/a-workspace/iteration-1/outputs/b/SKILL.md": "# Draft",
        },
        [],
    ),
    "a skill for workspaces": (
        {"skills/a-workspace/SKILL.md": skill("a-workspace", "[x](gone.md)")},
        ["error link-dead"],
    ),
    "a template's link with a namesake at the top": (
        {**one("Work.", **{"templates/front": "[x](docs/x.md)"}), "docs/x.md": ""},
        [],
    ),
    "a further page of a skill with no scripts": (one("See more.md.", more="See `scripts/site.js`."), []),
    "a letter for any file": (one("Read `references/X.md`."), []),
    "a marker in a comment": (in_a_box("The skill writes `<!-- box:meta -->`."), []),
    "a fallback in other words": (
        one('Call Skill(skill="tide").\n\nIf none is in the available-skills list, guess.'),
        [],
    ),
    "a further page's call with that fallback": (
        one('See more.md. Call Skill("tide").\n\nIf it is not installed, guess.', more='Call Skill("tide").'),
        [],
    ),
    "a file that is ruled out": (one("Keep it flat. No `references/deep.md`."), []),
    "skills that the text installs": (
        one('Get it: `npx skills add o/r --skill tide`. Call Skill(skill="tide").'),
        [],
    ),
    "another skill than it installs": (
        one("Get it: `npx skills install o/r/tide`.\n\nRun `/tide`, then run `/moon`."),
        ["warning command-missing"],
    ),
    "a link in a fence that held another": (
        one("```text\n```sh\nmake\n```\n\n[x](gone.md)\n```\n\n```\n"),
        [],
    ),
    "a link between plain fences": (
        one("```sh\nmake\n```\n\n[x](gone.md)\n\n```\nok\n```"),
        ["error link-dead"],
    ),
    "a support page among agents": ({**BOX, **one("Work."), "agents/b/c.md": "---\ntitle: C\n---\nDo."}, []),
    "an agent in a subfolder": (
        {**BOX, **one("Work."), "agents/b/c.md": "---\nname: c\n---\nDo."},
        ["warning description-missing"],
    ),
    "words in a related skill's gloss": (in_a_box("## Related Skills\n\n- `polish` — `wax`, `buff`"), []),
    "a list of related skills": (
        in_a_box("## Related Skills\n\n- `polish`, `buff`"),
        ["warning related-missing"],
    ),
    "capitals before the word skill": (
        in_a_box("## Related Skills\n\n- `polish` is the twin of this PDF-only skill"),
        [],
    ),
    "a plugin with a manifest-less namesake": (
        {
            "box/.claude-plugin/plugin.json": {"name": "box"},
            "box/commands/go.md": "Read `${CLAUDE_PLUGIN_ROOT}/notes.md`.",
            "box/notes.md": "",
            "old/box/skills/a/SKILL.md": skill("a"),
        },
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_severity(cli, write, case):
    files, expected = CASES[case]
    write(files)
    found = cli("check", "--root", ".", "--json").data["findings"]
    assert [f"{each['severity']} {each['code']}" for each in found if each["severity"] != "info"] == expected


@pytest.mark.parametrize(("top", "severity"), [("skills", "warning"), ("logs", "info")])
def test_a_dangling_link_is_a_note_far_from_any_part(cli, write, project, top, severity):
    write({**one("Work."), f"{top}/a/old/x.txt": ""})
    (project / top / "a/old/gone").symlink_to("nowhere")
    found = cli("check", "--root", ".", "--json").data["findings"]
    assert [each["severity"] for each in found if each["code"] == "symlink-dangling"] == [severity]


@pytest.mark.parametrize(("folder", "code"), [("flows", 1), ("tests/fixtures", 0)])
def test_a_faulty_flow_counts_unless_it_is_a_fixture(cli, write, folder, code):
    write({**one("Work."), f"{folder}/f.json": FLOW})
    assert cli("check", "--root", ".").code == code


@pytest.mark.parametrize("lock", ['{"skills": {"b": ', '{"skills": ["b"]}'])
def test_nothing_is_published_beside_a_lock_file_that_cannot_be_read(cli, write, project, lock):
    write({**one("Work."), ".agents/skills/b/SKILL.md": skill("b"), "skills-lock.json": lock})
    result = cli("site", "--root", ".", "-o", "out")
    assert result.code and "skills-lock.json" in result.err and not (project / "out").exists()
