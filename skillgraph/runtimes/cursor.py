from skillgraph.runtimes.hook_events import COMMON_EVENTS_IN_CAMEL_CASE
from skillgraph.runtimes.loader import AGENT_PLUGIN, Loader
from skillgraph.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="cursor",
    title="Cursor",
    rank=3,
    folders=(".cursor",),
    manifests=(".cursor-plugin/plugin.json",),
    marketplaces=(".cursor-plugin/marketplace.json",),
    project_files={
        "skill": (".cursor/skills/*", ".agents/skills/*"),
        "agent": (".cursor/agents/*.md",),
        "command": (".cursor/commands/*.md",),
        "hook": (".cursor/hooks.json",),
        "mcp": (".cursor/mcp.json",),
        "instructions": (".cursor/rules/**.mdc", ".cursor/rules/**.md", "AGENTS.md"),
    },
    plugin_files={
        "skill": ("skills/*",),
        "agent": ("agents/*.md",),
        "command": ("commands/*.md",),
        "hook": ("hooks/hooks.json",),
        "mcp": ("mcp.json", ".mcp.json"),
        "instructions": ("rules/**.mdc", "rules/**.md"),
    },
    loader=Loader(
        manifests=(".cursor-plugin/plugin.json", AGENT_PLUGIN),
        lists=dict.fromkeys(("skill", "agent", "command", "hook", "mcp", "instructions"), "replaces"),
        has_globs=True,
        names={"command": "{own}"},
    ),
    project_variables=("CURSOR_PROJECT_DIR", "workspaceFolder"),
    plugin_variables=("CURSOR_PLUGIN_ROOT",),
    borrowed_variables=("CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR", "PLUGIN_ROOT"),
    hook_events=f"""{COMMON_EVENTS_IN_CAMEL_CASE}
        postToolUseFailure beforeSubmitPrompt stop beforeShellExecution afterShellExecution beforeMCPExecution
        afterMCPExecution beforeReadFile afterFileEdit afterAgentResponse afterAgentThought beforeTabFileRead
        afterTabFileEdit workspaceOpen
    """,
    start_agent="/{name}",
    invoke={"skill": "/{name}", "command": "/{name}"},
    in_runtime_support=True,
    built_in_commands="automate babysit canvas create-skill rules summarize",
    built_in_skills="automate babysit canvas create-skill",
    built_in_agents="generalpurpose shell",
)
