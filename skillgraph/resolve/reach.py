"""Whether a model is ever led to read a file."""

import re

from skillgraph.model.paths import is_markdown, last_part, parent, relative_to, upwards
from skillgraph.resolve.index import Index, IndexedFile


def is_loaded(index: Index, file: IndexedFile) -> bool:
    """Whether a file defines a part, is imported, or is named by another text of its skill."""
    if file.path in index.imported or not (file.is_bundled or file.is_document):
        return True
    if file.is_document:
        return False
    inside = relative_to(file.path, file.owner.folder)
    others = (each for each in index.files_of(file.owner) if each is not file)
    return any(names_file(each.document.utf8, inside) for each in others)


def names_file(text: bytes, path: str) -> bool:
    """Whether a text has a file's name or a module's, or one of its folders with no file's name after it."""
    name = last_part(path) if is_markdown(path) else last_part(path).rpartition(".")[0]
    if name.encode(errors="replace") in text:
        return True
    folders = (last_part(each).encode(errors="replace") for each in upwards(parent(path)) if each)
    return any(
        re.search(re.escape(each) + rb"(?:/(?![\w.-])|/[\w-]*[*<{\[]|[`\"'])", text) for each in folders
    )
