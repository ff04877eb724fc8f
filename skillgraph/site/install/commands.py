"""The commands that install a kit or a part, for each runtime that its layout supports."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from shlex import quote
from typing import NamedTuple

from skillgraph.model import paths
from skillgraph.model.catalog import Kit
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.repository import PLACEHOLDER
from skillgraph.model.runtimes import DEFAULT_RUNTIME, RUNTIMES, SKILLS_CLIENT, SKILLS_CLIENT_LOOKS_IN
from skillgraph.model.runtimes.runtime import Runtime
from skillgraph.render.parts_text import part_counts
from skillgraph.site.content import Content
from skillgraph.site.install.well_known import WellKnown, fault_for_client
from skillgraph.wording import count

# Past these, a command takes a whole folder or kit, and a page only counts the other plugins.
_MOST_NAMED, _MOST_OTHER_PLUGINS = 8, 6


class Way(NamedTuple):
    """`others` install the plugins whose parts it needs. `invocation` is what a user types afterwards."""

    title: str
    steps: tuple[str, ...]
    note: str = ""
    others: tuple[str, ...] = ()
    invocation: str | None = None


class InstallCommands:
    """Names come from authors, so each is quoted for the shell."""

    def __init__(self, content: Content, well_known: WellKnown) -> None:
        self._content, self._well_known = content, well_known
        self._repository = content.repository or PLACEHOLDER
        self._clone = f"git clone {quote(self._repository.url)}"
        self._kits = content.catalog.kits_by_id
        self._marketplaces = {(each.runtime, each.name): each for each in content.catalog.marketplaces}
        skills = {skill.source_path: skill for skill in (*content.catalog.unlisted, *content.catalog.skills)}
        self._uses = Counter(each.name.lower() for each in skills.values() if each.type == "skill")
        self._client_stops_early = any(map(self._client_looks_at, content.catalog.skills))
        self._of_kit: dict[str, list[Way]] = {}

    def for_kit(self, kit: Kit) -> list[Way]:
        if kit.id not in self._of_kit:
            parts = [part for part in self._content.parts_in[kit.id] if part.type != "instructions"]
            needed_kits = self._content.closures.kits(parts)
            ways = [
                self._as_plugin(runtime, kit, needed_kits) or self._as_files(runtime, parts)
                for runtime in self._runtimes(kit)
            ]
            self._of_kit[kit.id] = [*filter(None, [*ways, self._by_client(parts, whole_kit=kit)])]
        return self._of_kit[kit.id]

    def for_part(self, part: Part) -> list[Way]:
        """With all that it needs. If that is much, the commands are those of its whole kit."""
        kit, closures = self._kits[part.kit_id], self._content.closures
        needed = closures.parts(part) if closures.count(part) < _MOST_NAMED else None
        of_kit = {} if needed is not None else {way.title: way for way in self.for_kit(kit)}

        def whole_kit(title: str) -> Way | None:
            note = f"It needs {count(closures.count(part), 'other part')}, so this installs all of {kit.id}."
            way = of_kit.get(title)
            return way and way._replace(note=f"{note} {way.note}".strip())

        ways = []
        own = [RUNTIMES[part.runtime]] if part.runtime and not part.plugin else self._runtimes(kit)
        for runtime in (each for each in own if _fits(part, each)):
            plugin = self._as_plugin(runtime, kit, closures.kits([part])) if part.plugin else None
            way = plugin or (
                whole_kit(runtime.title) if needed is None else self._as_files(runtime, [part, *needed], part)
            )
            # A part with no invocation of its own is hidden from users, or by a skill of its name.
            is_typed = (
                part.user_invocable
                and (part.invocation or part.runtime != runtime.id)
                and (part.invocation or part.type == "skill")
            )
            typed = runtime.invocation(part.type, part.name, part.folder_name, plugin and part.plugin)
            ways.append(way and way._replace(invocation=typed if is_typed else None))
        if part.type == "skill" and self._client_takes(part):
            ways.append(whole_kit("Any agent") if needed is None else self._by_client([part, *needed]))
        return [*filter(None, ways)]

    def for_marketplaces(self) -> list[Way]:
        """How to add each of the root's marketplaces, after which its plugins can be installed by name."""
        ways = {}
        for each in self._content.catalog.marketplaces:
            runtime = RUNTIMES[each.runtime]
            if runtime.install_plugin and (steps := self.for_entry(runtime, "PLUGIN", each.name)):
                ways[runtime.title] = Way(runtime.title, steps, "Put a plugin's name in place of PLUGIN.")
        return [*ways.values()]

    def for_entry(self, runtime: Runtime, entry: str, marketplace: str) -> tuple[str, ...]:
        path = self._marketplaces[runtime.id, marketplace].path
        folder = next(path.removesuffix(each) for each in runtime.marketplaces if path.endswith(each))
        return self._filled(runtime.install_plugin, folder, entry=entry, marketplace=marketplace)

    def _runtimes(self, kit: Kit) -> list[Runtime]:
        shown = {*kit.runtimes, *(entry.runtime for entry in kit.entries)}
        return [each for each in RUNTIMES.values() if each.id in shown] or [DEFAULT_RUNTIME]

    def _as_plugin(self, runtime: Runtime, kit: Kit, needed_kits: Iterable[str]) -> Way | None:
        steps = self._plugin_steps(runtime, kit)
        if not steps:
            return None
        is_listed = any(entry.runtime == runtime.id for entry in kit.entries)
        declared = [each.kit_id for each in kit.dependencies]
        comes_with_it = {kit.id, *(declared if runtime.installs_dependencies and is_listed else ())}
        needed = [each for each in dict.fromkeys([*declared, *needed_kits]) if each not in comes_with_it]
        # Only a plugin that is installed by name can be added to another.
        listed = [self._kits[each] for each in needed if self._kits[each].entries]
        others = (step for each in listed[:_MOST_OTHER_PLUGINS] for step in self._plugin_steps(runtime, each))
        note = "This loads it for one session." if runtime.load_plugin and not is_listed else ""
        if rest := listed[_MOST_OTHER_PLUGINS:]:
            note += f" It needs parts of {count(len(rest), 'more plugin')} than those below."
        return Way(
            runtime.title, steps, note.strip(), tuple(dict.fromkeys(e for e in others if e not in steps))
        )

    def _plugin_steps(self, runtime: Runtime, kit: Kit) -> tuple[str, ...]:
        for entry in kit.entries:
            if entry.runtime == runtime.id:
                return self.for_entry(runtime, entry.name, entry.marketplace)
        manifests = (paths.normalised(kit.path, each) for each in runtime.manifests)
        if not any(
            each in paths.files_under(self._content.catalog.files, paths.parent(each)) for each in manifests
        ):
            return ()
        return self._filled(runtime.load_plugin if runtime.marketplaces else runtime.install_plugin, kit.path)

    def _filled(self, commands: Sequence[str], folder: str, **values: str) -> tuple[str, ...]:
        """A runtime fetches only what is at a repository's top. Anything else it takes from a clone."""
        repository, clone = self._repository, f"./{self._in_clone(folder)}"
        needs_clone = repository.path_to(folder) or any("{clone}" in each for each in commands)
        values |= {"repository": repository.address, "url": repository.url, "clone": clone}
        values |= {"repository": clone, "url": clone} if needs_clone else {}
        steps = tuple(
            each.format_map({key: quote(value) for key, value in values.items()}) for each in commands
        )
        return (self._clone, *steps) if steps and needs_clone else steps

    def _in_clone(self, path: str) -> str:
        return f"{self._repository.name}/{self._repository.path_to(path)}".rstrip("/")

    def _as_files(self, runtime: Runtime, parts: Sequence[Part], wanted: Part | None = None) -> Way | None:
        """A project's own copy of those of the parts that the runtime can load."""
        taken = [part for part in parts if _fits(part, runtime) and runtime.copy_folder(part.type)]
        if not taken or (wanted and taken[0] is not wanted):
            return None
        note = _note(taken, parts, wanted)
        if runtime.install_skill and len(taken) <= _MOST_NAMED and all(p.type == "skill" for p in taken):
            url, folders = quote(self._repository.url), (self._repository.path_to(p.folder) for p in taken)
            steps = (
                each.format(url=url, folder=quote(f or "."))
                for f in folders
                for each in runtime.install_skill
            )
            return Way(runtime.title, tuple(steps), note)
        sources: dict[str, dict[str, None]] = defaultdict(dict)
        # What a kit inherits is copied first, so that its own parts replace those of the same name.
        for part in sorted(taken, key=lambda part: part.inherited_from is None):
            sources[runtime.copy_folder(part.type)][self._in_clone(_to_copy(part))] = None
        copies = []
        for folder, files in sources.items():
            whole_folders = (f"{quote(each)}/*" for each in dict.fromkeys(map(paths.parent, files)) if each)
            named = " ".join(map(quote, files) if len(files) <= _MOST_NAMED else whole_folders)
            copies.append(f"mkdir -p {folder} && cp -R {named} {folder}/")
        return Way(runtime.title, (self._clone, *copies), f"Run these in your project. {note}".strip())

    def _by_client(self, parts: Sequence[Part], whole_kit: Kit | None = None) -> Way | None:
        """`npx skills`, which serves many runtimes but installs only skills."""
        skills = [part for part in parts if part.type == "skill" and self._client_takes(part)]
        repository, note = self._repository, _note(skills, parts, None if whole_kit else parts[0])
        is_all = whole_kit and whole_kit is self._content.only_kit
        if self._well_known.url:
            source, names = (
                self._well_known.url,
                [self._well_known.names[each.source_path] for each in skills],
            )
        else:
            source, names = repository.address, [skill.name for skill in skills]
            is_ambiguous = any(self._uses[name.lower()] > 1 for name in names)
            if (is_ambiguous or (len(names) > _MOST_NAMED and not is_all)) and repository.is_on_github:
                folder = _shared_folder([skill.folder for skill in skills])
                source, is_all = f"{source}/{repository.path_to(folder)}".rstrip("/"), bool(whole_kit)
        flags = [] if is_all else [f"--skill {quote(name)}" for name in dict.fromkeys(names)]
        if (
            source == repository.address
            and self._client_stops_early
            and not all(map(self._client_looks_at, skills))
        ):
            flags.append("--full-depth")
        command = " ".join([SKILLS_CLIENT.format(source=quote(source)), *flags])
        return Way("Any agent", (command,), note) if skills else None

    def _client_takes(self, skill: Part) -> bool:
        if self._well_known.url:
            return skill.source_path in self._well_known.names
        return not fault_for_client(self._content, skill)

    def _client_looks_at(self, skill: Part) -> bool:
        """Whether the client finds a skill before it searches the whole repository."""
        is_listed = skill.plugin and not self._repository.root and self._kits[skill.kit_id].entries
        return bool(is_listed or re.fullmatch(SKILLS_CLIENT_LOOKS_IN, self._repository.path_to(skill.folder)))


