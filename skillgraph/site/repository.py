"""Which repository holds the root."""

from collections import Counter

from skillgraph.files.gate import project_of
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.repository import Repository, parse_repository
from skillgraph.site.package_json import package_repository


def repository_of(catalog: Catalog) -> Repository | None:
    """The one that the config names, else the one that the manifests agree on, else package.json's."""
    settings, config_file = catalog.config.site, catalog.config.file
    top = project_of(config_file.parent if config_file else catalog.root)
    top = top if catalog.root.is_relative_to(top) else project_of(catalog.root)
    root = "/".join(catalog.root.relative_to(top).parts)
    if stated := settings.repository or _on_a_forge(settings.source_url):
        return stated._replace(root=root)
    found = _from_manifests(catalog) or package_repository(catalog)
    # A marketplace is at the top of its own repository, even if this copy of it lies within another.
    return found and found._replace(root=found.root or ("" if catalog.marketplaces else root))


def _from_manifests(catalog: Catalog) -> Repository | None:
    """A marketplace also carries others' plugins, which name their own repositories. So most must agree."""
    plugins = [kit for kit in catalog.kits if kit.manifest]
    for voters in ([kit for kit in plugins if not kit.path], plugins):
        for repository, votes in Counter(filter(None, map(_named_by, voters))).most_common(1):
            if votes * 2 > len(voters):
                return repository
    return None


def _named_by(kit: Kit) -> Repository | None:
    return parse_repository(kit.repository or "") or _on_a_forge(kit.homepage)


def _on_a_forge(address: str | None) -> Repository | None:
    found = parse_repository(address) if address and "://" in address else None
    return found if found and found.files_url else None
