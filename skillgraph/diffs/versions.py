"""Plugins that have changed while their version has not."""

from collections.abc import Iterable, Iterator

from skillgraph.diffs.changes import PartChange
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.rules.installing import VERSION_UNCHANGED
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import shorten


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
