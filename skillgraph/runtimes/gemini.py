from skillgraph.runtimes.loader import Loader
from skillgraph.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="gemini",
    title="Gemini CLI",
    rank=5,
    folders=(".gemini",),
    manifests=("gemini-extension.json",),
    marketplaces=(),
    project_files={
        "skill": (".gemini/skills/*", ".agents/skills/*"),
        "agent": (".gemini/agents/*.md",),
        "command": (".gemini/commands/**.toml",),
        "hook": (".gemini/settings.json",),
        "mcp": (".gemini/settings.json",),
        "instructions": ("GEMINI.md",),
    },
    plugin_files={
        "skill": ("skills/*",),
        "agent": ("agents/*.md",),
        "command": ("commands/**.toml",),
        "hook": ("hooks/hooks.json",),
        "instructions": ("GEMINI.md",),
    },
    loader=Loader(
        lists={"mcp": "adds", "instructions": "replaces"},
        list_keys={"instructions": "contextFileName"},
        names={"command": "{folders}{own}"},
        plugin_names={"command": "{folders}{own}"},
    ),
    project_variables=("GEMINI_PROJECT_DIR",),
    plugin_variables=("extensionPath",),
    borrowed_variables=("CLAUDE_PROJECT_DIR",),
    hook_events="""
        SessionStart SessionEnd BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel
        BeforeToolSelection PreCompress Notification
    """,
    start_agent="@{name}",
    invoke={"skill": "/{name}", "command": "/{name}"},
    install_plugin=("gemini extensions install {url}",),
    install_skill=("gemini skills install {url} --path {folder}",),
)
