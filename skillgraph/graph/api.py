"""Building and writing the skill graph."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillgraph.errors import require_format
from skillgraph.graph.edges import edges_question, graph_of
from skillgraph.graph.json import graph_json
from skillgraph.graph.roles import chosen_roles, left_out, with_roles
from skillgraph.graph.runtime import as_loaded_by
from skillgraph.graph.select import only_nodes
from skillgraph.graph.text import graph_graphml, graph_text
from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Graph
from skillgraph.model.part import PART_TYPES
from skillgraph.resolve.index import UNRESOLVED
from skillgraph.scan.references.options import ALL_NAMES, Topic
from skillgraph.wording import count
from skillgraph.workspace import index_of

GRAPH_FORMATS = ("text", "json", "mermaid", "dot", "svg", "graphml")
_MOST_COUNTED, _SAMPLE = 800, 20


def build_graph(
    catalog: Catalog,
    *,
    heuristic: bool = False,
    agents: bool = False,
    all_parts: bool = False,
    roles: Iterable[str] = (),
    runtime: str | None = None,
) -> Graph:
    """The catalog's skills and the edges among them.

    `heuristic` adds the edges that mentions suggest, and `agents` adds agents with their edges.
    `all_parts` gives every part and the five kinds of relation instead; `heuristic` then reads prose too.
    `roles` chooses the parts by their role, as `--role` does, and `runtime` keeps what that one loads.
    """
    chosen = chosen_roles(roles)
    graph = _graph(with_roles(catalog, chosen), heuristic, agents, all_parts)
    nodes = as_loaded_by(runtime, (node for node in graph.nodes if node.role in chosen))
    if len(nodes) < len(graph.nodes):
        graph = only_nodes(graph, {node.id for node in nodes})
    return replace(graph, nodes=nodes, left_out=left_out(catalog, chosen))


def _graph(catalog: Catalog, heuristic: bool, agents: bool, all_parts: bool) -> Graph:
    if all_parts:
        from skillgraph.graph.relations import whole_graph, whole_graph_questions

        ahead = whole_graph_questions(heuristic=heuristic)
        return whole_graph(index_of(catalog, ALL_NAMES, prose=heuristic, ahead=ahead), heuristic=heuristic)
    wanted: dict[Topic, bool] = {"order": True, "mentions": heuristic, "delegations": agents}
    nodes = catalog.of_type("skill", "agent") if agents else catalog.skills
    ahead = [edges_question(heuristic=heuristic, agents=agents), UNRESOLVED]
    index = index_of(catalog, filter(wanted.get, wanted), parts=nodes, prose=heuristic, ahead=ahead)
    return graph_of(index, heuristic=heuristic, agents=agents)


def _relations_in_reach(catalog: Catalog, *, estimate: bool) -> tuple[int, bool]:
    """How many edges the graph of all parts has with its prose read, and whether that is all of them.

    A large root would take several times as long as the default graph, so only a sample of it is read, and
    that only to `estimate`.
    """
    if len(catalog.parts) > _MOST_COUNTED and not estimate:
        return 0, False
    from skillgraph.graph.relations import statements_of

    if len(catalog.parts) <= _MOST_COUNTED:
        return len(_graph(catalog, heuristic=True, agents=True, all_parts=True).edges), True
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
        return graph_json(graph), ()
    if format == "text":
        return graph_text(graph, colour=colour, quotes=quotes), ()
    if format == "graphml":
        return graph_graphml(graph), ()
    from skillgraph.graph.picture import graph_picture, relations_picture
    from skillgraph.output.picture.formats import draw

    return draw(relations_picture(graph) if graph.has_all_parts else graph_picture(graph), format)


def flag_hints(
    catalog: Catalog, whole: Graph, part: Graph, heuristic: bool, agents: bool, asked: set[str], is_text: bool
) -> Iterator[str]:
    """What another flag of `skills graph` would show. `asked` has the kinds and types that were chosen."""
    if not catalog.parts:
        yield f"No SKILL.md was found under {catalog.root}. Choose another folder with --root."
    elif not whole.edges and not (heuristic and whole.has_all_parts):
        number, is_exact = _relations_in_reach(catalog, estimate=is_text)
        if number:
            amount = "at least " * (not is_exact) + count(number, "relation")
            yield f"No declared edges. --all --heuristic gives {amount}."
        elif is_exact:
            yield "No declared edges, and --all --heuristic finds none either: no part names another."
        else:
            yield "No declared edges. --all --heuristic also reads commands, agents and prose."
    elif not part.edges and not heuristic:
        yield "No declared edges here. Add --heuristic to read the prose too."
    if asked & {"delegates_to", "uses"}:
        if whole.has_all_parts:
            yield "With --all, delegates_to and uses are both the kind requires."
        elif not agents:
            yield "The kinds delegates_to and uses need --agents."
    only_with_all = asked & {"requires", "alternative", *PART_TYPES} - {"skill", "agent" if agents else ""}
    if only_with_all and not whole.has_all_parts:
        yield f"Add --all to see {', '.join(sorted(only_with_all))}."
