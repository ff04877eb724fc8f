"""Listing parts, and what they need."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from skillgraph.errors import require_format
from skillgraph.graph.needs import Needs
from skillgraph.graph.select import namesake_warnings, parts_named, select_graph
from skillgraph.graph.tokens import cost_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Graph
from skillgraph.model.part import Part
from skillgraph.wording import one_line
from skillgraph.workspace import ALL_REFERENCES, index_of


def list_parts(
    catalog: Catalog, *, kit: str | None = None, types: Iterable[str] = (), tags: Iterable[str] = ()
) -> Graph:
    """The nodes of the graph of all parts, with no edges: those of one kit, some types and all these tags."""
    wanted = {tag.casefold() for tag in ([tags] if isinstance(tags, str) else tags)}
    tagged = tuple(part for part in catalog.parts if wanted <= {tag.casefold() for tag in part.tags})
    chosen = select_graph(Graph(nodes=tagged, kits=catalog.kits), kit=kit, types=types)
    index = index_of(catalog, ())
    costs = {part.id: cost_of(part, index) for part in chosen.nodes}
    return replace(chosen, costs=costs)


def render_parts(parts: Graph, *, format: str = "text", link_base: str = "") -> str:
    """What `list_parts` gives, as `text`, `markdown` or `json`. Markdown's links start at `link_base`."""
    from skillgraph.graph.list_json import list_json
    from skillgraph.graph.parts_text import parts_markdown, parts_text

    require_format(format, ("text", "markdown", "json"))
    if format == "markdown":
        return parts_markdown(parts, link_base=link_base)
    return list_json(parts) if format == "json" else parts_text(parts)


def needs(
    catalog: Catalog, parts: str | Iterable[str], *, reverse: bool = False, declared: bool = False
) -> Needs:
    """All that some parts require, through any number of steps; with `reverse`, all that requires them.

    Each is an id, a name or a path, and stands for every part that it fits. `declared` leaves prose out.
    Raises SkillgraphError for an unknown part.
    """
    from skillgraph.graph.needs import needs_of
    from skillgraph.graph.relations import whole_graph

    chosen = {name: matching_parts(catalog, name) for name in ([parts] if isinstance(parts, str) else parts)}
    index = index_of(catalog, ALL_REFERENCES, prose=not declared)
    graph = whole_graph(index, heuristic=not declared)
    found = needs_of(index, graph, [part for matches in chosen.values() for part in matches], reverse=reverse)
    warnings = (each for name, matches in chosen.items() for each in namesake_warnings(name, matches))
    return replace(found, warnings=tuple(warnings))


def render_needs(result: Needs, *, format: str = "text", colour: bool = False, verbose: bool = False) -> str:
    """What `needs` gives, as `text`, `json`, `mermaid` or `paths`."""
    require_format(format, ("text", "json", "mermaid", "paths"))
    if format == "paths":
        return "".join(f"{path if path.isprintable() else one_line(path)}\n" for path in result.files)
    if format == "json":
        from skillgraph.graph.needs_json import needs_json

        return needs_json(result)
    if format == "mermaid":
        from skillgraph.graph.relations_picture import relations_picture
        from skillgraph.output.picture.formats import draw

        graph = Graph(nodes=tuple(need.part for need in result.parts), edges=result.edges)
        return draw(relations_picture(graph), format).text
    from skillgraph.graph.needs_text import needs_text

    return needs_text(result, colour=colour, verbose=verbose)


def matching_parts(catalog: Catalog, name: str) -> list[Part]:
    """The parts that fit a name, or a path from here or from the root. Raises if none does."""
    return parts_named(catalog, from_root(catalog, name))


def from_root(catalog: Catalog, name: str) -> str:
    """A path from the current folder as one from the root. Any other name stays as it is."""
    whole = Path(os.path.abspath(name))
    is_path = ("/" in name or os.sep in name) and os.path.exists(whole) and whole.is_relative_to(catalog.root)
    return whole.relative_to(catalog.root).as_posix() if is_path else name
