from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skillgraph.read.markdown import Markdown

LINES = [
    "```",
    "```py",
    "````",
    "~~~",
    "  ```",
    "   ```",
    "    ```",
    "> ```",
    "- ```",
    "``` `x`",
    "``` x ```",
]
LINES += [
    "",
    "",
    "text",
    "  text",
    "- item",
    "1. item",
    "  - item",
    "> quote",
    "# Title",
    "## Title ##",
    "#no",
]


@settings(max_examples=600, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_the_quick_scan_finds_the_fences_and_headings_that_markdown_it_finds(lines):
    text = "\n".join([*lines, "end"])
    tokens = MarkdownIt("commonmark", {"html": False}).parse(text)
    markdown = Markdown(text)
    assert [(markdown.line_at(start), markdown.line_at(end)) for start, end in markdown.fences] == [
        (token.map[0] + 1, token.map[1]) for token in tokens if token.type == "fence"
    ]
    assert [markdown.line_at(heading.start) for heading in markdown.headings] == [
        token.map[0] + 1 for token in tokens if token.type == "heading_open"
    ]


def test_a_comment_hides_a_heading_but_not_from_inside_code():
    markdown = Markdown("<!--\n# Hidden\n-->\n\nType `<!--` first.\n\n# Shown\n\nThen `-->`.\n\nAlso\n----\n")
    assert [(heading.level, heading.title) for heading in markdown.headings] == [(1, "Shown"), (2, "Also")]
