"""The words around a reference, cut from the block that the parser found it in."""

import re
from functools import lru_cache
from typing import NamedTuple

from skillgraph.memory import remembered
from skillgraph.model.document import Document
from skillgraph.model.reference import Reference

_SENTENCE_END = re.compile(r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!\d\.)\s|[。！？]")
_BLOCK_MARKER = re.compile(r"[\s>]*+(?:(?:[-*+]|\d+[.)]|#+)\s|\|)?")
_IN_PATH = re.compile(r"[/.](?<=\w.)\w\w")
_REACH = 400


class Sentence(NamedTuple):
    """The words on each side of a reference, with white space folded and other paths reduced to `_`."""

    before: str = ""
    after: str = ""


@remembered
@lru_cache(maxsize=2)  # Several checks in a row ask about one reference.
def sentence_of(document: Document, reference: Reference) -> Sentence:
    text, context, start, end = document.text, reference.context, reference.start, reference.end
    marker = _BLOCK_MARKER.match(text, context.start, start)
    first = max(marker.end() if marker else context.start, start - _REACH)
    before = _SENTENCE_END.split(text[first:start])[-1]
    after = _SENTENCE_END.split(text[end : min(context.end, end + _REACH)], 1)[0]
    return Sentence(_words(before), _words(after))


def _words(text: str) -> str:
    """Other paths in a sentence are no words of it: `scripts/generate.py` creates nothing."""
    words = text.split()
    if _IN_PATH.search(text):
        words = ["_" if _IN_PATH.search(word) else word for word in words]
    return " ".join(words)
