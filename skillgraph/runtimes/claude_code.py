from skillgraph.model.rules.loading import AGENT_NAME
from skillgraph.runtimes.hook_events import COMMON_EVENTS
from skillgraph.runtimes.loader import AGENT_PLUGIN, EMPTY, LIST_AS_DESCRIPTION, Loader, Skip
from skillgraph.runtimes.runtime import IgnoredField, Runtime

_LOADER = Loader(
    needs_owner=True,
    maker="anthropic",
    makers_names="""(?x) (anthropic-)?agent-skills | anthropic-(marketplace|plugins|plugin-directory)
        | claude-(code-marketplace|code-plugins|community|for-financial-services|for-legal|plugin-directory)
        | claude-(plugins-community|plugins-official|tag-plugins) | healthcare | life-sciences
        | (financial-services|first-party|knowledge-work)-plugins""",
    reserved_names=r"""(?x) inline | builtin | skills-dir | synced
        | .*(official[\W_]*(claude|anthropic) | (claude|anthropic)[\W_]*official).*
        | (claude|anthropic)[\W_]*(marketplace|plugins|directory).*""",
    plugin_root="bare",
    needs_dot_in_source=True,
    reads_local_source=False,
    validates=("plugin.json", AGENT_PLUGIN),
    needs_name=True,
    key_types={"version": str, "description": str},
    strict_keys=("skills", "commands", "agents", "hooks", "outputStyles", "themes"),
    lists={"skill": "adds", "agent": "replaces", "command": "replaces", "hook": "adds", "mcp": "adds"},
    entry_lists="add",
    path_without_dot="refuses plugin",
    listed_endings={"agent": ".md"},
    has_inline_commands=True,
    reports_missing=True,
    program_files={"monitors/monitors.json": "monitor", ".lsp.json": "language server"},
    keeps_links="in marketplace",
    loads_file_once=True,
    finds_hidden=True,
    finds_skills_in_commands=True,
    skips=(
        Skip(("skill",), "own name", "^synced$", "that name is reserved", "Rename it.", in_plugins=False),
        Skip(("agent",), "description", EMPTY, "it has no description", "Add one.", in_plugins=False),
        LIST_AS_DESCRIPTION._replace(kinds=("agent",), in_plugins=False),
        Skip(("agent",), "name", EMPTY, "it has no name", "Add 'name'.", AGENT_NAME, in_plugins=False),
        Skip(
            ("agent",),
            "name",
            ":|^-",
            "its name has a colon or starts with a hyphen",
            "Rename it.",
            AGENT_NAME,
            in_plugins=False,
        ),
        Skip(
            ("workflow",),
            "name",
            EMPTY,
            "it does not start with `export const meta` and a name",
            "Put that before all other code.",
        ),
        Skip(("workflow",), "description", EMPTY, "its `meta` has no description", "Add one."),
    ),
    names={"command": "{folders}{own}"},
    plugin_names={
        **dict.fromkeys(("skill", "workflow"), "{plugin}:{name}"),
        **dict.fromkeys(("agent", "command"), "{plugin}:{folders}{name}"),
    },
    spaced_name="own",
    prefixes_once=True,
)

_OUT_OF_PLUGIN = "Remove it, or have users copy the agent into .claude/agents."
_IGNORED_FIELDS = (
    IgnoredField("agent", "allowed-tools", "the agent gets every tool", instead="tools"),
    IgnoredField(
        "agent", "permissionMode", "it runs in its user's mode", _OUT_OF_PLUGIN, only_in_plugins=True
    ),
    IgnoredField("agent", "hooks", "they never run", "Move them to hooks/hooks.json.", only_in_plugins=True),
    IgnoredField(
        "agent", "mcpServers", "it does not get them", "Move them to .mcp.json.", only_in_plugins=True
    ),
)

RUNTIME = Runtime(
    id="claude-code",
    title="Claude Code",
    rank=1,
    folders=(".claude",),
    manifests=(".claude-plugin/plugin.json",),
    marketplaces=(".claude-plugin/marketplace.json",),
    project_files={
        "skill": (".claude/skills/*",),
        "agent": (".claude/agents/**.md",),
        "command": (".claude/commands/**.md", ".claude/workflows/*.js"),
        "hook": (".claude/settings.json",),
        "mcp": (".mcp.json",),
        "instructions": ("CLAUDE.md", ".claude/rules/**.md"),
    },
    plugin_files={
        "skill": ("skills/*", "SKILL.md"),
        "agent": ("agents/**.md",),
        "command": ("commands/**.md", "workflows/*.js"),
        "hook": ("hooks/hooks.json",),
        "mcp": (".mcp.json",),
    },
    loader=_LOADER,
    transcripts="~/.claude/projects",
    private_files=("settings.local.json", "CLAUDE.local.md"),
    skill_variables=("CLAUDE_SKILL_DIR",),
    project_variables=("CLAUDE_PROJECT_DIR",),
    plugin_variables=("CLAUDE_PLUGIN_ROOT",),
    starts_in_project=True,
    fills_in_text=True,
    hook_events=f"""{COMMON_EVENTS}
        Setup UserPromptSubmit UserPromptExpansion PermissionRequest PermissionDenied PostToolUseFailure
        PostToolBatch Notification MessageDisplay TaskCreated TaskCompleted Stop StopFailure Interrupt
        TeammateIdle InstructionsLoaded ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate
        WorktreeRemove PostCompact PreModelSwitch PostModelSwitch Elicitation ElicitationResult
        PreSkillShellCommand
    """,
    plugin_server="plugin_{plugin}_{server}",
    ignored_fields=_IGNORED_FIELDS,
    updates_by_version=True,
    start_agent="@agent-{name}",
    invoke={"skill": "/{name}", "command": "/{name}"},
    name_prefixes=("project", "user", "agent"),
    model_runs_commands=True,
    agents_need_prefix=True,
    longest_listing=1536,
    listed_fields=("when_to_use",),
    listing_budget=8000,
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
        vim voice web-setup workflows name peers plugin-authoring update-config workflow-authoring
    """,
    built_in_skills="""
        batch claude-api code-review dataviz debug deep-research design-sync doctor fewer-permission-prompts
        init loop plugin-authoring run run-skill-generator schedule security-review simplify update-config
        verify workflow-authoring
    """,
    built_in_agents="""
        bash claude claude-code-guide explore fork general-purpose output-style-setup plan statusline-setup
    """,
)
