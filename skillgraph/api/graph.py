"""Building and writing the skill graph."""

from skillgraph.analysis.edges import graph_of
from skillgraph.api.index import index_of
from skillgraph.errors import require_format
from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Graph
from skillgraph.read.references.options import Topic

GRAPH_FORMATS = ("text", "json", "mermaid", "dot", "svg", "graphml")


def build_graph(catalog: Catalog, *, heuristic: bool = False, agents: bool = False) -> Graph:
    """The catalog's skills and the edges among them.

    `heuristic` adds the edges that mentions suggest, and `agents` adds agents with their edges.
    """
    wanted: dict[Topic, bool] = {"order": True, "mentions": heuristic, "delegations": agents}
    nodes = catalog.of_type("skill", "agent") if agents else catalog.skills
    index = index_of(catalog, (topic for topic in wanted if wanted[topic]), parts=nodes)
    return graph_of(index, heuristic=heuristic, agents=agents)


def render_graph(graph: Graph, *, format: str = "json") -> str:
    """A graph as `text`, `json`, `mermaid`, `dot`, `svg` or `graphml`, as `skills graph` prints it."""
    return graph_output(graph, format)[0]


def graph_output(
    graph: Graph, format: str, *, colour: bool = False, quotes: bool = False
) -> tuple[str, tuple[str, ...]]:
    """The text of a graph, and what the user should be told about it."""
    require_format(format, GRAPH_FORMATS)
    if format == "json":
        from skillgraph.render.json.graph import graph_json

        return graph_json(graph), ()
    if format in ("text", "graphml"):
        from skillgraph.render.graph_text import graph_graphml, graph_text

        return graph_text(graph, colour=colour, quotes=quotes) if format == "text" else graph_graphml(
            graph
        ), ()
    from skillgraph.render.graph_picture import graph_picture
    from skillgraph.render.picture.formats import draw

    return draw(graph_picture(graph), format)
