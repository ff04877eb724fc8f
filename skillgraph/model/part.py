"""The things that a kit is made of. One class serves them all, and its `type` says which it is."""

from dataclasses import dataclass, field
from typing import NamedTuple

from skillgraph.model.document import Document


class PartType(NamedTuple):
    """`plural` is also the folder that holds such parts, and the word in their ids and addresses."""

    name: str
    plural: str
    # Whether all that lies in the folder of its file is bundled with it.
    owns_folder: bool = False
    # Whether its frontmatter gives its name, which must then be its own in the kit.
    states_name: bool = False


PART_TYPES = {
    each.name: each
    for each in (
        PartType("skill", "skills", owns_folder=True, states_name=True),
        PartType("agent", "agents", states_name=True),
        PartType("command", "commands"),
    )
}


@dataclass(frozen=True, kw_only=True)
class Part:
    """A skill, agent or command. An inherited one keeps its parent's document."""

    type: str
    id: str
    name: str
    kit_id: str
    document: Document = field(repr=False)
    # What it is called on disk: a skill's folder, or another part's file without its ending.
    folder_name: str
    # Its name without a prefix that its kit uses.
    slug: str
    description: str | None = None
    inherited_from: str | None = None
    category: str | None = None
    tags: tuple[str, ...] = ()
    runtime_support: tuple[str, ...] = ()
    # None if it declares no tools, and so inherits all.
    tools: tuple[str, ...] | None = None
    model: str | None = None

    @property
    def source_path(self) -> str:
        """The file that defines it."""
        return self.document.path

    @property
    def folder(self) -> str:
        """The folder of that file; empty if that is the root."""
        return self.document.path.rpartition("/")[0]

    @property
    def owns_folder(self) -> bool:
        """Whether the other files in its folder are bundled with it."""
        return PART_TYPES[self.type].owns_folder


# These two are public names that programs test with `isinstance`. Our own code reads `type`.
class Skill(Part):
    """A part of type `skill`: a folder with a SKILL.md."""


class Agent(Part):
    """A part of type `agent`: a file in `agents/`."""


PART_CLASSES: dict[str, type[Part]] = {"skill": Skill, "agent": Agent}
