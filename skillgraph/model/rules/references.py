"""References that lead nowhere."""

from skillgraph.model.finding import Rule

DEAD_LINK = Rule("link-dead", "error", "A Markdown link leads to a file or skill that does not exist.")
WRONG_BASE = Rule(
    "link-wrong-base", "warning", "A link is dead where it stands, though an agent may find what it means."
)
DEAD_ANCHOR = Rule("link-anchor", "warning", "A link's `#anchor` fits no heading of the file it leads to.")
PATH_CASE = Rule(
    "path-case",
    "error",
    "A path differs from the file's in letter case, so it fails on Linux. In prose it is a warning.",
)
MISSING_PATH = Rule(
    "path-missing", "warning", "A path into a skill's own folders, such as `references/x.md`, leads nowhere."
)
MISSING_VARIABLE_PATH = Rule(
    "path-variable", "error", "A path from `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PLUGIN_ROOT}` leads nowhere."
)
MISSING_SKILL = Rule(
    "skill-missing",
    "error",
    'A call or a field names no skill. A warning in prose, as for `kit:name` or "the `name` skill".',
)
UNKNOWN_SKILL = Rule(
    "skill-unknown", "info", 'Words such as "the copy-edit skill" seem to be a name, and no skill has it.'
)
MISSING_COMMAND = Rule(
    "command-missing", "warning", "The text runs `/name`, which is no skill, command or built-in command."
)
UNKNOWN_COMMAND = Rule(
    "command-unknown", "info", "`/name` seems to be a command, and is no skill, command or built-in one."
)
MISSING_RELATED = Rule(
    "related-missing", "warning", "A list of related skills names one that does not exist."
)
MISSING_AGENT = Rule(
    "agent-missing", "error", "A skill's `agent:`, or a call with this root's prefix, names no agent."
)
MISSING_DELEGATE = Rule(
    "delegate-missing", "warning", "The text hands work to an agent that is neither here nor built in."
)
STALE_PREFIX = Rule(
    "prefix-stale", "warning", "A reference to one of the kit's own skills has a prefix that the kit lacks."
)
USER_ONLY = Rule("call-user-only", "warning", "A call names a skill that has `disable-model-invocation`.")
UNPREFIXED_AGENT = Rule(
    "call-unprefixed", "warning", "`subagent_type` names a plugin's agent without its prefix."
)
UNDECLARED_PLUGIN = Rule(
    "call-undeclared-plugin",
    "warning",
    "A call leads into another plugin, which `dependencies` does not list.",
)
AMBIGUOUS = Rule("reference-ambiguous", "warning", "A reference fits several skills, so it gives no edge.")
UNSURE = Rule(
    "reference-unsure", "info", "A reference leads nowhere, but may be optional, an example or in a template."
)
BROKEN_BY_CHANGE = Rule(
    "reference-broken",
    "error",
    "A reference of any form worked at the base and no longer does. Only in `diff`.",
)
STALE_NAME = Rule(
    "name-stale",
    "warning",
    "A file still has the name or path of a part that is renamed or gone. Only in `diff`.",
)
UNSURE_NAME = Rule(
    "name-unsure",
    "info",
    "A word may be the old name of a part, or now leads to a namesake. Only `diff` lists these.",
)
UNRESOLVED_WORKFLOW = Rule(
    "workflow-unresolved", "error", "A workflow statement names a skill that does not exist."
)
OUTSIDE_WORKFLOW = Rule(
    "workflow-outside-root", "warning", "A workflow statement uses a prefix that no kit under the root uses."
)
STRAY_STATEMENT = Rule(
    "workflow-misplaced", "warning", "A `Typically follows:` line is outside its section, and gives no edge."
)
UNKNOWN_LABEL = Rule(
    "workflow-label", "warning", "A label under Workflow Position names a skill, but is not one that is read."
)
WORKFLOW_CYCLE = Rule("workflow-cycle", "info", "Skills follow each other in a circle, which is often meant.")
