"""One part, with all that touches it."""

from skillgraph.checks.api import inspect
from skillgraph.errors import SkillgraphError
from skillgraph.graph.parts import matching_parts
from skillgraph.graph.relations import whole_graph
from skillgraph.model.catalog import Catalog
from skillgraph.show.profile import Profile, profile_of


def part_profile(catalog: Catalog, name: str) -> Profile:
    """The profile of the part that a name or path fits. Raises SkillgraphError if none does, or several."""
    matches = matching_parts(catalog, name)
    # A hook in a skill's frontmatter has the skill's path, but the file is the skill.
    texts = {each.source_path for each in matches if each.document.utf8}
    part, *others = (each for each in matches if each.document.utf8 or each.source_path not in texts)
    if others:
        ids = ", ".join(each.id for each in (part, *others))
        raise SkillgraphError(f"'{name}' could mean {ids}. Give one of these ids.", "ambiguous_name")
    inspection = inspect(catalog, prose=True)
    graph = whole_graph(inspection.index, heuristic=True)
    return profile_of(part, inspection.index, graph, inspection.flows, inspection.findings())


def profile_text(profile: Profile, format: str, *, colour: bool = False, verbose: bool = False) -> str:
    """A profile as `text` or `json`."""
    if format == "json":
        from skillgraph.show.json import show_json

        return show_json(profile)
    from skillgraph.show.text import show_text

    return show_text(profile, colour=colour, verbose=verbose)
