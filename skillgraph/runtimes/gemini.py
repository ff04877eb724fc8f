from skillgraph.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="gemini",
    title="Gemini CLI",
    rank=5,
    folders=(".gemini",),
    manifests=("gemini-extension.json",),
    marketplaces=(),
    project_files={
        "skill": (".gemini/skills/*",),
        "agent": (".gemini/agents/*.md",),
        "command": (".gemini/commands/*.toml",),
        "hook": (".gemini/settings.json",),
        "mcp": (".gemini/settings.json",),
        "instructions": ("GEMINI.md",),
    },
    plugin_files={
        "skill": ("skills/*",),
        "agent": ("agents/*.md",),
        "command": ("commands/*.toml",),
        "hook": ("hooks/hooks.json",),
        "instructions": ("GEMINI.md",),
    },
    project_variables=("GEMINI_PROJECT_DIR",),
    plugin_variables=("extensionPath",),
    invoke={"command": "/{folder_name}"},
    install_plugin=("gemini extensions install {url}",),
    install_skill=("gemini skills install {url} --path {folder}",),
)
