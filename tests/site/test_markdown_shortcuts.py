"""The shortcuts give what markdown-it gives without them."""

import random

from skillgraph.site.markdown import parser as module
from skillgraph.site.markdown.shortcuts import simple_inline

INLINE = [
    *'ab1é中 \u00a0\t\n_*`.:()!]"，',
    " ",
    " ",
    "word",
    "**",
    " **",
    "** ",
    " **bold**",
    "`a *b`",
    "a_b",
]
LINES = [
    *(
        "",
        "",
        "text",
        "# Head",
        "===",
        "---",
        "***",
        "___",
        "- a",
        "+ a",
        "* a",
        "1. a",
        "0) a",
        "9. a",
        "> a",
    ),
    *("```", "~~~", "a | b", "--|--", "[x]: y", "[^n]: note", "[x] [^n]", "<!-- a", "-->", "</details>"),
]


def shape(tokens):
    return [(each.type, each.tag, each.content) for each in tokens if each.content or each.type != "text"]


def test_a_simple_text_has_the_parsers_own_tokens():
    chance, markdown, bold = random.Random(1), module.parser(), 0
    for _ in range(20_000):
        text = "".join(chance.choices(INLINE, k=chance.randint(1, 7)))
        if (tokens := simple_inline(text)) is not None:
            assert shape(tokens) == shape(markdown.inline.parse(text, markdown, {}, [])), text
            bold += any(each.tag == "strong" for each in tokens)
    assert bold > 200


def test_no_block_rule_that_applies_is_passed_over(monkeypatch):
    quick = module.parser()
    monkeypatch.setattr(module, "try_fewer_block_rules", lambda _: None)
    chance, plain = random.Random(1), module.parser.__wrapped__()
    for _ in range(500):
        starts = chance.choices(["", "", "", "  ", "    ", "\t", "> ", "- "], k=8)
        text = "\n".join(start + chance.choice(LINES) for start in starts)
        assert quick.parse(text) == plain.parse(text), text
