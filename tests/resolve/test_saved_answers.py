"""What is kept on disk spares the work on unchanged files, and never changes an answer."""

import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from skillgraph import check, load_catalog
from skillgraph.files.cache import cache_folder, key_of
from skillgraph.resolve.judge import Judge
from tests.support import DEMO, skill

JUDGING = """
import sys
from skillgraph.cli.program import run
from skillgraph.resolve.judge import Judge
real = Judge._verdicts
Judge._verdicts = lambda judge, file: print("judged", file.document.path) or real(judge, file)
run(sys.argv[1:])
"""


def places(findings):
    return sorted((each["path"], each["line"], each["code"]) for each in findings)


def checked(cli, root="."):
    """What `check` finds, once that is known to be what a run with no cache finds."""
    found = places(cli("check", "--json", "--root", root).data["findings"])
    assert found == places(map(vars, check(load_catalog(root))))
    return [code for _, _, code in found]


@pytest.fixture
def judged(monkeypatch):
    paths, real = [], Judge._verdicts
    monkeypatch.setattr(
        Judge, "_verdicts", lambda it, file: paths.append(file.document.path) or real(it, file)
    )
    return paths


@pytest.mark.parametrize("command", [["check"], ["site"], ["show", "a"], ["needs", "a"]])
@pytest.mark.parametrize("new", [skill("b", "New words."), "---\nname: b\ndescription: Is new.\n---\n"])
def test_an_edit_redoes_its_file_and_those_that_name_it(cli, write, judged, command, new):
    write({"skills/a/SKILL.md": skill("a", "Run `/b`."), "skills/b/SKILL.md": skill("b")})
    write({"skills/c/SKILL.md": skill("c", "Run `/a`, `/gone` and [this](gone.md).")})
    cli(*command)
    judged.clear()
    write({"skills/b/SKILL.md": new})
    cli(*command)
    assert judged == ["skills/a/SKILL.md", "skills/b/SKILL.md"]


def test_another_process_judges_nothing_again(write):
    shutil.copytree(DEMO, "kits")
    write({f"kits/docs/{code}/skills/plan/SKILL.md": skill("plan") for code in ("de-DE", "ja-JP", "zh-CN")})

    def run(seed):
        command = [sys.executable, "-c", JUDGING, "check"]
        return subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}, text=True)

    assert "judged" in run("1")
    assert "judged" not in run("2") + run("3")


@pytest.mark.parametrize("target", ["../../../outside.md", "../../node_modules/x/doc.md", "empty/"])
def test_a_file_that_the_catalog_does_not_hold_may_come_and_go(cli, write, target):
    write({"root/skills/a/SKILL.md": skill("a", f"Read [this]({target}).")})
    assert checked(cli, "root") == ["link-dead"]
    place = Path(os.path.normpath(f"root/skills/a/{target}"))
    place.mkdir() if target.endswith("/") else write({place: "Text."})
    assert "link-dead" not in checked(cli, "root")
    place.rmdir() if target.endswith("/") else place.unlink()
    assert checked(cli, "root") == ["link-dead"]


def test_a_heading_may_go_from_a_file_of_no_part(cli, write):
    write({"skills/a/SKILL.md": skill("a", "Read [this](../../notes/x.md#use)."), "notes/x.md": "# Use\n"})
    for text, is_dead in (("# Use\n", False), ("# Use\n", False), ("# Other\n", True), ("# Use\n", False)):
        write({"notes/x.md": text})
        assert ("link-anchor" in checked(cli)) == is_dead


def test_a_setting_changes_the_answers_of_an_unchanged_file(cli, write):
    write({"skills/a/SKILL.md": skill("a", "Use the `gone` skill.")})
    assert checked(cli)
    write({"skillgraph.toml": 'external = ["gone"]'})
    assert not checked(cli)


def test_no_answer_rests_on_a_file_that_it_opens_unseen(write):
    shutil.copytree(DEMO, "kits")
    write(
        {
            "kits/more/skills/a/SKILL.md": skill("a", "[It](gone.md), [it](../../x.md#y)."),
            "kits/more/x.md": "",
        }
    )
    code = """
import os, sys
from skillgraph import build_site, load_catalog
def hear(event, arguments):
    frame, names = event in ("open", "os.listdir", "os.scandir") and sys._getframe(), set()
    while frame and (frame := frame.f_back):
        names.add(frame.f_code.co_name)
    if "_packed_answers" in names and os.getcwd() in str(arguments[0]):
        print("seen" if names & {"_list_on_disk", "_facts_of_other"} else arguments[0])
sys.addaudithook(hear)
build_site(load_catalog())
"""
    assert set(subprocess.check_output([sys.executable, "-c", code], text=True).split()) == {"seen"}


def test_damaged_entries_are_worked_out_again(cli, write):
    write({"skills/a/SKILL.md": skill("a", "Read [this](gone.md).")})
    checked(cli)
    with sqlite3.connect(cache_folder() / "cache.sqlite3") as database:
        for key, value in database.execute("SELECT key, value FROM entries").fetchall():
            cut = value[: len(value) // 2]
            database.execute("REPLACE INTO entries VALUES (?, ?, ?)", (key, key_of(cut, key), cut))
    database.close()
    assert checked(cli) == ["link-dead"]
