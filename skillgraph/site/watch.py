"""Noticing the edits that call for a new build."""

import contextlib
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from skillgraph.errors import SkillgraphError
from skillgraph.files.cache import cache_folder, stamp
from skillgraph.files.gate import project_of
from skillgraph.files.real_paths import RealPaths
from skillgraph.files.site_folder import STAGING_PREFIX
from skillgraph.files.walk import SKIPPED_FOLDERS, is_inside
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import CONFIG_NAME
from skillgraph.site.theme import extra_styles

# How often the settings are looked at, and how long a burst of edits must have paused to be over.
_POLL_MILLISECONDS, _PAUSE_MILLISECONDS = 100, 25
# Locks, backups and autosaves. Vim tries a folder by writing a file named 4913.
_EDITORS_FILE = re.compile(
    r"\.#.*|#.*#|\.~lock\..*|~\$.*|.*(?:~|\.sw[opx]|\.tmp(?:\.\d[\d.a-f]*)?)|4913|\.DS_Store"
)


class Watcher:
    """Watches a root, and the other files on which its site rests wherever they are."""

    def __init__(self, output: Path) -> None:
        self._ours = (str(output.resolve()), str(cache_folder().resolve()))
        self._style_files: list[Path] = []
        self._files: tuple[str, ...] | None = None
        self._made_at = time.time()

    def follow(self, catalog: Catalog) -> None:
        """Take the root and the settings of the latest catalog. This comes before `edits`."""
        self._root = str(catalog.root)
        self._configs = [each.file for each in (catalog.config, *catalog.config.others)]
        if catalog.files is not self._files:
            self._around = [*_files_around(catalog)]
        self._files, self._site = catalog.files, catalog.config.site
        with contextlib.suppress(SkillgraphError):  # The build reports it.
            self._style_files = extra_styles(catalog).sources
        self._stamps = self._settings_stamps()

    def edits(self) -> Iterator[set[str]]:
        """The paths of each burst of edits. The first value comes once watching has begun, and is empty."""
        changes = watchfiles.watch(
            self._root,
            watch_filter=self._matters,
            step=_PAUSE_MILLISECONDS,
            rust_timeout=_POLL_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for number, changed in enumerate(changes):
            before, self._stamps = self._stamps, self._settings_stamps()
            if not number:
                yield set()
            if before != self._stamps or (not number and self._missed_an_edit()):
                yield {self._root}
            elif changed:
                yield {path for _, path in changed}

    def _missed_an_edit(self) -> bool:
        """Whether a file was saved while the root was first read, before watching began."""
        try:
            return any(os.stat(f"{self._root}/{path}").st_mtime > self._made_at for path in self._files or ())
        except OSError:
            return True

    def _matters(self, _: object, path: str) -> bool:
        parts = path[len(self._root) :].split(os.sep)
        if any(is_inside(path, folder) or is_inside(folder, path) for folder in self._ours):
            return False
        is_scratch = _EDITORS_FILE.fullmatch(parts[-1]) or STAGING_PREFIX in path
        return not is_scratch and SKIPPED_FOLDERS.isdisjoint(parts)

    def _settings_stamps(self) -> dict[Path, str]:
        # They are few, and editors replace files, which loses a watch on a single one: so these are polled.
        site = self._site
        templates = site.templates.rglob("*") if site.templates else ()
        return {
            file: stamp(file)
            for file in (
                Path(CONFIG_NAME),
                *self._configs,
                *self._around,
                site.logo,
                *site.extra_css,
                *site.usage,
                *self._style_files,
                *templates,
            )
            if file
        }


def _files_around(catalog: Catalog) -> Iterator[Path]:
    """Those outside the root that say what may be published, or that links bring in. They need not exist."""
    root, top = catalog.root, project_of(catalog.root)
    for folder in (each for each in root.parents if each.is_relative_to(top)):
        yield from (folder / ".gitignore", folder / CONFIG_NAME)
    yield from (top / ".git/info/exclude", top / ".git/config")
    real = RealPaths()
    targets = (real[os.path.join(root, path)] for path in (() if catalog.is_plain_tree else catalog.files))
    yield from (Path(each) for each in targets if not is_inside(each, str(root)))
