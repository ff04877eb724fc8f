"""GitHub's Markdown, with the few HTML tags that are allowed. All other HTML is shown as text."""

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

_INLINE_TAG = re.compile(r"<br\s*/?>|</?(?:kbd|sub|sup)>", re.IGNORECASE)
_DISCLOSURE = re.compile(
    r"(?P<open><details>\s*)?(?:<summary>(?P<summary>.*?)</summary>)?"
    r"(?P<text>[^\n]*?)(?P<close></details>)?[ \t]*$",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_DISCLOSURE_STARTS = ("<details>", "<summary>", "</details>")
_MAY_HOLD_MARKUP = re.compile(r"[\n\\`*_~\[<&]")
_SUMMARY_LINES = 5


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
    made.block.ruler.before("html_block", "disclosure", _disclosure, interrupts)  # type: ignore[arg-type]
    made.block.ruler.before("html_block", "comment", _comment, interrupts)  # type: ignore[arg-type]
    made.inline.ruler.before("html_inline", "allowed_tag", _allowed_tag)
    made.inline.ruler.before("html_inline", "inline_comment", _inline_comment)
    made.core.ruler.at("inline", _parse_inlines)
    made.core.ruler.after("block", "close_disclosures", _close_disclosures)
    return made


def html_token(html: str) -> Token:
    """Markup of our own making."""
    return Token("html_inline", "", 0, content=html)


def _parse_inlines(state: StateCore) -> None:
    """markdown-it's own rule, but plain text, which is most cells and headings, skips the parser."""
    for token in state.tokens:
        if token.type == "inline":
            token.children = []
            text = token.content
            bare_links = "://" in text or "www." in text or "@" in text
            if bare_links or _MAY_HOLD_MARKUP.search(text):
                markdown = parser(bare_links=True) if bare_links else state.md
                markdown.inline.parse(text, markdown, state.env, token.children)
                if "<" in text:
                    _balance_tags(token.children)
            else:
                token.children.append(Token("text", "", 0, content=text))


def _allowed_tag(state: StateInline, silent: bool) -> bool:
    match = _INLINE_TAG.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.push("html_inline", "", 0).content = match[0].lower()
    state.pos = match.end() if match else state.pos
    return match is not None


def _inline_comment(state: StateInline, silent: bool) -> bool:
    """Shown, like a comment on lines of its own, with nothing in it taken for Markdown."""
    if not state.src.startswith("<!--", state.pos) or state.env.get("no_comment_in") is state.src:
        return False
    end = state.src.find("-->", state.pos + 2)
    if end < 0:
        state.env["no_comment_in"] = state.src  # Searching again from each later `<!--` would be quadratic.
    if not 0 <= end <= state.posMax - 3:
        return False
    if not silent:
        state.pending += state.src[state.pos : end + 3]
    state.pos = end + 3
    return True


def _balance_tags(children: list[Token]) -> None:
    """A tag with no partner is text, as in `git <sub> --help`."""
    unclosed: list[Token] = []
    for child in children:
        if child.type != "html_inline" or child.content.startswith("<br"):
            continue
        if not child.content.startswith("</"):
            unclosed.append(child)
        elif unclosed and unclosed[-1].content[1:] == child.content[2:]:
            unclosed.pop()
        else:
            child.type = "text"
    for child in unclosed:
        child.type = "text"


def _line_start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _comment(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """An agent reads a comment like any other text, so it is shown; but nothing in it is Markdown."""
    start = _line_start(state, line)
    if not state.src.startswith("<!--", start) or state.is_code_block(line):
        return False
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
        token.content = state.getLines(line, state.line, state.sCount[line], False)
    return True


def _disclosure(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    start = _line_start(state, line)
    if not state.src[start : start + 10].lower().startswith(_DISCLOSURE_STARTS) or state.is_code_block(line):
        return False
    if silent:
        return True
    last = min(line + _SUMMARY_LINES, end_line - 1)
    if state.src[start : state.eMarks[line]].strip().lower() == "<details>":
        last = line
    match = _DISCLOSURE.match(state.src, start, min(state.eMarks[last], start + 5000))
    if match is None or match.end() not in state.eMarks[line : last + 1]:
        return False
    state.line = line + match[0].count("\n") + 1
    if match["open"]:
        state.push("details_open", "details", 0)
    for kind, tag, text in (("summary", "summary", match["summary"]), ("paragraph", "p", match["text"])):
        if text and text.strip():
            state.push(f"{kind}_open", tag, 1)
            inline = state.push("inline", "", 0)
            inline.content, inline.map = text.strip(), [line, state.line]
            state.push(f"{kind}_close", tag, -1)
    if match["close"]:
        state.push("details_close", "details", 0)
    return True


def _close_disclosures(state: StateCore) -> None:
    """Keep each `details` inside the block that opened it, whatever the author left unpaired."""
    if not any(token.tag in ("details", "summary") for token in state.tokens):
        return
    tokens: list[Token] = []
    levels: list[int] = []
    for token in state.tokens:
        while levels and token.level < levels[-1]:
            levels.pop()
            tokens.append(html_token("</details>"))
        if token.type == "details_open":
            levels.append(token.level)
            token = html_token("<details>")
        elif token.type == "details_close":
            is_paired = levels[-1:] == [token.level]
            del levels[len(levels) - is_paired :]
            token = html_token("</details>" if is_paired else "<p>&lt;/details&gt;</p>")
        elif token.type == "summary_open" and not (tokens and tokens[-1].content == "<details>"):
            token = html_token("<p>&lt;summary&gt;")
        elif token.type == "summary_close" and tokens[-2].type != "summary_open":
            token = html_token("&lt;/summary&gt;</p>")
        tokens.append(token)
    state.tokens[:] = tokens + [html_token("</details>")] * len(levels)
