"""The commands that install a kit or a part, for each runtime that its layout supports."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from shlex import quote
from typing import NamedTuple

from skillgraph.graph.needs import files_named_by
from skillgraph.graph.parts import part_counts
from skillgraph.model import paths
from skillgraph.model.catalog import Kit
from skillgraph.model.document import as_text
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import upwards
from skillgraph.model.repository import PLACEHOLDER
from skillgraph.resolve.index import Index
from skillgraph.runtimes import DEFAULT_RUNTIME, RUNTIMES, SKILLS_CLIENT, SKILLS_CLIENT_LOOKS_IN
from skillgraph.runtimes.runtime import Runtime
from skillgraph.site.content import Content, grouped
from skillgraph.site.well_known import WellKnown, fault_for_client
from skillgraph.wording import count, listing

# A command names at most so many parts: of those that one part needs, and of a whole kit's.
MOST_NEEDED, MOST_OF_A_KIT = 24, 8

_MOST_OTHER_PLUGINS = 6
_CHOOSE_A_PLUGIN = "Put a plugin's name in place of PLUGIN."

_CLIENT_TITLE = "Any agent"


class Way(NamedTuple):
    """A tab of commands. `others` install the plugins that it needs; `invocation` is typed afterwards."""

    title: str
    steps: tuple[str, ...]
    note: str = ""
    others: tuple[str, ...] = ()
    invocation: str | None = None


class Coverage:
    """Says what a way that copies parts one by one brings, and what it cannot."""

    def __init__(self, index: Index) -> None:
        self._files_named_by = cache(lambda part: [*files_named_by(index, part)])

    def note(self, taken: Sequence[Part], parts: Sequence[Part], *, is_kit: bool) -> str:
        """Unless the `parts` are a kit's, the first needs the rest."""
        ids, folders = {part.id for part in taken}, {part.folder for part in taken if part.owns_folder}
        left = [part for part in parts if part.id not in ids]
        said = [f"This includes {part_counts(taken[1:])} that it needs."] if taken[1:] and not is_kit else []
        if left:
            said.append(f"This leaves out {part_counts(left)}" + ("." if is_kit else " that it needs."))
        named = dict.fromkeys(path for part in taken for path in self._files_named_by(part))
        if files := [path for path in named if folders.isdisjoint(upwards(path))]:
            said.append(f"It also refers to {listing(files, 4)}, which this does not install.")
        return " ".join(said)


