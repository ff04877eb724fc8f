"""A runtime is one file: a copy of the package gets a made-up one, and every command then serves it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import REPOSITORY, files_under, skill

ZEPHYR = """
from skillgraph.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="zephyr",
    title="Zephyr",
    folders=(".zephyr",),
    manifests=(".zephyr-pack/pack.json",),
    marketplaces=(".zephyr-pack/shop.json",),
    project_files={"skill": (".zephyr/skills/*",), "instructions": ("ZEPHYR.md",)},
    plugin_files={"skill": ("skills/*",), "command": ("recipes/*.md",), "hook": ("events.json",)},
    skill_variables=("ZEPHYR_HERE",),
    plugin_variables=("ZEPHYR_PACK",),
    invoke={"skill": "!{name}", "command": "!{name}"},
    install_plugin=("zephyr get {repository} {entry}",),
    built_in_agents="north-wind",
)
"""


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    for name in ("skillgraph", "site_templates"):
        shutil.copytree(REPOSITORY / name, folder / name)
    (folder / "skillgraph/runtimes/zephyr.py").write_text(ZEPHYR)
    return folder


@pytest.fixture
def skills(package, write):
    tidy = """
        Run `${ZEPHYR_PACK}/tools/gone.sh`, `${ZEPHYR_PACK}/tools/here.sh` and `$ZEPHYR_HERE/lost.py`.
        Call Task(subagent_type="north-wind"), then Task(subagent_type="south-wind").
    """
    write(
        {
            ".zephyr-pack/shop.json": {"name": "shop", "plugins": [{"name": "box", "source": "./pack"}]},
            "pack/.zephyr-pack/pack.json": {"name": "box"},
            "pack/skills/tidy/SKILL.md": skill("tidy", tidy),
            "pack/recipes/clean.md": "Invoke the `box:tidy` skill.\n",
            "pack/events.json": {"hooks": {"Gust": [{"command": "${ZEPHYR_PACK}/tools/here.sh"}]}},
            "pack/tools/here.sh": "true\n",
            "ZEPHYR.md": "Be brief.\n",
            "skillgraph.toml": '[site]\nrepository = "octo/box"\n',
        }
    )

    def run(*arguments):
        command = [sys.executable, "-m", "skillgraph", *arguments]
        done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(package)}, capture_output=True)
        assert done.stdout or done.returncode == 0, done.stderr
        return json.loads(done.stdout)["data"] if "--json" in arguments else None

    return run


def test_list_has_its_parts_and_how_they_are_invoked(skills):
    assert {each["id"]: each.get("invocation") for each in skills("list", "--json")["parts"]} == {
        "box/tidy": "!tidy",
        "box/commands/clean": "!clean",
        "box/hooks/Gust": None,
        "project/instructions/ZEPHYR.md": None,
    }


def test_the_graph_connects_its_parts(skills):
    edges = skills("graph", "--all", "--heuristic", "--json")["edges"]
    assert [each["id"] for each in edges] == ["box/commands/clean|requires|box/tidy"]


def test_check_knows_its_variables_and_built_ins(skills):
    findings = (
        each for each in skills("check", "--json")["findings"] if not each["code"].endswith("executable")
    )
    faults = [each["message"] for each in findings if each["severity"] != "info"]
    named = [word for word in ("gone.sh", "here.sh", "lost.py", "north", "south") if word in " ".join(faults)]
    assert named == ["gone.sh", "lost.py", "south"]


def test_rename_follows_its_files(skills, project):
    skills("rename", "tidy", "neaten", "--apply")
    assert (project / "pack/recipes/clean.md").read_text() == "Invoke the `box:neaten` skill.\n"


def test_the_site_says_how_to_install_for_it(skills, project):
    skills("site", "-o", "public")
    assert b"zephyr get octo/box box" in files_under(project / "public")["index.html"]
