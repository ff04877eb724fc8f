"""One reader for each type of part. To add a type, give it a row in `PART_TYPES` and a reader here."""

from collections.abc import Iterable
from typing import Protocol

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts import agents, commands, hooks, instructions, servers, skills
from skillgraph.catalog.parts.definition import Definition


class Reader(Protocol):
    """A module that knows one type of part."""

    def find(self, layout: Layout, offered: Iterable[str]) -> Iterable[str]:
        """The parts among the files that runtimes are `offered`, and others where such are usually kept."""

    def find_listed(self, layout: Layout, path: str) -> list[str]:
        """The files that a manifest means by a path."""

    def read(self, layout: Layout, file: PartFile) -> Iterable[Definition]:
        """The parts in one file. Faults go to the layout's findings."""


READERS: dict[str, Reader] = {
    "skill": skills,
    "agent": agents,
    "command": commands,
    "hook": hooks,
    "mcp": servers,
    "instructions": instructions,
}
