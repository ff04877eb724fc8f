from skillgraph.model.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="codex",
    title="Codex",
    folders=(".agents", ".codex"),
    manifests=(".codex-plugin/plugin.json",),
    marketplaces=(".codex-plugin/marketplace.json",),
    built_in_commands="approvals apps experimental mention personality prompts ps",
    built_in_skills="skill-installer",
    built_in_agents="default explorer worker",
)
