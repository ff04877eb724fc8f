"""A Markdown file as a Document."""

import os
from codecs import BOM_UTF8

from skillgraph import limits
from skillgraph.files.frontmatter import read_frontmatter
from skillgraph.files.text import decode, read_bytes
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding


def read_document(file: str | os.PathLike[str], path: str) -> tuple[Document, list[Finding]]:
    """Read `file`, which findings call `path`. Raises UnreadableError if there is no text to be had."""
    data = read_bytes(file, path, limits.MARKDOWN_BYTES)
    text, findings = decode(data, path)
    fields, lines, body_start, more = read_frontmatter(text, path)
    # Most files are saved just as a document keeps them, and encoding them again takes time.
    is_as_saved = data.startswith(b"---\n") and b"\r" not in data and not findings
    utf8 = data if is_as_saved else text.encode()
    return Document(path, utf8, body_start, fields, lines, data.startswith(BOM_UTF8)), findings + more
