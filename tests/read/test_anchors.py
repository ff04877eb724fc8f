import pytest

from skillgraph.read.anchors import anchor_of, anchors_in
from skillgraph.read.markdown import Markdown


@pytest.mark.parametrize(
    ("title", "anchor"),
    [
        ("Set-up & use", "set-up--use"),
        ("1.2 What's new?", "12-whats-new"),
        ("snake_case()", "snake_case"),
        ("🚀 Start", "-start"),
        ("Café：审查", "café审查"),
    ],
)
def test_an_anchor_follows_githubs_rule(title, anchor):
    assert anchor_of(title) == anchor


def test_a_files_anchors():
    text = (
        "# Use\n## Use\n## Use-1\nUnder\n---\n> ## _In_ a [quote](x.md)\n## `a<b>` &amp; c\n"
        '## Own {#mine}\n<a name="Old"></a>\n```\n# Fenced\n```\n<!--\n# Hidden\n-->\n'
    )
    expected = {"use", "use-1", "use-1-1", "under", "in-a-quote", "ab--c", "own-mine", "mine", "old"}
    assert anchors_in(Markdown(text)) == expected
