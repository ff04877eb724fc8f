"""The ids in a body that are not headings': authors' anchors, and the places of findings.

Each is given once. It goes on the very words or tag where it can, and otherwise at the start of its line.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from html import escape

from markdown_it.token import Token

from skillgraph.site.markdown.page_text import Mark
from skillgraph.site.markdown.parser import html_token


class Places:
    """Those of one page that are not yet in it."""

    def __init__(self, anchors: dict[str, int], marks: Iterable[Mark]) -> None:
        self._anchors = anchors
        self._marks = {mark.id: mark for mark in marks}

    def take_anchor(self, name: str) -> bool:
        """Whether an id is one that the index knows, and is still free."""
        return self._anchors.pop(name, None) is not None

    def around(self, marks: Iterable[Mark]) -> tuple[str, str]:
        """The markup before and after the words that some findings are about."""
        free = [mark for mark in marks if self._marks.pop(mark.id, None)]
        return "".join(_opening("mark", "finding", mark) for mark in free), "</mark>" * len(free)

    def pin_the_rest(self, tokens: list[Token], leaves: list[tuple[int, int, int]]) -> None:
        """`leaves` has the last line, the index and the first line of each token that holds text."""
        pins = [(line, f'<span id="{escape(name)}"></span>') for name, line in self._anchors.items()]
        pins += [
            (mark.line, _opening("span", "finding pin", mark) + "</span>") for mark in self._marks.values()
        ]
        if not pins:
            return
        leaves = [*sorted(leaves), (1 << 62, len(tokens), 1 << 62)]
        tokens.append(html_token(""))
        held: defaultdict[int, defaultdict[int, str]] = defaultdict(lambda: defaultdict(str))
        for line, pin in pins:
            _, index, first_line = leaves[bisect_left(leaves, (line,))]
            held[index][max(0, line - first_line)] += pin
        for index, by_line in held.items():
            _pin(tokens[index], by_line)


def _pin(token: Token, by_line: dict[int, str]) -> None:
    """Put markup at the start of some of a token's lines, which count from 0."""
    if token.children is None:
        token.content = "".join(by_line.values()) + token.content
        return
    starts = [0, *(n for n, each in enumerate(token.children, 1) if each.type.endswith("break"))]
    for line in sorted(by_line, reverse=True):
        token.children.insert(starts[min(line, len(starts) - 1)], html_token(by_line[line]))


def _opening(tag: str, classes: str, mark: Mark) -> str:
    return f'<{tag} class="{classes} {mark.severity}" id="{mark.id}" title="{escape(mark.message)}">'
