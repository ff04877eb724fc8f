"""Code blocks as HTML: highlighted in a handful of classes, or drawn if they hold a diagram."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from importlib.util import find_spec
from itertools import groupby
from typing import NamedTuple

from pygments import token as kinds
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, get_all_lexers

from skillgraph.output.picture.engine import run_graphviz, run_mermaid
from skillgraph.site.markdown.links import publish_image

# The most specific kind comes first.
_CLASSES = (
    (kinds.Comment, "c"),
    (kinds.Keyword.Constant, "n"),
    (kinds.Keyword, "k"),
    (kinds.Operator.Word, "k"),
    (kinds.String, "s"),
    (kinds.Number, "n"),
    (kinds.Name.Function, "f"),
    (kinds.Name.Class, "f"),
    (kinds.Name.Decorator, "f"),
    (kinds.Name.Builtin, "f"),
    (kinds.Name.Tag, "t"),
    (kinds.Name.Attribute, "t"),
    (kinds.Name.Variable, "n"),
    (kinds.Generic.Heading, "k"),
    (kinds.Generic.Subheading, "k"),
    (kinds.Generic.Prompt, "c"),
    (kinds.Generic.Inserted, "s"),
    (kinds.Generic.Deleted, "d"),
)
_ALIASES = {"yml": "yaml", "jsonc": "json", "jsonl": "json", "env": "bash"}
# Some lexers take quadratic time, so large blocks and long lines stay plain.
_LARGEST_BLOCK, _LONGEST_LINE = 30_000, 1000

DIAGRAM_LANGUAGES = ("dot", "graphviz", "mermaid")

_LARGEST_DIAGRAM = 50_000
_NAMES_A_FILE = re.compile(
    r"""\b(?:image|imagepath|shapefile|fontpath|stylesheet)[">]?\s*[=/#]|<\s*img\b""", re.I
)
_DOT_DEFAULTS = (
    '{graph[bgcolor=transparent,fontname="Helvetica"];node[fontname="Helvetica",fontsize=11];'
    'edge[fontname="Helvetica",fontsize=10];'
)
_VIEW_BOX = re.compile(r'viewBox="[-\d.e]+ [-\d.e]+ (\d+)[\d.]* (\d+)')


class Fences:
    """One page's blocks. Drawing and highlighting are costly, so a page has an allowance of each."""

    def __init__(self, page: str, files: dict[str, bytes]) -> None:
        self._page, self._files = page, files
        self._diagrams_left, self._characters_left = 20, 300_000
        # The line of each diagram that is not drawn, and why.
        self.problems: list[tuple[int, str]] = []

    def html(self, pieces: Sequence[tuple[str, str, str]], info: str, line: int) -> str:
        """`pieces` are the block's code, each between the markup that marks it."""
        code = "".join(piece for _, piece, _ in pieces)
        language = re.split(r"[\s,:{]", info.strip().lower(), maxsplit=1)[0]
        self._characters_left -= len(code)
        lexer = language if self._characters_left >= 0 else ""
        inside = "".join(opening + highlighted(piece, lexer) + closing for opening, piece, closing in pieces)
        html = f'<div class="code"><pre tabindex="0"><code>{inside}</code></pre></div>\n'
        if language not in DIAGRAM_LANGUAGES:
            return html
        diagram = Diagram(problem="The page has too many diagrams, or too slow ones, to draw this one.")
        if self._diagrams_left > 0:
            diagram = draw_fence(code, language)
            # One that fails may have run until it was stopped.
            self._diagrams_left -= 7 if diagram.problem else 1
        if not diagram.svg:
            self.problems += [(line, diagram.problem)] * bool(diagram.problem)
            return html + (f'<p class="caption">{diagram.problem}</p>\n' if diagram.problem else "")
        address = publish_image(diagram.svg, ".svg", self._page, self._files)
        # It may shrink to fit the column, but not so far that its words cannot be read.
        size = (
            f'width="{diagram.width}" height="{diagram.height}" style="min-width:{diagram.width * 0.7:.0f}px"'
        )
        return (
            f'<figure class="drawn"><div class="diagram" tabindex="0"><img src="{address}" {size} '
            f'alt="A diagram. Its source follows."></div>'
            f"<details><summary>Diagram source</summary>{html}</details></figure>\n"
        )


@lru_cache(maxsize=2048)  # Kits repeat blocks, and a preview renders a page again after each edit.
def highlighted(code: str, language: str) -> str:
    """The inside of a `code` element. Its text is exactly `code`."""
    too_large = len(code) > _LARGEST_BLOCK or max(map(len, code.split("\n"))) > _LONGEST_LINE
    lexer = None if too_large else _lexer(language.lower())
    pieces = (
        [(_class_of(kind), text) for _, kind, text in lexer.get_tokens_unprocessed(code)] if lexer else []
    )
    if "".join([text for _, text in pieces]) != code:
        return escape(code, quote=False)
    html = []
    for name, run in groupby(pieces, key=lambda piece: piece[0]):
        text = escape("".join([text for _, text in run]), quote=False)
        html.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(html)


@cache
def _lexer(language: str) -> Lexer | None:
    language = _ALIASES.get(language, language)
    if language not in _languages() or language == "text":
        return None
    lexer: Lexer = find_lexer_class_by_name(language)()
    return lexer


@cache
def _languages() -> frozenset[str]:
    # Without plugins, whose search is slow and would make pages depend on what else is installed.
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _class_of(kind: tuple[str, ...]) -> str:
    return next((name for parent, name in _CLASSES if kind[: len(parent)] == parent), "")


class Diagram(NamedTuple):
    """A drawn fence, or in `problem` why its source is shown instead."""

    svg: bytes = b""
    width: int = 0
    height: int = 0
    problem: str = ""


def draw_fence(source: str, language: str) -> Diagram:
    """Draw a `dot` or `mermaid` fence, in a process that can be stopped."""
    if len(source) > _LARGEST_DIAGRAM:
        return Diagram(problem="This diagram is too large to draw.")
    if language == "mermaid":
        if find_spec("mmdr") is None:
            return Diagram()
    elif "{" not in source:  # A few lines of a graph are an example of code.
        return Diagram()
    elif _NAMES_A_FILE.search(re.sub(r'\\\n|"\s*\+\s*"', "", source)):
        return Diagram(problem="This diagram names a file, so it was not drawn.")
    try:
        return _drawn(source, language)
    except _NotDrawnError:
        return Diagram(problem="This diagram could not be drawn.")


class _NotDrawnError(Exception):
    """Raised so that a failure, which may come of a busy machine, is not cached."""


@lru_cache(maxsize=64)  # A preview renders a page twice after each edit.
def _drawn(source: str, language: str) -> Diagram:
    if language == "mermaid":
        svg, scale = run_mermaid(source), 1.0
    else:
        svg, scale = run_graphviz(source.replace("{", _DOT_DEFAULTS, 1), "svg", isolated=True), 1.2
    size = _VIEW_BOX.search(svg or "")
    if svg is None or size is None:
        raise _NotDrawnError
    return Diagram(svg[svg.find("<svg") :].encode(), round(int(size[1]) * scale), round(int(size[2]) * scale))
