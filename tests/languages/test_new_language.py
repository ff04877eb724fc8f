"""A language is one file: with a made-up one added, every command reads its prose."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support import REPOSITORY, skill

VELLISH = """
from skillgraph.languages.language import Language

LANGUAGE = Language(
    nouns={"skill": "kunsto"},
    skill_word="kunsto",
    definite="lo",
    calls="rufé",
    before={"typically_precedes": "gebi zum"},
    labels={"requires": "bräukt"},
    field_keys={"alternative": "anstat"},
    optional="falsi da",
    past_before="lo olmi",
    step_words="schrito",
)
"""
KIT = {
    "skills/knead/SKILL.md": skill("knead", "Gebi zum `bake`.\n\nLo olmi `rest` kunsto.", "anstat: [rest]"),
    "skills/bake/SKILL.md": skill(
        "bake", "Bräukt: `rest`\n\nRufé lo `gone` kunsto.\n\nFalsi da, lo `lost` kunsto."
    ),
    "skills/rest/SKILL.md": skill("rest"),
}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(REPOSITORY / "skillgraph", folder / "skillgraph")
    (folder / "skillgraph/languages/vellish.py").write_text(VELLISH, encoding="utf-8")
    return folder


@pytest.fixture
def ask(package, write, monkeypatch):
    write(KIT)
    monkeypatch.setenv("PYTHONPATH", str(package))

    def data(*arguments):
        command = [sys.executable, "-m", "skillgraph", *arguments, "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["data"]

    return data


def test_the_graph_reads_its_labels_keys_and_cues(ask, cli):
    assert [edge["id"].replace("project/", "") for edge in ask("graph", "--all", "--heuristic")["edges"]] == [
        "bake|requires|rest",
        "knead|alternative|rest",
        "knead|typically_precedes|bake",
    ]
    assert cli("graph", "--all", "--json").data["edges"] == []


def test_check_finds_its_dead_names_and_knows_what_is_optional(ask):
    findings = ask("check")["findings"]
    assert [(each["subject"], each["severity"]) for each in findings] == [
        ("gone", "warning"),
        ("lost", "info"),
    ]


def test_rename_and_diff_follow_it(ask, project):
    assert [(each["line"], each["reason"]) for each in ask("rename", "rest", "wait")["kept"]] == [
        (8, "a record of the past")
    ]
    shutil.copytree(project, project.parent / "base")
    shutil.rmtree(project / "skills/bake")
    assert [(each["code"], each["line"]) for each in ask("diff", "../base")["findings"]["new"]] == [
        ("name-stale", 6)
    ]
