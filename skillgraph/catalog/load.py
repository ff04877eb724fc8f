"""The public functions that load a catalog, and the part of it that may be published."""

from pathlib import Path

from skillgraph.catalog.build import read_catalog, without_ignored
from skillgraph.catalog.roots import locate, root_around
from skillgraph.errors import SkillgraphError
from skillgraph.files.config import read_config
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import Config
from skillgraph.model.paths import PathLike
from skillgraph.wording import count


def load_config(file: PathLike) -> Config:
    """The settings in a skillgraph.toml. Raises SkillgraphError if any is wrong."""
    return read_config(Path(file))


def load_catalog(root: PathLike | None = None, *, config: Config | None = None) -> Catalog:
    """Every kit, skill and agent under a root. A bad file is one of its `findings`, not an exception.

    The root and the settings default as on the command line. Raises SkillgraphError if there is no root.
    """
    return read_catalog(*locate(None if root is None else Path(root), config))


def publishable(catalog: Catalog) -> Catalog:
    """What others may see of a catalog. Raises SkillgraphError if that cannot be told."""
    catalog = without_ignored(catalog)
    require_known_excludes(catalog)
    if doubts := [kit.doubt for kit in catalog.kits if kit.doubt]:
        message = "Nothing was written, as a fault in a kit.yaml may hide that a kit is internal."
        raise SkillgraphError("\n  ".join([message, *map(str, doubts)]), "bad_manifest")
    return catalog


def require_known_excludes(catalog: Catalog) -> None:
    """Raise if the catalog may hold files that were meant to be neither published nor changed."""
    if catalog.config_faults:
        message = (
            "Nothing was written, as a fault in a config or a lock file may hide what is to be left out. "
            "Mend it, or if it is only a sample, add it to the root's exclude."
        )
        raise SkillgraphError("\n  ".join([message, *catalog.config_faults]), "bad_config")


def left_out_notes(catalog: Catalog) -> list[str]:
    """For the user who writes a catalog out: what it lacks, and what it may hold by mistake."""
    files = count(catalog.ignored_files or 0, "file")
    note = f"Left out {files} that git ignores. To include such files, set site.include_ignored."
    return [
        *[note] * bool(catalog.ignored_files),
        *(
            f"warning: {path}: Left out, as it is linked from outside the project. To include it, copy it in."
            for path in catalog.foreign_files
        ),
        *(f"warning: {each}" for each in catalog.unmatched_excludes),
    ]


def catalog_for_file(file: PathLike, root: PathLike | None = None) -> Catalog:
    """What a file's names refer to: the given root, else the nearest kit above the file, else its folder."""
    return load_catalog(root_around(Path(file)) if root is None else root)
