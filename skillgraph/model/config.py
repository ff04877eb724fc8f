"""The settings of skillgraph.toml."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from skillgraph.model.part import Role
from skillgraph.model.reference import Kind
from skillgraph.model.repository import Repository

CONFIG_NAME = "skillgraph.toml"
# More frontmatter keys and labels, each with the kind of relation that it declares.
RelationsConfig = tuple[tuple[str, Kind], ...]


class ChainMember(NamedTuple):
    """A name in `workflow.chains`, `start` or `reject`, and its line in the config."""

    name: str
    line: int


@dataclass(frozen=True)
class WorkflowConfig:
    """Headings and labels that count beside `Workflow Position` and `Typically follows` / `precedes`."""

    headings: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    precedes: tuple[str, ...] = ()
    chains: tuple[tuple[ChainMember, ...], ...] = ()
    start: tuple[ChainMember, ...] = ()
    reject: tuple[tuple[ChainMember, ...], ...] = ()

    @property
    def members(self) -> list[ChainMember]:
        """Every place where these settings name a part."""
        return [each for names in (*self.chains, self.start, *self.reject) for each in names]


@dataclass(frozen=True)
class CheckConfig:
    """`severity` maps a rule's code to a severity or `off`; `ignore` maps a path glob to codes, or `*`."""

    severity: Mapping[str, str] = field(default_factory=dict)
    ignore: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class SiteConfig:
    """How the site presents itself."""

    title: str | None = None
    description: str | None = None
    base_url: str | None = None
    source_url: str | None = None
    language: str | None = None
    logo: Path | None = None
    extra_css: tuple[Path, ...] = ()
    templates: Path | None = None
    include_values: bool = False
    include_errors: bool = False
    include_ignored: bool = False
    pages: tuple[str, ...] = ()
    # Whether `pages` is not set at all, so that the guides that the README links to are published.
    publishes_guides: bool = True
    repository: Repository | None = None
    installable: bool = False
    # Whether the map opens with what is read from prose. With None, it does where little is declared.
    heuristic: bool | None = None
    usage: tuple[Path, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Config:
    """All settings. Paths are absolute; `file` is where they were read, if anywhere."""

    file: Path | None = None
    root: Path | None = None
    name: str | None = None
    exclude: tuple[str, ...] = ()
    external: tuple[str, ...] = ()
    allowed_tools: tuple[str, ...] | None = None
    # The characters that a kit's descriptions may take.
    listing_budget: int | None = None
    workflow: WorkflowConfig = WorkflowConfig()
    relations: RelationsConfig = ()
    # Path patterns, each with the role that it gives.
    roles: tuple[tuple[str, Role], ...] = ()
    check: CheckConfig = field(default_factory=CheckConfig)
    site: SiteConfig = SiteConfig()
    # The line of each pattern that `file` excludes.
    exclude_lines: Mapping[str, int] = field(default_factory=dict, repr=False)
    # The root that these settings were chosen for, and the other configs whose `exclude` holds there.
    located_root: Path | None = field(default=None, repr=False)
    others: tuple["Config", ...] = field(default=(), repr=False)

    @property
    def own_root(self) -> Path:
        """The root that a command reads when it is run beside `file`."""
        folder = self.file.parent if self.file else Path.cwd()
        return (self.root or (folder / "kits" if (folder / "kits").is_dir() else folder)).resolve()
