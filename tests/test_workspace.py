"""A workspace that has taken changes, and one from the cache, answer as a cold run does."""

import os
import random
import re
import shutil
from dataclasses import astuple
from pathlib import Path

import pytest

from skillgraph import SkillgraphError, load_catalog
from skillgraph.catalog.load import publishable
from skillgraph.resolve import scanner
from skillgraph.site.gather import site_content, site_workspace
from skillgraph.site.pages import all_jobs
from skillgraph.site.pages.planner import Planner
from skillgraph.workspace import Workspace

NAMES = ("plan", "pre-mortem", "cook", "ship")
# What a line means rests on its own file, on another's text or headings, or on the habits of the whole root.
WORDS = (
    "Run `/{name}` first.",
    "Use the `{name}` skill, then hand off to `critic`.",
    "See {name} for more, and `{name}`.",
    "Hold a {name} with the team. Pre-mortems help.",
    "pip install {name}",
    "## Setup",
    "## Workflow Position\n\n**Typically follows:** `/{name}`",
    "## Phase 1: A\n\n## Phase 2: B\n\n## Phase 3: C",
    "The file history.md is still used.",
    "<!-- skillgraph-ignore -->",
    "```",
    "$ARGUMENTS",
)
PATHS = (
    "[Set up](../{name}/SKILL.md#setup)",
    "[Guide](references/guide.md#setup)",
    "Read `references/notes.md`.",
    "Create `references/notes.md`.",
    "@../notes/steps.md",
    "[Steps](notes/steps.md)",
)
DESCRIPTIONS = (
    "Use after the `{name}` skill.",
    "Reviews large pull requests before merging them.",
    ">\n  Reviews large pull requests\n  before merging them.",
    "Takes: a <tag>",
    "[{name}]",
    "long " * 210,
    "",
)
CONFIGS = (
    "",
    'exclude = ["skills/cook"]',
    'external = ["ship"]',
    '[site]\npages = ["notes/*.md"]',
    '[workflow]\nchains = [["plan", "cook"]]',
    '[workflow]\nheadings = ["Setup"]',
    "not toml",
)


def text(chance, name=None):
    lines = [*chance.sample(WORDS[:-2], 4), *chance.sample(PATHS, 3)]
    head = f"---\ndescription: Does {name}.\nname: {name}\n---\n" if name else ""
    return head + "".join(f"\n{line.format(name=chance.choice(NAMES))}\n" for line in lines)


def change(chance, write):
    """Make one change, and give the paths that it touched."""
    files = sorted(each for each in Path().rglob("*.md") if not each.is_symlink())
    file, name = chance.choice(files), chance.choice(NAMES)
    old, folder = file.read_bytes(), Path("skills", name)
    head, rule, body = old.partition(b"\n---\n") if old.startswith(b"---") else (b"", b"", old)
    kind = chance.choice(
        ["add words", "drop words", "path", "describe"] * 4 + ["field", "bytes", "file", "move", "config"]
    )
    if kind in ("add words", "path"):
        line = chance.choice(PATHS if kind == "path" else WORDS).format(name=name)
        file.write_bytes(head + rule + f"\n{line}\n".encode() + body)
    elif kind == "drop words":
        file.write_bytes(
            head
            + rule
            + body.replace(
                chance.choice([b"## Setup", b"install", b"Create", b"history", b"Pre-", b"Hold a"]), b""
            )
        )
    elif kind == "describe":
        said = chance.choice(DESCRIPTIONS).format(name=name).encode()
        file.write_bytes(re.sub(rb"description:.*(\n .*)*", b"description: " + said, old, count=1))
    elif kind == "field":
        file.write_bytes(
            old.replace(b"name: ", chance.choice([b"name: x", b"hooks: {Stop: []}\nname: ", b"name: ["]), 1)
        )
    elif kind == "bytes":
        file.write_bytes(chance.choice([old + b"\xff", old.replace(b"\n", b"\r\n"), b""]))
    elif kind == "config":
        file = Path("skillgraph.toml")
        file.write_text(chance.choice(CONFIGS))
    elif kind == "file" and folder.exists():
        file.unlink()
    elif kind == "file":
        write({(file := folder / "SKILL.md"): text(chance, name)})
    elif folder.exists():
        return [folder, shutil.move(folder, f"{folder}-{chance.randrange(10**6)}")]
    return [file]


