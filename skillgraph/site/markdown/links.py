"""Links, images and references within a line of text."""

import os
import re
from collections.abc import Iterator
from html import escape
from urllib.parse import quote, unquote

from markdown_it.token import Token

from skillgraph import limits
from skillgraph.read.text import UnreadableError, read_bytes
from skillgraph.site.markdown.media import publish_image
from skillgraph.site.markdown.parser import html_token
from skillgraph.site.markdown.source import Source, Target, local_path

_REMOTE = re.compile(r"https?://|mailto:|tel:|//", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?: [^<>]*)?/?>")
_NAME_STARTS, _NAME_ENDS = re.compile(r"(?<![A-Za-z0-9_:/-])"), re.compile(r"(?![A-Za-z0-9_]|-\w)")


class Linker:
    """Rewrites the inline tokens of one page. Images that it publishes are added to `files`."""

    def __init__(self, source: Source, anchors: set[str], files: dict[str, bytes]) -> None:
        self._source, self._anchors, self._files = source, anchors, files

    def rewrite(self, inline: Token) -> None:
        children = inline.children or []
        mentions: dict[str, str] = {}
        if self._source.mentions and inline.map:
            for line in range(inline.map[0], inline.map[1]):
                mentions |= self._source.mentions.get(line + 1, {})
        if "<" in inline.content:
            children = inline.children = _set_tags_apart(children)
        if len(children) == 1 and children[0].type == "text" and not mentions:
            return
        # A name that stands in code is linked there, and not where the same word is ordinary prose.
        in_code = {
            written
            for child in children
            if child.type == "code_inline"
            for written in _names(child, mentions)
        }
        in_text = {written: address for written, address in mentions.items() if written not in in_code}

        _break_before_labels(children)
        rewritten: list[Token] = []
        closers: list[str] = []
        for child in children:
            if child.type == "link_open":
                opening, closing = (
                    ("", "") if closers else self._link(str(child.attrs["href"]), child.attrs.get("title"))
                )
                closers.append(closing)
                child = html_token(opening)
            elif child.type == "link_close":
                child = html_token(closers.pop())
            elif child.type == "image":
                child = html_token(self._image(child, in_link=bool(closers)))
            elif child.type == "code_inline" and not closers:
                named = [mentions[written] for written in _names(child, mentions)]
                if address := next(iter(named), None) or self._source.paths_in_code.get(child.content):
                    child = html_token(f'<a href="{address}"><code>{escape(child.content)}</code></a>')
            elif child.type == "text" and in_text and not closers:
                child = html_token(_linked_text(child.content, in_text))
            rewritten.append(child)
        inline.children = rewritten

    def _link(self, destination: str, title: object = None) -> tuple[str, str]:
        """The markup before and after a link's text."""
        titled = f' title="{escape(str(title))}"' if title else ""
        if _REMOTE.match(destination):
            remote = "https:" * destination.startswith("//") + destination
            return f'<a href="{escape(remote)}"{titled} rel="noopener">', "</a>"
        if destination.startswith("#"):
            anchor = unquote(destination[1:]).lower().removeprefix("user-content-")
            if anchor in self._anchors or anchor in ("", "top"):
                return f'<a href="#{quote(anchor) if anchor in self._anchors else ""}"{titled}>', "</a>"
            return _dead("This page has no such heading.")
        if _OTHER_SCHEME.match(destination):
            return _unlinked(f"Only web, mail and phone addresses are links here: {destination}")
        target = self._target(destination)
        if target is None:
            return _dead("This link leads to nothing in the sources.")
        if target.lost_anchor:
            opening, closing = _dead("That page has no such heading.")
            return f'{opening}<a href="{target.href}">', f"</a>{closing}"
        address = target.href or (self._published(target) if target.image else None)
        if address is None or address.startswith("data:"):
            return _unlinked(f"{unquote(destination)} is in the sources, but not in the site.")
        return f'<a href="{escape(address)}"{titled}>', "</a>"

    def _image(self, token: Token, *, in_link: bool) -> str:
        destination = str(token.attrs["src"])
        words = escape("".join(child.content for child in token.children or ()))
        target = self._target(destination)
        if target and (address := self._published(target)):
            return f'<img src="{address}" alt="{words or "Image" * in_link}" loading="lazy">'
        if destination.startswith("data:image/"):  # markdown-it lets through only PNG, JPEG, GIF and WebP.
            return f'<img src="{escape(destination)}" alt="{words}">'
        opening, closing = ("", "") if in_link else self._link(destination)
        return f'{opening}<span class="image-name">{words or "Image"}</span>{closing}'

    def _target(self, destination: str) -> Target | None:
        place = local_path(destination, self._source.path)
        return self._source.targets.get(place) if place else None

    def _published(self, target: Target) -> str | None:
        if target.image is None:
            return None
        file = target.image[0]
        try:
            data = read_bytes(file, file, limits.IMAGE_BYTES)
        except UnreadableError:
            return None
        return publish_image(data, os.path.splitext(file)[1].lower(), self._source.page, self._files)


def _break_before_labels(children: list[Token]) -> None:
    """Authors write `**Label:** text` lines one under another, and do not mean them to run together."""
    for index, child in enumerate(children):
        if child.type == "softbreak":
            ahead = [each for each in children[index + 1 : index + 6] if each.type != "text" or each.content]
            if len(ahead) > 2 and ahead[0].type == "strong_open" and ahead[2].type == "strong_close":
                colon = ahead[1].content[-1:] + "".join(each.content[:1] for each in ahead[3:4])
                child.type = "hardbreak" if ":" in colon or "：" in colon else child.type


def _set_tags_apart(children: list[Token]) -> list[Token]:
    """Prompts fence their parts with tags such as `<rules>`. One that has a line to itself keeps it."""
    breaks = [True, *(child.type == "softbreak" for child in children), True]
    return [
        html_token(f'<span class="lone-tag">{escape(child.content)}</span>')
        if child.type == "text" and breaks[index] and breaks[index + 2] and _TAG.fullmatch(child.content)
        else child
        for index, child in enumerate(children)
    ]


def _unlinked(reason: str) -> tuple[str, str]:
    return f'<span class="unpublished" title="{escape(reason)}">', "</span>"


def _dead(reason: str) -> tuple[str, str]:
    return f'<span class="dead-link" title="{reason}">', '<span class="dead-mark">dead link</span></span>'


def _names(code: Token, mentions: dict[str, str]) -> list[str]:
    """The mentions that a code span holds."""
    return [written for written in mentions if any(True for _ in _whole_words(code.content, written))]


def _linked_text(text: str, mentions: dict[str, str]) -> str:
    places = sorted(
        (start, -len(written), written) for written in mentions for start in _whole_words(text, written)
    )
    html, position = "", 0
    for start, _, written in places:
        if start >= position:
            html += f'{escape(text[position:start])}<a href="{mentions[written]}">{escape(written)}</a>'
            position = start + len(written)
    return html + escape(text[position:])


def _whole_words(text: str, written: str) -> Iterator[int]:
    """Where `written` stands in a text, other than as part of a longer name."""
    start = text.find(written)
    while start >= 0:
        if _NAME_STARTS.match(text, start) and _NAME_ENDS.match(text, start + len(written)):
            yield start
        start = text.find(written, start + len(written))
