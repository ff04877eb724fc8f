"""Code blocks as HTML: highlighted, or drawn if they hold a diagram."""

import re
from collections.abc import Sequence

from skillgraph.site.markdown.code import highlighted
from skillgraph.site.markdown.media import DIAGRAM_LANGUAGES, Diagram, draw_fence, publish_image


class Fences:
    """One page's blocks. Drawing and highlighting are costly, so a page has an allowance of each."""

    def __init__(self, page: str, files: dict[str, bytes]) -> None:
        self._page, self._files = page, files
        self._diagrams_left, self._characters_left = 20, 300_000

    def html(self, pieces: Sequence[tuple[str, str, str]], info: str) -> str:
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
