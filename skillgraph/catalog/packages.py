"""Which plugins each runtime finds under a root, by which manifest, and which of them it refuses."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillgraph import limits
from skillgraph.catalog.kits import dependencies_of
from skillgraph.catalog.layout import Layout
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.manifests.plugin import MarketFile, is_path
from skillgraph.catalog.settings import Setting
from skillgraph.files.text import read_bytes
from skillgraph.model import paths
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.loading import Package
from skillgraph.model.part import PART_TYPES
from skillgraph.model.rules import loading as rules
from skillgraph.model.rules.kits import MANIFEST
from skillgraph.runtimes.loader import AGENT_PLUGIN
from skillgraph.runtimes.runtime import Runtime
from skillgraph.wording import did_you_mean, listing, shorten

_TYPE_WORDS: dict[type, str] = {str: "text in quotes", list: "a list"}


class Plugin(NamedTuple):
    """A package with what it was read from. `market` is the marketplace of its `entry`."""

    package: Package
    manifest: Manifest | None
    entry: Manifest | None
    market: MarketFile | None


def plugins_of(layout: Layout, runtime: Runtime) -> Iterator[Plugin]:
    """Those that its marketplaces list, then those that it could be given by their folder.

    A refusal is reported only where the author meant the plugin for that runtime.
    """
    markets, listed = _markets(layout, runtime), set()
    for market in markets:
        refusal = next(_market_faults(runtime, market), None)
        if refusal and market.runtime is runtime:
            layout.other_findings.append(refusal)
        for entry in market.entries:
            listed.add(entry.folder)
            yield _plugin(layout, runtime, entry.folder, entry, market, refusal)
    tops = {market.folder for market in markets}
    for folder in layout.manifests_at:
        manifest = None if folder in listed else _first(layout, folder, _manifest_places(runtime))
        # Its users go by the marketplace, and would not find another runtime's plugin that it leaves out.
        if manifest and (_is_for(manifest, runtime) or tops.isdisjoint(paths.upwards(folder))):
            yield _plugin(layout, runtime, folder, None, None, None)


def _manifest_places(runtime: Runtime) -> Sequence[str]:
    return runtime.loader.manifests or runtime.manifests


def _is_for(manifest: Manifest | None, runtime: Runtime) -> bool:
    return manifest is not None and (manifest.runtime is runtime or manifest.place == AGENT_PLUGIN)


def _first(layout: Layout, folder: str, places: Sequence[str]) -> Manifest | None:
    here = {each.place: each for each in layout.manifests_at[folder] if each.kind == "plugin"}
    return next((here[place] for place in places if place in here), None)


def _markets(layout: Layout, runtime: Runtime) -> list[MarketFile]:
    """In each folder, the one marketplace that it reads."""
    places = runtime.loader.marketplaces or runtime.marketplaces
    by_folder: dict[str, MarketFile] = {}
    for place in places:
        for market in (each for each in layout.market_files if each.place == place):
            by_folder.setdefault(market.folder, market)
    for place in runtime.loader.misplaced_marketplaces:
        for path in (each for each in layout.hidden_files if f"/{each}".endswith(f"/{place}")):
            if layout.reads(path) and path.removesuffix(place).rstrip("/") not in by_folder:
                message = f"{runtime.title} does not look for a marketplace here, so adding this one fails."
                advice = f"Move it to {places[0]}."
                layout.other_findings.append(rules.MARKETPLACE_REFUSED.at(path, 1, message, advice))
    return list(by_folder.values())


def _market_faults(runtime: Runtime, market: MarketFile) -> Iterator[Finding]:
    loader, setting = runtime.loader, market.setting

    def fault(at: Setting, why: str, advice: str, rule: Rule = rules.MARKETPLACE_REFUSED) -> Finding:
        message = f"{runtime.title} refuses to add this marketplace: {why}."
        return rule.at(at.path, at.line, message, advice, subject=setting.text("name"))

    if not isinstance(setting.value, dict):
        yield fault(_at_its_fault(setting), "it cannot read the file", "Correct the JSON.")
        return
    name, owner = setting.text("name"), setting.at("owner").text("name")
    if name is None or " " in name:
        yield fault(setting.at("name"), "it needs a 'name' with no space", "Write one such as 'our-tools'.")
    elif re.fullmatch(loader.makers_names, name.lower()):
        # Only the address that it is added from decides, and the files do not show that.
        if loader.maker not in str(setting.at("owner").value).lower():
            why = f"the name '{name}' is reserved for its maker's own repositories"
            yield fault(setting.at("name"), why, "Choose another.", rules.MARKETPLACE_REFUSED.as_warning)
    elif re.fullmatch(loader.reserved_names, name.lower()):
        yield fault(setting.at("name"), f"the name '{shorten(name, 80)}' is reserved", "Choose another.")
    if loader.needs_owner and not owner:
        yield fault(setting.at("owner"), "it has no owner", 'Add "owner": {"name": "..."}.')
    people = (setting.at("owner"), *(entry.at("author") for entry in setting.at("plugins").items()))
    for email in (each.at("email") for each in people) if loader.checks_emails else ():
        if email.value and not re.fullmatch(r"[^@\s]+@[^@\s.]+\.[^@\s]+", str(email.value)):
            yield fault(email, "this 'email' is no address", "Correct or remove it.")
    for source in (entry.at("source") for entry in setting.at("plugins").items()):
        if (kind := source.text("source")) in loader.refused_sources:
            yield fault(source, f"it knows no source of the kind '{kind}'", "Give a path or a repository.")


def _at_its_fault(setting: Setting) -> Setting:
    """A file that could not be read, placed at the line that is to blame."""
    line = next((each.line for each in setting.findings if each.path == setting.path and each.line), 1)
    return setting._replace(line_of=lambda *_: line)


def _plugin(
    layout: Layout,
    runtime: Runtime,
    folder: str,
    entry: Manifest | None,
    market: MarketFile | None,
    market_refusal: Finding | None,
) -> Plugin:
    manifest = _first(layout, folder, _manifest_places(runtime))
    lead = manifest or entry
    assert lead
    is_meant = _is_for(manifest, runtime) or _is_for(entry, runtime)
    refusals = _Refusals(runtime, (entry or lead).name)
    faults = [*refusals.of_entry(entry, manifest, market)] if entry and market else []
    if read := manifest or _first(layout, folder, runtime.loader.validates):
        faults += refusals.of_manifest(read, layout.tree.file(read.path))
    # The manifest of Agent Plugins is for several runtimes, and says nothing of who else lists it.
    if is_meant and (entry is None or entry.runtime is runtime or lead.runtime is runtime):
        layout.other_findings += faults
    name = manifest.setting.text("name") if manifest else None
    if manifest and not name and runtime.loader.prefix_without_name and not faults:
        name = manifest.setting.text("version") or runtime.loader.prefix_without_name
        message = (
            f"The manifest has no name, so {runtime.title} lists its skills as '{shorten(name, 40)}:...'."
        )
        layout.other_findings += [MANIFEST.at(manifest.path, 1, message, "Add 'name'.")] * is_meant
    package = Package(
        runtime=runtime.id,
        name=name or (entry or lead).name,
        kit_id=entry.id if entry and entry.shares_folder else lead.id,
        folder=folder,
        manifest=manifest.path if manifest else None,
        entry=entry.name if entry else None,
        marketplace=entry.marketplace if entry else None,
        marketplace_path=entry.path if entry else None,
        is_meant=is_meant,
        refusal=market_refusal or next(iter(faults), None),
        dropped=_dropped(layout, runtime, folder, market.folder if market else ""),
    )
    return Plugin(package, manifest, entry, market)


def _dropped(layout: Layout, runtime: Runtime, folder: str, market_folder: str) -> frozenset[str]:
    tree, keeps = layout.tree, runtime.loader.keeps_links
    linked = [path for path in layout.files_under(folder) if path in tree.real] if tree.real else []
    if keeps == "anywhere" or not linked:
        return frozenset()
    # The plugin's own folder may be a link, which is followed.
    own, market = (os.path.realpath(f"{tree.root}/{each}") + os.sep for each in (folder, market_folder))
    if keeps == "in marketplace":
        return frozenset(path for path in linked if not tree.real[path].startswith((own, market)))
    return frozenset(
        path for path in linked if tree.real[path] != own + os.path.normpath(paths.relative_to(path, folder))
    )


class _Refusals:
    """The reasons for which one runtime refuses the plugin of a name."""

    def __init__(self, runtime: Runtime, name: str) -> None:
        self._runtime, self._loader, self._name = runtime, runtime.loader, name

    def _at(
        self, at: Setting, why: str, advice: str, rule: Rule = rules.PLUGIN_REFUSED, subject: str = ""
    ) -> Finding:
        message = f"{self._runtime.title} refuses the plugin '{shorten(self._name, 80)}': {why}."
        return rule.at(at.path, at.line, message, advice, subject=subject or self._name)

    def of_manifest(self, manifest: Manifest, file: str) -> Iterator[Finding]:
        setting, loader = manifest.setting, self._loader
        if not isinstance(setting.value, dict):
            if not loader.survives_bad_manifest:
                yield self._at(_at_its_fault(setting), "it cannot read its manifest", "Correct the JSON.")
            return
        if loader.refuses_bom and read_bytes(file, setting.path, limits.MANIFEST_BYTES).startswith(BOM_UTF8):
            yield self._at(setting, "its manifest starts with a byte order mark", "Save it as plain UTF-8.")
        if loader.needs_name and " " in (setting.text("name") or " "):
            advice = f'Write "name": "{"-".join(self._name.split())}".'
            yield self._at(setting.at("name"), "its manifest needs a 'name' with no space", advice)
        for key, type in loader.key_types.items():
            if not isinstance(setting.at(key).value, type | None):
                yield self._at(setting.at(key), f"'{key}' is mistyped", f"Write it as {_TYPE_WORDS[type]}.")
        yield from self._of_paths(setting)

    def _of_paths(self, setting: Setting) -> Iterator[Finding]:
        loader = self._loader
        for type in map(PART_TYPES.__getitem__, loader.lists):
            group, key = setting.at(type.manifest_key), type.manifest_key
            if loader.path_without_dot != "refuses plugin" or (key, dict) == (
                "commands",
                group.value.__class__,
            ):
                continue
            for item in group.items():
                written, ending = item.value, loader.listed_endings.get(type.name, "")
                if not is_path(item, type):
                    if not type.in_settings:
                        yield self._at(
                            item, f"'{key}' holds what is no path", "List paths that start with ./"
                        )
                elif "://" in written or (written, type.name) == (".", "skill"):
                    continue
                elif not written.endswith(ending):
                    why = f"'{key}' lists '{shorten(written, 80)}', which is no {ending} file"
                    advice = f"List each file, or remove '{key}' and keep them in {type.plural}/."
                    yield self._at(item, why, advice, subject=written)
                elif not written.startswith("./"):
                    why = f"the path '{shorten(written, 80)}' does not start with ./"
                    if written.startswith(("..", "/", "$", "~")):
                        advice = "Move it into the plugin's folder, and write its path from there."
                        yield self._at(item, why, advice, subject=written)
                    else:
                        fault = self._at(item, why, f"Write './{written}'.", subject=written)
                        yield fault.mended_by(f"./{written}")

    def of_entry(self, entry: Manifest, manifest: Manifest | None, market: MarketFile) -> Iterator[Finding]:
        loader, setting = self._loader, entry.setting
        yield from self._of_source(entry, market)
        yield from self._of_paths(setting)
        if loader.needs_manifest and not manifest and setting.value.keys() <= {"name", "source", "policy"}:
            yield self._at(setting, "it has no manifest", f"Add {self._runtime.manifests[0]} to its folder.")
        stated = manifest.setting.text("name") if manifest else None
        if loader.needs_entrys_name and manifest and stated not in (None, entry.name):
            why = f"{manifest.path} calls it '{shorten(manifest.name, 80)}'"
            yield self._at(setting.at("name"), why, "Give both the same name.")
        keys = [key for key in loader.strict_keys if setting.at(key).value is not None]
        if manifest and keys and setting.at("strict").value is False:
            why = f'its entry says "strict": false and lists {listing(keys)}, while it has {manifest.path}'
            yield self._at(setting.at("strict"), why, 'Remove "strict".', rules.STRICT_CONFLICT)
        for each in filter(None, (entry, manifest)) if self._runtime.installs_dependencies else ():
            # A bare name is looked up in the plugin's own marketplace, so only there is it surely missing.
            for name, where, item in dependencies_of(each):
                if where in (None, entry.marketplace) and name not in market.names:
                    why = f"it depends on '{shorten(name, 80)}', which {entry.path} does not list"
                    advice = did_you_mean(name, market.names) or "Add it, or name its 'marketplace'."
                    yield self._at(item, why, advice, rules.UNKNOWN_DEPENDENCY, name)

    def _of_source(self, entry: Manifest, market: MarketFile) -> Iterator[Finding]:
        """The entry's folder is where its author plainly means it, which the runtime may not see."""
        loader, source = self._loader, entry.setting.at("source")
        right = "./" + paths.relative_to(entry.folder + "/", market.folder).strip("/")
        if isinstance(source.value, dict):
            if not loader.reads_local_source:
                yield self._at(source, "a local 'source' must be a path", f'Write "{right}".', rules.SOURCE)
                return
            source = source.at("path")
        written, root = source.value, market.setting.at("metadata").text("pluginRoot")
        is_bare = "/" not in written and written != "."
        if root and (loader.plugin_root == "any" or (loader.plugin_root == "bare" and is_bare)):
            return
        if paths.join(market.folder, written) != entry.folder:
            why = f"it does not put 'pluginRoot' before '{shorten(written, 80)}'"
        elif loader.needs_dot_in_source and not f"{written}/".startswith("./"):
            why = f"the source '{shorten(written, 80)}' does not start with ./"
        else:
            return
        yield self._at(source, why, f"Write '{right}'.", rules.SOURCE, written).mended_by(right)
