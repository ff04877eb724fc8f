"""What `skills diff` tells a reviewer: what users will notice, the versions and the listing."""

import os
import shutil
import subprocess

import pytest

from tests.support import market, skill


def hooks(*commands):
    return {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": each} for each in commands]}]}}


def plugin(name="shop", version="1.0.0"):
    return {"name": name, "version": version}


MARKET, MANIFEST = ".claude-plugin/marketplace.json", "shop/.claude-plugin/plugin.json"
PLAN, CHEF, SERVE = "shop/skills/plan/SKILL.md", "shop/agents/chef.md", "shop/commands/serve.md"
HOOKS, SERVERS = "shop/hooks/hooks.json", "shop/.mcp.json"
BAR = {"name": "bar", "source": "./bar"}
SHOP = {
    MARKET: market({"name": "shop", "source": "./shop"}, BAR),
    MANIFEST: plugin(),
    PLAN: skill("plan", "Think it through.", "allowed-tools: Read Bash(git:*)"),
    CHEF: skill("chef", "Lead.", "tools: Read, Bash\nmodel: haiku"),
    SERVE: "Carry the plates.",
    HOOKS: hooks("echo one"),
    "bar/.claude-plugin/plugin.json": plugin("bar"),
    "bar/skills/pour/SKILL.md": skill("pour", "Fill the glass."),
    ".claude/skills/release/SKILL.md": skill("release", "Tag it."),
}


@pytest.fixture
def change(write, project, tmp_path):
    def make(after, before=None):
        write(SHOP | (before or {}))
        shutil.copytree(project, tmp_path / "base" / "project")
        for path in [path for path, content in after.items() if content is None]:
            (shutil.rmtree if os.path.isdir(path) else os.remove)(path)
        write({path: content for path, content in after.items() if content is not None})
        return "../base/project"

    return make


@pytest.mark.parametrize(
    ("after", "kind", "subject", "words"),
    [
        ({"bar": None, MARKET: market({"name": "shop", "source": "./shop"})}, "kit-removed", "bar", "gone"),
        ({MARKET: market({"name": "shop", "source": "./shop"})}, "kit-removed", "bar", "bar@m"),
        (
            {MANIFEST: plugin("store"), MARKET: market({"name": "store", "source": "./shop"}, BAR)},
            "kit-renamed", "shop", "must install store@m",
        ),
        ({SERVE: None}, "part-removed", "shop/commands/serve", "/shop:serve"),
        (
            {SERVE: None, "shop/commands/dish.md": SHOP[SERVE]},
            "invocation-changed", "shop/commands/serve", "'/shop:serve' is now '/shop:dish'",
        ),
        (
            {"bar/commands/serve.md": SHOP[SERVE], SERVE: None},
            "invocation-changed", "shop/commands/serve", "now '/bar:serve'",
        ),
        ({PLAN: skill("plan", "", "user-invocable: false")}, "invocation-changed", "shop/plan", "typed"),
        ({PLAN: skill("plan", "", "allowed-tools: Read Bash")}, "tools-widened", "shop/plan", "use Bash w"),
        ({CHEF: skill("chef", "", "model: haiku")}, "tools-widened", "shop/agents/chef", "every tool"),
        ({CHEF: skill("chef", "", "tools: Read\nmodel: opus")}, "model-changed", "shop/agents/chef", "opus"),
        ({HOOKS: hooks("echo one", "curl -u hunter2")}, "hook-added", "shop/hooks/Stop", "Stop"),
        (
            {SERVERS: {"mcpServers": {"docs": {"command": "docs", "args": ["hunter2"]}}}},
            "server-added", "shop/mcp/docs", "docs",
        ),
    ],
)  # fmt: skip
def test_each_thing_that_users_notice_is_said_once(cli, change, after, kind, subject, words):
    base = change(after)
    result = cli("diff", base, "--json")
    [found] = result.data["breaking"]
    assert (found["kind"], found["subject"]) == (kind, subject) and words in found["message"]
    assert found["message"] in cli("diff", base).out and "hunter2" not in result.out


@pytest.mark.parametrize(
    "after",
    [
        {PLAN: skill("plan", "Think twice.", "allowed-tools: Bash(git status)")},
        {CHEF: skill("chef", "Lead.", "tools: Bash(ls)\nmodel: haiku")},
        {SERVE: None, "shop/skills/serve/SKILL.md": skill("serve", "Carry the plates.")},
        {".claude/skills/release": None},
        {"shop/skills/new/SKILL.md": skill("new")},
    ],
)
def test_what_users_do_not_notice(cli, change, after):
    data = cli("diff", change(after), "--json").data
    assert data["parts"]["details"] and data["breaking"] == []


def test_only_a_changed_plugin_has_its_version_told(cli, change, write):
    base = change({SERVE: "Carry the cups."})
    versions = cli("diff", base, "--json").data["versions"]
    assert versions == [{"kit": "shop", "before": "1.0.0", "after": "1.0.0", "changed": False}]
    assert "'shop' is still 1.0.0" in cli("diff", base).out
    write({MANIFEST: plugin(version="1.1.0"), SERVE: SHOP[SERVE]})
    assert cli("diff", base, "--json").data["versions"][0]["changed"]
    assert "from 1.0.0 to 1.1.0" in cli("diff", base).out


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_the_order_of_a_review(cli, change, format):
    base = change({"shop/skills/plan": None}, {SERVE: "First run `/shop:plan`."})
    sizes = cli("diff", base, "--json").data["listing"]
    assert sizes["before"] - sizes["after"] == len("Does the work of this sample.")
    out = cli("diff", base, "--format", format).out
    titles = ["New findings\n", "What users will notice\n", "Versions\n", "Listing\n", "removed "]
    places = [out.rindex(each) for each in titles]
    assert places == sorted(places)


def test_many_faults_of_one_kind_hide_no_other(cli, change):
    links = "\n".join(f"[a](page-{number}.md)" for number in range(60))
    before = {f"shop/commands/c{number}.md": f"Do thing {number}." for number in range(40)}
    after = dict.fromkeys(before) | {CHEF: SHOP[CHEF] + links, HOOKS: hooks("echo one", "echo two")}
    base = change(after, before | {"tools/run.sh": "claude -p /shop:c7"})
    comment = cli("diff", base, "--format", "markdown").out
    assert len(comment) < 8_000 and "`tools/run.sh:1`" in comment and "new hook on Stop" in comment
    whole = cli("diff", base, "--format", "markdown", "-V").out
    assert "page-59.md" in whole and all(f"'/shop:c{number}' is gone" in whole for number in range(40))


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("README.md", "```sh\nnpx skills update plan\n```", "warning"),
        ("README.md", "Run `npx skills remove -g pour plan` once.", "warning"),
        (SERVE, "After plan is done, eat.", "info"),
        (SERVE, "We plan the meal.", None),
    ],
)
def test_one_word_after_an_installer_or_a_cue_of_order(cli, change, path, text, severity):
    found = cli("diff", change({"shop/skills/plan": None}, {path: text}), "--json").data["findings"]["new"]
    assert [each["severity"] for each in found if each["path"] == path] == [severity] * bool(severity)


