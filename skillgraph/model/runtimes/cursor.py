from skillgraph.model.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="cursor",
    title="Cursor",
    folders=(".cursor",),
    manifests=(".cursor-plugin/plugin.json",),
    marketplaces=(".cursor-plugin/marketplace.json",),
    built_in_commands="rules summarize",
    built_in_agents="generalpurpose shell",
)
