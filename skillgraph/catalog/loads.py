"""What each runtime loads from a root and under which name, with a finding for what it skips."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from skillgraph.catalog.layout import Layout, command_path
from skillgraph.catalog.packages import plugins_of
from skillgraph.catalog.roles import is_archive
from skillgraph.catalog.search import Found, Search
from skillgraph.catalog.skips import Subjects
from skillgraph.files.text import UnreadableError
from skillgraph.model import paths
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.loading import Load, Package
from skillgraph.model.part import NAMED_TYPES, PART_TYPES
from skillgraph.model.rules import kits as kit_rules
from skillgraph.model.rules import loading as rules
from skillgraph.runtimes import DEFAULT_RUNTIME, PROJECT_FILES, RUNTIMES
from skillgraph.runtimes.loader import Skip, place_of
from skillgraph.runtimes.runtime import Runtime
from skillgraph.wording import count

_TOPS = frozenset(pattern.partition("/")[0] for patterns in PROJECT_FILES.values() for pattern in patterns)
_SKILL_TAKERS = [each for each in RUNTIMES.values() if "skill" in each.project_files]
_PLAIN_TOPS = tuple(name for name in _TOPS if not name.startswith("."))


class Reach(NamedTuple):
    """A runtime comes upon a file. Unless it `loads`, the `load` is only what a mend would give."""

    load: Load
    loads: bool


class Loading:
    """All that the runtimes make of a layout. Findings go to its `other_findings`."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self._reads = layout, cache(layout.reads)
        self._subjects: dict[str, Subjects] = {}
        self.packages: list[Package] = []
        # By type of part: the files that stand where their author's runtime looks.
        self.offered: dict[str, set[str]] = defaultdict(set)
        # By type and true file, so that each link to a file counts for it. Plugins come first.
        self._reaches: dict[tuple[str, str], list[Reach]] = defaultdict(list)
        self._missed: list[tuple[Load, Found]] = []
        for runtime in RUNTIMES.values() if layout.manifests or layout.hidden_files else ():
            search = Search(layout, runtime)
            for plugin in plugins_of(layout, runtime):
                self.packages.append(package := plugin.package)
                found = (each for type in PART_TYPES for each in search.in_plugin(plugin, type))
                self._take(runtime, found, package, None, package.is_meant)
        self._read_projects()
        self._package_folders = {package.folder for package in self.packages}
        for load, missed in self._missed:
            self._report_missed(load, missed)

    @property
    def loads(self) -> Iterator[Load]:
        return (reach.load for reaches in self._reaches.values() for reach in reaches if reach.loads)

    def reaches(self, type: str, path: str) -> list[Reach]:
        """Those of a part's file. One that is in no package or project is taken to be copied by its user."""
        if reaches := self._reaches.get((type, self.layout.tree.file(path))):
            return reaches
        reaches, found = [], self._lone(type, path)
        for runtime in _takers(type, path) if self._package_folders.isdisjoint(paths.upwards(path)) else ():
            name, invocation, skip = self._named(runtime, found, None)
            reaches.append(Reach(Load(runtime.id, type, path, name, invocation), not skip))
        return reaches

    def invocation(self, runtime: Runtime, type: str, path: str, plugin: str | None) -> str | None:
        """What a user would type for a file that the runtime does not come upon, if it did."""
        return self._named(runtime, self._lone(type, path), plugin)[1]

    def _lone(self, type: str, path: str) -> Found:
        if type == "skill":
            return Found(type, path, paths.last_part(paths.parent(path)) or self.layout.root_name)
        return Found(type, path, command_path(path))

    def _read_projects(self) -> None:
        layout, prefix = self.layout, self.layout.root_prefix
        for folder in _project_folders(layout):
            for type, owners in PROJECT_FILES.items():
                for pattern, owner in owners.items():
                    # The root may itself be `.claude`, or the like.
                    place = place_of(pattern.removeprefix(prefix) if not folder else pattern)
                    start = f"{folder}/{place.start}" if folder else place.start
                    if not (layout.is_file(start) if place.end is None else layout.files_under(start[:-1])):
                        continue
                    readers = [
                        each for each in RUNTIMES.values() if pattern in each.project_files.get(type, ())
                    ]
                    for runtime in readers:
                        found = Search(layout, runtime).at(type, folder, place)
                        self._take(runtime, found, None, folder, is_meant=runtime is owner)
                    if owner is None:
                        found = Search(layout, DEFAULT_RUNTIME).at(type, folder, place)
                        self.offered[type].update(each.path for each in found)

    def _take(
        self,
        runtime: Runtime,
        files: Iterable[Found],
        package: Package | None,
        project: str | None,
        is_meant: bool,
    ) -> None:
        layout, taken, plugin = self.layout, set(), package.name if package else None
        if project is not None and runtime.loader.prefixes_project_skills:
            names = {e.folder: e.name for e in self.packages if e.runtime == runtime.id and e.manifest}
            plugin = next((names[each] for each in paths.upwards(project) if each in names), None)
        for found in files:
            type, path, inside, passed_over = found
            # A manifest may hold several commands.
            key = (type, path, "" if runtime.loader.loads_file_once and path.endswith(".md") else inside)
            if key in taken or not self._reads(path):
                continue
            if not passed_over:
                taken.add(key)
            name, invocation, skip = self._named(runtime, found, plugin)
            load = Load(runtime.id, type, path, name, invocation, package, project, is_meant)
            if package and path in package.dropped and not passed_over:
                found = found._replace(passed_over="linked")
            loads = not (found.passed_over or skip or (package and package.refusal))
            self._reaches[type, layout.tree.file(path)].append(Reach(load, loads))
            if not is_meant or (skip and skip.rule is None):
                continue
            self.offered[type].add(path)
            if found.passed_over:
                self._missed.append((load, found))
            elif skip:
                self._report_skip(runtime, load, skip)

    def _named(
        self, runtime: Runtime, found: Found, plugin: str | None
    ) -> tuple[str, str | None, Skip | None]:
        """A part's name, what a user types, and the reason for which it is skipped."""
        type, path, inside, _ = found
        if type not in NAMED_TYPES:
            return "", None, None
        if (subjects := self._subjects.get(path)) is None:
            try:
                subjects = self._subjects[path] = Subjects(*self.layout.document(path))
            except UnreadableError:
                subjects = Subjects(Document(path, b""))
        kind = "workflow" if path.endswith(".js") else type
        # Only their own runtime knows the endings `.agent.md` and `.prompt.md`.
        inside = inside.removesuffix(runtime.loader.second_endings.get(type, ""))
        name = runtime.name_of(kind, subjects.stated, inside, plugin)
        skip = subjects.skip(runtime.id, kind, bool(plugin), inside.rpartition("/")[2], name)
        return name, runtime.invocation(type, name) if subjects.is_typed else None, skip

    def _report_skip(self, runtime: Runtime, load: Load, skip: Skip) -> None:
        layout = self.layout
        try:
            document = layout.document(load.path)[0]
        except UnreadableError:
            return
        # A file with no frontmatter among agents is a note, and one in a skill is that skill's.
        if (load.type == "agent" and not document.fields) or layout.is_in_skill(paths.parent(load.path)):
            return
        assert skip.rule
        noun, key = PART_TYPES[load.type].noun, skip.subject.removeprefix("own ")
        message = f"{runtime.title} skips this {noun}, so its users do not get it: {skip.reason}."
        layout.other_findings.append(
            skip.rule.at(load.path, document.line_of(key), message, skip.mend, subject=load.name)
        )

    def _report_missed(self, load: Load, found: Found) -> None:
        """A part that the runtime does not come to, unless it does by another path or package."""
        layout, title, path = self.layout, RUNTIMES[load.runtime].title, load.path
        others = self._reaches[load.type, layout.tree.file(path)]
        if (load.package and load.package.refusal) or any(
            each.loads and each.load.runtime == load.runtime and each.load.is_meant for each in others
        ):
            return
        own = paths.parent(path) if load.type == "skill" else path
        noun, group = PART_TYPES[load.type].noun, paths.parent(own)
        if found.passed_over == "too deep" and load.type == "skill":
            message = f"{title} does not look this deep, so its users get none of the skills in '{group}'."
            other_way = "list its group under 'skills'" if load.package else "link to it from there"
            advice = f"Move the skill's folder up, or {other_way}."
            rule = rules.SKILL_TOO_DEEP.as_note if is_archive(group) else rules.SKILL_TOO_DEEP
            finding = rule.at(path, None, message, advice, subject=group, cause=message)
        elif found.passed_over == "too deep" and load.type in NAMED_TYPES and not layout.is_in_skill(path):
            message = f"{title} does not look in subfolders for this {noun}, so its users do not get it."
            finding = rules.SKIPPED.at(path, None, message, "Move it up.", subject=load.name)
        elif found.passed_over == "linked":
            message = f"{title} drops this symbolic link when it installs, so its users do not get '{own}'."
            finding = rules.SKIPPED.at(path, None, message, "Put a copy in its place.", subject=load.name)
        elif found.passed_over == "replaced" and load.type == "skill" and load.package:
            lister = load.package.manifest or load.package.marketplace_path
            message = (
                f"'{found.inside}' is not among the skills that {lister} lists, so {title} leaves it out."
            )
            if layout.is_in_skill(own):
                return
            finding = kit_rules.UNEXPORTED.at(
                path, None, message, "List it, if users should get it.", subject=found.inside
            )
        else:
            return
        layout.other_findings.append(finding)

    def strays(self, parts: Container[str]) -> Iterator[Finding]:
        """One note a folder for the files that load as agents or commands, and are none of the `parts`."""
        by_folder: dict[tuple[str, str], list[Load]] = defaultdict(list)
        for load in self.loads:
            is_stray = load.is_meant and load.type in ("agent", "command") and load.path.endswith(".md")
            if is_stray and self.layout.tree.file(load.path) not in parts:
                by_folder[load.type, paths.parent(load.path)].append(load)
        for (type, _), loads in by_folder.items():
            first, plural = loads[0], PART_TYPES[type].plural
            others = len({load.path for load in loads}) - 1
            message = (
                f"{RUNTIMES[first.runtime].title} loads each Markdown file here, so its users see the {type} "
                f"'{first.name}'" + (f", and {count(others, 'other')}." if others else ".")
            )
            advice = f"Move support files out of {plural}/."
            yield rules.STRAY.at(first.path, None, message, advice, subject=first.name)


