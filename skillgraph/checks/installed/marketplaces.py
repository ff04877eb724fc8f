"""Where a marketplace, its plugins' manifests and the README disagree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from skillgraph.catalog.settings import Setting, read_settings
from skillgraph.checks.installed.shared import line_at, once_a_file, title_of
from skillgraph.languages import Cue
from skillgraph.model.catalog import Catalog, Marketplace
from skillgraph.model.finding import Finding
from skillgraph.model.loading import Package
from skillgraph.model.part import PART_TYPES
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.model.repository import parse_repository
from skillgraph.model.rules import installing as rules
from skillgraph.model.rules.loading import SKIPPED
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.wording import is_placeholder
from skillgraph.runtimes import DEFAULT_RUNTIME, RUNTIMES
from skillgraph.wording import count, did_you_mean, listing, shorten

_COMMAND = re.compile(
    r"(?:(?P<program>\w+) +|/)plugins? +(?:marketplace +add +(?P<source>[^\s`]+)"
    r"|(?:install|add) +(?P<entry>\w[\w.-]*)@(?P<market>\w(?:[\w.-]*\w)?)(?![\w/-]))"
)
_PROGRAMS = {
    command.split()[0]: each
    for each in RUNTIMES.values()
    for command in each.install_plugin + each.load_plugin
}
_HEADING = re.compile(r"\n#{1,6} .*\n\n")
_COUNT = Cue(r"{this_kit} {holds} \**(\d+)\** {*nouns}", any_case=True)


def marketplace_faults(index: Index) -> Iterator[Finding]:
    yield from index.of_catalog(_disagreements)
    yield from index.of_catalog(_beside_manifests)
    for path in index.of_catalog(_readmes):
        if file := index.documents.get(path):
            yield from index.of_file(file, _in_readme)


def _readmes(catalog: Catalog) -> list[str]:
    return catalog.readmes


def _entries(catalog: Catalog) -> dict[Marketplace, dict[str, Setting]]:
    """Every entry by its name, also those whose plugin is missing or elsewhere."""
    files = {each: _read(catalog, each.path).at("plugins").items() for each in catalog.marketplaces}
    return {market: {each.text("name") or "": each for each in entries} for market, entries in files.items()}


def _read(catalog: Catalog, path: str) -> Setting:
    return read_settings(str(catalog.root / path), path, [])


def _disagreements(catalog: Catalog) -> list[Finding]:
    entries = {market.path: each for market, each in _entries(catalog).items()}
    version_in = cache(lambda path: _read(catalog, path).at("version"))
    found: list[Finding] = []
    first_in: dict[str, Setting] = {}
    unlisted: dict[Marketplace, list[str]] = defaultdict(list)
    for package in catalog.packages:
        if not (package.is_meant and package.manifest) or package.refusal:
            continue
        if market := _leaves_out(catalog, package, entries):
            unlisted[market].append(package.name)
        if not isinstance((own := version_in(package.manifest)).value, str):
            continue
        entry = entries.get(package.marketplace_path or "", {}).get(package.entry or "")
        stated, version = entry and entry.text("version"), shorten(own.value, 40)
        if entry and stated and stated != own.value and RUNTIMES[package.runtime].updates_by_version:
            message = (
                f"This entry offers '{package.entry}' as {shorten(stated, 40)}, but {title_of(package)} "
                f"goes by {own.path}, so its users get {version}, and no update until that changes."
            )
            advice, cause = (
                "Keep the version only in the manifest.",
                "Entries and manifests differ in version.",
            )
            line = entry.at("version").line
            found.append(
                rules.VERSIONS_DIFFER.at(
                    entry.path, line, message, advice, subject=package.entry, cause=cause
                )
            )
        if (first := first_in.setdefault(package.folder, own)).value != own.value:
            message = (
                f"This manifest has the version {version}, and {first.path} has {shorten(first.value, 40)}."
            )
            rule = rules.VERSIONS_DIFFER.as_note
            found.append(rule.at(own.path, own.line, message, "Give both the same.", subject=package.name))
    for market, names in unlisted.items():
        message = (
            f"{RUNTIMES[market.runtime].title} cannot install {count(len(names), 'plugin')} "
            f"that this marketplace leaves out: {listing(names)}."
        )
        found.append(rules.UNLISTED_PLUGIN.at(market.path, None, message, "Add an entry for each."))
    return found


def _leaves_out(
    catalog: Catalog, package: Package, entries: dict[str, dict[str, Setting]]
) -> Marketplace | None:
    for market in () if package.entry else catalog.marketplaces:
        for place in RUNTIMES[package.runtime].marketplaces:
            is_above = market.path.endswith(place) and package.folder.startswith(
                market.path.removesuffix(place)
            )
            if is_above and package.folder and package.name not in entries[market.path]:
                return market
    return None


def _beside_manifests(catalog: Catalog) -> list[Finding]:
    """Hooks and servers in `.claude-plugin/` or the like, where a runtime reads only the manifest."""
    found, read = [], {load.path for load in catalog.loads}
    for package in catalog.packages:
        runtime, folder = RUNTIMES[package.runtime], parent(package.manifest or "")
        if not package.is_meant or package.refusal or not folder or folder == package.folder:
            continue
        for type in ("hook", "mcp"):
            for place in runtime.plugin_files.get(type, ()):
                path = f"{folder}/{place}"
                if path not in read and catalog.has_file(path):
                    message = (
                        f"{runtime.title} reads only the manifest in {last_part(folder)}, "
                        f"so its users get none of these {PART_TYPES[type].noun}s."
                    )
                    advice = f"Move the file to {normalised(package.folder, place)}."
                    found.append(SKIPPED.at(path, None, message, advice))
    return found


def _in_readme(index: Index, file: IndexedFile) -> Iterator[Finding]:
    yield from once_a_file(_install_lines(index, file) if index.catalog.marketplaces else ())
    catalog, text = index.catalog, file.document.text
    folder = f"{parent(file.path)}/".lstrip("/")
    for found in _COUNT.pattern.finditer(text):
        parts = [each for each in catalog.of_type(found.lastgroup or "") if each.role == "shipped"]
        number = len({each.source_path for each in parts if each.source_path.startswith(folder)})
        if number and number != int(found[1]):
            noun = PART_TYPES[parts[0].type].noun
            message = f"The README says {count(int(found[1]), noun)}, and there are {number:,}."
            yield rules.STALE_COUNT.at(
                file.path, line_at(text, found.start()), message, "Correct it.", subject=noun
            )


def _install_lines(index: Index, file: IndexedFile) -> Iterator[Finding]:
    text, source, source_end = file.document.text, "", 0
    offered: dict[str, set[str]] = defaultdict(set)
    for each, entries in index.of_catalog(_entries).items():
        offered[each.name] |= {*entries}
    for found in _COMMAND.finditer(text):
        # Other programs have such commands too, and name marketplaces in their own way.
        if not (runtime := _PROGRAMS.get(found["program"]) if found["program"] else DEFAULT_RUNTIME):
            continue
        if found["source"]:
            source, source_end = found["source"], found.end()
            continue
        entry, market, line = found["entry"], found["market"], line_at(text, found.start())
        title = runtime.title
        if is_placeholder(entry) or is_placeholder(market) or not all(offered.values()):
            continue
        if market in offered and entry not in offered[market]:
            message = f"The marketplace '{market}' has no '{entry}', so {title} answers that it is not found."
            advice = did_you_mean(entry, offered[market]) or "Add an entry for it, or remove the line."
            yield rules.INSTALL_LINE.at(file.path, line, message, advice, subject=entry)
        right = [name for name, entries in offered.items() if entry in entries]
        is_near = source and not _HEADING.search(text, source_end, found.start())
        if market not in offered and right and is_near and _is_named_after(index.catalog, source, market):
            cause = f"The marketplace is called '{right[0]}', and not '{market}'"
            message = f"{cause}, so {title} answers that '{entry}@{market}' is not found."
            advice = f"Write '{entry}@{right[0]}'."
            finding = rules.INSTALL_LINE.at(
                file.path, line, message, advice, subject=market, cause=f"{cause}."
            )
            yield replace(finding, edits=((found.start("market"), market, right[0]),) * (len(right) == 1))


def _is_named_after(catalog: Catalog, source: str, market: str) -> bool:
    """Whether `source` is this repository, and `market` is made of its owner's name and its own."""
    if not (added := parse_repository(source)):
        return False
    stated = (parse_repository(each or "") for kit in catalog.kits for each in (kit.repository, kit.homepage))
    names = {catalog.name, *(each.name for each in catalog.marketplaces)}
    is_ours = added.name in names or added in (catalog.config.site.repository, *stated)
    owner = last_part(parent(added.address))
    return is_ours and market.lower() in f"{owner} {added.name} {owner}-{added.name}".lower().split()
