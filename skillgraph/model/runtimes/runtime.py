"""What skillgraph knows of a program that loads skills."""

from typing import NamedTuple


class Runtime(NamedTuple):
    """One runtime's layout and built-ins. A project is the folder that holds one of its `folders`."""

    id: str
    title: str
    # The hidden folders in which a project keeps its own parts.
    folders: tuple[str, ...]
    # From the folder of a plugin, and of a marketplace.
    manifests: tuple[str, ...] = ()
    marketplaces: tuple[str, ...] = ()
    # In lower case, and separated by white space.
    built_in_commands: str = ""
    built_in_skills: str = ""
    built_in_agents: str = ""
