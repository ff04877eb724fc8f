"""Loading what is under a root."""

import os
from pathlib import Path

from skillgraph.api import PathLike
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import Config
from skillgraph.read.config import locate, read_config
from skillgraph.read.kits.catalog import read_catalog
from skillgraph.read.kits.manifests import KIT_FILES, PLUGIN_FOLDERS
from skillgraph.read.kits.ownership import RUNTIME_FOLDERS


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
    if root is not None:
        return load_catalog(root)
    path = Path(os.path.abspath(file))
    folder = path if path.is_dir() else path.parent
    for candidate in (folder, *folder.parents):
        if any((candidate / name).is_file() for name in KIT_FILES):
            catalog = load_catalog(candidate)
            # The kits that it extends are its neighbours.
            orphaned = any(finding.code == "kit-missing-parent" for finding in catalog.findings)
            return load_catalog(candidate.parent) if orphaned else catalog
        if any((candidate / name).is_dir() for name in PLUGIN_FOLDERS) or _holds_skills(candidate):
            return load_catalog(candidate)
        if (candidate / ".git").exists():
            break
    return load_catalog(folder)


def _holds_skills(folder: Path) -> bool:
    # A home folder has `.claude/skills` too, but there the kit is `.claude` alone: the rest is far too much.
    home = Path(os.path.expanduser("~"))
    if folder in (home, folder.parent) or (folder.name in RUNTIME_FOLDERS and folder.parent != home):
        return False
    return any((folder / name / "skills").is_dir() for name in ("", *RUNTIME_FOLDERS))
