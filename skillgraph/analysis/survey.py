"""Every text under a root with what it refers to: what the checks and `diff` look at."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from skillgraph.analysis.locate import Locator
from skillgraph.analysis.references import References, Resolved
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.path_mention import PathMention, PathResolution
from skillgraph.model.paths import is_markdown
from skillgraph.parallel import parallel_map, repays_workers
from skillgraph.read.listing import Listing
from skillgraph.read.mentions.whole import Request, scan_whole
from skillgraph.read.texts import Texts


class Source(NamedTuple):
    """A member's own file, or a Markdown file bundled with a skill. It has an owner for each of its kits."""

    path: str
    owners: list[Part]

    @property
    def is_bundled(self) -> bool:
        return self.path != self.owners[0].source_path


class Survey:
    """Scans each file once, and leaves the mentions with `references` for others to use."""

    def __init__(self, catalog: Catalog, references: References, listing: Listing | None = None) -> None:
        self.catalog = catalog
        self.references = references
        self.listing = listing or Listing(catalog)
        self.texts = Texts(catalog)
        self.sources = _sources(catalog)
        self.unreadable: list[Finding] = []
        self._locator = Locator(catalog, self.listing, self.texts)
        self._paths: dict[str, list[PathMention]] = {}
        self._located: dict[str, list[tuple[PathMention, PathResolution]]] = {}
        self._scan()

    def names_in(self, source: Source) -> Iterator[tuple[Part, list[Resolved]]]:
        """A file's references to skills, agents and commands, as each of its kits resolves them."""
        for owner in source.owners:
            yield owner, self.references.of_file(source.path, owner)

    def paths_in(self, source: Source) -> list[tuple[PathMention, PathResolution]]:
        """A file's references to files, with where they lead."""
        if source.path not in self._located:
            locate, owner = self._locator.locate, source.owners[0]
            self._located[source.path] = [
                (each, locate(each, source.path, owner)) for each in self._paths[source.path]
            ]
        return self._located[source.path]

    def _scan(self) -> None:
        requests = [
            Request(
                source.path,
                None if source.is_bundled else source.owners[0].document,
                names=self.references.scanned(source.path) is None,
            )
            for source in self.sources
        ]
        work = partial(scan_whole, str(self.catalog.root), self.catalog.config.workflow)
        scans = parallel_map(work, requests, worthwhile=repays_workers(len(requests)), batch=32)
        for request, scan in zip(requests, scans, strict=True):
            if request.names:
                self.references.add_scan(request.path, scan.mentions)
            self._paths[request.path] = scan.paths
            self.unreadable += scan.findings


def _sources(catalog: Catalog) -> list[Source]:
    owners: dict[str, list[Part]] = {}
    for member in catalog.parts:
        owners.setdefault(member.source_path, []).append(member)
    # An internal kit's file is only ever used in the kits that inherit it, if there are any.
    for member in catalog.unlisted:
        owners.setdefault(member.source_path, [member])
    for members in list(owners.values()):
        members.sort(key=lambda member: member.inherited_from is not None)
        if members[0].type == "skill":
            for path in filter(is_markdown, catalog.files_of(members[0])):
                owners.setdefault(path, members)
    return [Source(path, owners[path]) for path in sorted(owners)]
