from skillgraph.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="codex",
    title="Codex",
    rank=2,
    folders=(".agents", ".codex"),
    manifests=(".codex-plugin/plugin.json",),
    marketplaces=(".agents/plugins/marketplace.json", ".codex-plugin/marketplace.json"),
    project_files={
        "skill": (".agents/skills/*", ".codex/skills/*"),
        "hook": (".codex/hooks.json",),
        "mcp": (".codex/config.toml",),
    },
    plugin_files={"skill": ("skills/*",), "hook": ("hooks/hooks.json",), "mcp": (".mcp.json",)},
    plugin_variables=("PLUGIN_ROOT",),
    invoke={"skill": "${name}"},
    name_prefixes=("prompts",),
    model_switch=("agents/openai.yaml", "policy", "allow_implicit_invocation"),
    install_plugin=("codex plugin marketplace add {repository}", "codex plugin add {entry}@{marketplace}"),
    in_runtime_support=True,
    built_in_commands="approvals apps experimental mention personality prompts ps",
    built_in_skills="imagegen openai-docs plugin-creator skill-creator skill-installer",
    built_in_agents="default explorer worker",
)
