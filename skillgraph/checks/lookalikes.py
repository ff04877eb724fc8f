"""Descriptions that compete for a request, and copies of a part. Both are often meant, so they are notes."""

from collections.abc import Iterator

from skillgraph.checks.similar import copies, overlapping_descriptions
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.rules import definitions as rules
from skillgraph.resolve.index import Index
from skillgraph.wording import count, listing


def lookalikes(index: Index) -> Iterator[Finding]:
    for first, *others in index.of_catalog(overlapping_parts):
        names = listing([f"'{part.name}'" for part in (first, *others)])
        message = f"The {PART_TYPES[first.type].plural} {names} describe much the same request."
        advice = "Say in each description what sets it apart, so that a model can choose."
        line = first.document.line_of("description")
        yield rules.OVERLAPPING.at(first.source_path, line, message, advice, subject=first.name)
    exact = []
    for original, copy, share in copies(index.catalog):
        if _true_place(index, original) == _true_place(index, copy):
            continue  # One file, linked into two kits.
        if share == 1:
            exact.append((original, copy))
        else:
            message = (
                f"This copy has drifted from {original.source_path}: {share:.0%} of their lines are shared."
            )
            yield rules.DRIFTED_COPY.at(copy.source_path, None, message, subject=copy.name)
    if exact:
        original, copy = exact[0]
        more = f", and {count(len(exact) - 1, 'more part')} repeat others" if exact[1:] else ""
        message = f"This has the same text as {original.source_path}{more}."
        yield rules.EXACT_COPIES.at(copy.source_path, None, message, "An edit must be made to each copy.")


def overlapping_parts(catalog: Catalog) -> list[list[Part]]:
    return overlapping_descriptions(catalog.parts)


def _true_place(index: Index, part: Part) -> str:
    path = part.source_path
    return index.listing.behind_links(path, ".") or path
