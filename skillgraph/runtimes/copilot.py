from skillgraph.runtimes.claude_code import RUNTIME as CLAUDE_CODE
from skillgraph.runtimes.hook_events import COMMON_EVENTS_IN_CAMEL_CASE
from skillgraph.runtimes.loader import AGENT_PLUGIN, EMPTY, REPEATED_KEY, Loader, Skip
from skillgraph.runtimes.runtime import Runtime

_TYPED = ("skill", "command")
_LOADER = Loader(
    marketplaces=(
        "marketplace.json",
        ".plugin/marketplace.json",
        ".github/plugin/marketplace.json",
        ".claude-plugin/marketplace.json",
    ),
    needs_owner=True,
    checks_emails=True,
    maker="github",
    makers_names="awesome-copilot",
    refused_sources=("local", "npm"),
    manifests=(
        ".plugin/plugin.json",
        AGENT_PLUGIN,
        "plugin.json",
        ".github/plugin/plugin.json",
        ".claude-plugin/plugin.json",
    ),
    survives_bad_manifest=True,
    lists=dict.fromkeys(("skill", "agent", "command", "hook", "mcp"), "replaces"),
    entry_lists="ignored",
    agent_plugin_files={
        "skill": ("skills/**",),
        "agent": ("com.github.copilot/agents/**.md",),
        "command": ("com.github.copilot/commands/*.md",),
        "hook": ("com.github.copilot/hooks/hooks.json",),
        "mcp": ("mcp.json",),
        "instructions": ("com.github.copilot/rules/**.md",),
    },
    skips=(
        Skip(("skill",), "frontmatter", EMPTY, "it has no frontmatter", "Add a name and a description."),
        Skip(_TYPED, "yaml", "invalid", "its frontmatter is not valid YAML", "Put the values in quotes."),
        Skip(
            _TYPED,
            "frontmatter",
            r"\n(?:argument-hint|description): *[\[{]",
            "YAML reads a value in brackets as a list",
            "Put 'argument-hint' and 'description' in quotes.",
        ),
        REPEATED_KEY._replace(kinds=_TYPED),
        Skip(_TYPED, "description", r"(?s)\A.{1025}", "its description is over 1,024 characters", "Cut it."),
        Skip(
            _TYPED,
            "own name",
            r"(?a)^[\W_]|[^\w.: -]|.{65}",
            "a name must be at most 64 ASCII letters, digits and the marks - _ . :",
            "Rename it.",
        ),
    ),
    names={"agent": "{own}"},
    plugin_names={"agent": "{own}"},
    second_endings={"agent": ".agent", "command": ".prompt"},
    spaced_name="hyphen",
)

RUNTIME = Runtime(
    id="copilot",
    title="Copilot",
    rank=4,
    folders=(".github",),
    folder_is_common=True,
    manifests=(".github/plugin/plugin.json", ".plugin/plugin.json"),
    marketplaces=(".github/plugin/marketplace.json", ".plugin/marketplace.json"),
    project_files={
        "skill": (".github/skills/**", ".agents/skills/**", ".claude/skills/**"),
        "agent": (".github/agents/**.md",),
        "command": (".github/prompts/*.prompt.md", ".claude/commands/*.md"),
        "hook": (".github/hooks/*.json",),
        "mcp": (".github/mcp.json", ".vscode/mcp.json", ".mcp.json"),
        "instructions": (
            ".github/copilot-instructions.md",
            ".github/instructions/**.instructions.md",
            "AGENTS.md",
        ),
    },
    plugin_files={
        "skill": ("skills/**", "SKILL.md"),
        "agent": ("agents/**.md",),
        "command": ("commands/*.md",),
        "hook": ("hooks.json", "hooks/hooks.json"),
        "mcp": (".mcp.json",),
    },
    loader=_LOADER,
    plugin_variables=("PLUGIN_ROOT",),
    borrowed_variables=("CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR", "workspaceFolder"),
    hook_events=f"""{COMMON_EVENTS_IN_CAMEL_CASE} {CLAUDE_CODE.hook_events}
        userPromptSubmitted postToolUseFailure permissionRequest notification agentStop errorOccurred
    """,
    start_agent="copilot --agent {quoted}",
    invoke={"skill": "/{name}", "command": "/{name}"},
    install_plugin=(
        "copilot plugin marketplace add {repository}",
        "copilot plugin install {entry}@{marketplace}",
    ),
    built_in_commands="delegate fleet pr research",
    built_in_skills="customize-cloud-agent github-pr-media",
    built_in_agents="agent ask code-review edit research task",
)