def test_a_new_name_before_parentheses_breaks_nothing_in_them(cli, change):
    base = change(
        {"shop/agents/planner.md": skill("planner")},
        {CHEF: skill("chef", "- Hands off to: Planner (who runs `/plan`)")},
    )
    assert not [each for each in cli("diff", base, "--json").data["findings"]["new"] if each["path"] == CHEF]


def test_a_slash_before_an_agents_name_never_worked(cli, change):
    result = cli("diff", change({CHEF: None}, {SERVE: "First run `/chef`."}))
    assert result.code == 0 and "New: 1 warning" in result.out


def test_annotations_are_of_the_new_findings_and_count_from_the_project(cli, change):
    base = change({"shop/skills/plan": None}, {SERVE: "First run `/shop:plan`.\nSee [it](long-gone.md)."})
    result = cli("diff", base, "--root", "shop", "--format", "github")
    commands = [line for line in result.out.splitlines() if line.startswith("::")]
    assert result.code == 1 and len(commands) == 1
    assert commands[0].startswith(f"::error file={SERVE},line=1,") and "What users will notice" in result.err


@pytest.mark.parametrize(
    ("after", "counts"),
    [
        ({"shop/lib/table.csv": "b"}, True),
        ({"shop/lib/table.csv": None}, True),
        ({"shop/bin/new": "b"}, True),
        ({MANIFEST: plugin() | {"description": "Sells."}}, True),
        ({"shop/docs/rules.md": "Read by a command."}, True),
        ({"shop/README.md": "b", "shop/docs/a.md": "b", "shop/tests/a.py": "b", "tools/a.py": "b"}, False),
    ],
)
def test_a_file_of_no_part_changes_its_plugin(cli, change, after, counts):
    before = {"shop/lib/table.csv": "a", "shop/docs/rules.md": "a", SERVE: "Read [this](../docs/rules.md)."}
    base = change(after, before)
    assert [each["kit"] for each in cli("diff", base, "--json").data["versions"]] == ["shop"] * counts
    assert ("'shop' is still 1.0.0" in cli("diff", base).out) == counts


def test_a_file_of_no_part_is_compared_with_its_content_in_git(cli, write):
    write(SHOP | {"shop/lib/table.csv": "a", "bar/lib/table.csv": "a"})
    for command in ("init -q", "add -A", "-c user.name=A -c user.email=a@example.com commit -qm A"):
        subprocess.run(["git", *command.split()], check=True)
    write({"shop/lib/table.csv": "b"})
    assert [each["kit"] for each in cli("diff", "HEAD", "--json").data["versions"]] == ["shop"]


def test_the_parts_of_a_refused_plugin_have_not_left_it(cli, change):
    base = change({MARKET: market({"name": "shop", "source": "shop"}, BAR)})
    result = cli("diff", base, "--json")
    assert result.code == 1 and result.data["breaking"] == []
