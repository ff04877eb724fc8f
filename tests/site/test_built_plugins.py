"""Plugins whose parts a build copies in from elsewhere in their repository."""

from pathlib import Path

import pytest

from skillgraph import check, load_catalog
from tests.site.reading import Page
from tests.site.test_install import text, ways
from tests.support import skill

SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"


def plugin(name, lists):
    return {"$schema": SCHEMA, "name": name, "extensions": {"org.example.build": lists}}


@pytest.fixture(autouse=True)
def store(write):
    entries = [{"name": name, "source": f"plugins/{name}"} for name in ("ship", "project")]
    write(
        {
            "skillgraph.toml": 'site.repository = "acme/tools"',
            ".github/plugin/marketplace.json": {"name": "acme", "owner": {"name": "Us"}, "plugins": entries},
            "plugins/ship/plugin.json": plugin(
                "ship", {"skills": ["./skills/tag/", "./skills/gone/"], "agents": ["./agents/pilot.md"]}
            ),
            "plugins/project/plugin.json": plugin("project", {"skills": ["./skills/tidy/"]}),
            "skills/tag/SKILL.md": skill("tag"),
            "skills/tidy/SKILL.md": skill("tidy"),
            "agents/pilot.agent.md": skill("pilot", fields="mcp-servers:\n  radar:\n    command: radar"),
        }
    )


def test_the_parts_keep_their_own_kit_and_ids(project):
    catalog = load_catalog(project)
    assert [each.id for each in catalog.skills] == ["project/tag", "project/tidy"]
    assert {kit.id: kit.gathered for kit in catalog.kits} == {
        "project": (),
        "project-plugin": ("skills/tidy/SKILL.md",),
        "ship": ("skills/tag/SKILL.md", "agents/pilot.agent.md"),
    }
    assert [each.code for each in check(catalog) if each.severity != "info"] == []


def test_its_page_shows_what_it_gets_and_what_of_that_runs_by_itself(cli):
    cli("site")
    html = Page(Path("build/site/kits/ship/index.html")).html
    assert "skills/project/tag/index.html" in html and "agents/project/pilot/index.html" in html
    assert "skills/project/tidy/" not in html
    assert "When it is built, it gets parts from project." in text("kits/ship")
    assert "Runs by itself: 1 MCP server radar" in text("kits/ship")
    assert "1 skill 1 agent 1 MCP server" in text("kits")


def test_a_plugin_with_its_repositorys_name_holds_only_what_it_lists(cli):
    cli("site")
    assert "It has no hooks and no MCP servers" in text("kits/project-plugin")
    assert ways("kits/project-plugin")["Copilot"][1] == "copilot plugin install project@acme"
    assert [*ways("skills/project/tag")] == ["Copilot", "Any agent"]


@pytest.mark.parametrize(
    "lists", [None, "x", ["skills"], {"skills": 3}, {"skills": [{}, "", "/etc", "../../..", "../.."]}]
)
def test_lists_of_another_shape_gather_nothing(write, project, lists):
    write({"plugins/ship/plugin.json": plugin("ship", lists)})
    assert load_catalog(project).kits_by_id["ship"].gathered == ()
