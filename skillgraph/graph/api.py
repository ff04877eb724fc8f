"""Building and writing the skill graph."""

from skillgraph.errors import require_format
from skillgraph.graph.edges import graph_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Graph
from skillgraph.scan.references.options import Topic
from skillgraph.workspace import ALL_NAMES, index_of

GRAPH_FORMATS = ("text", "json", "mermaid", "dot", "svg", "graphml")
_MOST_COUNTED, _SAMPLE = 800, 20


def build_graph(
    catalog: Catalog, *, heuristic: bool = False, agents: bool = False, all_parts: bool = False
) -> Graph:
    """The catalog's skills and the edges among them.

    `heuristic` adds the edges that mentions suggest, and `agents` adds agents with their edges.
    `all_parts` gives every part and the five kinds of relation instead; `heuristic` then reads prose too.
    """
    if all_parts:
        from skillgraph.graph.relations import whole_graph

        return whole_graph(index_of(catalog, ALL_NAMES, prose=heuristic), heuristic=heuristic)
    wanted: dict[Topic, bool] = {"order": True, "mentions": heuristic, "delegations": agents}
    nodes = catalog.of_type("skill", "agent") if agents else catalog.skills
    index = index_of(catalog, (topic for topic in wanted if wanted[topic]), parts=nodes, prose=heuristic)
    return graph_of(index, heuristic=heuristic, agents=agents)


def relations_in_reach(catalog: Catalog, *, estimate: bool) -> tuple[int, bool]:
    """How many edges the graph of all parts has with its prose read, and whether that is all of them.

    A large root would take several times as long as the default graph, so only a sample of it is read, and
    that only to `estimate`.
    """
    if len(catalog.parts) > _MOST_COUNTED and not estimate:
        return 0, False
    from skillgraph.graph.relations import statements_of, whole_graph

    if len(catalog.parts) <= _MOST_COUNTED:
        return len(whole_graph(index_of(catalog, ALL_NAMES, prose=True), heuristic=True).edges), True
    sample = catalog.parts[:: len(catalog.parts) // _SAMPLE]
    stated = statements_of(index_of(catalog, ALL_NAMES, parts=sample, prose=True))
    return len({(each.source.id, each.target.id) for each in stated}), False


def render_graph(graph: Graph, *, format: str = "json") -> str:
    """A graph as `text`, `json`, `mermaid`, `dot`, `svg` or `graphml`, as `skills graph` prints it."""
    return graph_output(graph, format)[0]


def graph_output(
    graph: Graph, format: str, *, colour: bool = False, quotes: bool = False
) -> tuple[str, tuple[str, ...]]:
    """The text of a graph, and what the user should be told about it."""
    require_format(format, GRAPH_FORMATS)
    if format == "json":
        from skillgraph.graph.json import graph_json

        return graph_json(graph), ()
    if format in ("text", "graphml"):
        from skillgraph.graph.text import graph_graphml, graph_text

        return graph_text(graph, colour=colour, quotes=quotes) if format == "text" else graph_graphml(
            graph
        ), ()
    from skillgraph.graph.picture import graph_picture
    from skillgraph.graph.relations_picture import relations_picture
    from skillgraph.output.picture.formats import draw

    return draw(relations_picture(graph) if graph.has_all_parts else graph_picture(graph), format)
