"""Paragraphs, lists, quotes and tables that need nothing of ours, which pyromark renders many times faster.

Most blocks are such. The HTML is what markdown-it would have given.
"""

import re
from bisect import bisect_right

import pyromark
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)

PLAIN = "plain_block"
# The tokens that hold text, and so can take the mark of a finding.
LEAVES = frozenset({"inline", "fence", "code_block", "comment", PLAIN})

# Whatever is open ends before a heading or a fence, or at a blank line unless a list may go on after it.
_END = re.compile(r"\n(?:(?=#{1,6} |```)|\n++(?!\s|(?:[-*+]|\d++[.)])(?!\S)))")
_CODE = re.compile(r"`(?<!``)[^`\n ][^`\n]*+`(?!`)")
# What may be a link, a tag, an entity, an escape, other code, or struck through.
_SPECIAL = re.compile(r"[\[\\`@<&~](?<![<&](?=[ 0-9]))(?<!~(?!~))")
# The brackets of a span, and white space that the parsers trim differently.
_ODD = re.compile("[\ufdd0-\ufdd2\t\v\f\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028-\u202f\u205f\u3000\ufeff]")
# Headings get anchors, code gets a frame, and a line that starts in bold may get a break before it.
_OURS = re.compile(r"<(?:h[1-6]|pre|(?<=\n<)strong)")
# pyromark has no limit to nesting, and markdown-it reaches its own only with more lists and quotes.
_MOST_NESTED = 9
_UNDER_A_TABLES_HEAD = re.compile(r"\n[ >|:-]*+(?![^\n])(?<!\n)")
_TABLE = re.compile(r"\|.*\|\n\|(?: *+:?-++:? *+\|)++(?:\n\|.*\|(?![^\n]))++\n*")
_ROW_TAG = re.compile(r"</?t(?:head|body|r)>(?!\n)")
_CELL = re.compile(r"<(t[hd])(?: style=&quot;text-align: (\w+)&quot;)?>(.*?)</t[hd]>")

TABLE_START, TABLE_END = '<div class="scroll" tabindex="0"><table>\n', "</table></div>\n"

_UNSPACED = re.compile("[\u3041-\u30ff\u3400-\u9fff]")
_WORDY = 6


def plain_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A rule for markdown-it. `marked_lines` in the environment are those that must keep their tokens."""
    source, start = state.src, state.bMarks[line]
    if state.level or start < state.env.get("not_plain_until", 0) or source.startswith(("#", "```"), start):
        return False
    end = found.end() if (found := _END.search(source, start)) else len(source)
    after = end_line if found is None else line + source.count("\n", start, end)
    html = None if _is_marked(state, after) else _plain_html(source[start:end])
    if html is None:
        state.env["not_plain_until"] = end  # Searching again from each later block would be quadratic.
        return False
    token = state.push(PLAIN, "", 0)
    token.content, token.map = html, [line, line + source[start:end].rstrip().count("\n") + 1]
    state.line = after
    return True


def render_plain(_: object, tokens: list[Token], index: int, *__: object) -> str:
    """As in markdown-it, a block starts a new line after a paragraph that has no tags."""
    html = tokens[index].content
    return "\n" * (index > 0 and tokens[index - 1].hidden and not html.startswith(TABLE_START)) + html


def _is_marked(state: StateBlock, last_line: int) -> bool:
    """A mark goes on the first text at or after its line. A title takes none, nor may a footnote."""
    lines = state.env.get("marked_lines")
    if not lines:
        return False
    earlier = reversed(state.tokens) if len(state.tokens) > 3 and "footnotes" not in state.env else ()
    since = next((each.map[1] for each in earlier if each.type in LEAVES and each.map), 0)
    return bisect_right(lines, since) < bisect_right(lines, last_line)


def _plain_html(text: str) -> str | None:
    if "|" in text and _UNDER_A_TABLES_HEAD.search(text):
        return _table_html(text)
    if not _is_plain(text) or _OURS.search(html := _rendered(text)):
        return None
    if sum(map(html.count, ("<ul", "<ol", "<blockquote"))) > _MOST_NESTED:
        return None
    html = html.replace(" />", ">").replace("<blockquote>\n</", "<blockquote></")
    return re.sub(r"<ol start=&quot;(\d+)&quot;", r'<ol start="\1"', html) if "<ol s" in html else html


def _is_plain(text: str) -> bool:
    prose = _CODE.sub("", text)
    if _SPECIAL.search(prose) or "://" in prose or "www." in prose:
        return False
    # Only to markdown-it does a quote go on however far it is indented.
    return not ("    >" in text or _ODD.search(text))


def _rendered(text: str) -> str:
    return _PARSER.html(text).replace('"', "&quot;")


def _table_html(text: str) -> str | None:
    is_plain = _TABLE.fullmatch(text) and _is_plain(text.replace("|", "\n"))
    if not is_plain or not (html := _rendered(text)).startswith("<table>") or "</table>\n<" in html:
        return None
    rows = _CELL.sub(_cell, html.removeprefix("<table>").removesuffix("</table>\n"))
    return TABLE_START + _ROW_TAG.sub("\\g<0>\n", rows) + TABLE_END


def _cell(found: re.Match[str]) -> str:
    tag, side, html = found.groups()
    style = f' style="text-align:{side}"' if side else ""
    named = f' class="{name}"' if (name := cell_class(html)) else ""
    return f"<{tag}{style}{named}>{html}</{tag}>\n"


def cell_class(text: str) -> str:
    """What the stylesheet keeps from being one word wide, or in Chinese one character."""
    if not text.isascii() and (characters := len(_UNSPACED.findall(text))) > 1:
        return "unspaced long" if characters > 12 else "unspaced"
    return "wordy" if text.count(" ") >= _WORDY else ""
