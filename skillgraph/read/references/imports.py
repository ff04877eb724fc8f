"""`@path`, by which an instruction file or a command pulls in the text of another file."""

import re
from collections.abc import Iterator

from skillgraph.model.reference import Reference
from skillgraph.read.markdown import Markdown
from skillgraph.read.references.options import ScanOptions
from skillgraph.read.references.spellings import link_reference

_IMPORT = re.compile(r"@(?<!\S@)([\w./-]{1,300}\.mdc?)(?![\w/-])")


def imported_files(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Each import as a path, which counts from its file as a link does."""
    for match in _IMPORT.finditer(markdown.text, markdown.body_start):
        if markdown.zone_at(match.start()) == "prose":
            yield markdown.placed(Reference("link", match[1], None, match[1], mark="import"), match.start(1))


def imported_parts(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Runtimes import nothing from inside code."""
    for match in _IMPORT.finditer(markdown.text, markdown.body_start):
        reference = link_reference(match[1], match[1], markdown.document.path)
        if reference and markdown.zone_at(match.start()) == "prose":
            reference = reference._replace(certain=False, kind="requires", confidence="derived", cue="@")
            yield markdown.placed(reference, match.start(1))
