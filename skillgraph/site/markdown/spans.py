"""Carrying the index's spans through markdown-it, which gives no positions within a line.

Each span is bracketed in the source with characters that Unicode reserves for a program's own use. They
come out in the text and code tokens, where they become links and marks.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape

from skillgraph.site.markdown.page_text import Span
from skillgraph.site.markdown.places import Places

_OPEN, _NUMBER_END, _CLOSE = "\ufdd0\ufdd1\ufdd2"
_BRACKET = re.compile(f"{_OPEN}(\\d+){_NUMBER_END}|{_CLOSE}")
_SPAN = re.compile(f"{_OPEN}(\\d+){_NUMBER_END}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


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
