"""A Markdown file's body as HTML, with its table of contents."""

import re
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from markdown_it.token import Token
from markupsafe import Markup

from skillgraph.site.jobs import Undrawn
from skillgraph.site.markdown.fences import Fences
from skillgraph.site.markdown.html_tags import AUTHOR_TAG, cleaned
from skillgraph.site.markdown.links import Linker
from skillgraph.site.markdown.page_text import PageText
from skillgraph.site.markdown.parser import html_token, parser
from skillgraph.site.markdown.spans import Places, bracketed, marked_pieces, unbracketed

_UNSPACED = re.compile("[\u3041-\u30ff\u3400-\u9fff]")
_WORDY = 6
_LINKS = re.compile(r"\s(?:href|src)\s*=", re.IGNORECASE)


class TocEntry(NamedTuple):
    """A heading and its anchor."""

    level: int
    title: str
    anchor: str


class Body(NamedTuple):
    """A rendered file. `title` is a first-level heading that opened it, which the page shows itself."""

    html: Markup
    title: TocEntry | None
    headings: list[TocEntry]
    files: dict[str, bytes]
    undrawn: tuple[Undrawn, ...] = ()


def render_body(source: PageText) -> Body:
    text = source.utf8.decode()
    if source.as_source:
        return Body(Markup(_as_source(text, source)), None, [], {})
    markdown = parser()
    environment: dict[str, Any] = {}
    # Blank lines stand in for the frontmatter, so that tokens have the file's own line numbers.
    lead = "\n" * text.count("\n", 0, source.body_start)
    tokens = markdown.parse(lead + bracketed(text, source.spans, source.body_start), environment)
    # Anchors come from the index, so that the page has exactly those that `check` knows of.
    by_line = {line: name for name, line in source.anchors.headings.items()}
    headings = {
        index: TocEntry(int(token.tag[1]), _shown_text(tokens[index + 1]), by_line.pop(token.map[0] + 1, ""))
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    }
    placed = {heading.anchor for heading in headings.values()}
    unplaced = {name: line for each in source.anchors for name, line in each.items() if name not in placed}
    places = Places(unplaced, source.marks)
    title = headings.pop(0) if 0 in headings and headings[0].title and _is_title(*tokens[:2]) else None
    files: dict[str, bytes] = {}
    linker, fences = Linker(source, places, files), Fences(source.page, files)
    shown: list[Token] = []
    leaves: list[tuple[int, int, int]] = []
    heading, lines = None, range(0)
    for index in range(3 if title else 0, len(tokens)):
        token = tokens[index]
        lines = range(token.map[0] + 1, token.map[1] + 1) if token.map else lines
        if token.type in ("inline", "fence", "code_block", "comment"):
            leaves.append((lines.stop - 1, len(shown), lines.start))
        if token.type == "inline":
            linker.rewrite(token, lines)
        elif token.type in ("heading_open", "heading_close"):
            heading = headings.get(index, heading)
            token = _heading_tag(token, heading) if heading else token
        elif token.type in ("th_open", "td_open"):
            _keep_readable(token, tokens[index + 1].content)
        elif token.type in ("fence", "code_block"):
            pieces = [*marked_pieces(token.content, source.spans, places)]
            token = html_token(fences.html(pieces, unbracketed(token.info), lines.start))
        else:
            token = html_token(linker.author_tag(token)) if token.type == AUTHOR_TAG else _block(token)
        shown.append(token)
    places.pin_the_rest(shown, leaves)
    html = unbracketed(markdown.renderer.render(shown, markdown.options, environment))
    html = cleaned(html) if linker.has_html else html
    undrawn = tuple((source.path, *each) for each in fences.problems)
    return Body(Markup(html), title, [each for each in headings.values() if each.anchor], files, undrawn)


def _as_source(text: str, source: PageText) -> str:
    places = Places({}, source.marks)
    lines = escape(text[source.body_start :]).split("\n")
    first_line = text.count("\n", 0, source.body_start) + 1
    for mark in source.marks:
        number = min(mark.line - first_line, len(lines) - 1)
        lines[number] = lines[number].join(places.around([mark]))
    code = "\n".join(lines)
    return f'<div class="code"><pre tabindex="0"><code>{code}</code></pre></div>'


def _is_title(opening: Token, inline: Token) -> bool:
    """The page shows a title as plain words, so one with a link or an image stays in the body."""
    return opening.tag == "h1" and not any(
        child.type in ("link_open", "image") or (child.type == AUTHOR_TAG and _LINKS.search(child.content))
        for child in inline.children or ()
    )


def _shown_text(inline: Token) -> str:
    words = (child.content for child in inline.children or () if child.type in ("text", "code_inline"))
    return unbracketed("".join(words)).strip()


def _keep_readable(cell: Token, text: str) -> None:
    """Name a cell that the stylesheet keeps from being one word wide, or in Chinese one character."""
    if not text.isascii() and (characters := len(_UNSPACED.findall(text))) > 1:
        cell.attrSet("class", "unspaced long" if characters > 12 else "unspaced")
    elif text.count(" ") >= _WORDY:
        cell.attrSet("class", "wordy")


def _heading_tag(token: Token, heading: TocEntry) -> Token:
    tag = f"h{max(heading.level, 2)}"  # The page has its own h1.
    if not heading.anchor:
        return html_token(f"<{tag}>" if token.nesting > 0 else f"</{tag}>\n")
    if token.nesting > 0:
        return html_token(f'<{tag} id="{escape(heading.anchor)}">')
    link = f'<a class="permalink" href="#{quote(heading.anchor)}" aria-label="Link to this heading"></a>'
    return html_token(f"{link}</{tag}>\n")


def _block(token: Token) -> Token:
    match token.type:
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