class InstallCommands:
    """The ways to install each kit and part. Names come from authors, so each is quoted for the shell."""

    def __init__(self, content: Content, well_known: WellKnown) -> None:
        self._content, self._coverage = content, Coverage(content.index)
        self._client = _SkillsClient(content, well_known, self._coverage)
        self._repository = content.repository or PLACEHOLDER
        self._clone = f"git clone {quote(self._repository.url)}"
        self._kits = content.catalog.kits_by_id
        self._marketplaces = {(each.runtime, each.name): each for each in content.catalog.marketplaces}
        # The parts that plugins are built from are meant for those plugins' runtimes.
        self._runtimes_of = {kit.id: {*kit.runtimes} for kit in self._kits.values()}
        for plugin, parts in content.gathered_in.items():
            for part in parts:
                self._runtimes_of[part.kit_id].update(self._kits[plugin].runtimes)
        self._copies = grouped((e for e in content.catalog.copies if e.runtime), lambda each: each.original)
        self._of_kit: dict[str, list[Way]] = {}
        self._plugins: dict[tuple[str, str], tuple[str, ...]] = {}

    def for_kit(self, kit: Kit) -> list[Way]:
        if kit.id not in self._of_kit:
            parts = [part for part in self._content.parts_in[kit.id] if part.type != "instructions"]
            if parts and not (parts := [part for part in parts if part.role == "shipped"]):
                return []
            needed_kits = self._content.closures.kits(parts)
            # A plugin may have the name of its repository, and none of the parts there.
            is_plugin = not parts or any(part.plugin for part in parts)
            ways = [
                (self._as_plugin(runtime, kit, needed_kits) if is_plugin else None)
                or self._as_files(runtime, parts, is_kit=True)
                for runtime in _runtimes(
                    [
                        *self._runtimes_of[kit.id],
                        *(each.runtime for part in parts for each in self._with_copies(part)),
                    ]
                )
            ]
            self._of_kit[kit.id] = [*filter(None, [*ways, self._client.way(parts, is_kit=True)])]
        return self._of_kit[kit.id]

    def for_part(self, part: Part) -> list[Way]:
        """With all that it needs. If that is much, the commands are those of its whole kit."""
        if part.role != "shipped":
            return []
        kit, closures = self._kits[part.kit_id], self._content.closures
        parts = [part, *closures.parts(part)] if closures.count(part) <= MOST_NEEDED else None
        ways = []
        shown = (
            [each.runtime for each in self._with_copies(part)]
            if part.runtime and not part.plugin
            else self._runtimes_of[kit.id]
        )
        for runtime in _runtimes(shown):
            if not _fits(self._copy_for(runtime, part), runtime):
                continue
            plugin = self._as_plugin(runtime, kit, closures.kits([part])) if part.plugin else None
            way = plugin or (
                self._as_files(runtime, parts) if parts else self._whole_kit(part, runtime.title)
            )
            path, stated = part.folder_name.replace(":", "/"), as_text(part.document.fields.get("name")) or ""
            name = runtime.name_of(part.type, stated, path, part.plugin if plugin else None)
            typed = runtime.invocation(part.type, name)
            # A command with no invocation of its own is hidden by a skill of its name.
            can_be_typed = part.user_invocable and (part.invocation or part.type == "skill")
            ways.append(way and way._replace(invocation=typed if can_be_typed else None))
        if self._client.takes(part):
            ways.append(
                self._client.way(parts, is_kit=False) if parts else self._whole_kit(part, _CLIENT_TITLE)
            )
        return [*filter(None, ways)]

    def _with_copies(self, part: Part) -> list[Part]:
        return [part, *self._copies.get(part.source_path, ())]

    def _copy_for(self, runtime: Runtime, part: Part) -> Part:
        """The part, unless it has a copy in this runtime's own layout, and is in another's itself."""
        fitting = (each for each in self._with_copies(part) if _fits(each, runtime))
        return next(fitting, part)

    def for_marketplaces(self) -> list[Way]:
        """How to add each of the root's marketplaces, after which its plugins can be installed by name."""
        ways = {}
        for each in reversed(self._content.catalog.marketplaces):
            runtime = RUNTIMES[each.runtime]
            local = (entry for kit in self._kits.values() for entry in kit.entries)
            names = {e.name for e in local if (e.runtime, e.marketplace) == (each.runtime, each.name)}
            names |= {entry.name for entry in each.remote_entries}
            name, note = (*names, "") if len(names) == 1 else ("PLUGIN", _CHOOSE_A_PLUGIN)
            if steps := self.for_entry(runtime, name, each.name):
                ways[runtime.id] = Way(runtime.title, steps, note)
        return [ways[each] for each in RUNTIMES if each in ways]

    def for_entry(self, runtime: Runtime, entry: str, marketplace: str) -> tuple[str, ...]:
        path = self._marketplaces[runtime.id, marketplace].path
        folder = next((path.removesuffix(each) for each in runtime.marketplaces if path.endswith(each)), "")
        return self._filled(runtime.install_plugin, folder, entry=entry, marketplace=marketplace)

    def _whole_kit(self, part: Part, title: str) -> Way | None:
        closures = self._content.closures
        way = next((each for each in self.for_kit(self._kits[part.kit_id]) if each.title == title), None)
        note = f"It needs {count(closures.count(part), 'other part')}, so this installs all of {part.kit_id}."
        if others := [each for each in closures.kits([part]) if each != part.kit_id]:
            note += f" Install {listing(others)} too."
        return way and way._replace(note=f"{note} {way.note}".strip())

    def _as_plugin(self, runtime: Runtime, kit: Kit, needed_kits: Iterable[str]) -> Way | None:
        steps = self._plugin_steps(runtime, kit)
        if not steps:
            return None
        is_listed = _is_listed(kit, runtime)
        declared = [each.kit_id for each in kit.dependencies]
        comes_with_it = {kit.id, *(declared if runtime.installs_dependencies and is_listed else ())}
        needed = (
            self._kits[each] for each in dict.fromkeys([*declared, *needed_kits]) if each not in comes_with_it
        )
        listed = [each for each in needed if _is_listed(each, runtime)]
        others = (step for each in listed[:_MOST_OTHER_PLUGINS] for step in self._plugin_steps(runtime, each))
        note = "This loads it for one session." if runtime.load_plugin and not is_listed else ""
        if rest := [each.id for each in listed[_MOST_OTHER_PLUGINS:]]:
            note += f" It also calls on {listing(rest)}."
        return Way(
            runtime.title, steps, note.strip(), tuple({each: None for each in others if each not in steps})
        )

    def _plugin_steps(self, runtime: Runtime, kit: Kit) -> tuple[str, ...]:
        if (runtime.id, kit.id) not in self._plugins:
            entry = next((each for each in kit.entries if each.runtime == runtime.id), None)
            if entry:
                steps = self.for_entry(runtime, entry.name, entry.marketplace)
            elif (folder := self._plugin_folder(runtime, kit)) is not None:
                steps = self._filled(
                    runtime.load_plugin if runtime.marketplaces else runtime.install_plugin, folder
                )
            else:
                steps = ()
            self._plugins[runtime.id, kit.id] = steps
        return self._plugins[runtime.id, kit.id]

    def _plugin_folder(self, runtime: Runtime, kit: Kit) -> str | None:
        """Where this runtime's manifest is: at the kit's top, or in a folder below that holds its parts."""
        files, tops = self._content.catalog.files, {each.path for each in self._kits.values()}
        parts = (part for part in self._content.parts_in[kit.id] if part.plugin and not part.inherited_from)
        above_parts = {each for part in parts for each in paths.upwards(paths.parent(part.source_path))}
        for folder in (kit.path, *sorted(above_parts - tops)):
            manifests = (paths.normalised(folder, each) for each in runtime.manifests)
            if any(each in paths.files_under(files, paths.parent(each)) for each in manifests):
                return folder
        return None

    def _filled(self, commands: Sequence[str], folder: str, **values: str) -> tuple[str, ...]:
        """A runtime fetches only what is at a repository's top. Anything else it takes from a clone."""
        repository, clone = self._repository, f"./{self._in_clone(folder)}"
        needs_clone = repository.path_to(folder) or any("{clone}" in each for each in commands)
        values |= {"repository": repository.address, "url": repository.url, "clone": clone}
        values |= {"repository": clone, "url": clone} if needs_clone else {}
        quoted = {key: quote(value) for key, value in values.items()}
        steps = tuple(each.format_map(quoted) for each in commands)
        return (self._clone, *steps) if steps and needs_clone else steps

    def _in_clone(self, path: str) -> str:
        return f"{self._repository.name}/{self._repository.path_to(path)}".rstrip("/")

    def _as_files(self, runtime: Runtime, parts: Sequence[Part], *, is_kit: bool = False) -> Way | None:
        """A project's own copy of those of the parts that the runtime can load."""
        parts = [self._copy_for(runtime, part) for part in parts]
        taken = [p for p in parts if _fits(p, runtime) and runtime.copy_folder(p.type, p.source_path)]
        if not taken or not (is_kit or taken[0] is parts[0]):
            return None
        note = self._coverage.note(taken, parts, is_kit=is_kit)
        if runtime.install_skill and len(taken) <= MOST_OF_A_KIT and all(p.type == "skill" for p in taken):
            url = quote(self._repository.url)
            folders = (quote(self._repository.path_to(part.folder) or ".") for part in taken)
            steps = (
                each.format(url=url, folder=folder) for folder in folders for each in runtime.install_skill
            )
            return Way(runtime.title, tuple(steps), note)
        sources: dict[str, dict[str, None]] = defaultdict(dict)
        # What a kit inherits is copied first, so that its own parts replace those of the same name.
        for part in sorted(taken, key=lambda part: is_kit and part.inherited_from is None):
            sources[runtime.copy_folder(part.type, part.source_path)][_to_copy(part)] = None
        copies = []
        for folder, files in sources.items():
            whole = self._filled_by(files) if is_kit and len(files) > MOST_OF_A_KIT else ()
            words = (
                f"{quote(self._in_clone(paths.parent(each)))}/*"
                if each in whole
                else quote(self._in_clone(each))
                for each in files
            )
            named = " ".join(dict.fromkeys(words))
            copies.append(f"mkdir -p {folder} && cp -R {named} {folder}/")
        note = f"Run these in your project, then delete the clone. {note}".strip()
        return Way(runtime.title, (self._clone, *copies), note)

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


