"""A description at the head of a page."""

import re
from html import escape

from markupsafe import Markup

_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
_BEFORE_ITEM = re.compile(r"\n(?=[ \t]*(?:[-*•]|\d{1,3}[.)]) )")
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_EXAMPLES = re.compile(r"(?:\bExamples?:(?:\s|\\n|-)*)?<examples?>", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])|\n[ \t]*\n")
# A description over the first length is folded at a sentence's end after the second.
_LONGEST, _SHOWN = 800, 300


def lead(description: str | None) -> Markup:
    """A description is written for a model, so its examples, and most of a long one, are folded away."""
    text = description or ""
    examples = _EXAMPLES.search(text)
    cut, label = examples.start() if examples else len(text), "Examples"
    if examples:  # Authors write these on one line, with `\n` where YAML reads no escape.
        text = text.replace("\\n", " \n").replace("<example>", "\n\n<example>")
    if cut > _LONGEST and (end := _SENTENCE_END.search(text, _SHOWN, _LONGEST)):
        cut, label = end.start(), "More"
    rest = _paragraphs(text[cut:])
    folded = f'\n<details class="more"><summary>{label}</summary>\n{rest}\n</details>' if rest else ""
    return Markup(_paragraphs(text[:cut]) + folded)


def _paragraphs(plain: str) -> str:
    """Frontmatter is plain text, but its paragraphs, list lines and code spans are worth keeping."""
    text = _CODE.sub(r"<code>\1</code>", escape(plain, quote=False))
    paragraphs = filter(None, map(str.strip, _PARAGRAPH_BREAK.split(text)))
    return "\n".join(f'<p class="lead">{_BEFORE_ITEM.sub("<br>", each)}</p>' for each in paragraphs)
