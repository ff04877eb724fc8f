"""Faults in manifests and frontmatter."""

from skillgraph.model.finding import Rule

MANIFEST = Rule("kit-manifest", "warning", "A kit.yaml, plugin.json or marketplace.json has the wrong shape.")
MISSING_PARENT = Rule("kit-missing-parent", "warning", "`extends` names a kit that is not under the root.")
CYCLE = Rule("kit-cycle", "warning", "Kits extend each other in a circle.")
MISSING_EXPORT = Rule(
    "kit-missing-export",
    "warning",
    "A manifest lists a path where there is nothing. An error, if Claude Code then shows its user one.",
)
PATH_OUTSIDE_ROOT = Rule("kit-path-outside-root", "warning", "A manifest lists a path outside the root.")
DUPLICATE_KIT = Rule(
    "kit-duplicate", "warning", "Two manifests give the same kit ID, and are read as one kit."
)
UNEXPORTED = Rule(
    "kit-unexported", "info", "A skill or agent is in a kit's folder, but the kit leaves it out."
)
REMOTE_PLUGIN = Rule("kit-remote", "info", "A marketplace entry is hosted elsewhere, and is not read.")
PART_SHAPE = Rule(
    "part-shape",
    "warning",
    "A hook, an MCP server or a TOML command has the wrong shape. An error, if its user is shown one.",
)
SCRIPT_MISSING = Rule("script-missing", "error", "A hook or an MCP server runs a file that does not exist.")
LISTING_CUT = Rule(
    "description-cut",
    "warning",
    "`description` plus `when_to_use` is over the 1,536 characters that Claude Code shows.",
)
FILE_NAME_CASE = Rule(
    "skill-file-case", "warning", "The file is not spelt SKILL.md, so it will not load on Linux."
)
DUPLICATE_NAME = Rule(
    "duplicate-name", "warning", "Two skills, or two agents, of one kit have the same name."
)
FRONTMATTER_MISSING = Rule("frontmatter-missing", "warning", "A skill has no frontmatter that can be read.")
FRONTMATTER_RECOVERED = Rule(
    "frontmatter-recovered",
    "warning",
    "Frontmatter is not valid YAML. skillgraph recovers it; agents may not.",
)
FRONTMATTER_CUT = Rule(
    "frontmatter-cut", "warning", "An unquoted ` #` starts a comment and cuts a description."
)
FRONTMATTER_REPEAT = Rule(
    "frontmatter-repeated-key", "warning", "A key is given twice, and the last one wins."
)
FRONTMATTER_TYPE = Rule(
    "frontmatter-type", "warning", "A field holds the wrong kind of value, and is not used."
)
NOT_AN_AGENT = Rule(
    "agent-no-frontmatter", "info", "A file in `agents/` has no frontmatter, so it is no agent."
)
