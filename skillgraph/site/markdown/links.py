"""Links, images, references and HTML tags within a line of text."""

import base64
import hashlib
import os
import re
from html import escape
from urllib.parse import unquote

from markdown_it.token import Token

from skillgraph import limits
from skillgraph.files.text import UnreadableError, read_bytes
from skillgraph.scan.references.files import split_destination
from skillgraph.site.addresses import anchor_id, beside
from skillgraph.site.markdown.html_tags import AUTHOR_TAG, BLOCK_TAGS, is_closing, read_attributes
from skillgraph.site.markdown.page_text import PageText, Target
from skillgraph.site.markdown.parser import html_token
from skillgraph.site.markdown.spans import Places, has_brackets, linked_code, linked_text, unbracketed

_REMOTE = re.compile(r"https?://|mailto:|tel:|//", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp);")
# Opened by its own address, an SVG is a page of the site, and any of these could run or fetch there.
_ACTIVE_SVG = re.compile(
    rb"[<:](?:script|foreignObject|iframe|embed|object|meta|img|link)|\son\w+\s*=|href\s*=\s*[\"'](?!#)|url\((?![\"']?#)|@import"
    rb"|<!ENTITY|<\?xml-|<(?:\w+:)?(?:set|animate)\b|\0",
    re.IGNORECASE,
)
_TAG = re.compile(r"</?[A-Za-z][\w:-]*(?: [^<>]*)?/?>")


class Linker:
    """Rewrites the inline tokens of one page. Images that it publishes are added to `files`."""

    def __init__(self, source: PageText, places: Places, files: dict[str, bytes]) -> None:
        self._source, self._places, self._files = source, places, files
        self.has_html = False
        # Of the text in hand: its lines, and the end of each link that is open.
        self._lines = range(0)
        self._link_ends: list[str] = []

    def rewrite(self, inline: Token, lines: range) -> None:
        children = inline.children or []
        if "<" in inline.content:
            children = inline.children = _set_tags_apart(children)
        if len(children) == 1 and children[0].type == "text" and not has_brackets(inline.content):
            return
        _break_before_labels(children)
        self._lines = lines
        inline.children = [
            child if (html := self._html(child)) is None else html_token(html) for child in children
        ]

    def _html(self, token: Token) -> str | None:
        """None for a token that needs no rewriting."""
        if token.type == "link_open":
            return self._open_link(str(token.attrs["href"]), token.attrs.get("title"))
        if token.type == "link_close":
            return self._link_ends.pop()
        if token.type == "image":
            return self._image(
                str(token.attrs["src"]), "".join(each.content for each in token.children or ())
            )
        if token.type == AUTHOR_TAG:
            return self.author_tag(token)
        if token.type in ("text", "code_inline") and has_brackets(token.content):
            linked = linked_text if token.type == "text" else linked_code
            return linked(token.content, self._source.spans, self._places, may_link=not self._link_ends)
        return None

    def author_tag(self, token: Token) -> str:
        """An author's tag, written anew from what is allowed of it."""
        self.has_html = True
        name = "h2" if token.tag == "h1" else token.tag  # The page has its own h1.
        if name in ("picture", "source"):  # The `img` inside stands for them.
            return ""
        if is_closing(token):
            if name == "a":
                return self._link_ends.pop() if token.meta["opener"].meta.get("is_link") else ""
            return f"</{name}>" + "</div>" * (name == "table")
        copied, read = read_attributes(unbracketed(token.meta["attributes"]))
        wanted = [anchor_id(read[key].lower()) for key in ("id", "name") if key in read]
        ids = [each for each in wanted if self._places.take_anchor(each)]
        if ids and name in BLOCK_TAGS:
            copied["id"] = ids.pop()
        anchors = "".join(f'<span id="{escape(each)}"></span>' for each in ids)
        if name == "a":
            token.meta["is_link"] = "href" in read and token.meta.get("is_closed")
            link = self._open_link(read["href"].strip(), copied.get("title")) if token.meta["is_link"] else ""
            return anchors + link
        attributes = "".join(f' {key}="{escape(value)}"' for key, value in sorted(copied.items()))
        if name == "img":
            return anchors + self._image(read.get("src", "").strip(), read.get("alt", ""), attributes)
        frame = '<div class="scroll" tabindex="0">' * (name == "table")
        return anchors + frame + f"<{name}{attributes}" + ' tabindex="0"' * (name == "pre") + ">"

    def _open_link(self, destination: str, title: object = None) -> str:
        opening, closing = self._link(destination, title)
        self._link_ends.append(closing)
        return opening

    def _link(self, destination: str, title: object = None) -> tuple[str, str]:
        """The markup before and after a link's text. Inside another link, it is only marked."""
        titled = f' title="{escape(str(title))}"' if title else ""
        is_inner = bool(self._link_ends)
        if _REMOTE.match(destination):
            remote = "https:" * destination.startswith("//") + destination
            return ("", "") if is_inner else (f'<a href="{escape(remote)}"{titled} rel="noopener">', "</a>")
        if _OTHER_SCHEME.match(destination):
            return _unlinked(f"Only web, mail and phone addresses are links here: {destination}")
        target = self._target(destination)
        address = None if is_inner else target.href or self._published(target)
        opening, closing = "", ""
        if address and not address.startswith("data:"):
            opening, closing = f'<a href="{escape(address)}"{titled}>', "</a>"
        elif not (target.fault or is_inner):
            opening, closing = _unlinked(f"{unquote(destination)} {target.note}.")
        if target.fault:
            opening = f'<span class="dead-link" title="{escape(target.fault)}">{opening}'
            closing += '<span class="dead-mark">dead link</span></span>'
        before, after = self._marks_around(target)
        return before + opening, closing + after

    def _image(self, destination: str, description: str, attributes: str = "") -> str:
        words, target = escape(description), self._target(destination)
        alt = words or "Image" * bool(self._link_ends)
        if address := self._published(target):
            before, after = self._marks_around(target)
            return f'{before}<img src="{address}" alt="{alt}"{attributes} loading="lazy">{after}'
        if _INLINE_IMAGE.match(destination):
            return f'<img src="{escape(destination)}" alt="{alt}"{attributes}>'
        opening, closing = self._link(destination)
        return f'{opening}<span class="image-name">{words or "Image"}</span>{closing}'

    def _marks_around(self, target: Target) -> tuple[str, str]:
        """A destination may have findings on several lines, and this link is on the first that is left."""
        here = [mark for mark in target.marks if mark.line in self._lines or mark.is_on_definition]
        for line in sorted({mark.line for mark in here}):
            if (around := self._places.around(mark for mark in here if mark.line == line))[0]:
                return around
        return "", ""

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
        if child.type == "text"
        and not has_brackets(child.content)
        and breaks[index]
        and breaks[index + 2]
        and _TAG.fullmatch(child.content)
        else child
        for index, child in enumerate(children)
    ]


def _unlinked(reason: str) -> tuple[str, str]:
    return f'<span class="unpublished" title="{escape(reason)}">', "</span>"


def publish_image(data: bytes, ending: str, page: str, files: dict[str, bytes]) -> str:
    """Add an image to a page's files, and give its `src`. In an `img`, it can run and load nothing."""
    if ending == ".svg" and _ACTIVE_SVG.search(data):
        return "data:image/svg+xml;base64," + base64.b64encode(data).decode()
    # The page's name is part of it, so that no two pages own one file.
    name = hashlib.sha256(page.encode() + data).hexdigest()[:16] + ending
    files[beside(page, name)] = data
    return name
