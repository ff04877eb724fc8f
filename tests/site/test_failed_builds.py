import multiprocessing
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from skillgraph import load_catalog
from skillgraph.site.build import write_site
from skillgraph.site.gather import site_content, site_workspace
from tests.site.reading import contents
from tests.support import skill

# Kills itself once it has moved a file or folder whose path holds the given word.
KILLED_BUILD = """
import os, pathlib, signal, sys, skillgraph
replace = pathlib.Path.replace
def replace_and_die(source, target):
    replace(source, target)
    if sys.argv[1] in f"{source} {target}":
        os.kill(os.getpid(), signal.SIGKILL)
pathlib.Path.replace = replace_and_die
skillgraph.build_site(skillgraph.load_catalog("."), "../out/site")
"""
# Stops after its first page until it reads a line.
PAUSED_BUILD = """
import skillgraph
catalog = skillgraph.load_catalog(".")
skillgraph.build_site(catalog, "../out/site", progress=lambda n: n == 1 and input("paused\\n"))
"""


def assert_equals_a_cold_build(cli):
    assert cli("site", "-o", "../cold/site").code == 0
    out, cold = Path("../out"), Path("../cold")
    assert {each.relative_to(out) for each in out.rglob("*")} == {
        each.relative_to(cold) for each in cold.rglob("*")
    }
    assert contents(out) == contents(cold)


@pytest.mark.parametrize(
    ("is_first_build", "moment"),
    [
        *((True, each) for each in (".skillgraph-site.json", "graph.json", "site/skills")),
        *(
            (False, each)
            for each in (".skillgraph-site.json", "graph.json", "project/brief", "project/kept/")
        ),
    ],
)
def test_a_rebuild_after_a_kill_equals_a_cold_build(cli, write, is_first_build, moment):
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("kept", "gone")})
    if not is_first_build:
        cli("site", "-o", "../out/site")
    shutil.rmtree("skills/gone")
    write({"skills/brief/SKILL.md": skill("brief")})
    assert (
        subprocess.run([sys.executable, "-c", KILLED_BUILD, moment], check=False).returncode
        == -signal.SIGKILL
    )
    shutil.rmtree("skills/brief")
    assert cli("site", "-o", "../out/site").code == 0
    assert_equals_a_cold_build(cli)


@pytest.mark.parametrize("answer", [b"\n", b""], ids=["the first succeeds", "the first fails"])
@pytest.mark.slow
def test_a_second_build_waits_for_the_first(cli, write, answer):
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("kept", "gone")})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", PAUSED_BUILD], **pipes) as first:
        assert first.stdout.readline() == b"paused\n"
        shutil.rmtree("skills/gone")
        second = subprocess.Popen([sys.executable, "-m", "skillgraph", "site", "-o", "../out/site"])
        with pytest.raises(subprocess.TimeoutExpired):
            second.wait(3)
        first.communicate(answer)
    assert (first.returncode, second.wait(120)) == (0 if answer else 1, 0)
    assert_equals_a_cold_build(cli)


def test_a_build_that_is_stopped_leaves_no_worker_and_no_file(write, project, monkeypatch):
    monkeypatch.setenv("SKILLGRAPH_JOBS", "2")
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}") for n in range(90)})

    def stop(pages):
        raise KeyboardInterrupt

    content = site_content(site_workspace(load_catalog()), None, False)
    # The error is kept, as `serve` keeps it, and with it all that the build had under way.
    with pytest.raises(KeyboardInterrupt) as kept:
        write_site(content, project / "out", stop)
    assert kept.traceback and multiprocessing.active_children() == []
    assert not list(project.rglob("*.html"))
