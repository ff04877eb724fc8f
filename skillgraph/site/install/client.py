"""The command of `npx skills`, which serves many runtimes but installs only skills."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from shlex import quote

from skillgraph.model import paths
from skillgraph.model.part import Part
from skillgraph.model.repository import PLACEHOLDER
from skillgraph.runtimes import DEFAULT_RUNTIME, SKILLS_CLIENT, SKILLS_CLIENT_LOOKS_IN
from skillgraph.site.content import Content
from skillgraph.site.install.way import MOST_NEEDED, MOST_OF_A_KIT, Way, coverage
from skillgraph.site.well_known import WellKnown, fault_for_client

CLIENT_TITLE = "Any agent"


class SkillsClient:
    """It installs from the site if that serves the skills, and otherwise from the repository."""

    def __init__(
        self, content: Content, well_known: WellKnown, files_of: Callable[[Part], list[str]]
    ) -> None:
        self._content, self._well_known, self._files_of = content, well_known, files_of
        self._repository = content.repository or PLACEHOLDER
        self._files, self._uses, self._has_top_skill, self._stops_early = content.index.memory.value(
            SkillsClient, self._repository, self._survey
        )

    def _survey(self) -> tuple[list[str], Counter[str], bool, bool]:
        catalog = self._content.catalog
        skills = {
            part.source_path: part for part in (*catalog.unlisted, *catalog.parts) if part.type == "skill"
        }
        files = (path for path in catalog.files if path.endswith("SKILL.md"))
        folders = {self._repository.path_to(paths.parent(path)) for path in files}
        self._has_top_skill = "" in folders
        stops_early = any(re.fullmatch(SKILLS_CLIENT_LOOKS_IN, each) for each in folders) or any(
            map(self._is_found_early, catalog.skills)
        )
        uses = Counter(skill.name.lower() for skill in skills.values())
        return sorted(skills), uses, self._has_top_skill, stops_early

    def takes(self, part: Part) -> bool:
        if part.type != "skill" or part.role == "installed":
            return False
        if self._well_known.url:
            return part.source_path in self._well_known.names
        return not fault_for_client(self._content, part) and not part.name.startswith("-")

    def way(self, parts: Sequence[Part], *, is_kit: bool) -> Way | None:
        skills = [*filter(self.takes, parts)]
        if not skills:
            return None
        is_all = is_kit and self._content.only_kit is not None and not self._content.kit
        if url := self._well_known.url:
            names = [self._well_known.names[skill.source_path] for skill in skills]
            sources = {url: [] if is_all else names}
        else:
            sources = self._in_repository(skills, is_kit, is_all)
        is_deep = self._stops_early and not all(map(self._is_found_early, skills))
        folders = {skill.folder for skill in skills}
        named = dict.fromkeys(path for skill in skills for path in self._files_of(skill))
        left = [path for path in named if folders.isdisjoint(paths.upwards(path))]
        steps, note = [], coverage(skills, parts, left, is_kit=is_kit)
        for source, names in sources.items():
            if len(names) > MOST_NEEDED + 1:
                names, note = [], f"Choose its skills from the list that this shows. {note}".strip()
            flags = [f"--skill {quote(name)}" for name in names]
            flags += ["--full-depth"] * (is_deep and source == self._repository.address)
            steps.append(" ".join([SKILLS_CLIENT.format(source=quote(source)), *flags]))
        return Way(CLIENT_TITLE, tuple(steps), note)

    def _in_repository(self, skills: list[Part], is_kit: bool, is_all: bool) -> dict[str, list[str]]:
        """The names to ask each source for. On GitHub a folder is a source, which tells namesakes apart."""
        repository = self._repository

        def source(folder: str) -> str:
            return f"{repository.address}/{repository.path_to(folder)}".rstrip("/")

        if is_all:
            return {repository.address: []}
        shared = [each for each in skills if repository.is_on_github and self._uses[each.name.lower()] > 1]
        if is_kit and repository.is_on_github and (shared or len(skills) > MOST_OF_A_KIT):
            folder = paths.parent(skills[0].folder)
            if {*paths.files_under(self._files, folder)} == {skill.source_path for skill in skills}:
                return {source(folder): []}
        by_folder = {skill.id: source(skill.folder) for skill in shared[:MOST_NEEDED]}
        names = [skill.name for skill in skills if skill.id not in by_folder]
        return {each: [] for each in by_folder.values()} | ({repository.address: names} if names else {})

    def _is_found_early(self, skill: Part) -> bool:
        """Whether the client finds a skill before it searches the whole repository."""
        if self._has_top_skill:
            return not self._repository.path_to(skill.folder)
        load = skill.load_in(DEFAULT_RUNTIME.id)
        listed_in = load and load.package and load.package.marketplace_path
        is_listed = listed_in and self._repository.path_to(listed_in) in DEFAULT_RUNTIME.marketplaces
        return bool(is_listed or re.fullmatch(SKILLS_CLIENT_LOOKS_IN, self._repository.path_to(skill.folder)))
