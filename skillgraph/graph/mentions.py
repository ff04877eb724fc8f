"""The lines that would be left with a dead name or path if some parts were deleted."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillgraph.files.tracked import texts_with, tracked_files
from skillgraph.model.graph import Edge
from skillgraph.model.part import Part
from skillgraph.resolve.any_text import verdicts_on
from skillgraph.resolve.chains import parts_named
from skillgraph.resolve.index import Index
from skillgraph.resolve.names import names_of
from skillgraph.resolve.part_paths import homes_of


class Mention(NamedTuple):
    """It has no quote, as a line of any file may hold a secret. If not `sure`, the word is doubtful."""

    path: str
    line: int
    sure: bool


def mentions_of(
    index: Index, parts: Sequence[Part], edges: Iterable[Edge], *, search: bool
) -> tuple[Mention, ...]:
    """The places of the `edges` to the parts; with `search`, also those in any file that git tracks."""
    catalog, ids = index.catalog, {part.id for part in parts}
    found = {each[:2]: True for edge in edges for each in edge.locations}
    for name, line in catalog.config.workflow.members:
        if any(part.id in ids for part in parts_named(name, catalog, index.resolver)):
            found[catalog.config_path, line] = True
    words = {word for part in parts for word in (*names_of(part), *part.flat_names, *dict(homes_of(part)))}
    texts = texts_with(catalog.root, tracked_files(catalog) if search else (), words)
    for document, verdicts in verdicts_on(index, texts, index.judge.search(words), index.judge):
        for each in verdicts:
            if (
                any(part.id in ids for part in each.matches)
                and each.certainty != "word"
                and each.stance != "past"
            ):
                place = document.path, each.reference.line
                found[place] = found.get(place, False) or each.is_name

    def goes_with_them(path: str) -> bool:
        part = catalog.part_at(path)
        original = catalog.original_of(part) if part and part.document.utf8 else None
        return original is not None and original.id in ids

    return tuple(
        Mention(*place, sure) for place, sure in sorted(found.items()) if not goes_with_them(place[0])
    )
