"""The files that one runtime comes upon in a plugin or a project: in its usual folders, and where listed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skillgraph.catalog.layout import Layout
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.manifests.plugin import is_path
from skillgraph.catalog.packages import Plugin
from skillgraph.catalog.settings import Setting
from skillgraph.files.globs import glob_matcher
from skillgraph.model import paths
from skillgraph.model.finding import Rule
from skillgraph.model.part import PART_TYPES
from skillgraph.model.rules import loading as rules
from skillgraph.runtimes.loader import AGENT_PLUGIN, Place, place_of
from skillgraph.runtimes.runtime import Runtime
from skillgraph.wording import shorten


class Found(NamedTuple):
    """A file, and its place `inside` the folder searched, without its ending, such as `git/ci`.

    One that is `passed_over` stands there, but `too deep`, or `aside` from what the runtime reads.
    """

    type: str
    path: str
    inside: str
    passed_over: str = ""


class Search:
    """One runtime's way of looking through a layout."""

    def __init__(self, layout: Layout, runtime: Runtime) -> None:
        self._layout, self._runtime, self._loader = layout, runtime, runtime.loader

    def at(self, type: str, folder: str, place: Place) -> Iterator[Found]:
        """What fits a pattern from a folder."""
        start = f"{folder}/{place.start}" if folder else place.start
        if place.end is None:
            if self._layout.is_file(start):
                yield self._one(type, start)
        elif type == "skill":
            yield from self._skills_under(start[:-1], place.is_deep)
        else:
            yield from self._files_under(type, start[:-1], place.end, place.is_deep)

    def _one(self, type: str, path: str) -> Found:
        name = paths.last_part(paths.parent(path)) or self._layout.root_name
        return Found(type, path, name if type == "skill" else _stem(paths.last_part(path)))

    def _skills_under(self, folder: str, is_deep: bool) -> Iterator[Found]:
        layout, loader = self._layout, self._loader
        for path in layout.skills_under(folder):
            inside = paths.relative_to(path, folder).rpartition("/")[0]
            groups, _, name = inside.rpartition("/")
            if not inside:
                continue
            why = ""
            if (
                not path.endswith("SKILL.md")
                or (not loader.finds_hidden and "/." in f"/{inside}")
                or (groups and not loader.finds_skills_in_skills and self._is_in_skill(folder, groups))
            ):
                why = "aside"
            elif inside.count("/") >= (loader.deepest_skill if is_deep else 1):
                why = "too deep"
            yield Found("skill", path, name, why)

    def _is_in_skill(self, folder: str, groups: str) -> bool:
        above = (paths.normalised(folder, each) for each in paths.upwards(groups) if each)
        return any(each in self._layout.skill_files for each in above)

    def _files_under(self, type: str, folder: str, ending: str, is_deep: bool) -> Iterator[Found]:
        layout, sees_skills = self._layout, type == "command" and self._loader.finds_skills_in_commands
        for path in layout.files_under(folder):
            if not path.endswith(ending):
                continue
            inside = paths.relative_to(path, folder)
            if sees_skills and (skill := layout.skill_files.get(paths.parent(path))):
                if path == skill:
                    name = paths.parent(inside) or paths.last_part(folder)
                    yield Found("skill", path, name)
            else:
                yield Found(type, path, _stem(inside), "" if is_deep or "/" not in inside else "too deep")

    def in_plugin(self, plugin: Plugin, type: str) -> Iterator[Found]:
        """The usual folders, unless a list replaces them, and what is listed."""
        loader, (package, manifest, entry, market) = self._loader, plugin
        is_shared = manifest is not None and manifest.place == AGENT_PLUGIN
        patterns = (loader.agent_plugin_files if is_shared else self._runtime.plugin_files).get(type, ())
        listers = [manifest] if manifest and not is_shared else []
        if entry and (loader.entry_lists == "add" or (loader.entry_lists == "stand in" and not manifest)):
            listers.append(entry)
        is_replaced = False
        listed: list[Found] = []
        for lister in listers if type in loader.lists else ():
            group = lister.setting.at(loader.list_keys.get(type, PART_TYPES[type].manifest_key))
            if group.value is None:
                continue
            followed = [*self._listed(plugin, lister, type, group, patterns)]
            listed += (found for each in followed for found in each)
            if lister is entry and loader.entry_lists == "add":
                # Entries that share the marketplace's own folder divide its skills among them.
                is_replaced |= type == "skill" and market is not None and market.folder == package.folder
            elif loader.lists[type] == "replaces":
                is_replaced |= bool(followed) or type not in loader.falls_back
        has_any = bool(listed)
        for pattern in patterns:
            # A SKILL.md at the top makes the plugin one skill, if it has no others.
            if pattern != "SKILL.md" or not (has_any or is_replaced):
                for found in self.at(type, package.folder, place_of(pattern)):
                    has_any = True
                    # No list replaces a folder of other files, such as workflows.
                    is_out = is_replaced and not found.path.endswith(".js")
                    # An author who lists skills from their groups knows that the others stay behind.
                    is_out |= (
                        type == "skill"
                        and found.passed_over == "too deep"
                        and _lists_deep(listed, package.folder)
                    )
                    yield found._replace(passed_over="replaced") if is_out else found
        # Of two listed folders that hold one file, the nearer comes to it first.
        yield from sorted(listed, key=lambda each: each.inside.count("/"))

    def _listed(
        self, plugin: Plugin, lister: Manifest, type: str, group: Setting, patterns: Iterable[str]
    ) -> Iterator[list[Found]]:
        """What is at each path of a list that the runtime follows."""
        if type == "command" and isinstance(group.value, dict):
            for name in group.value if self._loader.has_inline_commands else ():
                source = group.at(name).text("source")
                path = paths.join(lister.folder, source) if source else lister.path
                yield [Found(type, path, name)] if path and self._layout.is_file(path) else []
            return
        usual = place_of(next(iter(patterns), "*.md"))
        for item in group.items():
            if isinstance(item.value, dict) and PART_TYPES[type].in_settings:
                yield [Found(type, lister.path, "")]
            elif is_path(item, PART_TYPES[type]) and (path := self._followed(plugin, type, item)) is not None:
                places = glob_places(self._layout, path) if self._loader.has_globs else [path]
                yield [found for each in places for found in self._at_listed(type, each, usual)]

    def _followed(self, plugin: Plugin, type: str, item: Setting) -> str | None:
        """The path from the root that a listed one stands for. None, with a finding, if it is ignored."""
        written, folder = item.value, plugin.package.folder
        path = paths.join(folder, written)

        def report(rule: Rule, why: str, advice: str) -> None:
            if plugin.package.is_meant and not plugin.package.refusal:
                message = f"{self._runtime.title} loads nothing from '{shorten(written, 80)}': {why}."
                finding = rule.at(item.path, item.line, message, advice, subject=written)
                self._layout.other_findings.append(finding)

        is_strict = self._loader.path_without_dot == "ignored"
        if path is None or "://" in written:  # It leaves the root, which has a finding of its own.
            return None
        if folder and not f"{path}/".startswith(f"{folder}/"):
            report(rules.PATH_IGNORED, "it is outside the plugin", "Move it into the plugin's folder.")
            return None
        if is_strict and (not written.startswith("./") or ".." in written.split("/") or path == folder):
            inside = paths.relative_to(path, folder) if path != folder else PART_TYPES[type].plural
            is_usual = inside in (each.partition("/*")[0] for each in self._runtime.plugin_files[type])
            if path == folder or not (is_usual and type in self._loader.falls_back):
                why = "a path must start with ./ and lead to something within the plugin"
                report(rules.PATH_IGNORED, why, f"Write './{inside}'.")
            return None
        if type == "skill" and path.lower().endswith("skill.md") and not self._loader.has_globs:
            advice = f"Write '{paths.parent(written) or '.'}/'."
            report(rules.LISTS_SKILL_FILE, "it takes each entry of 'skills' for a folder", advice)
        return path

    def _at_listed(self, type: str, path: str, usual: Place) -> Iterator[Found]:
        layout = self._layout
        if type != "skill":
            if layout.is_file(path):
                yield self._one(type, path)
            elif usual.end is not None:
                yield from self._files_under(type, path, usual.end, usual.is_deep)
            return
        own = layout.skill_files.get(
            paths.parent(path) if self._loader.has_globs and path[-3:] == ".md" else path
        )
        if own:
            yield self._one(type, own)
        if not own or self._loader.finds_skills_in_skills:
            yield from self._skills_under(path, usual.is_deep)


def glob_places(layout: Layout, path: str) -> list[str]:
    """The topmost files and folders that a path with stars stands for."""
    if "*" not in path:
        return [path]
    fits, above = glob_matcher([f"/{path}"]), paths.parent(path.partition("*")[0])
    below = {each for file in layout.files_under(above) for each in paths.upwards(file)}
    return sorted(each for each in below if each and fits(each) and not fits(paths.parent(each)))


def _lists_deep(listed: list[Found], folder: str) -> bool:
    inside = (paths.relative_to(each.path, folder) for each in listed)
    return any(each.startswith("skills/") and each.count("/") > 2 for each in inside)


def _stem(path: str) -> str:
    return path.rpartition(".")[0] or path
