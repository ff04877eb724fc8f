"""What the site's commands really put into a project, and what they offer in which runtime."""

import subprocess

import pytest

from skillgraph import build_site, load_catalog
from tests.site.reading import contents
from tests.site.test_install import marketplace, text, ways
from tests.support import skill

REPOSITORY = {"skillgraph.toml": 'site.repository = "acme/project"'}


@pytest.fixture
def copy(cli, write, project, tmp_path):
    """Runs a page's commands, less the clone, in a project of its own. Gives the files there."""
    target = tmp_path / "visitor"
    target.mkdir()
    (target / "project").symlink_to(project)

    def run(page, tab):
        write(REPOSITORY)
        assert cli("site").code == 0
        subprocess.run(["sh", "-c", "\n".join(ways(page)[tab][1:])], cwd=target)
        return {name: data for name, data in contents(target).items() if not name.startswith("project/")}

    run.target = target
    return run


def test_a_prompt_comes_with_the_file_that_it_names_and_the_path_still_works(write, copy):
    write(
        {
            ".github/prompts/plan.prompt.md": "Follow #file:../instructions/deck/x.instructions.md now.",
            ".github/instructions/deck/x.instructions.md": "See [more](../../../common/more.md).",
            ".github/instructions/deck/other.instructions.md": "Other.",
            "common/more.md": "More.",
        }
    )
    assert set(copy("commands/project/plan", "Copilot")) == {
        ".github/prompts/plan.prompt.md",
        ".github/instructions/deck/x.instructions.md",
        "common/more.md",
    }
    assert "does not install" not in text("commands/project/plan")


def test_a_copy_brings_what_is_declared_and_only_names_what_prose_suggests(write, copy):
    write({f".claude/agents/deck/{name}.md": skill(name) for name in ("pilot", "mate", "cook")})
    write({".claude/skills/tie-up/SKILL.md": skill("tie-up")})
    write({".claude/skills/go/SKILL.md": skill("go", "Invoke the `tie-up` skill.", "requires: [pilot]")})
    assert set(copy("skills/project/go", "Claude Code")) == {
        ".claude/skills/go/SKILL.md",
        ".claude/agents/deck/pilot.md",
    }
    assert "It may also call on tie-up, which this leaves out." in text("skills/project/go")


def test_a_copy_replaces_no_other_file_and_brings_nothing_that_runs_by_itself(write, copy):
    body = "[A](../../../docs/a.md), [B](../../../README.md), `.claude/settings.json`, `.claude/docs/c.md`"
    write({".claude/skills/go/SKILL.md": skill("go", body), ".claude/settings.json": {}})
    write(dict.fromkeys(("docs/a.md", "README.md", ".claude/docs/c.md"), "Theirs."))
    (copy.target / "docs").mkdir()
    (copy.target / "docs/a.md").write_text("Mine.")
    copied = copy("skills/project/go", "Claude Code")
    assert set(copied) == {".claude/skills/go/SKILL.md", ".claude/docs/c.md", "docs/a.md"}
    assert copied["docs/a.md"] == b"Mine."


def test_a_marketplace_is_offered_to_each_runtime_that_installs_it_with_what_that_leaves_out(cli, write):
    write({**REPOSITORY, ".claude-plugin/marketplace.json": marketplace("ship", "bad")})
    write({"plugins/ship/.claude-plugin/plugin.json": {"name": "ship"}})
    write({"plugins/ship/skills/go/SKILL.md": skill("go"), "plugins/ship/agents/pilot.md": skill("pilot")})
    write({"plugins/bad/.claude-plugin/plugin.json": {"name": "bad", "skills": "skills/"}})
    write({"plugins/bad/skills/no/SKILL.md": skill("no")})
    cli("site")
    assert [*ways("kits/ship")] == ["Claude Code", "Codex", "Copilot", "Any agent"]
    assert "codex plugin add ship@acme This leaves out 1 agent." in text("kits/ship")
    assert [*ways("agents/ship/pilot")] == ["Claude Code", "Copilot"]
    for start in ("@agent-ship:pilot", "copilot --agent pilot"):
        assert f"Then start it with {start}." in text("agents/ship/pilot")
    assert "/plugin install bad@acme" not in text("kits/bad")


@pytest.mark.parametrize(
    ("other", "folder", "flag"),
    [
        ("SKILL.md", "skills/a", " --full-depth"),
        ("skills/b/SKILL.md", "more/of/them/a", " --full-depth"),
        ("skills/b/SKILL.md", "skills/a", ""),
    ],
)
def test_the_client_is_told_to_search_where_it_would_stop_early(cli, write, other, folder, flag):
    write({**REPOSITORY, other: skill("b"), f"{folder}/SKILL.md": skill("a")})
    cli("site")
    assert ways("skills/project/a")["Any agent"] == [f"npx skills add acme/project --skill a{flag}"]


def test_no_copy_button_offers_a_placeholder(write, visit):
    write({".claude-plugin/marketplace.json": marketplace("ship", "lint")})
    write({f"plugins/{name}/commands/go.md": "Go." for name in ("ship", "lint")})
    for files, copied in (({}, []), (REPOSITORY, ["/plugin marketplace add acme/project"])):
        write(files)
        page = visit((build_site(load_catalog()).output / "index.html").as_uri())
        assert page.locator(".way:visible .code:has(.copy) code").all_text_contents() == copied