def _project_folders(layout: Layout) -> list[str]:
    """Those that hold `.claude`, AGENTS.md or the like, but for a skill's own."""
    folders = {""} if layout.root_prefix else set()
    for path in (*layout.hidden_files, *(each for each in layout.files if each.endswith(_PLAIN_TOPS))):
        names = path.split("/")
        folders.update("/".join(names[:depth]) for depth, name in enumerate(names) if name in _TOPS)
    return sorted(folder for folder in folders if not layout.is_in_skill(f"{folder}/*".lstrip("/")))


def _takers(type: str, path: str) -> list[Runtime]:
    """The runtimes to which a lone part can be copied. Only skills are the same everywhere."""
    if type == "skill":
        return _SKILL_TAKERS
    own = [e for e in RUNTIMES.values() if path.endswith(e.loader.second_endings.get(type, "/") + ".md")]
    own = own or [*filter(None, [singular_owner(type, path)])]
    return [each for each in own or [DEFAULT_RUNTIME] if type in NAMED_TYPES and each.copy_folder(type, path)]


def singular_owner(type: str, path: str) -> Runtime | None:
    """The runtime for which a file in `agent/` or `command/` is written. No other reads such a folder."""
    folder = f"/{type}/"
    if type not in ("agent", "command") or folder not in f"/{path}" or f"/{type}s/" in f"/{path}":
        return None
    return next((e for e in RUNTIMES.values() if folder in " ".join(e.project_files.get(type, ()))), None)
