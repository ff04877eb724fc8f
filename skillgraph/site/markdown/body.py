"""A Markdown file's body as HTML, with its table of contents."""

from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from markdown_it.token import Token
from markupsafe import Markup

from skillgraph.model.file_facts import Anchor
from skillgraph.site.markdown.fences import Fences
from skillgraph.site.markdown.links import Linker
from skillgraph.site.markdown.page_text import PageText
from skillgraph.site.markdown.parser import html_token, parser
from skillgraph.site.markdown.spans import bracketed, unbracketed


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


def render_body(source: PageText) -> Body:
    text = source.utf8.decode()
    if source.as_source:
        code = escape(text[source.body_start :])
        html = f'<div class="code"><pre tabindex="0"><code>{code}</code></pre></div>'
        return Body(Markup(html), None, [], {})
    markdown = parser()
    environment: dict[str, Any] = {}
    # Blank lines stand in for the frontmatter, so that tokens have the file's own line numbers.
    lead = "\n" * text.count("\n", 0, source.body_start)
    tokens = markdown.parse(lead + bracketed(text, source.spans, source.body_start), environment)
    # Anchors come from the index, so that the page has exactly those that `check` knows of.
    by_line = {anchor.line: anchor.name for anchor in source.anchors if anchor.is_heading}
    headings = {
        index: TocEntry(int(token.tag[1]), _shown_text(tokens[index + 1]), by_line.pop(token.map[0] + 1, ""))
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.map
    }
    placed = {heading.anchor for heading in headings.values()}
    unplaced = sorted(
        (each for each in source.anchors if each.name not in placed), key=lambda each: -each.line
    )
    title = headings.pop(0) if 0 in headings and tokens[0].tag == "h1" and headings[0].title else None
    files: dict[str, bytes] = {}
    linker, fences = Linker(source, files), Fences(source.page, files)
    shown: list[Token] = []
    for index in range(3 if title else 0, len(tokens)):
        token = tokens[index]
        if token.type == "inline":
            linker.rewrite(token)
            shown += _landing_places(unplaced, token.map[1]) if unplaced and token.map else ()
        elif token.tag[:1] == "h" and token.nesting:
            token = _heading_tag(token, headings[index if token.nesting > 0 else index - 2])
        else:
            token = _block(token, fences)
        shown.append(token)
    shown += _landing_places(unplaced, len(text) + 1)
    html = unbracketed(markdown.renderer.render(shown, markdown.options, environment))
    return Body(Markup(html), title, [each for each in headings.values() if each.anchor], files)


def _shown_text(inline: Token) -> str:
    words = (child.content for child in inline.children or () if child.type in ("text", "code_inline"))
    return unbracketed("".join(words))


def _landing_places(unplaced: list[Anchor], last_line: int) -> Iterator[Token]:
    """Ids in raw HTML are shown as text, but links to them must still land. The next is last in the list."""
    while unplaced and unplaced[-1].line <= last_line:
        yield html_token(f'<span id="{escape(unplaced.pop().name)}"></span>')


def _heading_tag(token: Token, heading: TocEntry) -> Token:
    tag = f"h{max(heading.level, 2)}"  # The page has its own h1.
    if not heading.anchor:
        return html_token(f"<{tag}>" if token.nesting > 0 else f"</{tag}>\n")
    if token.nesting > 0:
        return html_token(f'<{tag} id="{escape(heading.anchor)}">')
    link = f'<a class="permalink" href="#{quote(heading.anchor)}" aria-label="Link to this heading"></a>'
    return html_token(f"{link}</{tag}>\n")


def _block(token: Token, fences: Fences) -> Token:
    match token.type:
        case "fence" | "code_block":
            return html_token(fences.html(unbracketed(token.content), token.info))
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
