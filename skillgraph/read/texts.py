"""The texts of a root's files, read when they are asked for."""

import os
from functools import lru_cache
from itertools import accumulate

from skillgraph import limits
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.read.frontmatter import read_frontmatter
from skillgraph.read.markdown import Markdown
from skillgraph.read.text import UnreadableError, read_text


def read_bundled(root: str | os.PathLike[str], path: str) -> tuple[Markdown | None, list[Finding]]:
    """A Markdown file that defines nothing, so that no fault in its frontmatter matters."""
    try:
        text, findings = read_text(os.path.join(root, path), path, limits.MARKDOWN_BYTES)
    except UnreadableError as error:
        return None, [error.finding]
    return Markdown(text, read_frontmatter(text, path)[2] if text.startswith("---") else 0), findings


class Texts:
    """Only the last few texts are kept, as a large root's would not fit in memory."""

    def __init__(self, catalog: Catalog) -> None:
        self._root = catalog.root
        self._walked = frozenset(catalog.files)
        members = (*catalog.skills, *catalog.agents, *catalog.commands, *catalog.unlisted)
        self._documents: dict[str, Document] = {member.source_path: member.document for member in members}
        self.markdown = lru_cache(maxsize=32)(self._read)
        self._line_starts = lru_cache(maxsize=1)(_line_starts)

    def offset_of(self, path: str, line: int, quote: str) -> int:
        """Where a quote stands on a line of a file; failing that, where the line starts."""
        markdown = self.markdown(path)
        if markdown is None:
            return 0
        start, end = (*self._line_starts(markdown)[line - 1 : line + 1], 0, 0)[:2]
        return max(start, markdown.text.find(quote, start, end))

    def _read(self, path: str) -> Markdown | None:
        """A file's text. None if it cannot be read, or if the walk of the root left it out."""
        if document := self._documents.get(path):
            return Markdown.of(document)
        return read_bundled(self._root, path)[0] if path in self._walked else None


def _line_starts(markdown: Markdown) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in markdown.text.split("\n"))]
