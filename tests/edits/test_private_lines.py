"""A patch quotes no line that may hold a secret, and git can still apply it and take it back."""

import json

import pytest

from tests.support import files_under, git, skill

SERVER = {"command": "node", "args": ["skills/plan/run.js", "canary"], "env": {"WHERE": "canary"}}
HOOK = {"type": "command", "command": "node skills/plan/run.js canary skills/plan/run.js"}
HOOKS = "hooks:\n  Stop: [{hooks: [{type: command, command: 'notify canary'}]}]\n"


@pytest.fixture(autouse=True)
def kit(write):
    write({"skills/plan/SKILL.md": skill("plan"), "skills/plan/run.js": ""})
    git("init")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mcp.json", json.dumps({"mcpServers": {"a": SERVER}}, indent=2)),
        (".mcp.json", json.dumps({"a": SERVER}, indent=2).replace("\n", "\r\n")),
        (".claude/settings.json", json.dumps({"hooks": {"Stop": [{"hooks": [HOOK]}]}})),
        (".claude-plugin/plugin.json", json.dumps({"name": "k", "mcpServers": {"a": SERVER}}, indent=1)),
        ("skills/plan/run.sh", "export SHOP_TOKEN=canary\nnode skills/plan/run.js\n" + "# More.\n" * 999),
        ("skills/plan/SKILL.md", f"---\nname: plan\n{HOOKS}description: Plans.\n---\n"),
        (".env", "WHERE=canary skills/plan/run.js\nOTHER=canary plan-x\n"),
    ],
)
def test_no_secret_is_quoted_and_the_patch_applies(cli, write, project, path, text):
    def files():
        return {name: data for name, data in files_under(project).items() if ".git/" not in str(name)}

    write({path: text.encode()})
    git("add", "-A")
    before, printed = files(), cli("rename", "plan", "design", "-V")
    assert "canary" not in printed.out + printed.err + cli("rename", "plan", "design", "--json").out
    git("apply", input=printed.out.encode())
    changed = (project / path.replace("plan", "design")).read_bytes().decode()
    assert changed == text.replace("skills/plan", "skills/design").replace("name: plan", "name: design")
    git("apply", "-R", input=printed.out.encode())
    assert files() == before


def test_a_change_is_shown_if_less_context_will_do_and_else_told_in_words(cli, write):
    write({"skills/plan/SKILL.md": f"---\nname: plan\ndescription: Plans.\n{HOOKS}---\n"})
    write({".mcp.json": {"mcpServers": {"a": SERVER}}})
    printed = cli("rename", "plan", "design")
    assert "-name: plan\n+name: design\n" in printed.out and "canary" not in printed.out
    assert ".mcp.json:" in printed.err and "write 'design' for 'plan'" in printed.err
