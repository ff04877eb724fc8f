"""The table of runtimes, one a file. To add one, write a file here that sets `RUNTIME`.

`runtime.py` explains each field. What no single runtime owns is below, with the sums over all of them.
"""

import os
from importlib import import_module

from skillgraph.model import paths
from skillgraph.runtimes import claude_code
from skillgraph.runtimes.loader import place_of
from skillgraph.runtimes.runtime import Runtime

_FILES = {name[:-3] for folder in __path__ for name in os.listdir(folder) if name.endswith(".py")}
_MODULES = [import_module(f"{__name__}.{name}") for name in _FILES if name[0].isalpha()]
_ROWS: list[Runtime] = [module.RUNTIME for module in _MODULES if hasattr(module, "RUNTIME")]
RUNTIMES = {each.id: each for each in sorted(_ROWS, key=lambda each: (each.rank, each.id))}

# Where the layout shows no runtime, a part is taken to be copied into `.claude`.
DEFAULT_RUNTIME = claude_code.RUNTIME

# Other programs have files of these names too, so they count only with other signs.
SHARED_MANIFEST, SHARED_MARKETPLACE = "plugin.json", "marketplace.json"
SHARED_SCHEMA_HOST = "agent-plugins.org"
# These hold other settings than servers too, so the servers need their key there.
GENERAL_SETTINGS = ("settings.json", "config.toml", "opencode.json")
# The client that installs skills for any runtime. If it finds one in these folders, it searches no others.
SKILLS_CLIENT = "npx skills add {source}"
SKILLS_CLIENT_LOOKS_IN = r"[^/]*|(?:\.(?!cursor/|gemini/)[^/]+/)?skills(?:/[^/]+){1,3}"
# Of runtimes that have no row: their folders, their words before a name, and OpenClaw's `{baseDir}`.
_OTHER_FOLDERS = (".agent", ".apm", ".windsurf")
# And the files of Antigravity's projects and of APM's packages.
_OTHER_FILES = {
    "command": (".agents/workflows/*.md", ".agent/workflows/*.md", ".apm/prompts/*.prompt.md"),
    "hook": (".agents/hooks.json", ".apm/hooks/*.json"),
    "mcp": (".agents/mcp_config.json",),
    "instructions": ("AGENTS.md", ".agents/rules/**.md", ".agent/rules/**.md", ".apm/instructions/**.md"),
}
_OTHER_PREFIXES = ("skill", "skills", "command", "subagent")
BARE_SKILL_VARIABLE = "baseDir"

RUNTIME_FOLDERS = {folder: each for each in RUNTIMES.values() for folder in each.folders}
# By type of part: each pattern of a project's files, and whose it is. Others may read it too.
PROJECT_FILES: dict[str, dict[str, Runtime | None]] = {
    type: dict.fromkeys(patterns) for type, patterns in _OTHER_FILES.items()
}
for _runtime in RUNTIMES.values():
    for _type, _patterns in _runtime.project_files.items():
        for _pattern in _patterns:
            _owner = RUNTIME_FOLDERS.get(_pattern.partition("/")[0], _runtime)
            PROJECT_FILES.setdefault(_type, {}).setdefault(_pattern, _owner)
_PROJECT_PLACES = {
    type: [(each, *place_of(f"/{each}")[:2]) for each in patterns] for type, patterns in PROJECT_FILES.items()
}

COMMON_FOLDERS = frozenset(folder for folder, each in RUNTIME_FOLDERS.items() if each.folder_is_common)
# The names with a leading dot that hold sources, and so are not private.
DOTTED_SOURCES = frozenset(
    name
    for each in RUNTIMES.values()
    for places in (each.folders, each.manifests, each.marketplaces, *each.project_files.values())
    for place in places
    if (name := place.partition("/")[0]).startswith(".")
).union(_OTHER_FOLDERS) - {".vscode"}
# Such as `CLAUDE.md`, and such as `CLAUDE.local.md`.
INSTRUCTION_FILES = frozenset(name for name in PROJECT_FILES["instructions"] if "/" not in name)
PRIVATE_FILES = frozenset(name for each in RUNTIMES.values() for name in each.private_files)
_SETTINGS = ("hook", "mcp")
_IN_PLUGINS = (each.plugin_files.get(type, ()) for each in RUNTIMES.values() for type in _SETTINGS)
_SETTINGS_ENDINGS = tuple(f"/{name}" for name in PRIVATE_FILES.union(*_IN_PLUGINS))
NAME_PREFIXES = frozenset(_OTHER_PREFIXES).union(*(each.name_prefixes for each in RUNTIMES.values()))

SKILL_VARIABLES = frozenset(
    [BARE_SKILL_VARIABLE, *(name for each in RUNTIMES.values() for name in each.skill_variables)]
)
PROJECT_VARIABLES = frozenset(name for each in RUNTIMES.values() for name in each.project_variables)
PLUGIN_VARIABLES = frozenset(name for each in RUNTIMES.values() for name in each.plugin_variables)

# The languages of a code block that is run as shell commands. Claude Code runs one marked `!` by itself.
SHELL_FENCES = frozenset({"!", "bash", "sh", "shell", "zsh", "console", "powershell"})
# A server's tool is `mcp__SERVER__tool`, and a plugin's server starts as `Runtime.plugin_server` says.
TOOL_PREFIX = "mcp__"
PLUGIN_SERVER_PREFIX = DEFAULT_RUNTIME.plugin_server.partition("{")[0]

BUILT_IN_COMMANDS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_commands.split())
BUILT_IN_SKILLS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_skills.split())
# Claude's apps supply these for documents, and other hosts may.
HOSTED_SKILLS = frozenset({"docx", "pdf", "pptx", "xlsx"})
# The built-in commands that do no work of the sort that a kit's own skill, now gone, might have done.
BUILT_IN_CHORES = BUILT_IN_COMMANDS - {
    *("code-review", "debug", "plan", "release-notes", "review", "security-review", "summarize"),
    *("deep-research", "verify"),
}
BUILT_IN_AGENTS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_agents.split())


def project_pattern(type: str, path: str) -> str | None:
    """The pattern of `PROJECT_FILES` that a file fits, in a project at any depth."""
    path = f"/{path}"
    for pattern, start, end in _PROJECT_PLACES.get(type, ()):
        if path.endswith(start) if end is None else (start in path and path.endswith(end)):
            return pattern
    return None


def is_settings_file(path: str) -> bool:
    """Whether a runtime would look for hooks or servers in a file, be it a project's or a plugin's."""
    is_named = f"/{path}".endswith(_SETTINGS_ENDINGS)
    return is_named or any(project_pattern(type, path) for type in _SETTINGS)


def server_of_tool(tool: str) -> str | None:
    """The server in a tool's full name. None for a runtime's own tool."""
    return tool.split("__")[1] if tool.startswith(TOOL_PREFIX) else None


def project_of(path: str) -> str | None:
    """The folder that holds the `.claude`, or the like, in which a file is."""
    folders = paths.upwards(paths.parent(path))
    return next((paths.parent(each) for each in folders if paths.last_part(each) in RUNTIME_FOLDERS), None)
