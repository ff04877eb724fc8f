"""Which file an author meant by a path that leads nowhere, and how to write it."""

import posixpath
import re
from bisect import bisect
from collections.abc import Iterable
from urllib.parse import quote, unquote

from skillgraph.model.paths import last_part, normalised, parent, relative_to
from skillgraph.model.reference import PathResolution, Reference
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.names import fold
from skillgraph.runtimes import SKILL_VARIABLES
from skillgraph.wording import nearest

# In a larger folder, a path is compared only with so many names around it in the alphabet.
_NEIGHBOURS = 1000
_SLIP = 80


def slip_for(word: str, known: Iterable[str]) -> str | None:
    """The nearest known word, if it is very near. Files and headings share long parts by habit."""
    from rapidfuzz.fuzz import ratio

    for near in nearest(word, known):
        if near in word or word in near or ratio(word.lower(), near.lower()) >= _SLIP:
            return near
    return None


class PathAdvice:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._near: dict[str, str | None] = {}
        self._by_name: dict[str, dict[str, list[str]]] = {}

    def file_meant(self, file: IndexedFile, path: str) -> str | None:
        """The one file of that name in the same skill, else a near name where the path breaks off."""
        meant = self._namesake(file, last_part(path)) or self._near_path(path)
        return None if meant == file.path else meant

    def first_missing(self, path: str) -> str:
        """The outermost folder of a path that does not exist, or else the path."""
        while (folder := parent(path)) and self.index.listing.spelling(folder) is None:
            path = folder
        return path

    def _namesake(self, file: IndexedFile, name: str) -> str | None:
        skill = file.owner
        if not skill.owns_folder or name == "SKILL.md":
            return None
        if skill.folder not in self._by_name:
            files = self._by_name[skill.folder] = {}
            for each in self.index.catalog.files_of(skill):
                files.setdefault(last_part(each).lower(), []).append(each)
        namesakes = self._by_name[skill.folder].get(name.lower(), [])
        return namesakes[0] if len(namesakes) == 1 else None

    def _near_path(self, path: str) -> str | None:
        if path not in self._near:
            listing, folder = self.index.listing, parent(path)
            while folder and listing.spelling(folder) is None:
                folder = parent(folder)
            name, _, rest = relative_to(path, folder).partition("/")
            stem, ending = posixpath.splitext(name)
            names = listing.names_in(folder)
            first = max(0, min(bisect(names, name) - _NEIGHBOURS // 2, len(names) - _NEIGHBOURS))
            names = names[first : first + _NEIGHBOURS]
            stems = [each.removesuffix(ending) for each in names if each.endswith(ending)]
            near = slip_for(stem, stems) if stems else None
            self._near[path] = (
                listing.spelling(normalised(folder, f"{near}{ending}/{rest}")) if near else None
            )
        return self._near.get(path)

    def mended(self, file: IndexedFile, reference: Reference, resolution: PathResolution) -> str | None:
        """A miscased or displaced path as it should be written. None if two files would fit."""
        status, path, _ = resolution
        if sum(each.lower() == path.lower() for each in self.index.listing.named(last_part(path))) > 1:
            return None
        is_link = reference.form == "link"
        written = re.split("[#?]", reference.written)[0].strip("<>") if is_link else reference.written

        def escaped(text: str) -> str:
            is_bare = is_link and not reference.written.startswith("<")
            return re.sub("[ ()%#?]", lambda match: quote(match[0]), text) if is_bare else text

        if status == "case":
            # Only the letters change, so a path keeps the folder that it counts from.
            steps = re.split(r"([/\\]+)", written)
            names = path.split("/")
            for index in range(len(steps) - 1, -1, -2):
                if names and fold(step := unquote(steps[index])) == fold(names[-1]):
                    name = names.pop()
                    steps[index] = steps[index] if step == name else escaped(name)
            right = "".join(steps)
        else:
            right = escaped(self.respelt(file, reference, path)) + "/" * written.endswith("/")
            right = "./" * (written.startswith("./") and not right.startswith("../")) + right
        return None if right == written else reference.written.replace(written, right, 1)

    def respelt(self, file: IndexedFile, reference: Reference, path: str) -> str:
        """A path as it would be written from the folder that the reference counts from."""
        owner, start, lead = file.owner, parent(file.path), ""
        if reference.qualifier:
            lead = reference.written.removesuffix(reference.name)
        if reference.qualifier and reference.qualifier not in SKILL_VARIABLES:
            start = self.index.catalog.kits_by_id[owner.kit_id].path
        elif reference.form != "link" and owner.owns_folder and not reference.name.startswith(".."):
            start = owner.folder
        above, found, _ = f"/{path}".rpartition(f"/{reference.name.partition('skills/')[0]}skills/")
        if reference.form in ("code", "bare") and "skills/" in reference.name and found:
            start = above.lstrip("/")
        # The path may start above the root, so both get a made-up place deep enough for that.
        depth = "/_" * (path.count("../") + 1)
        return lead + posixpath.relpath(f"{depth}/{path}", f"{depth}/{start}")
