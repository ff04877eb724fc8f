"""The parts that look like samples, but to which a shipped part sends its reader."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from skillgraph.catalog.roles import SAMPLE_FOLDERS
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.part import NAMED_TYPES
from skillgraph.model.paths import is_markdown, normalised, parent
from skillgraph.scan.facts import FileFacts
from skillgraph.scan.files import read_bundled
from skillgraph.scan.markdown import Markdown, OverLimitError

# Every command comes here, so only a text that seems to have such a link is parsed.
_DESTINATION = re.compile(r"\][(:] *<?([^\s<>()]+)")


def linked_samples(catalog: Catalog) -> Iterator[str]:
    """The folder or file of each sample that a shipped skill, agent or command has a Markdown link to."""
    homes = {
        path: part.folder if part.owns_folder else part.source_path
        for part in (catalog.samples.parts if catalog.samples else ())
        if part.type in NAMED_TYPES
        for path in (part.source_path, part.folder if part.owns_folder else part.source_path)
    }

    def targets(document: Document, written: Iterable[str]) -> set[str]:
        paths = (normalised(parent(document.path), unquote(each.partition("#")[0])) for each in written)
        return {homes[path] for path in paths if path in homes}

    for document in _loaded_documents(catalog) if homes else ():
        if targets(document, _DESTINATION.findall(document.text)):
            with suppress(OverLimitError):
                yield from targets(document, (e.destination for e in Markdown(document).structure.links))


def links_among_samples(document: Document, facts: FileFacts) -> set[str]:
    """Where those of a file's links lead that `linked_samples` may act on, now or before it had acted."""
    links = (each for each in (*facts.paths, *facts.embedded_links) if each.form == "link")
    paths = (normalised(parent(document.path), each.name) for each in links)
    return {path for path in paths if not SAMPLE_FOLDERS[0].isdisjoint(path.lower().split("/"))}


def _loaded_documents(catalog: Catalog) -> Iterator[Document]:
    for part in catalog.parts:
        if part.role == "shipped" and part.type in NAMED_TYPES:
            yield part.document
            yield from (
                read_bundled(catalog, path)[0] for path in catalog.files_of(part) if is_markdown(path)
            )
