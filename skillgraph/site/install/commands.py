"""The ways to install each kit and part. What installs, and under which names, is the loaders' answer."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from shlex import quote

from skillgraph.graph.needs import files_named_by
from skillgraph.model import paths
from skillgraph.model.catalog import Kit
from skillgraph.model.document import as_text
from skillgraph.model.loading import Package
from skillgraph.model.part import Part
from skillgraph.model.repository import PLACEHOLDER
from skillgraph.runtimes import DEFAULT_RUNTIME, RUNTIMES
from skillgraph.runtimes.runtime import Runtime
from skillgraph.site.content import Content, grouped
from skillgraph.site.install.client import CLIENT_TITLE, SkillsClient
from skillgraph.site.install.copying import Copying, fits, place_in
from skillgraph.site.install.way import MOST_NEEDED, Way, coverage
from skillgraph.site.well_known import WellKnown
from skillgraph.wording import count, listing

_MOST_OTHER_PLUGINS = 6
_ANY_PLUGIN = "PLUGIN"


class InstallCommands:
    """Names come from authors, so each is quoted for the shell."""

    def __init__(self, content: Content, well_known: WellKnown) -> None:
        files_of = cache(lambda part: [*files_named_by(content.index, part)])
        self._content, self._kits = content, content.catalog.kits_by_id
        self._client, self._copying = SkillsClient(content, well_known, files_of), Copying(content, files_of)
        self._repository = content.repository or PLACEHOLDER
        installing = (each for each in content.catalog.packages if not each.refusal)
        self._packages = grouped(installing, lambda each: (each.kit_id, each.runtime))
        # The parts that plugins are built from are meant for those plugins' runtimes.
        self._runtimes_of = {kit.id: {*kit.runtimes} for kit in self._kits.values()}
        for plugin, parts in content.gathered_in.items():
            for part in parts:
                self._runtimes_of[part.kit_id].update(self._kits[plugin].runtimes)
        self._copies = grouped((e for e in content.catalog.copies if e.runtime), lambda each: each.original)
        self._of_kit: dict[str, list[Way]] = {}

    def for_kit(self, kit: Kit) -> list[Way]:
        if kit.id not in self._of_kit:
            parts = [part for part in self._content.parts_in[kit.id] if part.type != "instructions"]
            if parts and not (parts := [part for part in parts if part.role == "shipped"]):
                return []
            needed_kits, ways = self._content.closures.kits(parts), []
            copies = (each.runtime for part in parts for each in self._with_copies(part))
            for runtime, is_meant in _runtimes({*self._runtimes_of[kit.id], *copies}):
                package = self._package(kit.id, runtime)
                loaded = [part for part in parts if package and _name_in(package, part) is not None]
                if package and (loaded or (is_meant and not parts)):
                    note = coverage(loaded, parts, (), is_kit=True)
                    ways.append(self._as_plugin(package, needed_kits, note))
                elif is_meant and (way := self._as_files(runtime, parts, is_kit=True)):
                    ways.append(way)
            self._of_kit[kit.id] = [*filter(None, [*ways, self._client.way(parts, is_kit=True)])]
        return self._of_kit[kit.id]

    def for_part(self, part: Part) -> list[Way]:
        """A copy brings what the part is sure to need. If that is much, the commands are its whole kit's."""
        if part.role != "shipped":
            return []
        sure = self._content.sure_closures
        parts = [part, *sure.parts(part)] if sure.count(part) <= MOST_NEEDED else None
        is_a_projects = part.runtime and not part.plugin
        meant = {each.runtime for each in self._with_copies(part)} if is_a_projects else None
        ways: list[Way | None] = []
        for runtime, is_meant in _runtimes(meant or self._runtimes_of[part.kit_id]):
            packages = (load.package for load in part.loads if load.package and load.runtime == runtime.id)
            package = next(filter(None, (self._package(e.kit_id, runtime) for e in packages)), None)
            own = self._copy_for(runtime, part)
            if package and (name := _name_in(package, part)) is not None:
                way: Way | None = self._as_plugin(package, self._content.closures.kits([part]))
            elif is_meant and fits(own, runtime):
                name = _name_of_copy(runtime, own)
                way = self._as_files(runtime, parts) if parts else self._whole_kit(part, runtime.title)
                way = way and self._with_guesses(way, part, parts)
            else:
                continue
            ways.append(way and way._replace(invocation=_to_type(runtime, part, name)))
        if self._client.takes(part):
            way = self._client.way(parts, is_kit=False) if parts else self._whole_kit(part, CLIENT_TITLE)
            ways.append(way and self._with_guesses(way, part, parts))
        return [*filter(None, ways)]

    def how_to_start(self, agent: Part) -> tuple[str | None, str | None]:
        """The title of the runtime that an agent is written for, and what starts it there."""
        load = agent.load_in(agent.runtime or "") or next(iter(agent.loads), None)
        if load is None:
            return None, None
        return RUNTIMES[load.runtime].title, _to_type(RUNTIMES[load.runtime], agent, load.name)

    def for_marketplaces(self) -> list[Way]:
        """How to add the root's marketplace, after which its plugins can be installed by name."""
        ways = []
        for runtime in RUNTIMES.values():
            listed = [
                (each.marketplace_path, each.marketplace, each.entry)
                for each in filter(None, (self._package(kit.id, runtime) for kit in self._content.kits))
                if each.marketplace_path and each.marketplace and each.entry
            ]
            remote = (pair for pair in self._content.remote_entries if pair[0].runtime == runtime.id)
            listed += ((market.path, market.name, entry.name) for market, entry in remote)
            if not listed:
                continue
            path, market, entry = min(listed, key=lambda each: (len(_folder_of(runtime, each[0])), each))
            blank = _ANY_PLUGIN if any(each[0] == path and each[2] != entry for each in listed) else None
            if steps := self.for_entry(runtime, blank or entry, market, path):
                note = f"Put a plugin's name in place of {blank}, or copy this from its page." * bool(blank)
                ways.append(Way(runtime.title, steps, note, blank=blank))
        return ways

    def for_entry(self, runtime: Runtime, entry: str, marketplace: str, path: str) -> tuple[str, ...]:
        """The steps for an entry of the marketplace whose file is at a path."""
        commands = runtime.install_plugin if runtime.marketplaces else ()
        return self._filled(commands, _folder_of(runtime, path), entry=entry, marketplace=marketplace)

    def _package(self, kit_id: str, runtime: Runtime) -> Package | None:
        """The best of a kit's packages that the runtime has commands for."""
        packages = sorted(self._packages[kit_id, runtime.id], key=lambda it: (not it.entry, not it.is_meant))
        return next(filter(self._steps, packages), None)

    def _with_copies(self, part: Part) -> list[Part]:
        return [part, *self._copies.get(part.source_path, ())]

    def _copy_for(self, runtime: Runtime, part: Part) -> Part:
        """The part, unless it has a copy in this runtime's own layout, and is in another's itself."""
        return next((each for each in self._with_copies(part) if fits(each, runtime)), part)

    def _as_files(self, runtime: Runtime, parts: Sequence[Part], *, is_kit: bool = False) -> Way | None:
        return self._copying.way(runtime, [self._copy_for(runtime, each) for each in parts], is_kit=is_kit)

    def _with_guesses(self, way: Way, part: Part, parts: Sequence[Part] | None) -> Way:
        """Also name what only its prose seems to call, so that the visitor can choose."""
        called = {edge.target for edge in self._content.relations_from[part.id] if edge.kind == "requires"}
        names = [self._content.nodes[each].name for each in sorted(called - {p.id for p in parts or ()})]
        note = f"{way.note} It may also call on {listing(names, 4)}, which this leaves out."
        return way._replace(note=note.strip()) if parts and names else way

    def _whole_kit(self, part: Part, title: str) -> Way | None:
        closures = self._content.sure_closures
        way = next((each for each in self.for_kit(self._kits[part.kit_id]) if each.title == title), None)
        note = f"It needs {count(closures.count(part), 'other part')}, so this installs all of {part.kit_id}."
        if others := [each for each in closures.kits([part]) if each != part.kit_id]:
            note += f" Install {listing(others)} too."
        return way and way._replace(note=f"{note} {way.note}".strip())

    def _as_plugin(self, package: Package, needed_kits: Iterable[str], note: str = "") -> Way:
        runtime, steps = RUNTIMES[package.runtime], self._steps(package)
        declared = [each.kit_id for each in self._kits[package.kit_id].dependencies]
        comes_with_it = {
            package.kit_id,
            *(declared if runtime.installs_dependencies and package.entry else ()),
        }
        needed = (each for each in dict.fromkeys([*declared, *needed_kits]) if each not in comes_with_it)
        listed = [it for each in needed if (it := self._package(each, runtime)) and it.entry]
        others = (step for each in listed[:_MOST_OTHER_PLUGINS] for step in self._steps(each))
        if runtime.load_plugin and not package.entry:
            note = f"This loads it for one session. {note}"
        if rest := [each.kit_id for each in listed[_MOST_OTHER_PLUGINS:]]:
            note += f" It also calls on {listing(rest)}."
        return Way(runtime.title, steps, note.strip(), tuple({it: None for it in others if it not in steps}))

    def _steps(self, package: Package) -> tuple[str, ...]:
        runtime = RUNTIMES[package.runtime]
        if package.entry and package.marketplace and package.marketplace_path:
            return self.for_entry(runtime, package.entry, package.marketplace, package.marketplace_path)
        commands = runtime.load_plugin if runtime.marketplaces else runtime.install_plugin
        return self._filled(commands, package.folder) if package.is_meant else ()

    def _filled(self, commands: Sequence[str], folder: str, **values: str) -> tuple[str, ...]:
        """A runtime fetches only what is at a repository's top. Anything else it takes from a clone."""
        repository, clone = self._repository, f"./{self._copying.in_clone(folder)}"
        needs_clone = repository.path_to(folder) or any("{clone}" in each for each in commands)
        values |= {"repository": repository.address, "url": repository.url, "clone": clone}
        values |= {"repository": clone, "url": clone} if needs_clone else {}
        quoted = {key: quote(value) for key, value in values.items()}
        steps = tuple(each.format_map(quoted) for each in commands)
        return (self._copying.clone, *steps) if steps and needs_clone else steps


