"""The table of runtimes. To add one, write its file and list it here."""

from skillgraph.model.runtimes import claude_code, codex, cursor

# Where one folder has manifests for several, the first of these leads.
RUNTIMES = {
    each.id: each
    for each in (
        claude_code.RUNTIME,
        codex.RUNTIME,
        cursor.RUNTIME,
    )
}

RUNTIME_FOLDERS = {folder: each for each in RUNTIMES.values() for folder in each.folders}

BUILT_IN_COMMANDS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_commands.split())
BUILT_IN_SKILLS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_skills.split())
BUILT_IN_AGENTS = frozenset(name for each in RUNTIMES.values() for name in each.built_in_agents.split())
