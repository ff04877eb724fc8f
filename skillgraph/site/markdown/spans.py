"""Carrying the index's spans through markdown-it, which gives no positions within a line.

Each span is bracketed in the source with characters that Unicode reserves for a program's own use. They
come out in the text and code tokens, where they become links.
"""

import re
from collections.abc import Sequence
from html import escape

from skillgraph.site.markdown.page_text import LinkedSpan

_OPEN, _NUMBER_END, _CLOSE = "\ufdd0\ufdd1\ufdd2"
_BRACKET = re.compile(f"{_OPEN}(\\d+){_NUMBER_END}|{_CLOSE}")
_SPAN = re.compile(f"{_OPEN}(\\d+){_NUMBER_END}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


def bracketed(text: str, spans: Sequence[LinkedSpan], start: int) -> str:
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


def linked_text(text: str, spans: Sequence[LinkedSpan]) -> str:
    """Plain text as HTML, with a link for each span in it."""
    return _SPAN.sub(lambda match: f'<a href="{spans[int(match[1])].href}">{match[2]}</a>', escape(text))


def linked_code(code: str, spans: Sequence[LinkedSpan]) -> str:
    """A code span as HTML. With one reference in it, the whole is the link."""
    if len(found := _SPAN.findall(code)) == 1:
        return f'<a href="{spans[int(found[0][0])].href}"><code>{escape(code)}</code></a>'
    return f"<code>{linked_text(code, spans)}</code>"