def _runtimes(meant: Collection[str | None]) -> list[tuple[Runtime, bool]]:
    """Every runtime, and whether the layout is meant for it. Those come first."""
    ids = [each for each in RUNTIMES if each in meant] or [DEFAULT_RUNTIME.id]
    return sorted(((each, each.id in ids) for each in RUNTIMES.values()), key=lambda pair: not pair[1])


def _folder_of(runtime: Runtime, marketplace_path: str) -> str:
    """The folder that is added as a marketplace."""
    files = (*runtime.marketplaces, *runtime.loader.marketplaces)
    folders = (marketplace_path.removesuffix(it) for it in files if f"/{marketplace_path}".endswith(f"/{it}"))
    return min(folders, key=len, default=paths.parent(marketplace_path)).rstrip("/")


def _name_in(package: Package, part: Part) -> str | None:
    """The name under which a package loads a part. None if it does not."""
    return next((load.name for load in part.loads if load.package == package), None)


def _name_of_copy(runtime: Runtime, part: Part) -> str:
    place = place_in(runtime, part)
    if not part.owns_folder:
        place = place.rpartition(".")[0].removesuffix(runtime.loader.second_endings.get(part.type, ""))
    return runtime.name_of(
        part.type, as_text(part.document.fields.get("name")) or "", place or part.name, None
    )


def _to_type(runtime: Runtime, part: Part, name: str) -> str | None:
    if part.type == "agent":
        return runtime.start_agent.format(name=name, quoted=quote(name))
    # A command with no invocation of its own is hidden by a skill of its name.
    can_be_typed = part.user_invocable and (part.invocation or part.type == "skill")
    return runtime.invocation(part.type, name) if can_be_typed else None
