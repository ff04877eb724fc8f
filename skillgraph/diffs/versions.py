"""The versions of the plugins that have changed."""

from collections.abc import Iterable, Iterator, Sequence

from skillgraph.diffs.changes import KitVersion, PartChange
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.finding import Finding
from skillgraph.model.rules.installing import VERSION_UNCHANGED
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import shorten


def kit_versions(
    head: Catalog, fates: Iterable[tuple[Kit, Kit | None]], changes: Sequence[PartChange]
) -> Iterator[KitVersion]:
    """Of each plugin that has another version, or a change to a part that it installs."""
    parts = (part for change in changes for part in (change.before, change.after) if part)
    touched = {load.package.kit_id for part in parts for load in part.loads if load.package}
    for before, after in fates:
        if after and after.is_plugin and (before.version != after.version or after.id in touched):
            runtimes = (RUNTIMES[each.runtime] for each in head.packages if each.kit_id == after.id)
            waiting = sorted(
                {each.title for each in runtimes if each.updates_by_version and before.id == after.id}
            )
            yield KitVersion(after.id, before.version, after.version, tuple(waiting))


def unchanged_versions(base: Catalog, head: Catalog, changes: Iterable[PartChange]) -> Iterator[Finding]:
    parts = (part for change in changes for part in (change.before, change.after) if part)
    changed = {(load.runtime, load.package.kit_id) for part in parts for load in part.loads if load.package}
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
