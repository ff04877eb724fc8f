"""Writing the skill graph."""

from skillgraph.errors import require_format
from skillgraph.model.graph import Graph

GRAPH_FORMATS = ("text", "json", "mermaid", "dot", "svg", "graphml")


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
