"""What resolving a path needs to know of the disk."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import cast

from skillgraph.files.gate import is_hidden, repository_top
from skillgraph.files.real_paths import RealPaths
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import normalised, relative_to

# What the disk has answered: by folder and folded name its spellings, and by folder its true place.
Sights = dict[tuple[str, str] | str, list[str] | str | None]


class Listing:
    """The files under a root, and the folders around it as they are asked for.

    Paths count from the root, and may leave it with `..`. `list_folder` stands in for the disk.
    """

    def __init__(self, catalog: Catalog, list_folder: Callable[[str], list[str]] | None = None) -> None:
        self._list_folder = list_folder or self._list_on_disk
        self._catalog = catalog
        self._root = catalog.root
        self._files = catalog.files
        self.sights: Sights = {}
        # Those of the first `_sights_sorted` that are above the root.
        self._above: Sights = {}
        self._sights_sorted = 0
        self._real = RealPaths()
        self._sources: dict[str, list[str]] = {}
        self._entries: dict[str, dict[str, list[str]]] = {}

    @cached_property
    def _known(self) -> frozenset[str]:
        folders = {""}
        for path in self._files:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        return frozenset(folders.union(self._files))

    @cached_property
    def top(self) -> str:
        """The top of the repository, or the root itself if there is none."""
        top = repository_top(self._root) or self._root
        return "/".join([".."] * (len(self._root.parts) - len(top.parts)))

    def spelling(self, path: str) -> str | None:
        """A normalised path from the root in the letter case that it has on disk. None if nothing is there.

        Folders are listed, not asked, because macOS and Windows answer yes to any letter case. That also
        finds what the walk leaves out: excluded files, empty folders, and all that is above the root.
        """
        # Most paths start in a folder that the walk knows.
        found, parts = path, list[str]()
        while found not in self._known:
            found, _, last = found.rpartition("/")
            parts.append(last)
        for part in reversed(parts):
            if part != "..":
                names = self._spellings(found, _folded(part))
                if not names:
                    return None
                # macOS stores accents decomposed, which is no fault of the author's.
                if part not in names and _composed(part) not in map(_composed, names):
                    part = names[0]
            found = f"{found}/{part}" if found else part
        return found

    def behind_links(self, folder: str, written: str) -> str | None:
        """Where a relative path leads from the true place of a folder that a symbolic link reaches."""
        place = self._true_place(folder)
        return None if place is None else normalised(place, written)

    def named(self, file_name: str) -> list[str]:
        """The files under the root with this name, in any letter case."""
        return self._by_name.get(_folded(file_name), [])

    def names_in(self, folder: str) -> list[str]:
        """What a folder holds, but nothing hidden, excluded or outside the root: it may be published."""
        if folder not in self._sources:
            names = (name for names in self._names_in(folder).values() for name in names)
            self._sources[folder] = [name for name in names if self._is_source(normalised(folder, name))]
        return self._sources[folder]

    def still_sees(self, sights: Sights) -> bool:
        """Whether the disk answers as it did to another listing of the same files."""
        return all(
            seen == (self._true_place(asked) if isinstance(asked, str) else self._spellings(*asked))
            for asked, seen in sights.items()
        )

    def has_changed_above(self) -> bool:
        """Whether a folder above the root would now answer otherwise."""
        new = [
            *islice(self.sights.items(), self._sights_sorted, None)
        ]  # A build's thread may be adding more.
        self._sights_sorted += len(new)
        self._above |= {at: each for at, each in new if isinstance(at, tuple) and at[0].startswith("..")}
        return bool(self._above) and not Listing(self._catalog).still_sees(self._above)

    def _spellings(self, folder: str, folded: str) -> list[str] | None:
        names = self.sights[folder, folded] = self._names_in(folder).get(folded)
        return names

    def _true_place(self, folder: str) -> str | None:
        if folder not in self.sights:
            whole = os.path.join(self._root, folder) if folder else str(self._root)
            real = self._real[whole]
            is_linked = real != whole and real != str(Path(whole)) and Path(real).anchor == self._root.anchor
            self.sights[folder] = Path(os.path.relpath(real, self._root)).as_posix() if is_linked else None
        return cast("str | None", self.sights[folder])

    def _is_source(self, path: str) -> bool:
        # A skill may itself lie in a hidden folder, such as `skills/.curated`.
        skill = self._catalog.skill_folder_of(path + "/")
        return path in self._known and not is_hidden(relative_to(path + "/", skill or ""))

    def _list_on_disk(self, folder: str) -> list[str]:
        try:
            return os.listdir(f"{self._root}/{folder}")
        except (OSError, ValueError):
            return []

    def _names_in(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._entries:
            entries = self._entries[folder] = {}
            for name in sorted(self._list_folder(folder)):
                entries.setdefault(_folded(name), []).append(name)
        return self._entries[folder]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._files:
            by_name[_folded(path.rpartition("/")[2])].append(path)
        return by_name


def _composed(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def _folded(name: str) -> str:
    return _composed(name).lower()
