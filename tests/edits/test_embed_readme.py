"""What `skills embed` does for a README: counts in a sentence, any clone, and a large graph's main line."""

import re
import shutil
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support import mermaid_text, skill

KIT = {
    "skills/plan/SKILL.md": skill("plan", "Think."),
    "skills/cook/SKILL.md": skill("cook", "## Workflow Position\nTypically follows: `/plan`"),
    "commands/serve.md": "Serve.",
}
SKILLS = "<!-- skillgraph: count --type skill -->{skills}<!-- /skillgraph -->"
PARTS = "<!--skillgraph: count-->{parts}<!--/skillgraph-->"


def region(command):
    return f"<!-- skillgraph: {command} -->\n<!-- /skillgraph -->\n"


@pytest.mark.parametrize(
    "text",
    [
        f"We have {SKILLS} skills in {PARTS} parts.\n",
        f"{SKILLS} skills --> {PARTS} parts, and `<!-- skillgraph: count -->9<!-- /skillgraph -->`",
        f"- {SKILLS} skills\n- <!-- note --> é {PARTS}\n\n> 1. {PARTS}{SKILLS}\n",
        f"# Our **{SKILLS}** skills\n\n| a | b |\n|---|---|\n| {SKILLS} | {PARTS} |\n",
        f'<p align="center">\n  <b>{SKILLS} skills</b>\n</p>\n',
    ],
)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_an_inline_count_is_kept_true_and_nothing_else_changes(cli, write, text, save):
    write(KIT | {"README.md": save(text.format(skills="many", parts=""))})
    assert cli("embed", "README.md", "--check").code == 1
    assert cli("embed", "README.md").code == 0
    assert Path("README.md").read_bytes() == save(text.format(skills=2, parts=3))
    assert cli("embed", "README.md", "--check").code == 0


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("A <!-- skillgraph: list -->x<!-- /skillgraph -->", "README.md:1: Only count can be inline"),
        ("A <!-- skillgraph: count -->3\nmore <!-- /skillgraph -->", "README.md:1: A marker must be"),
        (f"<!-- skillgraph: list -->\n{PARTS}\n<!-- /skillgraph -->", "README.md:1: This marker is never"),
    ],
)
def test_a_faulty_inline_region_is_refused(cli, write, text, problem):
    write(KIT | {"README.md": text})
    assert problem in cli("embed", "README.md").err and Path("README.md").read_text() == text


def test_the_site_shows_a_count_without_its_markers(cli, write):
    write(KIT | {"README.md": f"# Ours\n\nHello.\n\nWe have {SKILLS.format(skills=2)} skills.\n"})
    cli("site")
    assert any("We have 2 skills." in page.read_text("utf-8") for page in Path("build").rglob("*.html"))


def test_the_clone_may_have_any_name(cli, write, project, monkeypatch):
    others = {"more/.claude-plugin/plugin.json": {"name": "more"}, "more/skills/a/SKILL.md": skill("a")}
    write(KIT | others | {"README.md": "".join(map(region, ("graph", "graph --all", "list", "needs cook")))})
    assert cli("embed", "README.md").code == 0 and "this repository" in Path("README.md").read_text()
    for name in ("a", "more"):
        monkeypatch.chdir(shutil.copytree(project, project.parent / name))
        assert cli("embed", "README.md", "--check").code == 0


def test_a_marker_that_names_the_folder_works_with_a_warning(cli, write):
    write(KIT | {"README.md": region("graph --kit project")})
    result = cli("embed", "README.md")
    assert result.code == 0 and "names the folder 'project'" in result.err
    write({"skillgraph.toml": 'name = "project"'})
    assert cli("embed", "README.md", "--check") == type(result)(0, "1 region, none out of date.\n", "")


def test_a_large_graph_gives_its_main_line(cli, write):
    line, aside = [f"step{n}" for n in range(8)], [f"aside{n}" for n in range(70)]
    follows = {"step0": [], **{then: [first] for first, then in pairwise(line)}}
    follows |= {name: ["step2"] for name in aside} | {"step7": ["step6", "step0"]}
    for name, earlier in follows.items():
        write({f"skills/{name}/SKILL.md": skill(name, fields=f"follows: {earlier}")})
    write({"README.md": region("graph --all") + region("graph --all --whole")})
    assert cli("embed", "README.md").code == 0
    main, whole = re.findall(r"(?s)```mermaid\n(.*?)```", Path("README.md").read_text())
    names = dict(re.findall(r'(n\d+)\["(\w+)"', main))
    arrows = {(names[first], names[then]) for first, then in re.findall(r"(n\d+) ==> (n\d+)", main)}
    assert {*pairwise(line)} < arrows and ("step0", "step7") not in arrows
    assert "The main line: 20 of 78 parts." in mermaid_text(main)
    assert whole == cli("graph", "--all", "--format", "mermaid").out


def test_the_main_line_keeps_a_step_that_a_detour_through_an_agent_also_shows(cli, write):
    line = ["plan", "draft", "edit", "print", "bind"]
    fields = {"plan": "", **{then: f"follows: [{first}]" for first, then in pairwise(line)}}
    fields |= {f"aside{n}": "requires: [plan]" for n in range(70)}
    write({f"skills/{name}/SKILL.md": skill(name, fields=each) for name, each in fields.items()})
    write({"agents/reader.md": skill("reader", fields="follows: [draft]\nprecedes: [edit]")})
    write({"README.md": region("graph --all")})
    assert cli("embed", "README.md").code == 0
    main = Path("README.md").read_text()
    names = dict(re.findall(r'(n\d+)\["(\w+)"', main))
    arrows = {(names.get(first), names.get(then)) for first, then in re.findall(r"(n\d+) ==> (n\d+)", main)}
    assert "The main line" in main and {*pairwise(line)} <= arrows
