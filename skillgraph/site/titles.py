"""The title that a Markdown file gives itself."""

import re
from html import unescape

from skillgraph.model.document import as_text
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.wording import shorten_at_word

_LONGEST = 100
_HTML_TITLE = re.compile(r"<h1\b[^>]{0,200}>(.{0,2000}?)</h1>", re.IGNORECASE | re.DOTALL)
_MARKUP = re.compile(r"!\[[^\]]*\][(\[][^)\]]*[)\]]|\][(\[][^)\]]*[)\]]|<[^>]*>|[*`\[]|\s#+\s*$")


def title_of(file: IndexedFile) -> str:
    """What its frontmatter says, else its first heading if that is of the first level, else nothing."""
    text, first = file.document.text, next(iter(file.facts.anchors.headings.values()), 0)
    lines = [*text.split("\n", first + 1 if first else -1), ""]
    line, below = lines[first - 1 : first + 1] if first else ("", "")
    heading = line.removeprefix("# ") if line.startswith("# ") or below.startswith("=") else ""
    # Many READMEs centre their title, which takes HTML. One in a code block is an example.
    above = "\n".join(lines[: first or None]).partition("```")[0]
    if tag := _HTML_TITLE.search(above):
        heading = tag[1]
    written = as_text(file.document.fields.get("title")) or unescape(_MARKUP.sub("", heading[:2000]))
    return shorten_at_word(written, _LONGEST)
