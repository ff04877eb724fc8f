"""What skills and agents say about themselves, and the comments that silence a rule."""

from skillgraph.model.finding import Rule

NO_DESCRIPTION = Rule("description-missing", "warning", "A skill or agent has no description.")
LONG_DESCRIPTION = Rule("description-long", "warning", "A skill's description is over 1,024 characters.")
MALFORMED_NAME = Rule(
    "name-malformed", "warning", "A skill's name is not 1 to 64 lower-case letters, digits and inner hyphens."
)
NAME_DIFFERS = Rule("name-differs", "info", "A skill's name is missing, or is not its folder's.")
OVERLAPPING = Rule("description-overlap", "info", "Several descriptions would compete for the same request.")
DRIFTED_COPY = Rule("copy-drifted", "info", "Two parts have one name and most of their text, but not all.")
EXACT_COPIES = Rule(
    "copy-exact", "info", "Parts are repeated for another runtime or plugin. It is said once."
)
TOOL_NOT_ALLOWED = Rule(
    "agent-tool", "error", "An agent declares a tool outside `[agents] allowed_tools`, or inherits all tools."
)
UNKNOWN_SILENCED_RULE = Rule(
    "ignore-unknown-rule", "warning", "A `skillgraph-ignore` comment names a rule that does not exist."
)
