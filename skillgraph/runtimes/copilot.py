from skillgraph.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="copilot",
    title="Copilot",
    rank=4,
    folders=(".github",),
    folder_is_common=True,
    manifests=(".github/plugin/plugin.json",),
    marketplaces=(".github/plugin/marketplace.json",),
    project_files={
        "skill": (".github/skills/*",),
        "agent": (".github/agents/*.md",),
        "command": (".github/prompts/*.prompt.md",),
        "hook": (".github/hooks/*.json",),
        "instructions": (".github/copilot-instructions.md", ".github/instructions/*.instructions.md"),
    },
    plugin_files={
        "skill": ("skills/*",),
        "agent": ("agents/*.md",),
        "command": ("commands/*.md",),
        "hook": ("hooks.json", "hooks/hooks.json"),
        "mcp": (".mcp.json", "mcp.json"),
    },
    plugin_variables=("PLUGIN_ROOT",),
    invoke={"command": "/{name}"},
    install_plugin=(
        "copilot plugin marketplace add {repository}",
        "copilot plugin install {entry}@{marketplace}",
    ),
    built_in_agents="agent ask edit",
)
