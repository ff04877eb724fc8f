"""The file that a dead path may have meant."""

import posixpath
from collections.abc import Iterable

from skillgraph.analysis.survey import Source, Survey
from skillgraph.model.path_mention import PathMention
from skillgraph.model.paths import last_part, normalised, parent, relative_to
from skillgraph.wording import nearest

# Finding a near name costs time for every known one, so a root full of faults gets only so many.
MOST_COMPARED = 20_000
_SLIP = 0.8


def slip_for(word: str, known: Iterable[str]) -> str | None:
    """The nearest known word, if it is very near. Files and headings share long parts by habit."""
    from difflib import SequenceMatcher

    for near in nearest(word, known):
        if near in word or word in near or SequenceMatcher(None, word.lower(), near.lower()).ratio() >= _SLIP:
            return near
    return None


class Adviser:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._compared = 0
        self._near: dict[str, str | None] = {}
        self._by_name: dict[str, dict[str, list[str]]] = {}

    def file_meant(self, source: Source, path: str) -> str | None:
        """The one file of that name in the same skill, else a near name where the path breaks off."""
        meant = self._namesake(source, last_part(path)) or self._near_path(path)
        return None if meant == source.path else meant

    def _namesake(self, source: Source, name: str) -> str | None:
        skill = source.owners[0]
        if skill.type != "skill" or name == "SKILL.md":
            return None
        if skill.folder not in self._by_name:
            files = self._by_name[skill.folder] = {}
            for each in self.survey.catalog.files_of(skill):
                files.setdefault(last_part(each).lower(), []).append(each)
        namesakes = self._by_name[skill.folder].get(name.lower(), [])
        return namesakes[0] if len(namesakes) == 1 else None

    def _near_path(self, path: str) -> str | None:
        if path not in self._near and self._compared <= MOST_COMPARED:
            listing, folder = self.survey.listing, parent(path)
            while folder and listing.spelling(folder) is None:
                folder = parent(folder)
            name, _, rest = relative_to(path, folder).partition("/")
            stem, ending = posixpath.splitext(name)
            names = listing.names_in(folder)
            self._compared += len(names)
            near = slip_for(stem, [each.removesuffix(ending) for each in names if each.endswith(ending)])
            self._near[path] = (
                listing.spelling(normalised(folder, f"{near}{ending}/{rest}")) if near else None
            )
        return self._near.get(path)

    def respelt(self, source: Source, mention: PathMention, path: str) -> str:
        """Advice to write a path from the folder that the mention counts from."""
        owner, start, lead = source.owners[0], parent(source.path), ""
        if mention.variable:
            lead = mention.written.removesuffix(mention.path)
        if mention.variable == "CLAUDE_PLUGIN_ROOT":
            start = next(kit.path for kit in self.survey.catalog.kits if kit.id == owner.kit_id)
        elif mention.form != "link" and owner.type == "skill" and not mention.path.startswith(".."):
            start = owner.folder
        above, found, _ = f"/{path}".rpartition(f"/{mention.path.partition('skills/')[0]}skills/")
        if mention.form in ("code", "bare") and "skills/" in mention.path and found:
            start = above.lstrip("/")
        # The path may start above the root, so both get a made-up place deep enough for that.
        depth = "/_" * (path.count("../") + 1)
        return f"Did you mean '{lead}{posixpath.relpath(f'{depth}/{path}', f'{depth}/{start}')}'?"
