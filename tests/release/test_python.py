import inspect
from pathlib import Path

import pytest

import skillgraph

FUNCTIONS = (Path(__file__).parent / "functions.txt").read_text().splitlines()
PIPELINE, STATE = "kits/shop/flows/pipeline.json", "kits/shop/flows/state.json"
ATTRIBUTES = {
    "Agent": "id name kit_id description model tools source_path",
    "BuiltSite": "output pages rebuilt skills findings",
    "Catalog": "root name config kits skills agents files findings",
    "Comparison": "pipelines findings",
    "Config": "root name exclude external",
    "Diff": "base skills agents neighbours flows notes added_edges removed_edges new_findings fixed_findings",
    "Edge": "id source kind target confidence locations evidence",
    "Finding": "code severity message path line suggestion step",
    "Flow": "id name format path description entry entry_inferred steps links findings part captions "
    "fragments copies requires kit_id skill_id",
    "Graph": "nodes edges warnings",
    "Impact": "step affected",
    "Kit": "id path description runtime_support",
    "Link": "source target kind label",
    "Location": "path line quote",
    "Plan": "stages critical_path seconds caveats",
    "Run": "id name path outcome status created updated steps findings cost estimated retries tokens "
    "wall_seconds",
    "RunStep": "id label type outcome depends_on parent start end timeout retries attempts passes tokens "
    "cost model estimated error detail sub_run output seconds",
    "Skill": "id name kit_id description category tags runtime_support source_path",
    "Step": "id label type role parent notes description timeout first_child reference line",
}


@pytest.mark.parametrize("line", FUNCTIONS, ids=lambda line: line.partition("(")[0])
def test_a_function_takes_the_released_arguments(line):
    name, _, arguments = line.partition("(")
    released = inspect.signature(eval(f"lambda {arguments[:-1]}: None")).parameters
    today = inspect.signature(getattr(skillgraph, name)).parameters
    assert name in skillgraph.__all__
    for position, old in enumerate(released.values()):
        new = today[old.name]
        assert new.kind in (old.kind, new.POSITIONAL_OR_KEYWORD)
        assert old.kind is old.KEYWORD_ONLY or list(today)[position] == old.name
        assert old.default is old.empty or new.default == old.default
    assert not [new for new in today.values() if new.name not in released and new.default is new.empty]


def test_results_have_the_released_types_and_attributes(write):
    write({"skillgraph.toml": 'name = "shop"'})
    catalog = skillgraph.load_catalog("kits")
    graph = skillgraph.select_graph(skillgraph.build_graph(catalog, agents=True), kit="shop")
    flow, run = skillgraph.read_flow(PIPELINE), skillgraph.read_run(STATE)
    results = {
        "Agent": [*catalog.agents, *(node for node in graph.nodes if "/agents/" in node.id)],
        "BuiltSite": [skillgraph.build_site(catalog, "site")],
        "Catalog": [catalog],
        "Comparison": [skillgraph.compare_runs([STATE])],
        "Config": [skillgraph.load_config("skillgraph.toml"), catalog.config],
        "Diff": [skillgraph.diff(Path("old"), root="kits")],
        "Edge": graph.edges,
        "Finding": [*skillgraph.check(catalog), *skillgraph.check_flows(["gone.json"])],
        "Flow": [flow, *skillgraph.read_flows(PIPELINE), *skillgraph.find_flows(catalog).flows],
        "Graph": [graph],
        "Impact": [skillgraph.flow_impact(flow, "fetch")],
        "Kit": catalog.kits,
        "Link": flow.links,
        "Location": graph.edges[0].locations,
        "Plan": [skillgraph.plan_flow(flow)],
        "Run": [run, *skillgraph.find_runs(catalog).runs],
        "RunStep": run.steps,
        "Skill": [*catalog.skills, *(node for node in graph.nodes if "/agents/" not in node.id)],
        "Step": flow.steps,
    }
    for name, attributes in ATTRIBUTES.items():
        assert name in skillgraph.__all__ and results[name], name
        for each in results[name]:
            assert isinstance(each, getattr(skillgraph, name)), name
            assert not [attribute for attribute in attributes.split() if not hasattr(each, attribute)], name
    assert not isinstance(catalog.skills[0], skillgraph.Agent)
    assert not isinstance(catalog.agents[0], skillgraph.Skill)
    assert skillgraph.to_networkx(graph).has_edge("shop/plan", "shop/build")
    assert isinstance(skillgraph.__version__, str)


def test_each_renderer_gives_its_released_formats():
    flow, run = skillgraph.read_flow(PIPELINE), skillgraph.read_run(STATE)
    graph = skillgraph.build_graph(skillgraph.load_catalog())
    for render, subject, formats, word in [
        (skillgraph.render_graph, graph, "text json mermaid dot svg graphml", "plan"),
        (skillgraph.render_diff, skillgraph.diff(Path("old")), "text markdown json", "build"),
        (skillgraph.render_flow, flow, "mermaid dot svg json", flow.steps[0].label),
        (skillgraph.render_report, run, "text markdown html json", run.name),
        (skillgraph.render_gantt, run, "svg html mermaid", run.steps[0].label),
        (skillgraph.render_comparison, skillgraph.compare_runs(STATE), "text markdown html json", run.name),
    ]:
        for format in formats.split():
            assert word in render(subject, format=format), (render, format)
        with pytest.raises(skillgraph.SkillgraphError) as caught:
            render(subject, format="nonsense")
        assert caught.value.code == "unknown_format"
