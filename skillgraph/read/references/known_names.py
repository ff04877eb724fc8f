"""Wherever a name that some part has stands whole, with no mark to show that it is a reference."""

import re
from collections.abc import Iterator

from skillgraph.model.reference import Reference
from skillgraph.read.markdown import Markdown
from skillgraph.read.references.options import ScanOptions

# Part of a URL or a path is no name.
_WORD = re.compile(r"(?<![\w./:@<-])/?(\w++(?:-\w++)*+)(?![/:@]\w|\.\w)")


def known_names(markdown: Markdown, options: ScanOptions) -> Iterator[Reference]:
    """Each of the options' `names`. They may just as well be ordinary words, so none is `certain`."""
    if any(name in markdown.text for name in options.names):
        for match in _WORD.finditer(markdown.text):
            if match[1] in options.names and markdown.zone_at(match.start()) != "comment":
                yield markdown.placed(Reference("known", match[1], None, match[0], False), match.start())
