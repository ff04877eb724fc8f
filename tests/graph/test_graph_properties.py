import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgraph import build_graph, load_catalog, select_graph, to_networkx
from tests.support import DEMO, skill

PIECES = [
    "\n",
    "\n\n",
    " ",
    ", ",
    "(",
    ")",
    "`",
    "**",
    "- ",
    "|",
    "```\n",
    "<!--",
    "-->",
    "审",
    "\u2028",
    "\x0c",
]
PIECES += [
    "## Workflow Position\n",
    "Typically follows: ",
    "\nRelated: ",
    "/ak:a",
    "`/b`",
    "a",
    "the `b` skill",
    "[x](../a)",
]
DEMO_GRAPH = build_graph(load_catalog(DEMO), heuristic=True, agents=True)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_whatever_the_text_each_quote_is_at_its_line(tmp_path_factory, body):
    root = tmp_path_factory.mktemp("any")
    text = skill("ak:me", f"## Workflow Position\nTypically precedes: a, {body}")
    for name, content in {"a": skill("ak:a"), "b": skill("ak:b"), "me": text}.items():
        (root / name).mkdir()
        (root / name / "SKILL.md").write_bytes(content.encode())
    graph = build_graph(load_catalog(root), heuristic=True)
    assert graph.edges
    for edge in graph.edges:
        assert {edge.source, edge.target} <= {node.id for node in graph.nodes}
        assert all(quote and quote in text.split("\n")[line - 1] for _, line, quote in edge.locations)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(
    kit=st.sampled_from([None, "engineer", "marketing"]),
    edge_kinds=st.lists(st.sampled_from(["typically_follows", "typically_precedes", "related", "uses"])),
    skill=st.none() | st.sampled_from([node.name for node in DEMO_GRAPH.nodes]),
    depth=st.none() | st.integers(0, 3),
    upstream=st.booleans(),
    downstream=st.booleans(),
)
def test_filters_give_subsets(**filters):
    part = select_graph(DEMO_GRAPH, **filters)
    ids = {node.id for node in part.nodes}
    assert ids <= {node.id for node in DEMO_GRAPH.nodes}
    assert set(part.edges) <= set(DEMO_GRAPH.edges)
    assert all({edge.source, edge.target} <= ids for edge in part.edges)


def test_networkx_gets_every_node_and_edge():
    network = to_networkx(DEMO_GRAPH)
    assert (len(network), network.number_of_edges()) == (len(DEMO_GRAPH.nodes), len(DEMO_GRAPH.edges))
    assert nx.has_path(network, "engineer/ak-cook", "engineer/ak-release")
