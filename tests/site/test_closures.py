"""What each part pulls in, held against a plain search from each."""

import random

import networkx
import pytest

import skillgraph
from skillgraph.site.closures import Closures
from tests.support import skill


@pytest.mark.parametrize("seed", range(8))
def test_a_part_pulls_in_all_that_it_leads_to_through_any_circles(write, seed):
    chance, names = random.Random(seed), [f"step-{number}" for number in range(20)]
    calls = {name: chance.sample(names, chance.randint(0, 3)) for name in names}
    bodies = {name: "".join(f"Run `/{each}` now.\n\n" for each in calls[name]) for name in names}
    write({f"skills/{name}/SKILL.md": skill(name, bodies[name]) for name in names})
    graph = skillgraph.build_graph(skillgraph.load_catalog("."), all_parts=True, heuristic=True)
    closures, network = Closures(graph), networkx.DiGraph(calls)
    found = {part.name: {each.name for each in closures.parts(part)} for part in graph.nodes}
    assert found == {name: networkx.descendants(network, name) for name in names}
