"""The places in a Markdown file that a `#fragment` can lead to, as GitHub names them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from skillgraph.scan.facts import Anchors
from skillgraph.scan.markdown import Markdown

_ASCII_PUNCTUATION = re.compile(r"[^a-z0-9_ -]")
_HTML_ID = re.compile(r"""<[A-Za-z][^<>]{0,500}?\s(?:id|name)\s*=\s*["']?([^\s"'<>]+)""")
_CUSTOM_ID = re.compile(r"\{:?\s*#([^\s{}]+)\s*\}\s*$")
# A saved web page keeps each heading's link to itself. Its text is a sign, nothing, or the whole title.
_PERMALINK = re.compile(r"\[([^\[\]]*)\]\(#([^\s()]+)")
_PERMALINK_SIGNS = " \\#¶§🔗⚓\u200b\ufe0f\uf0c1"


def anchor_of(title: str) -> str:
    """The anchor of a heading whose text, as a reader sees it, is `title`.

    It is in lower case, with a hyphen for each space, and no punctuation or emoji but `-` and `_`.
    """
    lowered = title.strip().lower()
    if lowered.isascii():
        return _ASCII_PUNCTUATION.sub("", lowered).replace(" ", "-")
    return "".join(filter(_is_kept, lowered)).replace(" ", "-")


def _numbered(anchors: Iterable[str]) -> Iterator[str]:
    """One file's anchors made unique: the second `usage` is `usage-1`."""
    repeats: dict[str, int] = {}
    for wanted in anchors:
        anchor = wanted
        while anchor in repeats:
            repeats[wanted] += 1
            anchor = f"{wanted}-{repeats[wanted]}"
        repeats[anchor] = 0
        yield anchor


def anchors_in(markdown: Markdown) -> Anchors:
    """Every anchor of a file, each once: its headings', `{#custom}` ones, permalinks' and its HTML's."""
    headings, text = markdown.structure.headings, markdown.text
    names = _numbered(anchor_of(heading.shown) for heading in headings)
    lines = {name: markdown.line_at(each.start) for name, each in zip(names, headings, strict=True) if name}
    given = [
        (match[1], each.start)
        for each in headings
        if "#" in each.title and (match := _CUSTOM_ID.search(each.title))
    ]
    given += _permalinks(markdown) if "](#" in text else ()
    given += (
        (match[1], match.start())
        for match in _HTML_ID.finditer(text, markdown.body_start)
        if markdown.zone_at(match.start()) == "prose"
    )
    ids: dict[str, int] = {}
    for name, start in given:
        if name.lower() not in lines:
            ids.setdefault(name.lower(), markdown.line_at(start))
    return Anchors(lines, ids)


def _permalinks(markdown: Markdown) -> Iterator[tuple[str, int]]:
    """The id that each heading or row of a saved web page had there, and where its link starts."""
    titles = {markdown.line_at(each.start): _letters(each.shown) for each in markdown.structure.headings}
    for link in markdown.structure.links:
        if match := _PERMALINK.match(markdown.text, link.start):
            words, name, title = match[1], unquote(match[2]), titles.get(markdown.line_at(link.start))
            # The id may start with that of the section around it.
            is_whole_title = title and title == _letters(words) and _letters(name).endswith(title)
            if is_whole_title or not words.strip(_PERMALINK_SIGNS):
                yield name, link.start


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _is_kept(character: str) -> bool:
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")
