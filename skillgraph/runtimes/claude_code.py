from skillgraph.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="claude-code",
    title="Claude Code",
    rank=1,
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
    private_files=("settings.local.json", "CLAUDE.local.md"),
    skill_variables=("CLAUDE_SKILL_DIR",),
    project_variables=("CLAUDE_PROJECT_DIR",),
    plugin_variables=("CLAUDE_PLUGIN_ROOT",),
    invoke={"skill": "/{folder_name}", "command": "/{folder_name}"},
    invoke_in_plugin={"skill": "/{plugin}:{name}", "command": "/{plugin}:{folder_name}"},
    name_prefixes=("project", "user", "agent"),
    model_runs_commands=True,
    agents_need_prefix=True,
    longest_listing=1536,
    needs_listed_paths=True,
    install_plugin=("/plugin marketplace add {repository}", "/plugin install {entry}@{marketplace}"),
    load_plugin=("claude --plugin-dir {clone}",),
    installs_dependencies=True,
    in_runtime_support=True,
    built_in_commands="""
        add-dir advisor agents allowed-tools android app artifacts auto-mode-setup autocompact autofix-pr
        background bashes batch bg branch btw bug cd checkpoint checkup chrome claude-api clear code-review
        color compact config context continue copy cost dataviz debug deep-research design-login design-sync
        desktop diff doctor effort exit export extra-usage fast feedback fewer-permission-prompts focus fork
        goal heapdump help hooks ide import init insights install-github-app install-slack-app ios keybindings
        list-agents login logout loop mcp memory migrate-installer mobile model new output-style passes
        permissions plan plugin plugins powerup pr-comments privacy-settings proactive quit radio rc recap
        release-notes reload-plugins reload-skills remote-control remote-env rename reset resume review rewind
        routines run run-skill-generator sandbox schedule scroll-speed security-review settings setup-bedrock
        setup-vertex share simplify skills stats status statusline stickers stop subtask tasks team-onboarding
        teleport terminal-setup theme todos tui ultraplan ultrareview undo upgrade usage usage-credits verify
        vim voice web-setup workflows
    """,
    built_in_skills="""
        batch claude-api code-review dataviz debug deep-research design-sync doctor fewer-permission-prompts
        init loop run run-skill-generator schedule security-review simplify update-config verify
    """,
    built_in_agents="""
        bash claude claude-code-guide explore fork general-purpose output-style-setup plan statusline-setup
    """,
)
