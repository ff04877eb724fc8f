"""GitHub's Markdown, with the HTML that is allowed. Comments and all other tags are shown as text."""

import re
from bisect import bisect_left
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from skillgraph.site.markdown.html_tags import html_tags_plugin
from skillgraph.site.markdown.shortcuts import simple_inline, try_fewer_block_rules

# The markers of `skills embed`. Only a command line is hidden, never a sentence that an agent would read.
_VALUE = r"[\w./][\w./:,@-]*+"
_COMMAND = rf"[a-z]++(?: +{_VALUE})?(?: +--[a-z-]++(?:[ =]{_VALUE})?)*+(?: +{_VALUE})?"
_MARKER = re.compile(rf"<!-- *(?:skillgraph: *{_COMMAND}|/skillgraph) *-->")


@cache
def parser(*, bare_links: bool = False) -> MarkdownIt:
    """Looking for bare links stops the parser at every `w`, so that is done only where one may be."""
    made = MarkdownIt("commonmark", {"html": False, "xhtmlOut": False, "tasklists": True, "alerts": True})
    made.enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)
    if bare_links:
        made.use(gfm_autolink_plugin)
    made.add_render_rule(
        "footnote_caption", lambda _, tokens, index, *__: f"[{tokens[index].meta['id'] + 1}]"
    )
    interrupts = {"alt": ["paragraph", "reference", "blockquote"]}
    made.block.ruler.before("html_block", "comment", _comment, interrupts)  # type: ignore[arg-type]
    made.inline.ruler.before("html_inline", "inline_comment", _inline_comment)
    made.core.ruler.at("inline", _parse_inlines)
    return made.use(html_tags_plugin).use(try_fewer_block_rules)


def html_token(html: str) -> Token:
    """Markup of our own making."""
    return Token("html_inline", "", 0, content=html)


def _parse_inlines(state: StateCore) -> None:
    """markdown-it's own rule, but a simple text skips the parser."""
    for token in state.tokens:
        if token.type == "inline":
            text = token.content
            bare_links = "://" in text or "www." in text or "@" in text
            token.children = None if bare_links else simple_inline(text)
            if token.children is None:
                markdown = parser(bare_links=True) if bare_links else state.md
                token.children = markdown.inline.parse(text, markdown, state.env, [])


def _inline_comment(state: StateInline, silent: bool) -> bool:
    """Shown, like a comment on lines of its own, with nothing in it taken for Markdown."""
    if not state.src.startswith("<!--", state.pos) or state.env.get("no_comment_in") is state.src:
        return False
    end = state.src.find("-->", state.pos + 2)
    if end < 0:
        state.env["no_comment_in"] = state.src  # Searching again from each later `<!--` would be quadratic.
    if not 0 <= end <= state.posMax - 3:
        return False
    if not silent and not _MARKER.fullmatch(state.src, state.pos, end + 3):
        state.pending += state.src[state.pos : end + 3]
    state.pos = end + 3
    return True


def _comment(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """An agent reads a comment like any other text, so it is shown; but nothing in it is Markdown."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith("<!--", start) or state.is_code_block(line):
        return False
    if marker := _MARKER.match(state.src, start):
        # With text after it, the line is a paragraph's.
        is_alone = not state.src[marker.end() : state.eMarks[line]].strip()
        if is_alone and not silent:
            state.line = line + 1
        return is_alone
    ends = state.env.get("comment_ends")
    if ends is None:
        ends = state.env["comment_ends"] = [
            *(m.start() for m in re.finditer("-->", state.src)),
            len(state.src),
        ]
    end = ends[bisect_left(ends, start)]
    if end >= state.eMarks[end_line - 1]:
        return False
    if not silent:
        state.line = line + state.src.count("\n", start, end) + 1
        token = state.push("comment", "pre", 0)
        token.map = [line, state.line]
        token.content = state.getLines(line, state.line, state.sCount[line], False)
    return True
