"""Putting links, anchors and the marks of findings at their places in a body.

markdown-it gives no positions within a line. So each span is bracketed in the source with characters that
Unicode reserves for a program's own use, which come out in the text and code tokens.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from markdown_it.token import Token

from skillgraph.site.markdown.page_text import Mark, Span
from skillgraph.site.markdown.parser import html_token

_OPEN, _NUMBER_END, _CLOSE = "\ufdd0\ufdd1\ufdd2"
_BRACKET = re.compile(f"{_OPEN}(\\d+){_NUMBER_END}|{_CLOSE}")
_SPAN = re.compile(f"{_OPEN}(\\d+){_NUMBER_END}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


class Places:
    """The ids of anchors and findings that a page has yet to place.

    Each goes on the very words or tag where it can, and otherwise at the start of its line.
    """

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


def bracketed(text: str, spans: Sequence[Span], start: int) -> str:
    """The text from `start` on, with its spans marked. They are in order, and do not overlap."""
    text = re.sub(f"[{_OPEN}-{_CLOSE}]", "\ufffd", text)
    pieces = []
    for number, span in enumerate(spans):
        pieces += [
            text[start : span.start],
            f"{_OPEN}{number}{_NUMBER_END}",
            text[span.start : span.end],
            _CLOSE,
        ]
        start = span.end
    return "".join([*pieces, text[start:]])


def has_brackets(text: str) -> bool:
    return _OPEN in text


def unbracketed(text: str) -> str:
    return _BRACKET.sub("", text) if _OPEN in text or _CLOSE in text else text


def linked_text(text: str, spans: Sequence[Span], places: Places, *, may_link: bool) -> str:
    """Plain text as HTML, with the link and the marks of each span in it."""
    return _SPAN.sub(lambda match: _dressed(match[2], spans[int(match[1])], places, may_link), escape(text))


def linked_code(code: str, spans: Sequence[Span], places: Places, *, may_link: bool) -> str:
    """A code span as HTML. With one reference in it, the whole is the link."""
    if len(found := _SPAN.findall(code)) == 1:
        return _dressed(f"<code>{escape(code)}</code>", spans[int(found[0][0])], places, may_link)
    return f"<code>{linked_text(code, spans, places, may_link=may_link)}</code>"


def marked_pieces(code: str, spans: Sequence[Span], places: Places) -> Iterator[tuple[str, str, str]]:
    """A code block cut at its spans: each piece of it, between the markup that goes around that piece."""
    pieces = _SPAN.split(code)
    yield "", unbracketed(pieces[0]), ""
    for number, words, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        opening, closing = places.around(spans[int(number)].marks)
        yield opening, words, closing
        yield "", unbracketed(rest), ""


def _dressed(html: str, span: Span, places: Places, may_link: bool) -> str:
    opening, closing = places.around(span.marks)
    return opening + (f'<a href="{span.href}">{html}</a>' if span.href and may_link else html) + closing
