"""A part's name where it stands in any text file, be that prose, a script or settings."""

from collections.abc import Callable, Collection, Iterable
from typing import Literal, NamedTuple

from skillgraph.model.document import Document
from skillgraph.model.reference import Context

#   path      skills/plan/SKILL.md, ../planner.md     prefix  kit:plan, /kit:plan
#   sigil     /plan, $plan, @planner                  tool    mcp__docs__search
#   code      `plan`, **plan**, [plan](...)           quotes  "plan"
Mark = Literal["path", "prefix", "sigil", "tool", "code", "quotes", ""]


class Occurrence(NamedTuple):
    """`name` stands whole at offset `start` of its document's text.

    `lead` and `tail` are what is written with it: the rest of a path, or a prefix or sigil before it.
    A file that is not Markdown counts as one fence, in the language of its ending.
    """

    name: str
    start: int
    line: int
    mark: Mark
    lead: str
    tail: str
    context: Context
    # Whether it is in a region that `skills embed` fills.
    is_embedded: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.name)


# For some names: each file that has any of them, with the places in order.
NameSearch = Callable[[Collection[str]], Iterable[tuple[Document, list[Occurrence]]]]
