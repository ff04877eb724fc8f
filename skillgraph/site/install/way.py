"""One tab of install commands, and the words that say what it brings."""

from collections.abc import Sequence
from typing import NamedTuple

from skillgraph.graph.parts import part_counts
from skillgraph.model.part import Part
from skillgraph.wording import listing

# A command names at most so many parts: of those that one part needs, and of a whole kit's.
MOST_NEEDED, MOST_OF_A_KIT = 24, 8


class Way(NamedTuple):
    """A tab of commands. `others` install the plugins that it needs; `invocation` is typed afterwards.

    `blank` is a word in the steps that the visitor must replace.
    """

    title: str
    steps: tuple[str, ...]
    note: str = ""
    others: tuple[str, ...] = ()
    invocation: str | None = None
    blank: str | None = None


def coverage(taken: Sequence[Part], parts: Sequence[Part], left_files: Sequence[str], *, is_kit: bool) -> str:
    """What a way brings of some parts, and what not. Unless they are a kit's, the first needs the rest."""
    ids = {part.id for part in taken}
    said = [f"This includes {part_counts(taken[1:])} that it needs."] if taken[1:] and not is_kit else []
    if left := [part for part in parts if part.id not in ids]:
        said.append(f"This leaves out {part_counts(left)}" + ("." if is_kit else " that it needs."))
    if left_files:
        said.append(f"It also refers to {listing(left_files, 2)}, which this does not install.")
    return " ".join(said)
