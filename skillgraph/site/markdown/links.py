"""Links, images and references within a line of text."""

import os
import re
from html import escape
from urllib.parse import unquote

from markdown_it.token import Token

from skillgraph import limits
from skillgraph.read.references.files import split_destination
from skillgraph.read.text import UnreadableError, read_bytes
from skillgraph.site.markdown.media import publish_image
from skillgraph.site.markdown.page_text import PageText, Target
from skillgraph.site.markdown.parser import html_token
from skillgraph.site.markdown.spans import has_brackets, linked_code, linked_text

_REMOTE = re.compile(r"https?://|mailto:|tel:|//", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?: [^<>]*)?/?>")


class Linker:
    """Rewrites the inline tokens of one page. Images that it publishes are added to `files`."""

    def __init__(self, source: PageText, files: dict[str, bytes]) -> None:
        self._source, self._files = source, files

    def rewrite(self, inline: Token) -> None:
        children = inline.children or []
        if "<" in inline.content:
            children = inline.children = _set_tags_apart(children)
        if len(children) == 1 and children[0].type == "text" and not has_brackets(inline.content):
            return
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
            elif child.type in ("text", "code_inline") and not closers and has_brackets(child.content):
                linked = linked_text if child.type == "text" else linked_code
                child = html_token(linked(child.content, self._source.spans))
            rewritten.append(child)
        inline.children = rewritten

    def _link(self, destination: str, title: object = None) -> tuple[str, str]:
        """The markup before and after a link's text."""
        titled = f' title="{escape(str(title))}"' if title else ""
        if _REMOTE.match(destination):
            remote = "https:" * destination.startswith("//") + destination
            return f'<a href="{escape(remote)}"{titled} rel="noopener">', "</a>"
        if _OTHER_SCHEME.match(destination):
            return _unlinked(f"Only web, mail and phone addresses are links here: {destination}")
        target = self._target(destination)
        address = target.href or self._published(target)
        is_linked = address and not address.startswith("data:")
        opening, closing = (f'<a href="{escape(address or "")}"{titled}>', "</a>") if is_linked else ("", "")
        if target.fault:
            mark = '<span class="dead-mark">dead link</span></span>'
            return f'<span class="dead-link" title="{escape(target.fault)}">{opening}', closing + mark
        return (opening, closing) if is_linked else _unlinked(f"{unquote(destination)} {target.note}.")

    def _image(self, token: Token, *, in_link: bool) -> str:
        destination = str(token.attrs["src"])
        words = escape("".join(child.content for child in token.children or ()))
        target = self._target(destination)
        if address := self._published(target):
            return f'<img src="{address}" alt="{words or "Image" * in_link}" loading="lazy">'
        if destination.startswith("data:image/"):  # markdown-it lets through only PNG, JPEG, GIF and WebP.
            return f'<img src="{escape(destination)}" alt="{words}">'
        opening, closing = ("", "") if in_link else self._link(destination)
        return f'{opening}<span class="image-name">{words or "Image"}</span>{closing}'

    def _target(self, destination: str) -> Target:
        return self._source.targets.get(split_destination(destination)) or Target(note="is no file's address")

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
