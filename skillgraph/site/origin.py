"""The repository from which a site's visitors install."""

import re
from collections import Counter
from functools import lru_cache
from pathlib import Path

from skillgraph.catalog.manifests.plugin import address_in
from skillgraph.catalog.settings import read_settings
from skillgraph.files.cache import stamp
from skillgraph.files.gate import project_of, repository_top
from skillgraph.files.git import remote_url, tracked_in
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.paths import normalised
from skillgraph.model.repository import Repository, parse_repository, without_credentials

_USER = re.compile(r"^[^/:]*@")


def repository_of(catalog: Catalog) -> Repository | None:
    """The root's repository: as the config names it, else the manifests, else package.json, else git."""
    settings, config_file = catalog.config.site, catalog.config.file
    top = project_of(config_file.parent if config_file else catalog.root)
    top = top if catalog.root.is_relative_to(top) else project_of(catalog.root)
    root = "/".join(catalog.root.relative_to(top).parts)
    if stated := settings.repository or _on_a_forge(settings.source_url):
        return stated._replace(root=root)
    found = _from_manifests(catalog) or _from_package_json(catalog)
    if not found and (work_tree := repository_top(catalog.root)):
        stamps = [stamp(work_tree / ".git" / name) for name in ("config", "index")]
        return _from_git(catalog.root, work_tree, *stamps)
    # A marketplace is at the top of its own repository, even if this copy of it lies within another.
    return found and found._replace(root=found.root or ("" if catalog.marketplaces else root))


def _from_manifests(catalog: Catalog) -> Repository | None:
    """The repository that most manifests name. A marketplace also carries others' plugins."""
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


def _from_package_json(catalog: Catalog) -> Repository | None:
    """The repository that package.json names. The file is npm's, so its faults are not reported."""
    if not catalog.has_file("package.json"):
        return None
    setting = read_settings(str(catalog.root / "package.json"), "package.json", []).at("repository")
    found = parse_repository(address_in(setting) or "")
    return found and found._replace(root=normalised("", setting.text("directory") or ""))


@lru_cache(maxsize=1)  # The preview asks after each edit.
def _from_git(root: Path, top: Path, *_stamps: str) -> Repository | None:
    """The repository of git's remote. A root that git does not track is not in that repository."""
    url = remote_url(root)
    # With no colon it is a local folder, even if it reads as OWNER/REPO.
    if ":" not in url or not tracked_in(root):
        return None
    # `git` is everyone's login. Any other is one person's.
    is_common = url.startswith(("git@", "ssh://git@"))
    found = parse_repository(url if is_common else without_credentials(_USER.sub("git@", url)))
    return found and found._replace(root="/".join(root.relative_to(top).parts))
