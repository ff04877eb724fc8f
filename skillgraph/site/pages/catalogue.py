"""The list in which skills, commands and agents are filtered alike: a kit's, and that of all kits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from skillgraph.model.part import Part
from skillgraph.runtimes import RUNTIMES
from skillgraph.site import addresses as at
from skillgraph.site.jobs import Job
from skillgraph.site.pages.connections import rounded
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import Planner

_MOST_TAGS = 30


def jobs(planner: Planner) -> Iterator[Job]:
    content = planner.content
    if content.offered_kits[1:]:
        everything = (*content.skills, *content.commands, *content.agents)
        yield planner.job(
            Page(at.CATALOGUE, "catalogue", "Catalogue", menus=planner.kit_menus.around()),
            **catalogue_of(planner, [each for each in everything if each.role == "shipped"], None),
        )


def catalogue_of(planner: Planner, parts: Sequence[Part], kit_id: str | None) -> dict[str, Any]:
    """The variables of lists.html. The list of all kits has no figures, so that few edits change it."""
    rows: dict[str, list[dict[str, Any]]] = {noun: [] for noun in at.PAGED_TYPES}
    for part in parts:
        rows[part.type].append(_row(planner, part, kit_id))
    runtimes = {each for part in parts for each in part.loaded_by}
    # Few enough for a menu. The text filter finds the others.
    tags = Counter(tag for part in parts for tag in part.tags).most_common(_MOST_TAGS)
    categories = {part.category for part in parts if part.type == "skill" and part.category}
    types = [(noun, f"{noun.title()}s") for noun in rows if rows[noun]]
    filters = (
        ("type", "Type", "All types", types if types[1:] else []),
        (
            "runtime",
            "Runtime",
            "Any runtime",
            [(it.id, it.title) for it in RUNTIMES.values() if it.id in runtimes],
        ),
        ("category", "Category", "All categories", _options(categories)),
        ("tag", "Tag", "All tags", _options({tag for tag, _ in tags})),
    )
    return {
        "rows": rows,
        "filters": [each for each in filters if each[-1]],
        "is_sortable": kit_id is not None,
    }


def _options(words: set[str]) -> list[tuple[str, str]]:
    return [(word, word) for word in sorted(words, key=lambda word: (word.casefold(), word))]


def _row(planner: Planner, part: Part, kit_id: str | None) -> dict[str, Any]:
    content = planner.content
    row = planner.card(part, kit_id and part.kit_id) | {
        "description": part.description,
        "category": part.category if part.type == "skill" else None,
        "tags": part.tags,
        "inherited_from": part.inherited_from,
        "runtimes": part.loaded_by,
    }
    if kit_id is None:
        return row
    edges = (*content.relations_from[part.id], *content.relations_to[part.id])
    links = len({end for edge in edges for end in edge.order} - {part.id})
    return row | {"links": links, "tokens": rounded(content.costs[part.id]).body}
