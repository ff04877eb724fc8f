"""A Markdown file's body as HTML, with its table of contents."""

import re
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from markdown_it.token import Token
from markupsafe import Markup

from skillgraph.read.anchors import anchor_of, anchors_in, numbered
from skillgraph.read.markdown import Markdown
from skillgraph.site.markdown.code import highlighted
from skillgraph.site.markdown.links import Linker
from skillgraph.site.markdown.media import DIAGRAM_LANGUAGES, draw_fence, publish_image
from skillgraph.site.markdown.parser import html_token, parser
from skillgraph.site.markdown.source import Source

_MAY_NAME_ANCHORS = re.compile(r"\{:?\s*#|<[A-Za-z][^<>\n]{0,200}?\s(?:id|name)\s*=")


class TocEntry(NamedTuple):
    """A heading and its anchor."""

    level: int
    title: str
    anchor: str


class Body(NamedTuple):
    """`title` is a first-level heading that opened the file, which the page shows in its own way."""

    html: Markup
    title: TocEntry | None
    headings: list[TocEntry]
    files: dict[str, bytes]


def render_body(source: Source) -> Body:
    text = source.utf8.decode()
    markdown = parser()
    environment: dict[str, Any] = {}
    # Blank lines stand in for the frontmatter, so that tokens have the file's own line numbers.
    tokens = markdown.parse(
        "\n" * text.count("\n", 0, source.body_start) + text[source.body_start :], environment
    )

    starts = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    titles = [_shown_text(tokens[index + 1]) for index in starts]
    anchors = numbered(map(anchor_of, titles))
    headings = {
        index: TocEntry(int(tokens[index].tag[1]), *each)
        for index, *each in zip(starts, titles, anchors, strict=True)
    }
    known = {heading.anchor for heading in headings.values()}
    # Ids in raw HTML are shown as text, but links to them must still land.
    named = (
        anchors_in(Markdown(text, source.body_start)) - known
        if _MAY_NAME_ANCHORS.search(text)
        else frozenset()
    )
    title = headings.pop(0) if starts[:1] == [0] and tokens[0].tag == "h1" and titles[0] else None

    files: dict[str, bytes] = {}
    linker = Linker(source, known | named, files)
    unplaced = set(named)
    shown: list[Token] = []
    for index in range(3 if title else 0, len(tokens)):
        token = tokens[index]
        if token.type == "inline":
            linker.rewrite(token)
            shown += _landing_places(token.content.lower(), unplaced) if unplaced else ()
        elif token.tag[:1] == "h" and token.nesting:
            token = _heading_tag(token, headings[index if token.nesting > 0 else index - 2])
        else:
            token = _block(token, source.page, files)
        shown.append(token)
    shown[:0] = _landing_places(" ".join(unplaced), unplaced)
    html = markdown.renderer.render(shown, markdown.options, environment)
    return Body(Markup(html), title, [each for each in headings.values() if each.anchor], files)


def _shown_text(inline: Token) -> str:
    return "".join(child.content for child in inline.children or () if child.type in ("text", "code_inline"))


def _landing_places(text: str, unplaced: set[str]) -> list[Token]:
    found = sorted(anchor for anchor in unplaced if anchor in text)
    unplaced.difference_update(found)
    return [html_token(f'<span id="{escape(anchor)}"></span>') for anchor in found]


def _heading_tag(token: Token, heading: TocEntry) -> Token:
    tag = f"h{max(heading.level, 2)}"  # The page has its own h1.
    if not heading.anchor:
        return html_token(f"<{tag}>" if token.nesting > 0 else f"</{tag}>\n")
    if token.nesting > 0:
        return html_token(f'<{tag} id="{escape(heading.anchor)}">')
    link = f'<a class="permalink" href="#{quote(heading.anchor)}" aria-label="Link to this heading"></a>'
    return html_token(f"{link}</{tag}>\n")


def _block(token: Token, page: str, files: dict[str, bytes]) -> Token:
    match token.type:
        case "fence" | "code_block":
            return html_token(_fence(token.content, token.info, page, files))
        case "comment":
            return html_token(f'<pre class="comment">{escape(token.content)}</pre>\n')
        case "table_open":
            return html_token('<div class="scroll" tabindex="0"><table>\n')
        case "table_close":
            return html_token("</table></div>\n")
        case "list_item_open" if "checked" in token.meta:
            state = 'checked aria-label="Done"' if token.meta["checked"] else 'aria-label="To do"'
            return html_token(f'<li class="task"><input type="checkbox" disabled {state}> ')
    return token


def _fence(code: str, info: str, page: str, files: dict[str, bytes]) -> str:
    language = re.split(r"[\s,:{]", info.strip().lower(), maxsplit=1)[0]
    html = f'<div class="code"><pre tabindex="0"><code>{highlighted(code, language)}</code></pre></div>\n'
    if language not in DIAGRAM_LANGUAGES:
        return html
    diagram = draw_fence(code, language)
    if not diagram.svg:
        return html + (f'<p class="caption">{diagram.problem}</p>\n' if diagram.problem else "")
    address = publish_image(diagram.svg, ".svg", page, files)
    # It may shrink to fit the column, but not so far that its words cannot be read.
    size = f'width="{diagram.width}" height="{diagram.height}" style="min-width:{diagram.width * 0.7:.0f}px"'
    return (
        f'<figure class="drawn"><div class="diagram" tabindex="0"><img src="{address}" {size} '
        f'alt="A diagram. Its source follows."></div>'
        f"<details><summary>Diagram source</summary>{html}</details></figure>\n"
    )
