"""A Kit, from what its manifests say of it."""

from collections.abc import Iterator, Mapping

from skillgraph.model.catalog import Dependency, Kit
from skillgraph.model.document import as_list, as_text
from skillgraph.model.marketplace import MarketplaceEntry
from skillgraph.model.runtimes import RUNTIMES
from skillgraph.read.kits.manifests.manifest import Manifest
from skillgraph.read.kits.manifests.marketplace import address_in
from skillgraph.read.kits.settings_file import Setting


def make_kit(
    kit_id: str,
    folder: str,
    manifests: list[Manifest],
    *,
    ancestors: tuple[str, ...],
    internal: bool,
    prefixes: tuple[str, ...],
    project_runtimes: set[str],
    kit_ids: Mapping[str, str],
    gathered: tuple[str, ...],
) -> Kit:
    """`kit_ids` has the ID for the name of each plugin under the root. The first manifest to say wins."""

    def first(key: str) -> Setting | None:
        return next((each.setting.at(key) for each in manifests if each.setting.at(key).value), None)

    def text(key: str) -> str | None:
        return next(filter(None, (each.setting.text(key) for each in manifests)), None)

    runtimes = sorted({each.runtime.id for each in manifests if each.runtime} | project_runtimes)
    author, keywords, homepage, repository = map(first, ("author", "keywords", "homepage", "repository"))
    inside: dict[str, Dependency] = {}
    outside: dict[str, None] = {}
    for manifest in manifests:
        for name, marketplace, setting in dependencies_of(manifest):
            if name in kit_ids and marketplace in (None, *(each.marketplace for each in manifests)):
                inside.setdefault(kit_ids[name], Dependency(kit_ids[name], setting.path, setting.line))
            else:
                outside[f"{name}@{marketplace}" if marketplace else name] = None
    return Kit(
        id=kit_id,
        path=folder,
        manifest=manifests[0].path if manifests else None,
        is_plugin=any(manifest.kind != "kit" for manifest in manifests),
        description=text("description"),
        version=text("version"),
        ancestors=ancestors,
        internal=internal or any(manifest.internal for manifest in manifests),
        doubt=next((manifest.doubt for manifest in manifests if manifest.doubt), None),
        prefixes=prefixes,
        runtime_support=tuple(each for each in runtimes if RUNTIMES[each].in_runtime_support),
        runtimes=tuple(runtimes),
        dependencies=tuple(inside.values()),
        outside_dependencies=tuple(outside),
        entries=tuple(
            MarketplaceEntry(each.name, each.marketplace, each.runtime.id)
            for each in manifests
            if each.kind == "entry" and each.runtime
        ),
        gathered=gathered,
        author=author.text("name") or as_text(author.value) if author else None,
        license=text("license"),
        category=text("category"),
        keywords=tuple(as_list(keywords.value)) if keywords else (),
        homepage=address_in(homepage) if homepage else None,
        repository=address_in(repository) if repository else None,
    )


def dependencies_of(manifest: Manifest) -> Iterator[tuple[str, str | None, Setting]]:
    """Each plugin that a plugin needs: its name, its marketplace if stated, and where it is listed."""
    for item in manifest.setting.at("dependencies").items() if manifest.kind != "kit" else ():
        if written := item.text("name") or as_text(item.value):
            name, _, marketplace = written.partition("@")
            is_version = not marketplace[:1].isalpha()
            yield name or written, item.text("marketplace") or (None if is_version else marketplace), item
