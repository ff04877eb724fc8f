"""One way to install something: a tab on its page."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from skillgraph.graph.needs import files_named_by
from skillgraph.graph.parts_text import part_counts
from skillgraph.model.part import Part
from skillgraph.model.paths import upwards
from skillgraph.resolve.index import Index
from skillgraph.wording import listing

# A command names at most so many parts: of those that one part needs, and of a whole kit's.
MOST_NEEDED, MOST_OF_A_KIT = 24, 8


class Way(NamedTuple):
    """`others` install the plugins whose parts it needs. `invocation` is what a user types afterwards."""

    title: str
    steps: tuple[str, ...]
    note: str = ""
    others: tuple[str, ...] = ()
    invocation: str | None = None


class Coverage:
    """Says what a way that copies parts one by one brings, and what it cannot."""

    def __init__(self, index: Index) -> None:
        self._files_named_by = cache(lambda part: [*files_named_by(index, part)])

    def note(self, taken: Sequence[Part], parts: Sequence[Part], *, is_kit: bool) -> str:
        """Unless the `parts` are a kit's, the first needs the rest."""
        ids, folders = {part.id for part in taken}, {part.folder for part in taken if part.owns_folder}
        left = [part for part in parts if part.id not in ids]
        said = [f"This includes {part_counts(taken[1:])} that it needs."] if taken[1:] and not is_kit else []
        if left:
            said.append(f"This leaves out {part_counts(left)}" + ("." if is_kit else " that it needs."))
        named = dict.fromkeys(path for part in taken for path in self._files_named_by(part))
        if files := [path for path in named if folders.isdisjoint(upwards(path))]:
            said.append(f"It also refers to {listing(files, 4)}, which this does not install.")
        return " ".join(said)
