"""The HTML that an author may use, told from text that only looks like it, such as `<HARD-GATE>`.

The index reads HTML as text, so that Markdown inside it counts. The page must agree, so here HTML makes no
blocks of its own: tags are found within paragraphs, and then paired. One with no partner or no place is text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import nh3
from markdown_it import MarkdownIt
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# What an author may use is about what GitHub allows. nh3 parses it, and drops all the rest.
BLOCK_TAGS = frozenset(
    """blockquote caption center dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p pre
    summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
TAGS = BLOCK_TAGS.union(
    """a abbr b bdo br cite code del dfn em i img ins kbd mark picture q rp rt ruby s samp small source span
    strike strong sub sup time tt u var wbr""".split()  # noqa: SIM905
)
# None of these can load or run anything, or reach beyond its element.
_COPIED = {
    "align", "colspan", "dir", "height", "open", "reversed", "rowspan", "start", "title", "valign", "width",
}  # fmt: skip
# These are never copied: they are looked up in the index, or written out by our own code.
_READ = {"alt", "href", "id", "name", "src"}
_SCHEMES = {"http", "https", "mailto", "tel", "data"}

# The whole body also holds our own markup, with attributes that no author's tag keeps.
_BODY = nh3.Cleaner(
    tags={*TAGS, "input", "section"},
    attributes={
        "*": _COPIED | {"aria-label", "class", "id", "style", "tabindex"},
        "a": {"href", "rel"},
        "img": {"alt", "loading", "src"},
        "input": {"checked", "disabled", "type"},
    },
    link_rel=None,
    url_schemes=_SCHEMES,
    filter_style_properties={"min-width", "text-align"},
)


AUTHOR_TAG = "author_tag"

_TAG = re.compile(f"(?=</?([A-Za-z0-9-]+))(?:{open_tag}|{close_tag})")
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(sorted(BLOCK_TAGS))})(?:>|\s[^<>]*>)", re.IGNORECASE)
_VOID = {"br", "hr", "img", "source", "wbr"}
_ONLY_IN = {
    "summary": {"details"},
    "source": {"picture"},
    "figcaption": {"figure"},
    "li": {"ul", "ol"},
    **{name: {"dl"} for name in ("dt", "dd")},
    **{name: {"table"} for name in ("caption", "thead", "tbody", "tfoot", "tr", "th", "td")},
}
# Tags that need no end tag, with the open ones that they end.
_ENDS = {
    "li": {"li"},
    **{name: {"dt", "dd"} for name in ("dt", "dd")},
    **{name: {"th", "td"} for name in ("th", "td")},
    "tr": {"th", "td", "tr"},
    **{name: {"th", "td", "tr", "thead", "tbody"} for name in ("thead", "tbody", "tfoot")},
}
_BLOCK_START = re.compile(r"[-+*#>`~]|\d+[.)]|<!--")
# Only a list's first item can interrupt a paragraph.
_LATER_ITEM = re.compile(r"(?!1[.)])\d+[.)]")
_DEEPEST, _LOOK_AHEAD = 50, 30


def read_attributes(written: str) -> tuple[dict[str, str], dict[str, str]]:
    """Of a tag's attributes as written: those that may be copied, and those that are only to be read."""
    copied: dict[str, str] = {}
    read: dict[str, str] = {}

    def note(_: str, name: str, value: str) -> None:
        (read if name in _READ else copied)[name] = value

    if written:
        allowed = {"span": _COPIED | _READ, "*": set()}
        nh3.clean(
            f"<span {written}>", {"span"}, attributes=allowed, attribute_filter=note, url_schemes=_SCHEMES
        )
    return copied, read


def cleaned(body: str) -> str:
    """A body with only what is allowed, and each element closed within it."""
    return _BODY.clean(body)


def html_tags_plugin(markdown: MarkdownIt) -> None:
    """Adds tokens of the type `AUTHOR_TAG`. In `meta`, a closing one has its `opener`."""
    markdown.block.ruler.before(
        "html_block", "leaves_block", _leaves_block, {"alt": ["paragraph", "blockquote"]}
    )
    markdown.inline.ruler.before("newline", AUTHOR_TAG, _tag)
    markdown.core.ruler.after("block", "rule_under_tag", _rule_under_tag)
    markdown.core.ruler.after("inline", "pair_tags", _pair_tags)


