"""Copying parts from a clone into a project, with the files that their paths need."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from shlex import quote

from skillgraph.model import paths
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.repository import PLACEHOLDER
from skillgraph.resolve.found_paths import found_paths
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.runtimes import project_pattern
from skillgraph.runtimes.loader import place_of
from skillgraph.runtimes.runtime import Runtime
from skillgraph.site.content import Content
from skillgraph.site.install.way import MOST_NEEDED, MOST_OF_A_KIT, Way, coverage


def fits(part: Part, runtime: Runtime) -> bool:
    """A skill is the same for every runtime, unless its kit has a copy for each. Other parts are not."""
    if part.type == "skill" and not part.variant:
        return True
    if part.plugin and part.runtime != runtime.id:
        ending = part.source_path.rpartition(".")[2]
        return any(each.endswith(ending) for each in runtime.plugin_files.get(part.type, ()))
    return part.runtime == runtime.id if part.runtime else not part.variant


def place_in(runtime: Runtime, part: Part) -> str:
    """Where a part goes in the runtime's folder for its type. A subfolder may be part of its name."""
    source = part.folder if part.owns_folder else part.source_path
    *found, inside = re.split(f"/(?:{PART_TYPES[part.type].plural}|{part.type})/", f"/{source}")
    is_deep = place_of(runtime.project_files.get(part.type, ("",))[0])[2]
    return inside if found and is_deep and not part.owns_folder else paths.last_part(source)