def _fits(part: Part, runtime: Runtime) -> bool:
    """Skills are the same everywhere, unless a kit has a copy for each runtime. Other parts are not."""
    if part.type == "skill" and not (part.variant and part.runtime):
        return True
    if part.plugin and part.runtime != runtime.id:
        ending = part.source_path.rpartition(".")[2]
        return any(each.endswith(ending) for each in runtime.plugin_files.get(part.type, ()))
    return (part.runtime or DEFAULT_RUNTIME.id) == runtime.id


def _to_copy(part: Part) -> str:
    """A command's subfolder is part of its name, so it is copied with it."""
    if part.owns_folder:
        return part.folder
    above, found, inside = f"/{part.source_path}".rpartition(f"/{PART_TYPES[part.type].plural}/")
    return f"{above}{found}{inside.partition('/')[0]}".removeprefix("/") if found else part.source_path


def _shared_folder(folders: list[str]) -> str:
    return next(each for each in paths.upwards(folders[0]) if all(each in paths.upwards(f) for f in folders))


def _note(taken: Sequence[Part], parts: Sequence[Part], wanted: Part | None) -> str:
    """What some commands install beside the part that is `wanted`, and what they cannot."""
    ids = {part.id for part in taken}
    left = [part for part in parts if part.id not in ids]
    said = [f"This includes what it needs: {part_counts(taken[1:])}."] if wanted and taken[1:] else []
    if left:
        said.append(f"This leaves out {part_counts(left)}" + (" that it needs." if wanted else "."))
    return " ".join(said)
