import os
import shutil
import subprocess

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
            "README.md": '```mermaid\nflowchart LR\n  n0["a"]\n```\n\nCanary\n',
            ".mcp.json": {"mcpServers": {}},
            "skills/a/run.sh": "echo Canary",
            "drawn.mmd": "flowchart LR\n  a --> b\n",
            "mine.patch": "diff --git a/a b/a\nindex 1..2 100644\n",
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
        "graph -o README.md",
        "graph --root skills -o README.md",
        "graph -o .mcp.json",
        "graph -o skills/a/run.sh",
        "graph -o notes.txt",
        "graph -o drawn.mmd",
        "list -o skills/a/guide.md",
        "rename a b --apply -o mine.patch",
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
        "show a -o shown.txt",
        "needs a --format paths -o paths",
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


@pytest.mark.parametrize(
    "line",
    [
        *(f"graph -o out.{ending}" for ending in ("txt", "json", "md", "mmd", "dot", "svg", "graphml")),
        *(f"gantt runs/s.json -o out.{ending}" for ending in ("svg", "html", "md")),
        *(f"{name} runs/s.json -o out.{end}" for name in ("report", "compare") for end in ("md", "html")),
        "diagram flow.json -o out.md",
        "diff . -o out.md",
        "list -o out.md",
        "check -o out.sarif",
        "rename a b -o out.patch",
        "schema skills.run -o out.json",
    ],
)
def test_a_committed_result_is_known_in_a_fresh_clone(cli, sources, line):
    for _ in range(2):
        assert "Wrote " in cli(*line.split()).err
        shutil.rmtree(os.environ["SKILLGRAPH_CACHE_DIR"])


def test_a_result_that_a_person_has_added_to_is_kept(cli, sources):
    cli("list", "-o", "parts.md")
    with open("parts.md", "a") as stream:
        stream.write("\nCanary\n")
    assert cli("list", "-o", "parts.md").code == 1 and "Canary" in (sources / "parts.md").read_text()


def test_outside_the_project_only_a_source_is_kept(cli, sources, write):
    write({"../scratch.txt": "Anything", "../flow.json": (sources / "flow.json").read_bytes()})
    assert [cli("graph", "-o", f"../{name}").code for name in ("scratch.txt", "flow.json")] == [0, 1]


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


@pytest.mark.parametrize("path", ["skillgraph.toml", "skills/new/SKILL.md", "agents/new.md", ".mcp.json"])
def test_no_source_is_created(cli, write, project, path):
    write({"skills/plan/SKILL.md": skill("plan"), "skills/new/x.txt": "x", "agents/x.txt": "x"})
    result = cli("list", "-o", path)
    assert result.code == 1 and "would create" in result.err and not (project / path).exists()


def test_an_empty_file_is_replaced_unless_git_tracks_it(cli, write, project):
    write({"skills/plan/SKILL.md": skill("plan"), "py.typed": b"", "out.txt": b""})
    for arguments in (["init"], ["add", "py.typed"]):
        subprocess.run(["git", *arguments], check=True, capture_output=True)
    assert cli("list", "-o", "py.typed").code == 1 and not (project / "py.typed").read_bytes()
    assert cli("list", "-o", "out.txt").code == 0 and (project / "out.txt").read_bytes()
