"""The entries of JSON arrays and objects that a merge would make twice, in a file or in a code fence."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from skillgraph.edits.patch import Edit

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_TOKEN, _KEY = re.compile(rf"{_STRING}|[\[\]{{}},]"), re.compile(rf"({_STRING})\s*:")
_PIECE = re.compile(rf'{_STRING}|[^\s"]')

Span = tuple[int, int]


def repeats(text: str, edits: Sequence[Edit]) -> Iterator[tuple[Span, Edit | None]]:
    """What the edits, which are in order, would make the same as a neighbour, and the edit that removes it.

    There is none for a key whose value differs, since either value may be the one to keep.
    """
    starts = [edit.start for edit in edits]

    def edits_in(span: Span) -> Sequence[Edit]:
        return edits[bisect_left(starts, span[0]) : bisect_left(starts, span[1])]

    def edited(span: Span) -> str:
        """Without the white space between its tokens."""
        pieces, position = [], span[0]
        for edit in edits_in(span):
            pieces += [text[position : edit.start], edit.new]
            position = edit.end
        return "".join(_PIECE.findall("".join(pieces) + text[position : span[1]]))

    for entries in _containers(text) if edits else ():
        changed = [span for span in entries if any(edit.new for edit in edits_in(span))]
        others = {edited(span) for span in entries if not edits_in(span)} if changed else set()
        keys = {key[1] for key in map(_KEY.match, others) if key}
        for start, end in (span for span in changed if text[span[0]] in '"{'):
            new, old_key = edited((start, end)), _KEY.match(text, start)
            if new in others:
                number = bisect_left(entries, (start, end))
                is_last = number == len(entries) - 1
                first, last = (entries[-2][1], end) if is_last else (start, entries[number + 1][0])
                yield (start, end), Edit(edits[0].path, first, text[first:last], "")
            elif old_key and edits_in(old_key.span(1)) and edited(old_key.span(1)) in keys:
                yield old_key.span(1), None


def _containers(text: str) -> Iterator[list[Span]]:
    """The entries within each pair of brackets or braces. No parser would find them amid prose."""
    opened: list[list[int]] = []
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            opened.append([token.start()])
        elif opened and token[0] in ",]}":
            opened[-1].append(token.start())
            if token[0] != ",":
                spans = ((first + 1, text[first + 1 : last]) for first, last in pairwise(opened.pop()))
                yield [
                    (start + len(entry) - len(entry.lstrip()), start + len(entry.rstrip()))
                    for start, entry in spans
                    if entry.strip()
                ]
