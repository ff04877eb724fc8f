"""What a runtime refuses, ignores or skips."""

from skillgraph.model.finding import Rule

MARKETPLACE_REFUSED = Rule(
    "marketplace-refused", "error", "A runtime cannot add a marketplace, so none of its plugins installs."
)
PLUGIN_REFUSED = Rule("plugin-refused", "error", "A runtime refuses a plugin for its manifest or its entry.")
STRICT_CONFLICT = Rule(
    "plugin-strict",
    "error",
    "A Claude Code entry says `strict: false` and lists parts, while the plugin has a plugin.json.",
)
SOURCE = Rule("plugin-source", "error", "A runtime will not find a plugin by its entry's `source`.")
UNKNOWN_DEPENDENCY = Rule(
    "plugin-dependency", "error", "A Claude Code plugin depends on one that its marketplace does not list."
)
PATH_IGNORED = Rule(
    "plugin-path", "error", "A runtime does not follow a path that a manifest lists, and loads the rest."
)
LISTS_SKILL_FILE = Rule(
    "plugin-skill-file", "warning", "A plugin lists a SKILL.md, where its runtime needs the folder."
)
SKIPPED = Rule("part-skipped", "warning", "A runtime passes over a part that stands where it looks.")
AGENT_NAME = Rule(
    "agent-name", "error", "An agent in `.claude/agents` has no name, or one that Claude Code skips."
)
SKILL_TOO_DEEP = Rule("skill-too-deep", "warning", "A skill is filed deeper than its runtime looks.")
STRAY = Rule("part-stray", "info", "A runtime loads a README or a support file as an agent or a command.")
