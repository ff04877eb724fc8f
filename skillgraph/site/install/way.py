"""One way to install something: a tab on its page."""

from collections.abc import Sequence
from typing import NamedTuple

from skillgraph.model.part import Part
from skillgraph.render.parts_text import part_counts

# A command names at most so many parts: of those that one part needs, and of a whole kit's.
MOST_NEEDED, MOST_OF_A_KIT = 24, 8


class Way(NamedTuple):
    """`others` install the plugins whose parts it needs. `invocation` is what a user types afterwards."""

    title: str
    steps: tuple[str, ...]
    note: str = ""
    others: tuple[str, ...] = ()
    invocation: str | None = None


def coverage(taken: Sequence[Part], parts: Sequence[Part], *, is_kit: bool) -> str:
    """What commands for some `parts` cannot install. Unless they are a kit's, the first needs the rest."""
    ids = {part.id for part in taken}
    left = [part for part in parts if part.id not in ids]
    said = [f"This includes {part_counts(taken[1:])} that it needs."] if taken[1:] and not is_kit else []
    if left:
        said.append(f"This leaves out {part_counts(left)}" + ("." if is_kit else " that it needs."))
    return " ".join(said)
