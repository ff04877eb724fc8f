"""The table of runtimes. To add one, write its file and list it here."""

from skillgraph.model import paths
from skillgraph.runtimes import claude_code, codex, copilot, cursor, gemini
from skillgraph.runtimes.runtime import Runtime

# Where one folder has manifests for several, the first of these leads.
RUNTIMES = {
    each.id: each
    for each in (
        claude_code.RUNTIME,
        codex.RUNTIME,
        cursor.RUNTIME,
        copilot.RUNTIME,
        gemini.RUNTIME,
    )
}

# Where the layout shows no runtime, a part is taken to be copied into `.claude`.
DEFAULT_RUNTIME = claude_code.RUNTIME

# What several runtimes share, and so shows none of them. The manifest counts only with such a `$schema`.
SHARED_MANIFEST = "plugin.json"
SHARED_SCHEMA_HOST = "agent-plugins.org"
SHARED_PLUGIN_FILES = {"skill": ("skills/*",), "mcp": ("mcp.json", ".mcp.json")}
# The client that installs skills for any runtime. If it finds one in these folders, it searches no others.
SKILLS_CLIENT = "npx skills add {source}"
SKILLS_CLIENT_LOOKS_IN = r"[^/]*|(?:\.[^/]+/)?skills(?:/[^/]+){1,3}"

# By type of part: each pattern of a project's files, and whose it is.
PROJECT_FILES: dict[str, dict[str, Runtime | None]] = {"instructions": {"AGENTS.md": None}}
for _runtime in RUNTIMES.values():
    for _type, _patterns in _runtime.project_files.items():
        PROJECT_FILES.setdefault(_type, {}).update(dict.fromkeys(_patterns, _runtime))

RUNTIME_FOLDERS = {folder: each for each in RUNTIMES.values() for folder in each.folders}
PROJECT_VARIABLES = frozenset(name for each in RUNTIMES.values() for name in each.project_variables)
PLUGIN_VARIABLES = frozenset(name for each in RUNTIMES.values() for name in each.plugin_variables)

BUILT_IN_COMMANDS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_commands.split())
BUILT_IN_SKILLS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_skills.split())
# The built-in commands that do no work of the sort that a kit's own skill, now gone, might have done.
BUILT_IN_CHORES = BUILT_IN_COMMANDS - {
    *("code-review", "debug", "plan", "release-notes", "review", "security-review", "summarize"),
    *("deep-research", "verify"),
}
BUILT_IN_AGENTS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_agents.split())


def project_pattern(type: str, path: str) -> str | None:
    """The pattern of `PROJECT_FILES` that a file fits, in a project at any depth."""
    path = f"/{path}"
    for pattern in PROJECT_FILES.get(type, ()):
        start, star, end = f"/{pattern}".partition("*")
        if (start in path and path.endswith(end)) if star else path.endswith(start):
            return pattern
    return None


def project_of(path: str) -> str | None:
    """The folder that holds the `.claude`, or the like, in which a file is."""
    folders = paths.upwards(paths.parent(path))
    return next((paths.parent(each) for each in folders if paths.last_part(each) in RUNTIME_FOLDERS), None)
