from skillgraph.runtimes.loader import EMPTY, LIST_AS_DESCRIPTION, TWO_HINTS, Loader, Skip
from skillgraph.runtimes.runtime import Runtime

# What stands beside its `agent/` and `command/`, where those are kept outside `.opencode`.
BESIDE_SINGULAR = ("skill", "opencode.json", "opencode.jsonc")

RUNTIME = Runtime(
    id="opencode",
    title="OpenCode",
    rank=6,
    folders=(".opencode",),
    manifests=(),
    marketplaces=(),
    project_files={
        "skill": (".opencode/skills/**", ".opencode/skill/**", ".claude/skills/**", ".agents/skills/**"),
        "agent": (".opencode/agents/**.md", ".opencode/agent/**.md"),
        "command": (".opencode/commands/**.md", ".opencode/command/**.md"),
        "mcp": ("opencode.json",),
        "instructions": ("AGENTS.md",),
    },
    plugin_files={},
    loader=Loader(
        finds_skills_in_skills=True,
        finds_hidden=True,
        skips=(
            Skip(("skill",), "name", EMPTY, "it has no name", "Add 'name'."),
            LIST_AS_DESCRIPTION._replace(kinds=("skill",)),
            TWO_HINTS._replace(kinds=("skill",)),
        ),
        names=dict.fromkeys(("agent", "command"), "{path}"),
    ),
    start_agent="@{name}",
    invoke={"command": "/{name}"},
    built_in_skills="customize-opencode",
    built_in_agents="build general",
)
