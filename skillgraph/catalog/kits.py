"""Making a kit from its manifests: what it is called, what it inherits from and what it depends on."""

from collections.abc import Iterator, Mapping

from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.manifests.plugin import address_in
from skillgraph.catalog.settings import Setting
from skillgraph.model.catalog import Dependency, Kit, MarketplaceEntry
from skillgraph.model.document import as_list, as_text
from skillgraph.model.finding import Finding
from skillgraph.model.paths import last_part
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import did_you_mean, nearest


def ancestors_of(
    kit_id: str, kits: Mapping[str, Manifest | None], findings: list[Finding]
) -> tuple[str, ...]:
    """The kits that one inherits from, nearest first. A missing parent or a cycle ends that line."""
    child_of = {kit_id: kit_id}
    queue = [kit_id]
    for current in queue:
        manifest = kits[current]
        if manifest is None:
            continue
        for parent in manifest.extends:
            if parent not in kits:
                message = f"The kit '{current}' extends '{parent}', which is not under the root."
                advice = _advice(parent, kits)
                findings.append(
                    rules.MISSING_PARENT.at(
                        manifest.path, manifest.setting.at("extends").line, message, advice, subject=parent
                    )
                )
            elif parent == kit_id:
                circle = [current]
                while circle[-1] != kit_id:
                    circle.append(child_of[circle[-1]])
                message = f"Kits extend each other in a circle: {' -> '.join([current, *reversed(circle)])}."
                findings.append(
                    rules.CYCLE.at(
                        manifest.path, manifest.setting.at("extends").line, message, subject=parent
                    )
                )
            elif parent not in child_of:
                child_of[parent] = current
                queue.append(parent)
    return tuple(queue[1:])


def misspelt_parent(kit_id: str, manifest: Manifest | None, findings: list[Finding]) -> Finding | None:
    """The finding of a missing parent that may mean this kit: by a slip, its path or its stated name."""
    stated = manifest and manifest.setting.text("name")
    for finding in findings:
        parent = finding.subject if finding.code == rules.MISSING_PARENT.code else None
        if parent and (parent == stated or nearest(last_part(parent.rstrip("/")), [kit_id])):
            return finding
    return None


def _advice(parent: str, kits: Mapping[str, Manifest | None]) -> str:
    for kit_id, manifest in kits.items():
        if manifest and manifest.setting.text("name") == parent:
            return f"A kit is known by its folder's name: write '{kit_id}'."
    return did_you_mean(parent, kits) or "Set the root to the folder that holds both kits."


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
