"""The Markdown, besides parts and READMEs, that a site publishes."""

from skillgraph.catalog.guides import linked_guides
from skillgraph.catalog.roles import FileRoles
from skillgraph.files.gate import is_hidden
from skillgraph.files.globs import glob_matcher
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import is_markdown, upwards


def pages_of(catalog: Catalog, roles: FileRoles) -> tuple[str, ...]:
    """What `site.pages` matches. Without that key, the guides that the README links to and git tracks."""
    site = catalog.config.site
    if site.publishes_guides:
        found = sorted(
            _tracked(catalog, {it for it in linked_guides(catalog, roles) if is_open(catalog, it)})
        )
    else:
        found = [*filter(glob_matcher(site.pages), filter(is_markdown, catalog.files))]
    return tuple(path for path in found if not is_hidden(path) and catalog.role_at(path) != "installed")


def is_open(catalog: Catalog, path: str) -> bool:
    """Whether a file is the repository's own, and in no internal kit."""
    internal = {kit.path for kit in catalog.kits if kit.internal}
    return catalog.role_at(path) in (None, "shipped", "project") and internal.isdisjoint(upwards(path))


def _tracked(catalog: Catalog, paths: set[str]) -> set[str]:
    from skillgraph.files.git import tracked_in  # Slow to import, and only a site asks.

    return paths and paths.intersection(tracked_in(catalog.root) or ())
