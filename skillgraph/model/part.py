"""The things that a kit is made of. One class serves them all, and its `type` says which it is."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from skillgraph.model.document import Document
from skillgraph.model.loading import Load

# `shipped` is what a repository offers, and `project` its contributors' own beside that. `installed` is
# someone else's. A `copy` mirrors or translates another part, and a `sample` is a fixture or an example.
Role = Literal["shipped", "project", "installed", "copy", "sample"]
ROLES: tuple[Role, ...] = get_args(Role)
# The types of part that texts call by name, and the folders that hold them.
NAMED_TYPES = ("skill", "agent", "command")
NAMED_FOLDERS = ("skills", "agents", "commands")


class PartType(NamedTuple):
    """`plural` is also the folder that holds such parts, and the word in their ids and addresses."""

    name: str
    plural: str
    # What a sentence calls one, and the key under which a plugin's manifest lists them.
    noun: str
    manifest_key: str
    # Whether all that lies in the folder of its file is bundled with it.
    owns_folder: bool = False
    # Whether its frontmatter gives its name, which must then be its own in the kit.
    states_name: bool = False
    # Whether it is defined by a value in a file of settings, and has no text of its own.
    in_settings: bool = False


PART_TYPES = {
    each.name: each
    for each in (
        PartType("skill", "skills", "skill", "skills", owns_folder=True, states_name=True),
        PartType("agent", "agents", "agent", "agents", states_name=True),
        PartType("command", "commands", "command", "commands"),
        PartType("hook", "hooks", "hook", "hooks", in_settings=True),
        PartType("mcp", "mcp", "MCP server", "mcpServers", in_settings=True),
        PartType("instructions", "instructions", "instruction file", "rules"),
    )
}
# In a skill, these hold its own files: a SKILL.md there is no skill.
RESOURCE_FOLDERS = frozenset(
    {"references", "assets", "templates", "examples", "scripts", "tests", "fixtures"}
)


class Facts(NamedTuple):
    """All that is kept of a hook's or server's settings, as the rest may be secret."""

    event: str | None = None
    matchers: tuple[str, ...] = ()
    # Of a hook's handlers, such as `command` and `prompt`.
    types: tuple[str, ...] = ()
    # `stdio`, `http`, `sse` or `ws`.
    transport: str | None = None
    # Differs whenever the settings do. It is only compared, and never shown.
    digest: int = 0
    # How many handlers a hook has.
    handlers: int = 0


class NamedFile(NamedTuple):
    """A file under the root, and the place in a hook, a server or their script that names it."""

    target: str
    path: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Part:
    """A skill, agent, command, hook, server or instruction file.

    An inherited one keeps its parent's document. That of a hook, a server or a workflow's script has no
    text. Several hooks and servers may have one path, also that of the skill whose frontmatter defines them.
    """

    type: str
    id: str
    name: str
    kit_id: str
    document: Document = field(repr=False, hash=False)  # A workspace replaces it after an edit.
    # What it is called on disk: a skill's folder, or another part's file without its ending.
    folder_name: str
    # Its name without a prefix that its kit uses.
    slug: str
    description: str | None = field(default=None, hash=False)  # And this.
    inherited_from: str | None = None
    category: str | None = None
    tags: tuple[str, ...] = ()
    runtime_support: tuple[str, ...] = ()
    # None if it declares no tools, and so inherits all.
    tools: tuple[str, ...] | None = None
    model: str | None = None
    # Further names by which it can be referred to, such as `git:commit` for `commands/git/commit.md`.
    aliases: tuple[str, ...] = ()
    # Where in its file a hook or server is defined.
    line: int = 1
    # What a user types to run it, if that is known.
    invocation: str | None = None
    user_invocable: bool = False
    model_invocable: bool = False
    # The ID of the runtime whose own layout holds its file, and the plugin as part of which it is loaded.
    runtime: str | None = None
    plugin: str | None = None
    # Each way in which a runtime loads it, or one of its copies.
    loads: tuple[Load, ...] = field(default=(), repr=False)
    # Where a kit holds copies for several runtimes or languages, its own copy's folder, such as `.claude`.
    # It is empty for the copy in the kit's own folder, and `.` for one in the root above that.
    variant: str = ""
    role: Role = "shipped"
    # The paths of its copies. A copy has the path of its `original`, unless it has outlived that.
    copies: tuple[str, ...] = ()
    original: str | None = None
    facts: Facts | None = None
    named_files: tuple[NamedFile, ...] = ()

    @property
    def loaded_by(self) -> list[str]:
        """The IDs of the runtimes that load it."""
        return sorted({load.runtime for load in self.loads})

    def load_in(self, runtime: str) -> Load | None:
        """How one runtime loads it: from a plugin, where there is a choice."""
        return next((load for load in self.loads if load.runtime == runtime), None)

    @property
    def source_path(self) -> str:
        """The file that defines it."""
        return self.document.path

    @property
    def folder(self) -> str:
        """The folder of that file; empty if that is the root."""
        return self.document.path.rpartition("/")[0]

    @property
    def flat_names(self) -> set[str]:
        """`git-commit` for the command `git:commit`: after `/` or `$`, its name where no colon is allowed."""
        names = (self.name, *self.aliases) if self.type == "command" else ()
        return {name.replace(":", "-") for name in names if ":" in name}

    @property
    def owns_folder(self) -> bool:
        """Whether the other files in its folder are bundled with it."""
        return self.type in PART_TYPES and PART_TYPES[self.type].owns_folder


# These two are public names that programs test with `isinstance`. Our own code reads `type`.
class Skill(Part):
    """A part of type `skill`: a folder with a SKILL.md."""


class Agent(Part):
    """A part of type `agent`: a file in `agents/`."""


PART_CLASSES: dict[str, type[Part]] = {"skill": Skill, "agent": Agent}