def answers(ask, page):
    try:
        content = site_content(ask(), None, False)
    except SkillgraphError as error:
        return str(error)
    roles = {file.path: file.role for file in content.index.with_documents()}
    findings = [astuple(each) for each in content.findings]
    shown = [job.packed()[1] for job in all_jobs(Planner(content))] if page else None
    return (
        content.catalog.loads,
        content.whole_json,
        content.whole.edges,
        content.costs,
        content.graph_json,
        findings,
        content.flows,
        roles,
        shown,
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_changes_give_the_answers_of_a_cold_run(write, seed):
    chance = random.Random(seed)
    write({f"skills/{name}/SKILL.md": text(chance, name) for name in NAMES})
    write({f"skills/plan/references/{name}.md": text(chance) for name in ("guide", "history")})
    write({"agents/critic.md": text(chance, "critic"), "commands/go.md": text(chance, "go")})
    write({path: text(chance) for path in ("README.md", "notes/steps.md", "tools/commands/run.md")})
    write({"skills/still/SKILL.md": text(chance, "still"), "skillgraph.toml": ""})
    Path("agents/twin.md").symlink_to("critic.md")
    live, in_place = site_workspace(load_catalog()), 0

    def updated():
        live.update(paths)
        return live

    for step in range(40):
        paths, before, page = change(chance, write), live.catalog, step % 3 == 0
        cold = answers(lambda: Workspace(publishable(load_catalog()), prose=True, pages=True), page)
        assert answers(updated, page) == cold, (step, paths)
        assert answers(lambda: site_workspace(load_catalog()), page) == cold, (step, paths)
        in_place += live.catalog is before and not isinstance(cold, str)
        if isinstance(cold, str):
            write({"skillgraph.toml": ""})
    assert in_place > 10


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("tools/commands/run.md", "$ARGUMENTS"),
        ("commands/go.md", "@../notes/steps.md"),
        ("skills/plan/SKILL.md", "```text\nhistory.md\n```"),
        ("skills/plan/history.md", "\n".join(f"`${{CLAUDE_SKILL_DIR}}/{name}.py`" for name in "bcde")),
    ],
)
def test_words_in_a_body_can_change_what_another_file_is(write, path, words):
    write(
        {
            "skills/plan/SKILL.md": "---\nname: plan\n---\nSee `history`. Run `${CLAUDE_SKILL_DIR}/a.py`.\n",
            "skills/plan/history.md": "Old.\n",
        }
    )
    write({"commands/go.md": "Go.\n", "notes/steps.md": "Run `/plan`.\n", "tools/commands/run.md": "Run.\n"})
    write({"skillgraph.toml": '[site]\npages = ["tools/**"]'})
    live = site_workspace(load_catalog())
    before = answers(lambda: live, False)
    write({path: Path(path).read_text() + f"\n{words}\n"})
    live.update([path])
    assert before != answers(lambda: live, False) == answers(lambda: site_workspace(load_catalog()), False)


@pytest.fixture
def parsed(write, monkeypatch):
    """The files that are parsed for their facts, in a root of three skills."""
    write({f"skills/{name}/SKILL.md": f"---\nname: {name}\n---\nUse `new-one`.\n" for name in "abc"})
    paths, scan = [], scanner.scan
    monkeypatch.setattr(
        scanner,
        "scan",
        lambda file, *more, **named: paths.append(file.document.path) or scan(file, *more, **named),
    )
    return paths


def test_an_edit_to_a_text_keeps_the_catalog_and_every_other_file(write, parsed):
    workspace = Workspace(load_catalog(), prose=True)
    before = workspace.index
    assert all(file.names for file in before.files.values())
    write({"skills/b/SKILL.md": "---\nname: b\n---\nNew words.\n"})
    workspace.update(["skills/b/SKILL.md"])
    assert parsed[3:] == ["skills/b/SKILL.md"] and workspace.catalog is before.catalog
    assert workspace.index.files["skills/a/SKILL.md"] is before.files["skills/a/SKILL.md"]
    assert workspace.catalog.skills[1].document.body == "New words.\n"


