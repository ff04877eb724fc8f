"""Everything found under a root. Paths are relative to the root, with forward slashes."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from skillgraph.model.config import Config
from skillgraph.model.finding import Finding

KeyPath = tuple[str | int, ...]


def files_under(files: Sequence[str], folder: str) -> Sequence[str]:
    """Those of some sorted paths that lie in a folder, at any depth."""
    prefix = folder + "/" if folder else ""
    return files[bisect_left(files, prefix) : bisect_left(files, prefix + "\U0010ffff")]


@dataclass(frozen=True, eq=False)
class Document:
    """A Markdown file. Its frontmatter `fields` hold text, lists and mappings only."""

    path: str
    # Kept as UTF-8, because one emoji makes a str take four bytes for every character.
    utf8: bytes = field(repr=False)
    body_start: int = 0
    fields: Mapping[str, Any] = field(default_factory=dict)
    field_lines: Mapping[KeyPath, int] = field(default_factory=dict, repr=False)

    @property
    def text(self) -> str:
        """The whole file, with `\\n` line ends. The body starts at offset `body_start`."""
        return self.utf8.decode()

    @property
    def body(self) -> str:
        """The text after the frontmatter."""
        return self.text[self.body_start :]

    def line_of(self, *keys: str | int) -> int:
        """The line of a frontmatter field, or of its nearest parent that exists."""
        while keys and keys not in self.field_lines:
            keys = keys[:-1]
        return self.field_lines.get(keys, 1)


@dataclass(frozen=True, kw_only=True)
class Kit:
    """A group of skills. `ancestors` are the kits it inherits from, nearest first."""

    id: str
    path: str
    manifest: str | None = None
    is_plugin: bool = False
    description: str | None = None
    version: str | None = None
    ancestors: tuple[str, ...] = ()
    internal: bool = False
    prefixes: tuple[str, ...] = ()
    runtime_support: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Member:
    """What skills, agents and commands share. An inherited one keeps its parent's document."""

    id: str
    name: str
    kit_id: str
    document: Document = field(repr=False)
    description: str | None = None
    inherited_from: str | None = None

    @property
    def source_path(self) -> str:
        """The Markdown file that defines it."""
        return self.document.path


@dataclass(frozen=True, kw_only=True)
class Skill(Member):
    """A folder with a SKILL.md. `slug` is its name without a prefix that its kit uses."""

    folder_name: str
    slug: str
    category: str | None = None
    tags: tuple[str, ...] = ()
    runtime_support: tuple[str, ...] = ()

    @property
    def folder(self) -> str:
        """The path of its folder; empty if that is the root."""
        return self.document.path.rpartition("/")[0]


@dataclass(frozen=True, kw_only=True)
class Agent(Member):
    """A file in `agents/`. `tools` is None if it declares none, and so inherits all."""

    tools: tuple[str, ...] | None = None
    model: str | None = None


class Command(Member):
    """A file in `commands/`: a valid target of a reference, but never a node."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Catalog:
    """The kits under a root, and what went wrong in reading them.

    `skills` and `agents` are the graph's nodes. `unlisted` holds those that exist but are no nodes: an
    internal kit's own, and ones that a manifest does not export. `files` is every file seen, sorted.
    """

    root: Path
    name: str
    config: Config
    kits: tuple[Kit, ...] = ()
    skills: tuple[Skill, ...] = ()
    agents: tuple[Agent, ...] = ()
    commands: tuple[Command, ...] = ()
    unlisted: tuple[Member, ...] = ()
    files: tuple[str, ...] = field(default=(), repr=False)
    findings: tuple[Finding, ...] = ()

    def files_of(self, skill: Skill) -> list[str]:
        """The files bundled with a skill: all in its folder but its SKILL.md and skills nested in it."""
        return [
            path
            for path in files_under(self.files, skill.folder)
            if path != skill.source_path and self.skill_folder_of(path) == skill.folder
        ]

    def skill_folder_of(self, path: str) -> str | None:
        """The folder of the nearest skill that holds a path."""
        while path:
            path = path.rpartition("/")[0]
            if path in self._skill_folders:
                return path
        return None

    @cached_property
    def _skill_folders(self) -> frozenset[str]:
        return frozenset(each.folder for each in (*self.skills, *self.unlisted) if isinstance(each, Skill))
