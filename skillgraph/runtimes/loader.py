"""The words in which a runtime's file says how it loads. `catalog/loads.py` acts on them."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

from skillgraph.model.finding import Rule
from skillgraph.model.rules import loading as rules

# Stands in a list of manifests for a root plugin.json whose `$schema` is at agent-plugins.org.
AGENT_PLUGIN = "agent-plugins"
AGENT_PLUGIN_FILES: Mapping[str, tuple[str, ...]] = {"skill": ("skills/*",), "mcp": ("mcp.json",)}
EMPTY = r"\A\s*\Z"


class Place(NamedTuple):
    """A pattern of files, taken apart. With no star, `start` is the whole path and `end` is None."""

    start: str
    end: str | None
    is_deep: bool


@cache
def place_of(pattern: str) -> Place:
    """`*` stands for one name, and `**` for any path. A skill's pattern is that of its folder."""
    start, star, end = pattern.partition("*")
    return Place(start, end.lstrip("*") if star else None, end.startswith("*"))


class Skip(NamedTuple):
    """A reason to pass over a part: the regular expression `when` is found in its `subject`.

    `kinds` are types of part, or `workflow`. The subject is a field, or one of `own name` (as stated, else as
    on disk), `listed name`, `frontmatter` (as written), `body`, `text` and `yaml`. That has any of the words
    `invalid`, `tabs`, `repeated` (a key) and `marked` (a byte order mark). In `frontmatter`, find a key by
    the line end before it, which is many times faster than by `^`.
    """

    kinds: tuple[str, ...]
    subject: str
    when: str
    # These end the sentence `Codex skips this skill, as ...`, and say how to mend it.
    reason: str
    mend: str = ""
    # None where authors cannot be expected to care.
    rule: Rule | None = rules.SKIPPED
    in_plugins: bool = True


class Loader(NamedTuple):
    """How a runtime reads marketplaces, manifests and parts. The mappings are by type of part."""

    # Marketplaces. It reads the first that is there; with none given, only its own.
    marketplaces: tuple[str, ...] = ()
    # Where authors put one for it in vain.
    misplaced_marketplaces: tuple[str, ...] = ()
    needs_owner: bool = False
    checks_emails: bool = False
    # Expressions for a whole name, in any case: those that only its maker may use, and those that nobody may.
    makers_names: str = "(?!)"
    maker: str = ""
    reserved_names: str = "(?!)"
    # What `metadata.pluginRoot` is put before: no `source`, one with no slash, or any.
    plugin_root: Literal["none", "bare", "any"] = "any"
    needs_dot_in_source: bool = False
    # Whether it reads `"source": {"source": "local", "path": ...}`, and the kinds of such an object for
    # which it refuses the whole marketplace.
    reads_local_source: bool = True
    refused_sources: tuple[str, ...] = ()

    # Manifests, likewise. With none of those, it validates one of `validates` and takes nothing from it.
    manifests: tuple[str, ...] = ()
    validates: tuple[str, ...] = ()
    # Whether a plugin needs a manifest, or else an entry that says something of it.
    needs_manifest: bool = False
    survives_bad_manifest: bool = False
    refuses_bom: bool = False
    needs_name: bool = False
    # The prefix for a manifest with no name and no version, where the version would stand in for the name.
    prefix_without_name: str = ""
    needs_entrys_name: bool = False
    # The keys at which any other type of value makes it refuse the plugin.
    key_types: Mapping[str, type] = {}
    # The keys that an entry with `"strict": false` must not have beside a manifest.
    strict_keys: tuple[str, ...] = ()

    # The paths that a manifest lists. A list of any other type of part is ignored.
    lists: Mapping[str, Literal["adds", "replaces"]] = {}
    # Where the key is not the usual one.
    list_keys: Mapping[str, str] = {}
    # An entry's lists add to the manifest's, or stand in where there is none.
    entry_lists: Literal["ignored", "add", "stand in"] = "stand in"
    # For a path that does not start with `./`. Where it is `ignored`, so is one with `..`.
    path_without_dot: Literal["read", "ignored", "refuses plugin"] = "read"
    # The types whose usual folder is read after all, if each listed path is ignored.
    falls_back: tuple[str, ...] = ()
    # The ending without which a listed path makes it refuse the plugin.
    listed_endings: Mapping[str, str] = {}
    has_globs: bool = False
    has_inline_commands: bool = False
    # Whether its user is shown an error for a listed path that is not there.
    reports_missing: bool = False
    # Where it finds parts in a plugin that has the manifest of Agent Plugins.
    agent_plugin_files: Mapping[str, tuple[str, ...]] = AGENT_PLUGIN_FILES
    # A plugin's other files whose entries run a command, and what one such entry is called.
    program_files: Mapping[str, str] = {}
    # How far a symbolic link may lead and still be installed.
    keeps_links: Literal["nowhere", "in marketplace", "anywhere"] = "anywhere"

    # Searching a folder.
    deepest_skill: int = 100
    finds_skills_in_skills: bool = False
    finds_hidden: bool = False
    # Whether a folder with a SKILL.md is one skill even among commands.
    finds_skills_in_commands: bool = False
    # Whether a file that is found twice, under two names, loads only as it is found first.
    loads_file_once: bool = False
    skips: tuple[Skip, ...] = ()

    # The name of each kind of part; `{name}` by default. That is the stated name, else `{own}`: its folder's
    # or file's. `{folders}` is `git:` for `git/ci.md`, and `{slug}` is `git-ci`. `{path}` is the stated
    # name, else `git/ci`.
    names: Mapping[str, str] = {}
    plugin_names: Mapping[str, str] = {}
    # What stands before `.md` in the name of a file, and is no part of its own name.
    second_endings: Mapping[str, str] = {}
    # What becomes of a typed name with a space: the one on disk is taken, or the space becomes a hyphen.
    spaced_name: Literal["kept", "own", "hyphen"] = "kept"
    # Whether a typed name that starts with its whole prefix, folders and all, gets that only once.
    prefixes_once: bool = False
    # Whether a project's own skill gets the prefix of a plugin whose manifest stands above it.
    prefixes_project_skills: bool = False


# Reasons that several runtimes share.
REPEATED_KEY = Skip((), "yaml", "repeated", "a key is given twice in its frontmatter", "Remove one.")
LIST_AS_DESCRIPTION = Skip(
    (),
    "frontmatter",
    r"(?m)\ndescription: *\[.*\] *$",
    "YAML reads its description as a list",
    "Put it in quotes.",
)
# `argument-hint: [a] [b]`, which is no YAML, though Claude Code's manual writes it so.
TWO_HINTS = Skip(
    (),
    "frontmatter",
    r"\nargument-hint: *\[[^]\n]*\] *[^\s#]",
    "its 'argument-hint' is not valid YAML",
    "Put it in quotes.",
)
