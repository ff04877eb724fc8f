"""`@path`, by which an instruction file or a command pulls in the text of another file."""

import re
from collections.abc import Iterator

from skillgraph.model.reference import Reference
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions
from skillgraph.scan.references.spellings import link_reference

IMPORT = re.compile(r"@(?<!\S@)((?:~/|\$\{?\w+\}?/)?[\w./-]{1,300}\.mdc?)(?![\w/-])")


def imports_in(markdown: Markdown) -> Iterator[re.Match[str]]:
    """Runtimes import nothing from inside code."""
    matches = IMPORT.finditer(markdown.text, markdown.body_start)
    return (match for match in matches if markdown.zone_at(match.start()) == "prose")


def imported_files(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Each import as a path. One from a runtime's variable has a finder of its own."""
    for match in imports_in(markdown):
        if not match[1].startswith("$") or "HOME" in match[1].partition("/")[0]:
            yield markdown.placed(Reference("link", match[1], None, match[1], mark="import"), match.start(1))


def imported_parts(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    for match in imports_in(markdown):
        if match[1][0] not in "~$" and (
            reference := link_reference(match[1], match[1], markdown.document.path)
        ):
            reference = reference._replace(certain=False, kind="requires", confidence="derived", cue="@")
            yield markdown.placed(reference, match.start(1))
