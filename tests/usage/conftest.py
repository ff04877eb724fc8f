import pytest

from tests.support import skill


@pytest.fixture
def shop(write):
    """The plugin `shop`, in which `plan` needs `scout` and `cook`, and comes before `ship`."""
    hook = {"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh"}]}
    write(
        {
            "kits/shop/.claude-plugin/plugin.json": {"name": "shop"},
            "kits/shop/skills/plan/SKILL.md": skill(
                "plan", fields="requires: [scout, cook]\nprecedes: [ship]"
            ),
            "kits/shop/skills/cook/SKILL.md": skill("cook", fields="user-invocable: false"),
            "kits/shop/skills/ship/SKILL.md": skill("ship"),
            "kits/shop/skills/debug/SKILL.md": skill("debug"),
            "kits/shop/agents/scout.md": skill("scout"),
            "kits/shop/commands/go.md": "---\ndescription: Starts.\n---\nGo.\n",
            "kits/shop/hooks/hooks.json": {"hooks": {"Stop": [hook]}},
            "kits/shop/hooks/tidy.sh": "",
            "kits/shop/.mcp.json": {"mcpServers": {"docs": {"command": "docs-server"}}},
        }
    )
