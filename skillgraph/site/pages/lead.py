"""A description at the head of a page."""

import re
from html import escape

from markupsafe import Markup

_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
_BEFORE_ITEM = re.compile(r"\n(?=[ \t]*(?:[-*•]|\d{1,3}[.)]) )")
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


def lead(description: str | None) -> Markup:
    """Frontmatter is plain text, but its paragraphs, list lines and code spans are worth keeping."""
    text = _CODE.sub(r"<code>\1</code>", escape(description or "", quote=False))
    paragraphs = filter(None, map(str.strip, _PARAGRAPH_BREAK.split(text)))
    return Markup("\n".join(f'<p class="lead">{_BEFORE_ITEM.sub("<br>", each)}</p>' for each in paragraphs))
