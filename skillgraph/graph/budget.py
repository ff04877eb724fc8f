"""A kit's listing: the descriptions that a runtime puts into every conversation, against its budget."""

from collections import defaultdict

from skillgraph.model.catalog import Catalog
from skillgraph.model.part import Part
from skillgraph.model.tokens import ListingSize
from skillgraph.runtimes import DEFAULT_RUNTIME, RUNTIMES
from skillgraph.runtimes.runtime import Runtime


def listed_characters(part: Part, runtime: Runtime = DEFAULT_RUNTIME) -> int:
    """What one part adds to the listing. A model is not told of what it may not run."""
    is_listed = part.type == "skill" or (part.type == "command" and runtime.model_runs_commands)
    if not is_listed or not part.model_invocable:
        return 0
    length = runtime.listed_length(part.description, part.document)
    return min(length, runtime.longest_listing or length)


def listing_sizes(catalog: Catalog, runtime_id: str | None = None) -> dict[str, ListingSize]:
    """By kit ID, each listing in one runtime, or else in the first that the kit is meant for."""
    loaded: dict[str, dict[str, dict[str, Part]]] = defaultdict(lambda: defaultdict(dict))
    shipped: dict[str, list[Part]] = defaultdict(list)
    for part in catalog.of_type("skill", "command"):
        for load in part.loads:
            if load.package and (load.runtime == runtime_id if runtime_id else load.is_meant):
                loaded[load.package.kit_id][load.runtime][part.source_path] = part
        if part.role == "shipped" and (runtime_id is None or part.load_in(runtime_id)):
            shipped[part.kit_id].append(part)
    sizes = {}
    for kit in catalog.kits:
        meant = loaded[kit.id] or {runtime_id or part.runtime for part in shipped[kit.id]}
        runtime = next((each for each in RUNTIMES.values() if each.id in meant), DEFAULT_RUNTIME)
        parts = loaded[kit.id][runtime.id].values() if loaded[kit.id] else shipped[kit.id]
        if characters := sum(listed_characters(part, runtime) for part in parts):
            budget = catalog.config.listing_budget or runtime.listing_budget
            sizes[kit.id] = ListingSize(kit.id, runtime.id, characters, budget)
    return sizes


def listing_in_words(size: ListingSize) -> str:
    """`Its descriptions take 9,200 characters in every conversation: 115% of the budget of 8,000 in ...`."""
    words = f"Its descriptions take {size.characters:,} characters in every conversation"
    if not size.budget:
        return f"{words}."
    # Rounded up, so that what is over the budget never shows as 100%.
    percent = -(-100 * size.characters // size.budget)
    return f"{words}: {percent:,}% of the budget of {size.budget:,} in {RUNTIMES[size.runtime].title}."
