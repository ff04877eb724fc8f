"""The text files of the repository around a root, which may name its parts though they belong to none."""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.excludes import Excludes
from skillgraph.files.git import Repository
from skillgraph.files.text import text_unless_binary
from skillgraph.files.walk import SITE_MARKER, SKIPPED_FOLDERS
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.paths import last_part, parent, upwards


def tracked_files(catalog: Catalog) -> list[str]:
    """All that git tracks, and the root's new files that it does not ignore. Without git, the root's files.

    Paths count from the root, so some start with `../`. What the config excludes is left out, and so are
    built sites, submodules, symbolic links and all that is behind one.
    """
    root, paths = catalog.root, _known_to_git(catalog.root) or catalog.files
    is_excluded = Excludes(root, catalog.config)
    sites = {parent(path) for path in paths if last_part(path) == SITE_MARKER} - {""}

    @cache
    def is_searched(folder: str) -> bool:
        whole = os.path.abspath(root / folder)
        is_source = SKIPPED_FOLDERS.isdisjoint(folder.split("/")) and sites.isdisjoint(upwards(folder))
        return is_source and os.path.realpath(whole) == whole

    return sorted(
        path
        for path in set(paths)
        if is_searched(parent(path))
        and not is_excluded(path)
        and os.path.isfile(file := os.path.join(root, path))
        and not os.path.islink(file)
    )


def tracked_links(catalog: Catalog) -> list[str]:
    """The symbolic links that git tracks, and those under the root."""
    paths = {*_known_to_git(catalog.root), *(each for path in catalog.files for each in upwards(path))}
    return sorted(path for path in paths if path and os.path.islink(catalog.root / path))


def texts_with(
    root: Path, paths: Iterable[str], words: Collection[str], unread: list[Finding] | None = None
) -> Iterator[tuple[str, str]]:
    """The path and text of each text file that has any of some words, in any letter case.

    `unread` gets a finding for each that could not be searched.
    """
    lowered = {word.lower() for word in words}
    for path in paths if words else ():
        text = text_unless_binary(root / path, path, [] if unread is None else unread)
        if any(map(text.lower().__contains__, lowered)):
            yield path, text


def _known_to_git(root: Path) -> list[str]:
    """Nothing if git knows no file under the root: there is no repository, or it ignores the root."""
    try:
        repository = Repository(root)
        prefix = root.relative_to(repository.top).as_posix()
        paths = [posixpath.relpath(f"/{path}", f"/{prefix}") for path in repository.files(prefix)]
    except (SkillgraphError, ValueError):
        return []
    return [] if all(path.startswith("../") for path in paths) else paths
