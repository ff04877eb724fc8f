"""A Markdown file as a Document."""

import os

from skillgraph import limits
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.read.frontmatter import read_frontmatter
from skillgraph.read.text import read_text


def read_document(file: str | os.PathLike[str], path: str) -> tuple[Document, list[Finding]]:
    """Read `file`, which findings call `path`. Raises UnreadableError if there is no text to be had."""
    text, findings = read_text(file, path, limits.MARKDOWN_BYTES)
    fields, lines, body_start, more = read_frontmatter(text, path)
    return Document(path, text.encode(), body_start, fields, lines), findings + more