def test_an_edit_that_only_moves_evidence_weighs_nothing_again(write):
    steps = "Use `/b` -> `/c`. After this skill, run `/b`.\n"
    write({f"skills/{name}/SKILL.md": f"---\nname: {name}\n---\n{steps * (name == 'a')}" for name in "abc"})
    live, file = site_workspace(load_catalog()), Path("skills/a/SKILL.md")
    for old, new, is_kept in (
        ("Use", "Words.\n\nUse", True),
        (". After", ".\nAfter", False),
        ("/c", "/x", False),
    ):
        before = site_content(live, None, True)
        file.write_text(file.read_text().replace(old, new))
        live.update([file])
        after = site_content(live, None, True)
        assert (after.shape is before.shape) == is_kept and after.whole.edges != before.whole.edges
        cold = site_content(Workspace(load_catalog(), prose=True), None, True).whole
        assert (after.whole.edges, after.costs) == (cold.edges, cold.costs)


def test_a_new_description_or_link_keeps_the_catalog(write):
    write({"skills/a/SKILL.md": "---\nname: a\ndescription: Old.\n---\n"})
    workspace = Workspace(load_catalog())
    catalog = workspace.catalog
    write({"skills/a/SKILL.md": "---\nname: a\ndescription: >\n  New.\n---\n[Gone](gone.md)\n"})
    workspace.update(["skills/a/SKILL.md"])
    assert workspace.catalog is catalog and catalog.skills[0].description == "New."
    assert [leads.status for _, leads in workspace.index.files["skills/a/SKILL.md"].paths] == ["missing"]


def test_a_link_to_a_sample_makes_it_ship_for_as_long_as_it_is_there(write):
    alone = "---\nname: a\n---\nWords.\n"
    write({"skills/a/SKILL.md": alone, "examples/b/SKILL.md": "---\nname: b\n---\n"})
    workspace = Workspace(load_catalog())
    for text, names in ((f"{alone}[B](../../examples/b/SKILL.md)\n", {"a", "b"}), (alone, {"a"})):
        write({"skills/a/SKILL.md": text})
        workspace.update(["skills/a/SKILL.md"])
        assert {each.name for each in workspace.catalog.skills} == names


def test_an_edit_also_takes_in_a_file_that_has_come_above_the_root(write):
    write({"kits/skills/a/SKILL.md": "---\nname: a\n---\n[Notes](../../../notes.md)\n"})
    workspace = Workspace(load_catalog("kits"))
    for status in ("missing", "found"):
        workspace.update(["skills/a/SKILL.md"])
        assert [leads.status for _, leads in workspace.index.files["skills/a/SKILL.md"].paths] == [status]
        write({"notes.md": "New."})


def test_a_new_name_is_found_in_files_whose_facts_are_kept(write, parsed):
    workspace = Workspace(load_catalog(), prose=True)
    assert all(file.names for file in workspace.index.files.values())
    write({"skills/new-one/SKILL.md": "---\nname: new-one\n---\n"})
    workspace.update(["skills/new-one"])
    assert all(file.names for file in workspace.index.files.values())
    assert parsed[3:] == ["skills/new-one/SKILL.md"]
    assert [
        each.target.name for each in workspace.index.names_of(workspace.catalog.skills[0]) if each.is_edge
    ] == ["new-one"]


def test_check_sees_an_edit_of_the_same_size_and_time(cli, parsed):
    file = Path("skills/a/SKILL.md")
    file.write_text("---\nname: a\n---\n[B](../b/SKILL.md)\n")
    assert cli("check").code == 0
    status = file.stat()
    file.write_text(file.read_text().replace("../b/", "../x/"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert cli("check").code == 1
    assert parsed[3:] == ["skills/a/SKILL.md"]
