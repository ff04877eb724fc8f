"""Less work for markdown-it, which takes much of a build's time. None of it changes what is parsed."""

import re
from collections.abc import Mapping
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

# What a line must start with for a rule to apply. Any other rule is tried on every line.
_STARTS = {
    "fence": "`~",
    "blockquote": ">",
    "hr": "*-_",
    "list": "*-+0123456789",
    "heading": "#",
    **dict.fromkeys(("footnote_def", "reference"), "["),
    **dict.fromkeys(("comment", "leaves_block", "html_block"), "<"),
}

# An underscore inside a word is no emphasis.
_WORDS = r"(?:[^\n\\`*_~\[<&]++|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9]))++"
_CODE = r"`[^`\n ][^`\n]*+`(?!`)"
_BREAK = r"(?<! )\n(?![ \t])"
# Only where each `**` can do nothing but open, or nothing but close.
_STRONG = rf"(?<![^ \n])\*\*(?=\S)(?:{_WORDS}|{_CODE})++(?:(?<=\S)\*\*(?![^ \n])|(?<=[^\W_])\*\*(?=[.,:;)]))"
_SIMPLE = re.compile(rf"(?:{_WORDS}|{_CODE}|{_STRONG}|{_BREAK})*+")
_MARKUP = re.compile(r"(`[^`]*`|\*\*|\n)")


def simple_inline(text: str) -> list[Token] | None:
    """The tokens of a text with no markup but the plainest code spans, bold and line breaks, as most are."""
    if not _SIMPLE.fullmatch(text):
        return None
    tokens, is_bold = [], False
    for piece in filter(None, _MARKUP.split(text)):
        if piece == "**":
            tokens.append(
                Token("strong_close", "strong", -1) if is_bold else Token("strong_open", "strong", 1)
            )
            is_bold = not is_bold
        elif piece == "\n":
            tokens.append(Token("softbreak", "br", 0))
        elif piece[0] == "`":
            tokens.append(Token("code_inline", "code", 0, content=piece[1:-1]))
        else:
            tokens.append(Token("text", "", 0, content=piece))
    return tokens


def try_fewer_block_rules(markdown: MarkdownIt) -> None:
    """Try on each line only the rules that can start as it does. This comes after every plugin."""
    ruler = markdown.block.ruler
    all_rules = ruler.getRules
    names = dict(zip(all_rules(""), ruler.get_active_rules(), strict=True))

    @cache
    def rules_of(chain: str) -> list[RuleFuncBlockType]:
        return [_as_one_rule({rule: _STARTS.get(names[rule]) for rule in all_rules(chain)})]

    ruler.getRules = rules_of  # type: ignore[method-assign]


def _as_one_rule(starts: Mapping[RuleFuncBlockType, str | None]) -> RuleFuncBlockType:
    for_any = [rule for rule, start in starts.items() if start is None]
    by_start = {
        first: [rule for rule, start in starts.items() if start is None or first in start]
        for first in "".join(_STARTS.values())
    }

    def first_that_applies(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        for rule in by_start.get(state.src[start : start + 1], for_any):
            if rule(state, line, end_line, silent):
                return True
        return False

    return first_that_applies
