"""A README as a page's introduction: its opening stands at the top, and the rest at the end."""

import re

from markupsafe import Markup

from skillgraph.wording import one_line

_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)[^>]*>")
_VOID = frozenset({"br", "col", "hr", "img", "input", "wbr"})
_HEADING = re.compile("h[1-6]")
_BLOCK = re.compile(r"<(?:p|h[1-6r]|div|ul|ol|table|blockquote|details)\b")
# Many READMEs centre several screens in one of these. It is closed at the cut, and opened again.
_WRAPPER = re.compile(r'<div(?: align="\w+")?>')
# In characters of text. A row of badges is no opening, and a screen of text is more than one.
_SHORTEST, _LONGEST = 60, 700


def split_introduction(html: str, description: str | None = None) -> tuple[Markup, Markup]:
    """The opening and the rest. An opening that only repeats the page's description stays with the rest."""
    opening, rest = _split(html)
    is_repeat = description and opening.striptags().rstrip(".") == one_line(description).rstrip(".")
    return (Markup(), Markup(html)) if is_repeat else (opening, rest)


def _split(html: str) -> tuple[Markup, Markup]:
    """Cut our own, well-formed HTML between two of its outermost blocks, at a heading if one comes soon."""
    in_links = length = end = 0
    opened: list[str] = []
    may_end = False
    for tag in _TAG.finditer(html):
        is_closing, name, text = bool(tag[1]), tag[2].lower(), html[end : tag.start()].strip()
        length, end = length + len(text) * (not in_links), tag.end()
        is_heading = _HEADING.fullmatch(name) is not None
        enough = _SHORTEST if (is_heading or name == "hr") and not opened else _LONGEST
        is_between_blocks = not opened or (_BLOCK.match(tag[0]) and all(map(_WRAPPER.fullmatch, opened)))
        if is_between_blocks and may_end and length >= enough:
            opening, rest = Markup(html[: tag.start()]), Markup(html[tag.start() :])
            return opening + Markup("</div>") * len(opened), Markup("".join(opened)) + rest
        if name not in _VOID:
            opened = opened[:-1] if is_closing else [*opened, tag[0]]
            in_links += (name == "a") * (-1 if is_closing else 1)
            # A heading, or a sentence that ends in a colon, belongs with what follows it.
            may_end = not is_heading and not text.endswith((":", "："))
    return Markup(html), Markup()
