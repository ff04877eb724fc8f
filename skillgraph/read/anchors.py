"""The places in a Markdown file that a `#fragment` can lead to, as GitHub names them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from skillgraph.read.markdown import Markdown

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKUP = re.compile(r"\][(\[]|<|&#?\w+;|\\|(?<![^\W_])_|_(?![^\W_])")
_ASCII_PUNCTUATION = re.compile(r"[^a-z0-9_ -]")
_HTML_ID = re.compile(r"""<[A-Za-z][^<>]{0,500}?\s(?:id|name)\s*=\s*["']?([^\s"'<>]+)""")
_CUSTOM_ID = re.compile(r"\{:?\s*#([^\s{}]+)\s*\}\s*$")
_NESTED_HEADING = re.compile(r"\n[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?(?<!\n)#{1,6}[ \t]+([^\n]*)")
_LONGEST_PARSED = 1000


def anchor_of(title: str) -> str:
    """The anchor of a heading whose text, as a reader sees it, is `title`.

    It is in lower case, with a hyphen for each space, and no punctuation or emoji but `-` and `_`.
    """
    lowered = title.strip().lower()
    if lowered.isascii():
        return _ASCII_PUNCTUATION.sub("", lowered).replace(" ", "-")
    return "".join(filter(_is_kept, lowered)).replace(" ", "-")


def numbered(anchors: Iterable[str]) -> Iterator[str]:
    """One file's anchors made unique: the second `usage` is `usage-1`."""
    repeats: dict[str, int] = {}
    for wanted in anchors:
        anchor = wanted
        while anchor in repeats:
            repeats[wanted] += 1
            anchor = f"{wanted}-{repeats[wanted]}"
        repeats[anchor] = 0
        yield anchor


def anchors_in(markdown: Markdown) -> frozenset[str]:
    """Every anchor of a file: its headings', the ids in its HTML, and `{#custom}` ones."""
    prose = markdown.prose
    # Headings in quotes and lists have anchors too, though they start no section.
    nested = _NESTED_HEADING.finditer(prose) if " #" in prose or ">#" in prose or "\t#" in prose else ()
    titles = {match.start() + 1: match[1] for match in nested}
    titles |= {heading.start: heading.title for heading in markdown.headings}
    written = [titles[start] for start in sorted(titles)]
    return frozenset(
        [
            *numbered(anchor_of(_shown(title)) for title in written),
            *(match[1].lower() for title in written if (match := _CUSTOM_ID.search(title))),
            *(name.lower() for name in _HTML_ID.findall(prose)),
        ]
    )


def _is_kept(character: str) -> bool:
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")


def _shown(title: str) -> str:
    """A heading's text without its markup. Most have none that outlasts the dropping of punctuation."""
    if not _MARKUP.search(title) or len(title) > _LONGEST_PARSED:
        return title
    tokens = _parser().parseInline(title)[0].children or []
    return "".join(token.content for token in tokens if token.type in ("text", "code_inline"))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")
