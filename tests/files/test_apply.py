"""Applying a patch loses nothing, whatever goes wrong meanwhile."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import skillgraph
from skillgraph.files.apply import FileChange, Operations, apply_operations
from tests.support import git, skill

PLAN, COOK, WORK = "skills/plan/SKILL.md", "skills/cook/SKILL.md", ".skillgraph-apply"
RENAME = ("rename", "plan", "design", "--apply")
# The child signals itself just before its nth change to a file.
SIGNALLED = """
left = {nth}
def count(event, arguments):
    global left
    if event == "os.rename" and (left := left - 1) == 0:
        os.kill(os.getpid(), {number})
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(count)
"""
LIMITED = "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"


@pytest.fixture(autouse=True)
def kit(write):
    cook = skill("cook", "Run the `plan` skill first, with `/plan`.\n")
    write({PLAN: skill("plan"), COOK: cook, "skills/plan/a.png": bytes(200_000), "skills/plan/.env": "KEY=1"})


def tree():
    paths = (each for each in Path().rglob("*") if each.parts[0] != ".git")
    return {str(each): (each.lstat().st_mode, each.is_file() and each.read_bytes()) for each in paths}


def child(setup, *arguments):
    program = f"import os, resource, signal, sys\nfrom skillgraph.cli.program import run\n{setup}\n"
    line = [sys.executable, "-B", "-c", f"{program}sys.exit(run(sys.argv[1:]))", *arguments]
    environment = os.environ | {"PYTHONPATH": str(Path(skillgraph.__file__).parent.parent)}
    return subprocess.run(line, capture_output=True, text=True, env=environment)


def test_a_folder_moves_without_being_copied():
    inode = os.stat("skills/plan/a.png").st_ino
    assert child(LIMITED, *RENAME).returncode == 0
    assert os.stat("skills/design/a.png").st_ino == inode and not os.path.exists(WORK)


@pytest.mark.parametrize("line", [RENAME, ("adopt", "--apply")])
def test_a_write_that_fails_changes_nothing(write, line):
    write({"skills/ship/SKILL.md": skill("ship", "Run the `plan` skill first.\n" + "\nMore.\n" * 20_000)})
    before, result = tree(), child(LIMITED, *line)
    assert result.returncode == 1 and "ship/SKILL.md: File too large. Nothing was changed." in result.stderr
    assert tree() == before


@pytest.mark.parametrize("number, nth", [(signal.SIGINT, 1), (signal.SIGINT, 3), (signal.SIGTERM, 2)])
def test_a_signal_takes_every_step_back(number, nth):
    before, result = tree(), child(SIGNALLED.format(nth=nth, number=int(number)), *RENAME)
    assert tree() == before
    if number == signal.SIGINT:
        assert result.returncode == 3 and "Nothing was changed." in result.stderr
    else:
        assert result.returncode == -number


def test_ctrl_c_after_the_last_step_says_that_all_is_changed():
    result = child(SIGNALLED.format(nth=4, number=int(signal.SIGINT)), *RENAME)
    assert result.returncode == 3 and "All the files were changed." in result.stderr
    assert os.path.isdir("skills/design") and not os.path.exists(WORK)


@pytest.mark.parametrize("nth", [2, 3, 4, 5])  # The first is that of undo.patch.
def test_after_a_kill_the_next_run_says_where_every_byte_is(cli, nth):
    git("init")
    before = tree()
    killed = child(SIGNALLED.format(nth=nth, number=9), *RENAME, "-o", "../undo.patch")
    assert killed.returncode == -9 and "rename to skills/design/" in Path("../undo.patch").read_text()
    assert not re.search(r"\.(old|new)", git("status", "--porcelain", "-uall"))
    result = cli(*RENAME)
    assert result.code == 1 and "was killed" in result.err
    if "skills/plan is now skills/design." in result.err and os.path.exists("skills/design"):
        os.rename("skills/design", "skills/plan")
    for path, kept in re.findall(r"(\S+) is changed. Its earlier content is in (\S+)\.", result.err):
        os.replace(f"{WORK}/{kept}", path)
    shutil.rmtree(WORK)
    assert tree() == before


def test_nothing_changes_unless_the_way_back_is_written(cli):
    before = tree()
    assert cli(*RENAME, "-o", f"{COOK}/undo.patch").code == 1 and tree() == before


def test_modes_owners_and_links_survive(cli):
    modes = {"": 0o700, ".env": 0o600, "SKILL.md": 0o440, "empty": 0o750}
    owner = (1234, 4321) if os.getuid() == 0 else (os.getuid(), os.getgid())
    os.mkdir("skills/plan/empty")
    os.link(COOK, "../twin.md")
    os.symlink("../plan/a.png", "skills/plan/picture")
    for name, mode in modes.items():
        os.chown(f"skills/plan/{name}", *owner)
        os.chmod(f"skills/plan/{name}", mode)
    assert cli(*RENAME).code == 0 and sorted(os.listdir("skills")) == ["cook", "design"]
    for name, mode in modes.items():
        facts = os.stat(f"skills/design/{name}")
        assert (facts.st_mode & 0o777, facts.st_uid, facts.st_gid) == (mode, *owner)
    assert os.path.samefile(COOK, "../twin.md") and "/design" in Path(COOK).read_text()
    assert os.readlink("skills/design/picture") == "../design/a.png"


@pytest.mark.parametrize("path", [COOK, "skills/design/note.md"])
def test_a_change_since_the_plan_is_refused(project, path):
    patch = skillgraph.rename(skillgraph.load_catalog(), "plan", "design")
    (project / path).parent.mkdir(exist_ok=True)
    with open(path, "a") as stream:
        stream.write("\n" * 9 + "Far from any hunk.\n")
    before = tree()
    with pytest.raises(skillgraph.SkillgraphError, match="Nothing was changed"):
        skillgraph.apply_patch(patch)
    assert tree() == before


@pytest.mark.parametrize(
    "file, rule",
    [(".git/info/exclude", "skills/plan/.env"), (".gitignore", "**/plan/.env"), ("../global", "**/pl?n/.e*")],
)
def test_a_file_that_git_would_stop_ignoring_stops_it(cli, write, file, rule):
    git("init")
    git("config", "core.excludesFile", os.path.abspath("../global"))
    write({file: f"{rule}\n"})
    assert "skills/plan/.env" in [each["path"] for each in cli(*RENAME[:3], "--json").data["unsure"]]
    before, result = tree(), cli(*RENAME, "-o", "undo.patch")
    assert result.code == 1 and "skills/design/.env" in result.err and tree() == before
    write({".git/info/exclude": "skills/design/.env\n"})
    assert cli(*RENAME).code == 0 and ".env" not in git("status", "--porcelain", "-uall")


@pytest.mark.parametrize(
    "file, rule", [(".gitignore", "skills/plan/.env"), ("skills/plan/.gitignore", "/.env")]
)
def test_a_rule_that_follows_the_rename_is_enough(cli, write, file, rule):
    git("init")
    write({file: f"{rule}\n"})
    assert cli(*RENAME).code == 0 and ".env" not in git("status", "--porcelain", "-uall")


def test_in_a_repository_nothing_moves_unless_git_can_be_asked(cli, monkeypatch):
    git("init")
    monkeypatch.setenv("PATH", "")
    assert "needs git" in cli(*RENAME).err and os.path.exists(PLAN)


@pytest.mark.parametrize("goal", ["docs/deep/cook", "note.md/cook"])
def test_new_files_deletions_and_moves_land_together_or_not_at_all(write, project, goal):
    write({"old/deep/gone.md": "Gone", "note.md": "Note"})
    os.link("note.md", "twin.md")
    operations = Operations(
        writes=(FileChange(None, "new/a.md", b"", b"A"), FileChange("note.md", "note.md", b"Note", b"No")),
        deletions=(("old/deep/gone.md", b"Gone"),),
        moves=(("skills/cook", goal), ("skills/plan", "plan")),
    )
    before = tree()
    if goal.startswith("note.md"):
        with pytest.raises(skillgraph.SkillgraphError, match=r"skills/cook: .* Nothing was changed"):
            apply_operations(project, operations)
        assert tree() == before
    else:
        apply_operations(project, operations)
        assert sorted(os.listdir()) == ["docs", "new", "note.md", "plan", "twin.md"]
        assert [Path(each).read_text() for each in ("new/a.md", "twin.md")] == ["A", "No"]
