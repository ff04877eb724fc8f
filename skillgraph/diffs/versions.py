"""The versions of the plugins that have changed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from skillgraph.catalog.roles import is_for_contributors
from skillgraph.diffs.broken import SameContent
from skillgraph.diffs.changes import KitVersion, PartChange
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.finding import Finding
from skillgraph.model.loading import Package
from skillgraph.model.paths import parent, relative_to, upwards
from skillgraph.model.rules.installing import VERSION_UNCHANGED
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import shorten

# What follows `${VARIABLE}/` or `../`.
_AFTER_A_START = re.compile(rb"/(?:(?<=\}/)|(?<=\.\./))(?=(.{1,300}))")


def loose_files(catalog: Catalog) -> dict[str, list[Package]]:
    """The files of no part that bear on a plugin's users, each with the packages that install it."""
    at: dict[str, list[Package]] = defaultdict(list)
    for package in catalog.packages:
        at[package.folder].append(package)
    texts = (part.document.utf8 for part in catalog.parts if part.role == "shipped" and at)
    named = sorted({each.decode(errors="ignore") for text in texts for each in _AFTER_A_START.findall(text)})
    files = {}
    for path in catalog.files if at else ():
        folder = next((each for each in upwards(parent(path)) if each in at), None)
        if folder is None or catalog.role_at(path) is not None:
            continue
        inside = relative_to(path, folder)
        # At the top of a repository, the plugin stands among the files with which it is developed.
        is_used = not is_for_contributors(inside) and (folder or "/" in inside)
        is_used = is_used or "".join(named[(near := bisect_left(named, inside)) : near + 1]).startswith(
            inside
        )
        files[path] = [
            each
            for each in at[folder]
            if each.copies(path)
            and (is_used or path == each.manifest or inside in RUNTIMES[each.runtime].loader.program_files)
        ]
    return {path: packages for path, packages in files.items() if packages}


def changed_packages(
    base: Catalog, head: Catalog, changes: Iterable[PartChange], same_content: SameContent
) -> set[tuple[str, str]]:
    """The runtime and the kit of each package whose users would get something else."""
    parts = (part for change in changes for part in (change.before, change.after) if part)
    packages = [load.package for part in parts for load in part.loads if load.package]
    on_both_sides = {*base.files} & {*head.files}
    for path, holders in (loose_files(base) | loose_files(head)).items():
        if not (path in on_both_sides and same_content(path, path)):
            packages += holders
    return {(each.runtime, each.kit_id) for each in packages}


def kit_versions(
    head: Catalog, fates: Iterable[tuple[Kit, Kit | None]], changed: Collection[tuple[str, str]]
) -> Iterator[KitVersion]:
    """Of each plugin that has another version, or is among the `changed` packages."""
    touched = {kit_id for _, kit_id in changed}
    for before, after in fates:
        if after and after.is_plugin and (before.version != after.version or after.id in touched):
            runtimes = (RUNTIMES[each.runtime] for each in head.packages if each.kit_id == after.id)
            waiting = sorted(
                {each.title for each in runtimes if each.updates_by_version and before.id == after.id}
            )
            yield KitVersion(after.id, before.version, after.version, tuple(waiting))


def unchanged_versions(
    base: Catalog, head: Catalog, changed: Collection[tuple[str, str]]
) -> Iterator[Finding]:
    for package in head.packages:
        runtime, path = RUNTIMES[package.runtime], package.manifest or package.marketplace_path
        old, new = (each.kits_by_id.get(package.kit_id) for each in (base, head))
        if not (runtime.updates_by_version and (runtime.id, package.kit_id) in changed and path):
            continue
        if old and new and new.version and new.version == old.version:
            message = (
                f"'{package.name}' has changed, but its version is still {shorten(new.version, 40)}, "
                f"so {runtime.title} does not update those who have it."
            )
            yield VERSION_UNCHANGED.at(
                path, None, message, "Raise it when you release.", subject=package.name
            )
