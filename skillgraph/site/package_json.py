"""What a root's package.json says of where the root is kept."""

from skillgraph.catalog.manifests.marketplace import address_in
from skillgraph.catalog.settings_file import read_settings
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import normalised
from skillgraph.model.repository import Repository, parse_repository

_FILE = "package.json"


def package_repository(catalog: Catalog) -> Repository | None:
    """The file is npm's, so its faults are not reported."""
    if _FILE not in catalog.files:
        return None
    setting = read_settings(str(catalog.root / _FILE), _FILE, []).at("repository")
    found = parse_repository(address_in(setting) or "")
    return found and found._replace(root=normalised("", setting.text("directory") or ""))
