"""Steps' names cut to a column's width, so that they can still be told apart."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from skillgraph.output.picture.labels import text_width
from skillgraph.wording import shorten

# A word with what follows it, or one character of a script that has no spaces.
_WORD = re.compile(r"[^\s_/.:\u2e80-\uffff-]+[\s_/.:-]*|.")
_LONGEST = 400
# Names on the critical path are bold.
_BOLD = 1.04


class NameFitter:
    """Cuts the names of one chart. The words that most of them share go first."""

    def __init__(self, names: Iterable[str]) -> None:
        self._uses = Counter(
            word.strip() for name in set(names) for word in set(_WORD.findall(shorten(name, _LONGEST)))
        )

    def fit(self, name: str, width: float) -> str:
        """A name that is at most `width` pixels wide."""
        name, width = shorten(name, _LONGEST), width / _BOLD
        if text_width(name) <= width:
            return name
        words = _WORD.findall(name)
        uses = [self._uses[word.strip()] for word in words]
        # Of words that are as common, the first in the name goes last. Its rarest words always stay.
        rarest = min(uses)
        shared = (index for index in range(len(words)) if uses[index] > rarest)
        for index in sorted(shared, key=lambda index: (-uses[index], -index)):
            words[index] = "…"
            name = re.sub(r" ?…[… ]*", "…", "".join(words))
            if text_width(name) <= width:
                return name
        # Numbered steps differ at their end.
        tail = name[-6:] if text_width(name[-6:]) < width / 2 else name[-3:]
        widths = list(accumulate(map(text_width, name[:80])))
        return (
            f"{name[: bisect_right(widths, width - text_width('…' + tail))].rstrip(' …')}…{tail.lstrip('…')}"
        )
