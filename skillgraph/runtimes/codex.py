from skillgraph.runtimes.hook_events import COMMON_EVENTS
from skillgraph.runtimes.loader import AGENT_PLUGIN, EMPTY, LIST_AS_DESCRIPTION, TWO_HINTS, Loader, Skip
from skillgraph.runtimes.runtime import Runtime

_LOADER = Loader(
    marketplaces=(
        ".agents/plugins/marketplace.json",
        ".claude-plugin/marketplace.json",
        ".cursor-plugin/marketplace.json",
    ),
    misplaced_marketplaces=(".codex-plugin/marketplace.json",),
    plugin_root="none",
    needs_dot_in_source=True,
    manifests=(
        AGENT_PLUGIN,
        ".codex-plugin/plugin.json",
        ".claude-plugin/plugin.json",
        ".cursor-plugin/plugin.json",
    ),
    needs_manifest=True,
    needs_entrys_name=True,
    key_types={"version": str, "keywords": list},
    lists=dict.fromkeys(("skill", "command", "hook", "mcp"), "replaces"),
    path_without_dot="ignored",
    falls_back=("skill", "hook", "mcp"),
    keeps_links="nowhere",
    deepest_skill=6,
    finds_skills_in_skills=True,
    skips=(
        Skip(("skill", "agent"), "description", EMPTY, "it has no description", "Add one."),
        LIST_AS_DESCRIPTION._replace(kinds=("skill",)),
        Skip(("skill",), "own name", ".{65}", "its name is over 64 characters", "Shorten it."),
        Skip(("agent",), "name", EMPTY, "it has no name", "Add 'name'."),
        Skip(("agent",), "developer_instructions", EMPTY, "it has no developer_instructions", "Add them."),
        # It turns a plugin's commands into skills, where that is simple.
        Skip(("command",), "description", EMPTY, "it has no description", rule=None),
        LIST_AS_DESCRIPTION._replace(kinds=("command",), rule=None),
        TWO_HINTS._replace(kinds=("command",), rule=None),
        Skip(("command",), "yaml", "invalid", "its frontmatter is not valid YAML", rule=None),
        Skip(("command",), "listed name", "-readme$|:[^:]{65}", "its name will not do", rule=None),
        Skip(("command",), "body", r"\$ARGUMENTS|\$\d|\{\{|! ?`|(?<!\S)@\S", "it is a template", rule=None),
        Skip(("command",), "text", r"(?s)\A.{3800}", "it is long", rule=None),
    ),
    plugin_names={"skill": "{plugin}:{name}", "command": "{plugin}:source-command-{slug}"},
    prefixes_project_skills=True,
)

RUNTIME = Runtime(
    id="codex",
    title="Codex",
    rank=2,
    folders=(".agents", ".codex"),
    manifests=(".codex-plugin/plugin.json",),
    marketplaces=(".agents/plugins/marketplace.json",),
    project_files={
        "skill": (".agents/skills/**", ".codex/skills/**"),
        "agent": (".codex/agents/**.toml",),
        "hook": (".codex/hooks.json",),
        "mcp": (".codex/config.toml",),
        "instructions": ("AGENTS.md",),
    },
    plugin_files={
        "skill": ("skills/**",),
        "command": ("commands/**.md",),
        "hook": ("hooks/hooks.json",),
        "mcp": (".mcp.json",),
    },
    loader=_LOADER,
    plugin_variables=("PLUGIN_ROOT",),
    borrowed_variables=("CLAUDE_PLUGIN_ROOT",),
    hook_events=f"""{COMMON_EVENTS}
        UserPromptSubmit PermissionRequest PostCompact Stop Interrupt PreModelRequest PostModelRequest
    """,
    longest_listing=1024,
    listing_budget=8000,
    invoke={"skill": "${name}", "command": "${name}"},
    name_prefixes=("prompts",),
    model_switch=("agents/openai.yaml", "policy", "allow_implicit_invocation"),
    install_plugin=("codex plugin marketplace add {repository}", "codex plugin add {entry}@{marketplace}"),
    in_runtime_support=True,
    built_in_commands="approvals apps experimental mention personality prompts ps",
    built_in_skills="imagegen openai-docs plugin-creator skill-creator skill-installer",
    built_in_agents="default explorer worker",
)
