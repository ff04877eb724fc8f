import inspect
from pathlib import Path

import pytest

import skillgraph

FUNCTIONS = (Path(__file__).parent / "functions.txt").read_text().splitlines()
PIPELINE, STATE = "kits/shop/flows/pipeline.json", "kits/shop/flows/state.json"
ATTRIBUTES = {
    "Agent": "id name kit_id description model tools source_path",
    "BuiltSite": "output pages rebuilt skills findings notes",
    "Catalog": "root name config kits parts skills agents files findings",
    "Comparison": "pipelines findings",
    "Config": "root name exclude external",
    "Diff": "base parts skills agents required_by neighbours flows notes added_edges removed_edges "
    "new_findings fixed_findings",
    "Edge": "id source kind target confidence locations evidence cue",
    "Finding": "code severity message path line suggestion step subject",
    "Flow": "id name format path description entry entry_inferred steps links findings part captions "
    "fragments copies requires kit_id skill_id command_id variant format_title hides_values broken_links",
    "Graph": "nodes edges warnings",
    "Impact": "step affected",
    "Kit": "id path description runtime_support",
    "Link": "source target kind label",
    "Location": "path line quote",
    "Needs": "parts reverse files kits other_kits named_by warnings",
    "Part": "id name type kit_id description category tags runtime_support source_path",
    "Patch": "patch files reasons unsure",
    "Region": "path line command stale warnings",
    "Plan": "stages critical_path seconds caveats",
    "Run": "id name path outcome status created updated steps findings cost estimated retries tokens "
    "wall_seconds latest_ends",
    "RunStep": "id label type outcome depends_on parent start end timeout retries attempts passes tokens "
    "cost model estimated error detail sub_run output seconds retried",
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


def test_results_have_the_released_types_and_attributes(write, every_part):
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
        "Graph": [graph, skillgraph.list_parts(catalog)],
        "Impact": [skillgraph.flow_impact(flow, "fetch")],
        "Kit": catalog.kits,
        "Link": flow.links,
        "Location": graph.edges[0].locations,
        "Needs": [skillgraph.needs(catalog, ["ship"]), skillgraph.needs(catalog, "plan", reverse=True)],
        "Part": [*catalog.parts, *skillgraph.list_parts(catalog).nodes],
        "Patch": [
            skillgraph.rename(catalog, "plan", "design"),
            skillgraph.adopt(catalog),
            skillgraph.mend(catalog),
        ],
        "Region": skillgraph.embed(catalog, ["notes.md"], check=True),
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
    assert skillgraph.find_runs(catalog).unreadable == ()
    assert isinstance(skillgraph.__version__, str)


def test_each_renderer_gives_its_released_formats():
    flow, run = skillgraph.read_flow(PIPELINE), skillgraph.read_run(STATE)
    catalog = skillgraph.load_catalog()
    graph = skillgraph.build_graph(catalog)
    for render, subject, formats, word in [
        (skillgraph.render_graph, graph, "text json mermaid dot svg graphml", "plan"),
        (skillgraph.render_parts, skillgraph.list_parts(catalog), "text markdown json", "plan"),
        (skillgraph.render_needs, skillgraph.needs(catalog, "reviewer"), "text json mermaid paths", "plan"),
        (skillgraph.render_patch, skillgraph.rename(catalog, "plan", "design"), "patch json", "design"),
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


def test_a_patch_has_its_files_and_reasons_and_can_be_applied(every_part):
    catalog = skillgraph.load_catalog()
    reason = skillgraph.adopt(catalog, ["ship"]).reasons[0]
    assert (reason.path, reason.line) == ("kits/shop/skills/ship/SKILL.md", 6)
    assert "/build" in reason.quote and reason.reason
    patch = skillgraph.rename(catalog, "plan", "design")
    moved = "kits/shop/skills/plan/SKILL.md", "kits/shop/skills/design/SKILL.md", "renamed"
    assert moved in [(file.old_path, file.path, file.status) for file in patch.files]
    skillgraph.apply_patch(patch)
    assert "shop/design" in [part.id for part in skillgraph.load_catalog().parts]
