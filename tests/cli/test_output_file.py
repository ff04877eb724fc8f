import os
import shutil

import pytest

from skillgraph import SkillgraphError, build_site, load_catalog
from tests.site.reading import contents
from tests.support import DEMO, FIXTURES, skill


@pytest.fixture
def sources(write, project):
    write(
        {
            "skills/a/SKILL.md": skill("a"),
            "skills/a/guide.md": "# Canary",
            "agents/chef.md": "---\nname: chef\ndescription: Cooks.\n---\n",
            "skillgraph.toml": "# Canary",
            "notes.txt": "Canary",
        }
    )
    shutil.copy(DEMO / "engineer/pipelines/release.json", "flow.json")
    (project / "runs").mkdir()
    shutil.copy(DEMO / "marketing/runs/launch-post-2026-03-17.json", "runs/s.json")
    os.symlink("runs/s.json", "link.json")
    return project


@pytest.mark.parametrize(
    "line",
    [
        "report runs/s.json -o runs/s.json",
        "report runs/s.json -o link.json",
        "report runs/s.json -o skills/a/SKILL.md",
        "report runs/s.json -o agents/chef.md",
        "compare runs -o runs/s.json",
        "diagram flow.json -o runs/../flow.json",
        "diagram flow.json -o skills/a/guide.md",
        "diff notes.txt flow.json -o notes.txt",
        "check notes.txt -o notes.txt",
        "graph -o skills/a/SKILL.md",
        "graph -o flow.json",
        "graph -o skillgraph.toml",
    ],
)
def test_an_input_or_a_source_is_not_replaced(cli, sources, line):
    before = contents(sources)
    result = cli(*line.split())
    assert result.code == 1 and "-o would replace" in result.err
    assert contents(sources) == before


@pytest.mark.parametrize(
    "line",
    [
        "graph -o graph.json",
        "graph -o notes.txt",
        "check . --format sarif -o found.json",
        "compare runs -o runs/compared.json",
        "diagram flow.json -o skills/a/flow.md",
        "diagram flow.json -o drawn.json",
        "report runs/s.json -o skills/a/report.md",
        "schema skills.run -o schema.json",
    ],
)
def test_an_earlier_result_is_replaced(cli, sources, line):
    for _ in range(2):
        assert "Wrote " in cli(*line.split()).err


def test_no_fragment_of_a_flow_is_replaced(cli, project):
    shutil.copytree(FIXTURES / "flows/bikes", "bikes")
    fragments = list(project.rglob("*.json"))
    assert len(fragments) > 1
    for fragment in fragments:
        assert "-o would replace" in cli("diagram", "bikes/blocks", "-o", fragment).err


@pytest.mark.parametrize("line", ["graph -o loop", "graph -o loop/a.json", "site -o loop", "serve -o loop/a"])
def test_a_loop_of_links_is_a_message(cli, sources, line):
    os.symlink("loop", "loop")
    result = cli(*line.split())
    assert result.code == 1 and "Cannot write loop" in result.err and os.path.islink("loop")
    with pytest.raises(SkillgraphError, match="Cannot write the site"):
        build_site(load_catalog(), "loop")
