"""What works in the checkout, and fails once it is installed."""

from skillgraph.model.finding import Rule

LEAVES_PLUGIN = Rule(
    "path-leaves-plugin",
    "warning",
    "A path leads to a file that an install does not copy. A note, if it may mean the user's own file.",
)
LEAVES_SKILL = Rule(
    "path-leaves-skill", "info", "A skill that is in no plugin needs a file outside its folder."
)
FROM_CHECKOUT = Rule(
    "path-from-checkout", "warning", "A plugin runs its own script by a path that counts from the checkout."
)
FROM_HOME = Rule("path-from-home", "warning", "A path counts from one person's home folder.")
VARIABLE_UNSET = Rule(
    "variable-unset", "warning", "A path starts from a variable that the runtime does not set there."
)
VARIABLE_UNQUOTED = Rule(
    "variable-unquoted", "info", "A hook has no quotes around a variable whose value may hold a space."
)
NOT_EXECUTABLE = Rule("script-not-executable", "warning", "A hook or server starts a file with no run bit.")
CRLF = Rule("script-crlf", "warning", "A script that a hook or server starts has CRLF line ends.")
IGNORED = Rule(
    "file-ignored",
    "warning",
    "git ignores a file that a plugin needs. A note for a skill of which it ignores only the SKILL.md.",
)
TOOL_UNSCOPED = Rule(
    "tool-unscoped",
    "warning",
    "A tool of a plugin's own server is named without the plugin. A note, if only in prose.",
)
UNKNOWN_EVENT = Rule("hook-event", "warning", "A hook waits for an event that its runtime does not have.")
FIELD_IGNORED = Rule("field-ignored", "warning", "A runtime passes over a field of a part's frontmatter.")
VERSIONS_DIFFER = Rule(
    "version-differs",
    "warning",
    "A plugin's manifest and its entry give different versions. A note, between two manifests.",
)
VERSION_UNCHANGED = Rule(
    "version-unchanged", "info", "A plugin has changed and its version has not. Only in `diff`."
)
UNLISTED_PLUGIN = Rule("plugin-unlisted", "info", "A plugin is not in the marketplace above it.")
INSTALL_LINE = Rule(
    "readme-install", "warning", "A README installs a plugin by a name that the marketplace does not have."
)
STALE_COUNT = Rule("readme-count", "info", "A README says how many parts there are, and is wrong.")
BUILT_IN_NAME = Rule("name-built-in", "info", "A skill or command has the name of a built-in command.")
TAG_IN_DESCRIPTION = Rule(
    "description-tag", "info", "A skill's description holds a tag such as `<div>`, which an upload refuses."
)
OVER_BUDGET = Rule(
    "listing-budget",
    "info",
    "A kit's descriptions pass the runtime's budget. An error, if they pass the config's `budget.listing`.",
)
UNNAMED_FILE = Rule("file-unnamed", "info", "Nothing names a page or script that is bundled with a skill.")
