"""The shortcuts give what markdown-it gives without them."""

import random

from skillgraph.scan.facts import Anchors
from skillgraph.site.markdown import parser as module
from skillgraph.site.markdown import plain_blocks
from skillgraph.site.markdown.body import render_body
from skillgraph.site.markdown.page_text import Mark, PageText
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


def test_plain_blocks_give_the_same_page(monkeypatch):
    chance, pieces = random.Random(1), [*INLINE, *"|>&<~@", " & ", "a b c d e f g", "www.a.org"]

    def line():
        words, more = ("".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(2))
        start = chance.choice(["", "", "- ", "2. ", "  - ", "   ", "> "])
        table = f"|{words}|b|\n|:-|-|\n|1|{more}|\n"
        return chance.choice(["", "<details>", chance.choice(LINES), table, start + words, start + "word"])

    def page():
        text = "\n".join(line() for _ in range(chance.randint(1, 6)))
        marks = (Mark("m", chance.randint(1, 6), "error", "Wrong."),) * (chance.random() < 0.3)
        return PageText("a.md", text.encode(), 0, "a.html", {}, [], Anchors({}, {}), False, marks)

    pages = [page() for _ in range(3000)]
    pages += [pages[0]._replace(utf8=start * depth + b"a") for start in (b"> ", b"- ") for depth in range(30)]
    quick = [render_body(each) for each in pages]
    tokens = [token for each in pages for token in module.parser().parse(each.utf8.decode())]
    plain = [token.content for token in tokens if token.type == plain_blocks.PLAIN]
    assert all(sum(tag in html for html in plain) > 20 for tag in ("<table", "<li", "<blockquote", "wordy"))
    monkeypatch.setattr(plain_blocks, "_plain_html", lambda _: None)
    for each, body in zip(pages, quick, strict=True):
        assert body == render_body(each), each.utf8.decode()
