import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skillgraph.output.markdown import code, escape, fence, table
from skillgraph.wording import one_line

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.text(st.sampled_from(list("\\`*_[]()<>|~$&#!-+=.:/;1a中 \n\x1b")), min_size=1, max_size=12)
QUICK = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def inline_parts(markdown):
    inlines = [token for token in PARSER.parse(markdown) if token.type == "inline"]
    return [[(child.type, child.content) for child in token.children] for token in inlines]


@QUICK
@given(MARKUP.filter(one_line))
def test_escaped_text_stays_text_wherever_it_stands(text):
    shown = [("text", one_line(text))]
    for place in ("{}", "## {}", "- {}"):
        assert inline_parts(place.format(escape(text))) == [shown]
    assert inline_parts(table(["h", "i"], [[escape(text), "x"]]))[2:] == [shown, [("text", "x")]]


@QUICK
@given(MARKUP.filter(one_line))
def test_code_stays_code_and_inside_its_cell(text):
    assert inline_parts("a " + code(text)) == [[("text", "a "), ("code_inline", one_line(text))]]
    assert inline_parts(table(["h", "i"], [[code(text), "x"]]))[3] == [("text", "x")]


def test_a_fence_cannot_be_closed_from_inside():
    (block,) = PARSER.parse(fence("oops\n```\n  # heading\x1b"))
    assert block.content == "oops\n```\n  # heading\n"


@pytest.mark.parametrize("text", ["sign_off", "a.b-c (new), 1.5 s", "C# 中文", "me@example.org"])
def test_ordinary_text_is_left_alone(text):
    assert escape(text) == text


def test_a_name_notifies_nobody():
    assert "@team" not in escape("ask @team")