class Copying:
    """The commands that give a project its own copy of some parts."""

    def __init__(self, content: Content, files_of: Callable[[Part], list[str]]) -> None:
        self._content, self._files_of = content, files_of
        self._repository = content.repository or PLACEHOLDER
        self.clone = f"git clone {quote(self._repository.url)}"

    def in_clone(self, path: str) -> str:
        return f"{self._repository.name}/{self._repository.path_to(path)}".rstrip("/")

    def way(self, runtime: Runtime, parts: Sequence[Part], *, is_kit: bool) -> Way | None:
        """Those of the parts that the runtime can load. Unless they are a kit's, it must load the first."""
        taken = [p for p in parts if fits(p, runtime) and runtime.copy_folder(p.type, p.source_path)]
        if not taken or not (is_kit or taken[0] is parts[0]):
            return None
        # What a kit inherits is copied first, so that its own parts replace those of the same name.
        places = {
            part.folder if part.owns_folder else part.source_path: (
                f"{runtime.copy_folder(part.type, part.source_path)}/{place_in(runtime, part)}"
            )
            for part in sorted(taken, key=lambda part: is_kit and part.inherited_from is None)
        }
        extras = self._extras(runtime, taken, places, is_kit)
        named = dict.fromkeys(path for part in taken for path in self._files_of(part))
        brought = {*places, *(source for source, _ in extras)}
        left = [path for path in named if brought.isdisjoint(paths.upwards(path))]
        note = coverage(taken, parts, left, is_kit=is_kit)
        is_skills = len(taken) <= MOST_OF_A_KIT and all(part.type == "skill" for part in taken)
        if runtime.install_skill and is_skills and not extras:
            url = quote(self._repository.url)
            folders = (quote(self._repository.path_to(part.folder) or ".") for part in taken)
            steps = (each.format(url=url, folder=it) for it in folders for each in runtime.install_skill)
            return Way(runtime.title, tuple(steps), note)
        # The other files never replace one of the visitor's own.
        copies = (*self._commands(places.items(), "-R", is_kit), *self._commands(extras, "-Rn", False))
        note = f"Run this in your project, then delete the clone. {note}".strip()
        return Way(runtime.title, (self.clone, *copies), note)

    def _commands(self, places: Collection[tuple[str, str]], flags: str, is_kit: bool) -> Iterator[str]:
        sources: dict[str, list[str]] = defaultdict(list)
        for source, place in places:
            sources[paths.parent(place)].append(source)
        for folder, files in sources.items():
            whole = self._filled_by(files) if is_kit and len(files) > MOST_OF_A_KIT else ()
            words = (
                f"{quote(self.in_clone(paths.parent(each)))}/*"
                if each in whole
                else quote(self.in_clone(each))
                for each in files
            )
            to = quote(f"./{folder}" if folder.startswith("-") else folder)
            yield f"mkdir -p {to} && cp {flags} {' '.join(dict.fromkeys(words))} {to}/"

    def _extras(
        self, runtime: Runtime, taken: Sequence[Part], places: dict[str, str], is_kit: bool
    ) -> list[tuple[str, str]]:
        """Each other file that the parts name, and where it must be for the path to it to work."""
        index, found = self._content.index, dict[tuple[str, str], None]()

        def place_of_file(path: str) -> str | None:
            holder = next((each for each in paths.upwards(path) if each in places), None)
            if holder is None:
                return None
            return places[holder] if holder == path else f"{places[holder]}/{paths.relative_to(path, holder)}"

        pending = [(file, place_of_file(file.path)) for part in taken for file in index.files_of(part)]
        for file, place in pending:
            for written, path, is_relative in self._paths_in(file) if place else ():
                if is_relative and paths.join(paths.parent(file.path), written) == path:
                    goal = paths.join(paths.parent(place or ""), written)
                elif written == path and path.partition("/")[0] in runtime.folders:
                    goal = path
                else:  # A path from the top, outside the runtime's folder, may mean the visitor's own file.
                    continue
                is_new = goal != place_of_file(path) and (path, goal) not in found
                if goal and is_new and _is_inert(goal) and len(found) < MOST_NEEDED * 10:
                    found[path, goal] = None
                    if further := index.files.get(path) or index.imported.get(path):
                        pending.append((further, goal))
        return [*dict.fromkeys(self._widened(runtime, *each, is_kit) for each in found)]

    def _paths_in(self, file: IndexedFile) -> Iterator[tuple[str, str, bool]]:
        """Each path to a file: as written, from the root, and whether it surely counts from its own file."""
        for each in found_paths(self._content.index, file):
            if each.is_exact and not each.qualifier and self._content.catalog.has_file(each.path):
                is_relative = each.form == "link" or each.name.startswith(("./", "../"))
                yield each.name, each.path, is_relative or each.mark == "attachment"

    def _widened(self, runtime: Runtime, source: str, goal: str, is_kit: bool) -> tuple[str, str]:
        """A SKILL.md comes with its folder. A project's kit brings such a folder as `.claude/docs` whole."""
        top = "/".join(source.split("/")[:2])
        if is_kit and source == goal and paths.parent(top) in runtime.folders:
            return top, top
        if paths.last_part(source) == "SKILL.md":
            folder, to = paths.parent(source), paths.parent(goal)
            return (folder, to) if paths.last_part(folder) == paths.last_part(to) else (source, goal)
        return source, goal

    def _filled_by(self, wanted: Collection[str]) -> set[str]:
        """Those that are most of their folder, so that a wildcard brings little else along."""
        found = set()
        for folder in {*map(paths.parent, wanted)}:
            own = [each for each in wanted if paths.parent(each) == folder]
            inside = paths.files_under(self._content.catalog.files, folder)
            entries = {paths.relative_to(each, folder).partition("/")[0] for each in inside}
            is_most = len(own) > 1 and len(own) * 2 > sum(not each.startswith(".") for each in entries)
            # In a skill that holds other skills, a wildcard would take its SKILL.md too.
            if is_most and "SKILL.md" not in entries:
                found.update(own)
        return found


def _is_inert(goal: str) -> bool:
    """Whether a file there would start nothing by itself, and stays out of the project's top folder."""
    runs = project_pattern("hook", goal) or project_pattern("mcp", goal)
    return "/" in goal and not runs and not goal.startswith((".github/workflows/", ".git/"))
