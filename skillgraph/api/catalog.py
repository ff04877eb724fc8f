"""Loading what is under a root."""

from pathlib import Path

from skillgraph.api import PathLike
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import Config
from skillgraph.read.catalog import read_catalog
from skillgraph.read.config import read_config
from skillgraph.read.roots import locate, root_around


def load_config(file: PathLike) -> Config:
    """The settings in a skillgraph.toml. Raises SkillgraphError if any is wrong."""
    return read_config(Path(file))


def load_catalog(root: PathLike | None = None, *, config: Config | None = None) -> Catalog:
    """Every kit, skill and agent under a root. A bad file is one of its `findings`, not an exception.

    The root and the settings default as on the command line. Raises SkillgraphError if there is no root.
    """
    return read_catalog(*locate(None if root is None else Path(root), config))


def catalog_for_file(file: PathLike, root: PathLike | None = None) -> Catalog:
    """What a file's names refer to: the given root, else the nearest kit above the file, else its folder."""
    return load_catalog(root_around(Path(file)) if root is None else root)