def _leaves_block(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A `</details>` right under a list, a quote or a table is not a further line of it."""

    def text_of(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    is_outside = state.parentType in ("blockquote", "table") or state.sCount[line] < state.blkIndent
    if not (silent and is_outside and _BLOCK_TAG.match(text_of(line))):
        return False
    # To the index the list goes on, so it is ended only if the next block is the same either way.
    after_blank = False
    for later in range(line + 1, min(end_line, line + _LOOK_AHEAD)):
        text = text_of(later)
        if text and (after_blank or _BLOCK_START.match(text)):
            return state.sCount[later] <= state.sCount[line] and (after_blank or not _LATER_ITEM.match(text))
        after_blank = not text
    return True


def _rule_under_tag(state: StateCore) -> None:
    """`---` right under a `</div>` is a rule, and makes no heading of it."""
    tokens = state.tokens
    for index in reversed(range(len(tokens))):
        is_underlined = tokens[index].type == "heading_open" and tokens[index].markup == "-"
        if is_underlined and _BLOCK_TAG.match(tokens[index + 1].content.rpartition("\n")[2].lstrip()):
            for token in (tokens[index], tokens[index + 2]):
                token.type, token.tag = token.type.replace("heading", "paragraph"), "p"
            tokens.insert(index + 3, Token("hr", "hr", 0, block=True))


def _tag(state: StateInline, silent: bool) -> bool:
    source, start = state.src, state.pos
    if source[start] == "\n" and state.env.get("pre_in") is source:
        state.pending += "" if silent else "\n"  # Markdown's own rule would drop the next line's indent.
        state.pos += 1
        return True
    match = _TAG.match(source, start, state.posMax) if source[start] == "<" else None
    # To the index, a backtick or a link inside a tag is Markdown.
    if match is None or match[1].lower() not in TAGS or "`" in match[0] or "](" in match[0]:
        return False
    if not silent:
        token = state.push(AUTHOR_TAG, match[1].lower(), 0)
        token.content = match[0]
        before = source[max(0, start - 80) : start].rstrip(" \t")
        token.meta = {"attributes": match[0][len(token.tag) + 1 : -1].strip(), "leads": before[-1:] in "\n>"}
        if token.tag == "pre":
            state.env["pre_in"] = None if is_closing(token) else source
    state.pos = match.end()
    return True


def is_closing(tag: Token) -> bool:
    return tag.content.startswith("</")


class _Open(NamedTuple):
    """An open tag, with the tags that are HTML only if it is."""

    tag: Token
    dependents: list[Token]


def _pair_tags(state: StateCore) -> None:
    """Keep each element inside the item, quote or cell that opened it, whatever the author left unpaired."""
    if "<" not in state.src:
        return
    tokens: list[Token] = []
    containers: list[list[_Open]] = [[]]
    for token in state.tokens:
        if token.type == "inline" and "<" in token.content:
            token.children = list(_paired(token.children or [], containers[-1]))
        elif token.nesting > 0 and token.type != "paragraph_open":
            containers.append([])
        elif token.nesting < 0 and token.type != "paragraph_close":
            tokens += _end_from(0, containers.pop())
        tokens.append(token)
    state.tokens[:] = [*tokens, *_end_from(0, containers[0])]
    for index, token in enumerate(state.tokens):
        if token.type == "paragraph_open" and "<" in state.tokens[index + 1].content:
            children = state.tokens[index + 1].children or []
            blocks = [each.type == AUTHOR_TAG and each.tag in BLOCK_TAGS for each in children]
            # A paragraph can hold no block, and in HTML one ends it.
            token.hidden |= any(blocks[:1])
            state.tokens[index + 2].hidden |= any(blocks)


def _paired(children: list[Token], opened: list[_Open]) -> Iterator[Token]:
    for child in children:
        if child.type == AUTHOR_TAG and not is_closing(child):
            _open(child, opened)
        elif child.type == AUTHOR_TAG:
            depths = [depth for depth, each in enumerate(opened) if each.tag.tag == child.tag]
            if depths:
                yield from _end_from(depths[-1] + 1, opened)
                _close(child, opened)
            else:
                child.type = "text"
        yield child
    # Only blocks, and the code of a `pre`, go on into the next paragraph.
    for depth in reversed(range(len(opened))):
        tag = opened[depth].tag
        if tag.tag not in BLOCK_TAGS and not (tag.tag == "code" and opened[depth - 1].tag.tag == "pre"):
            _leave_unclosed(opened.pop(depth))


def _open(tag: Token, opened: list[_Open]) -> None:
    while opened and opened[-1].tag.tag in _ENDS.get(tag.tag, ()):
        opened.pop()
    parents = [each for each in opened if each.tag.tag in _ONLY_IN.get(tag.tag, ())]
    is_misplaced = tag.tag in _ONLY_IN and not parents
    if is_misplaced or (tag.tag == "img" and "src" not in tag.content.lower()) or len(opened) >= _DEEPEST:
        tag.type = "text"
        return
    if parents:
        parents[-1].dependents.append(tag)
    if tag.tag not in _VOID:
        opened.append(_Open(tag, []))


def _close(tag: Token, opened: list[_Open]) -> None:
    opener = tag.meta["opener"] = opened.pop().tag
    opener.meta["is_closed"] = True
    if parents := [each for each in opened if each.tag.tag in _ONLY_IN.get(tag.tag, ())]:
        parents[-1].dependents.append(tag)


def _end_from(depth: int, opened: list[_Open]) -> Iterator[Token]:
    """End tags for the blocks that an author opened and never closed."""
    while len(opened) > depth:
        tag, dependents = opened[-1]
        is_meant = tag.meta["leads"] and (tag.meta["attributes"] or dependents or tag.tag == "details")
        if tag.tag in _ENDS or (tag.tag == "p" and is_meant):
            opened.pop()
        elif tag.tag in BLOCK_TAGS and is_meant:
            closing = Token(AUTHOR_TAG, tag.tag, 0, content=f"</{tag.tag}>")
            _close(closing, opened)
            yield closing
        else:
            _leave_unclosed(opened.pop())


def _leave_unclosed(unclosed: _Open) -> None:
    """It is text, unless it is an anchor such as `<a name="setup">`."""
    tag = unclosed.tag
    if tag.tag != "a" or not tag.meta["attributes"] or "href" in tag.content.lower():
        for each in (tag, *unclosed.dependents):
            each.type = "text"