def _runtimes(shown: Collection[str | None]) -> list[Runtime]:
    return [each for each in RUNTIMES.values() if each.id in shown] or [DEFAULT_RUNTIME]


def _is_listed(kit: Kit, runtime: Runtime) -> bool:
    return any(entry.runtime == runtime.id for entry in kit.entries)


def _fits(part: Part, runtime: Runtime) -> bool:
    """Skills are the same everywhere, unless a kit has a copy for each runtime. Other parts are not."""
    if part.type == "skill" and not part.variant:
        return True
    if part.plugin and part.runtime != runtime.id:
        ending = part.source_path.rpartition(".")[2]
        return any(each.endswith(ending) for each in runtime.plugin_files.get(part.type, ()))
    return part.runtime == runtime.id if part.runtime else not part.variant


def _to_copy(part: Part) -> str:
    """A command's subfolder is part of its name, so it is copied with it."""
    if part.owns_folder:
        return part.folder
    above, found, inside = f"/{part.source_path}".rpartition(f"/{PART_TYPES[part.type].plural}/")
    return f"{above}{found}{inside.partition('/')[0]}".removeprefix("/") if found else part.source_path


class _SkillsClient:
    """The command of `npx skills`, which serves many runtimes but installs only skills.

    It installs from the site if that serves the skills, and otherwise from the repository.
    """

    def __init__(self, content: Content, well_known: WellKnown, coverage: Coverage) -> None:
        self._content, self._well_known, self._coverage = content, well_known, coverage
        self._repository = content.repository or PLACEHOLDER
        parts = (*content.catalog.unlisted, *content.catalog.parts)
        skills = {part.source_path: part for part in parts if part.type == "skill"}
        self._files = sorted(skills)
        self._uses = Counter(skill.name.lower() for skill in skills.values())
        self._stops_early = any(map(self._is_found_early, content.catalog.skills))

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
        steps, note = [], self._coverage.note(skills, parts, is_kit=is_kit)
        for source, names in sources.items():
            if len(names) > MOST_NEEDED + 1:
                names, note = [], f"Choose its skills from the list that this shows. {note}".strip()
            flags = [f"--skill {quote(name)}" for name in names]
            flags += ["--full-depth"] * (is_deep and source == self._repository.address)
            steps.append(" ".join([SKILLS_CLIENT.format(source=quote(source)), *flags]))
        return Way(_CLIENT_TITLE, tuple(steps), note)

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
        entries = self._content.catalog.kits_by_id[skill.kit_id].entries
        is_listed = skill.plugin and entries and not self._repository.root
        return bool(is_listed or re.fullmatch(SKILLS_CLIENT_LOOKS_IN, self._repository.path_to(skill.folder)))
