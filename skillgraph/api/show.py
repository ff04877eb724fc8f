"""One part, with all that touches it."""

from dataclasses import replace

from skillgraph.analysis.relations import whole_graph
from skillgraph.analysis.show import profile_of
from skillgraph.api.check import inspect
from skillgraph.api.parts import choose_part
from skillgraph.model.catalog import Catalog
from skillgraph.model.profile import Profile


def part_profile(catalog: Catalog, name: str) -> Profile:
    """The profile of the first part that fits a name or path. Raises SkillgraphError if none does."""
    part, warnings = choose_part(catalog, name)
    inspection = inspect(catalog, prose=True)
    graph = whole_graph(inspection.index, heuristic=True)
    return replace(
        profile_of(part, inspection.index, graph, inspection.flows, inspection.findings()), warnings=warnings
    )


def profile_text(profile: Profile, format: str, *, colour: bool = False, verbose: bool = False) -> str:
    """A profile as `text` or `json`."""
    if format == "json":
        from skillgraph.render.json.show import show_json

        return show_json(profile)
    from skillgraph.render.show_text import show_text

    return show_text(profile, colour=colour, verbose=verbose)
