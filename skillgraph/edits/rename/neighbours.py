"""What the sure changes in a file say of a one-word name elsewhere in it."""

import re

from skillgraph.edits.patch import Edit
from skillgraph.model.document import Document
from skillgraph.model.paths import is_markdown
from skillgraph.scan.occurrence import Occurrence

_OPENING = 300
_SENTENCE_START = re.compile(r"(?:\n\n|[.!?] )`\Z")


def is_about_the_part(document: Document, edits: list[Edit]) -> bool:
    """Whether it is a page that opens with the part, and goes on to tell how to invoke it."""
    opens_with_it = any(each.start < document.body_start + _OPENING for each in edits)
    is_invoked = any(document.text.endswith("`/", 0, each.start) for each in edits)
    return is_markdown(document.path) and opens_with_it and is_invoked


def is_subject(document: Document, occurrence: Occurrence) -> bool:
    """As in "`plan` asks one question at a time"."""
    text, start, end = document.text, occurrence.start, occurrence.end
    is_first = _SENTENCE_START.search(text[max(0, start - 3) : start]) is not None
    return is_first and re.match(r"` \w+s\b", text[end : end + 30]) is not None


def is_key_in_a_program(document: Document, occurrence: Occurrence) -> bool:
    """As in `tester: {...}`, which must agree with the `"tester"` that looks it up."""
    if is_markdown(document.path) or occurrence.mark:
        return False
    before = document.text[occurrence.context.start : occurrence.start].rstrip()
    return before[-1:] in "{," and document.text.startswith(": ", occurrence.end)
