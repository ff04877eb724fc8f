from skillgraph.model.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="claude-code",
    title="Claude Code",
    folders=(".claude",),
    manifests=(".claude-plugin/plugin.json",),
    marketplaces=(".claude-plugin/marketplace.json",),
    project_files={
        "skill": (".claude/skills/*",),
        "agent": (".claude/agents/*.md",),
        "command": (".claude/commands/*.md",),
        "hook": (".claude/settings.json",),
        "mcp": (".mcp.json",),
        "instructions": ("CLAUDE.md", ".claude/rules/*.md"),
    },
    plugin_files={
        "skill": ("skills/*", "SKILL.md"),
        "agent": ("agents/*.md",),
        "command": ("commands/*.md", "workflows/*.js"),
        "hook": ("hooks/hooks.json",),
        "mcp": (".mcp.json",),
    },
    project_variables=("CLAUDE_PROJECT_DIR",),
    plugin_variables=("CLAUDE_PLUGIN_ROOT",),
    invoke={"skill": "/{folder_name}", "command": "/{folder_name}"},
    invoke_in_plugin={"skill": "/{plugin}:{name}", "command": "/{plugin}:{folder_name}"},
    model_runs_commands=True,
    install_plugin=("/plugin marketplace add {repository}", "/plugin install {entry}@{marketplace}"),
    in_runtime_support=True,
    built_in_commands="""
        add-dir agents autofix-pr bashes batch branch btw bug chrome claude-api clear code-review color
        compact config context continue copy cost debug desktop diff doctor effort exit export extra-usage
        fast feedback fork goal help hooks ide init insights install-github-app install-slack-app keybindings
        login logout loop mcp memory migrate-installer mobile model new output-style passes permissions plan
        plugin plugins powerup pr-comments privacy-settings quit recap release-notes reload-plugins
        remote-control remote-env rename reset resume review rewind sandbox schedule security-review settings
        simplify skills stats status statusline tasks teleport terminal-setup theme todos ultraplan
        ultrareview undo upgrade usage vim voice
    """,
    built_in_skills="batch claude-api debug loop schedule security-review simplify",
    built_in_agents="""
        bash claude-code-guide explore fork general-purpose output-style-setup plan statusline-setup
    """,
)
