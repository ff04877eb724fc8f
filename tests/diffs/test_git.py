"""`skills diff` against a git ref."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import REPOSITORY, git, skill

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def commit(folder="."):
    git("add", "-A", cwd=folder)
    git("commit", "-m", "A change", cwd=folder)


@pytest.fixture(autouse=True)
def repository(write, monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    write({"kits/a/SKILL.md": skill("a", "Use the `b` skill, and [the guide](../../docs/guide.md).")})
    write(
        {"kits/b/SKILL.md": skill("b", "Bees."), "kits/b/图 1.png": b"\x89\r\n", "docs/guide.md": "# Guide"}
    )
    write({".gitattributes": "kits/b export-ignore\n", ".gitignore": "local/\n*.gen.md\n"})
    git("init", "-b", "main")
    commit()


def error_code(result):
    assert (result.code, result.out) == (1, "")
    return json.loads(result.err)["error_code"]


def test_the_work_tree_and_the_index_are_not_touched(cli, write, project):
    shutil.rmtree("kits/b")
    write({"kits/c/SKILL.md": skill("c", "Seas.")})

    def state():
        return {
            file: (file.read_bytes(), file.stat().st_mtime_ns)
            for file in project.rglob("*")
            if file.is_file()
        }

    before = state()
    result = cli("diff", "main", "--json")
    assert state() == before
    assert (result.data["skills"]["added"], result.data["skills"]["removed"]) == (["kits/c"], ["kits/b"])
    assert (result.code, [(each["path"], each["line"]) for each in result.data["findings"]["new"]]) == (
        1,
        [("a/SKILL.md", 5)],
    )


def test_a_clean_tree_has_no_changes_from_any_folder_or_hook(cli, monkeypatch):
    assert cli("diff", "HEAD").out == "No changes against HEAD.\n"
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.chdir("docs")
    assert cli("diff", "HEAD", "--root", "../kits").out == "No changes against HEAD.\n"
    assert cli("diff", "HEAD", "--root", "..").out == "No changes against HEAD.\n"


def test_a_file_above_the_root_that_goes_breaks_its_link(cli):
    os.remove("docs/guide.md")
    assert [each["code"] for each in cli("diff", "HEAD", "--json").data["findings"]["new"]] == ["link-dead"]


def test_what_git_ignores_is_no_change(cli, write):
    write({"kits/b/notes.md": "[Built](api.gen.md)"})
    commit()
    write({"kits/local/mine/SKILL.md": skill("mine", "[x](gone.md)"), "kits/b/api.gen.md": ""})
    assert cli("diff", "HEAD").out == "No changes against HEAD.\n"
    assert error_code(cli("diff", "HEAD", "--root", "kits/local", "--json")) == "untracked_root"


def test_a_new_root_is_all_added(cli, write):
    write({"new/c/SKILL.md": skill("c")})
    data = cli("diff", "HEAD", "--root", "new", "--json").data
    assert data["skills"]["added"] == ["new/c"]
    assert data["warnings"] == ["The base has nothing at new, so everything counts as added."]


def test_a_skill_behind_a_symbolic_link_has_its_past(cli, write):
    write({"src/c/SKILL.md": skill("c")})
    try:
        os.symlink("../src/c", "kits/c", target_is_directory=True)
    except OSError:
        pytest.skip("symbolic links are not allowed here")
    commit()
    write({"src/c/SKILL.md": skill("c", "More.")})
    assert cli("diff", "HEAD", "--json").data["skills"]["changed"] == ["kits/c"]


def test_a_submodule_has_its_past(cli, write, tmp_path):
    write({"../library/c/SKILL.md": skill("c"), "../library/d/SKILL.md": skill("d")})
    git("init", cwd="../library")
    commit("../library")
    git("submodule", "add", tmp_path / "library", "kits/library")
    commit()
    write({"kits/library/c/SKILL.md": skill("c", "More.")})
    skills = cli("diff", "HEAD", "--json").data["skills"]
    assert (skills["changed"], skills["added"]) == (["kits/c"], [])


def test_merge_base_leaves_out_what_the_base_has_gained_since(cli, write):
    git("branch", "topic")
    write({"kits/c/SKILL.md": skill("c")})
    commit()
    git("switch", "topic")
    plain = cli("diff", "main")
    assert "removed  kits/c" in plain.out and "--merge-base" in plain.err
    assert cli("diff", "main", "--merge-base").out == "No changes against main.\n"


def test_a_ref_wins_over_a_folder_of_its_name(cli, write):
    write({"main/z/SKILL.md": skill("z", "Sleep.")})
    assert cli("diff", "main", "--json").data["skills"]["removed"] == []
    assert cli("diff", "./main", "--json").data["skills"]["removed"] == ["kits/z"]


def test_an_unknown_ref(cli):
    assert error_code(cli("diff", "mian", "--json")) == "unknown_ref"
    assert "Did you mean 'main'?" in cli("diff", "mian").err
    assert "git fetch" in cli("diff", "origin/develop").err
    assert "not a range" in cli("diff", "main...HEAD").err


def test_a_shallow_clone(cli, write, project, monkeypatch):
    write({"kits/c/SKILL.md": skill("c")})
    commit()
    git("clone", "--depth", "1", project.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert error_code(cli("diff", "HEAD~1", "--json")) == "shallow_clone"
    assert "fetch-depth: 0" in cli("diff", "HEAD~1").err


def test_a_partial_clone_is_not_fetched_into(cli, write, project, monkeypatch):
    write({"kits/b/SKILL.md": skill("b", "Other bees.")})
    commit()
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", project.as_uri(), "../partial")
    monkeypatch.chdir("../partial")
    assert error_code(cli("diff", "HEAD~1", "--json")) == "partial_clone"


def test_no_repository_and_no_git(cli, monkeypatch):
    Path(".git").rename("was-git")
    assert error_code(cli("diff", "main", "--json")) == "not_a_repository"
    monkeypatch.setenv("PATH", "")
    assert error_code(cli("diff", "main", "--json")) == "no_git"


def test_the_hooks_fail_on_a_broken_reference(cli, write):
    write({"kits/a/SKILL.md": skill("a", "See [b](../b/SKILL.md).")})
    commit()
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    commands = [shlex.split(hook["entry"])[1:] for hook in hooks[:2]]
    assert [cli(*command).code for command in commands] == [0, 0]
    shutil.rmtree("kits/b")
    assert [cli(*command).code for command in commands] == [1, 1]


def test_all_that_git_tracks_is_searched_for_an_old_path(cli, write):
    write(
        {
            "fixtures/skills/b/SKILL.md": skill("b"),
            "fixtures/skills/a/SKILL.md": skill("a", "Use the `b` skill."),
        }
    )
    write({"Makefile": "cp -r fixtures/skills/b /tmp", "docs/kits.txt": "Use the `b` skill."})
    write({"README.txt": "kits/b", ".ci/job.yml": "\nkits/b/SKILL.md", "local/mine.txt": "kits/b"})
    commit()
    git("mv", "kits/b", "kits/bee")
    write({"kits/bee/SKILL.md": skill("bee", "Bees.")})
    write({"kits/a/SKILL.md": skill("a"), "kits/new.txt": "kits/b", "scratch.txt": "kits/b"})
    found = cli("diff", "HEAD", "--json").data["findings"]["new"]
    assert [(each["path"], each["line"]) for each in found if each["code"] == "name-stale"] == [
        ("../.ci/job.yml", 2),
        ("../.gitattributes", 1),
        ("../README.txt", 1),
        ("../docs/kits.txt", 1),
        ("new.txt", 1),
    ]


def test_a_file_that_a_hook_reads_is_compared_whatever_its_ending(cli, write):
    handler = {"type": "command", "command": "cat ${CLAUDE_PLUGIN_ROOT}/hooks/hello.txt"}
    write(
        {"kits/hooks/hooks.json": {"hooks": {"Stop": [{"hooks": [handler]}]}}, "kits/hooks/hello.txt": "Hi"}
    )
    write({"kits/.claude-plugin/plugin.json": {"name": "kits"}})
    commit()
    assert cli("diff", "HEAD").out == "No changes against HEAD.\n"
    write({"kits/hooks/hello.txt": "Ho"})
    assert cli("diff", "HEAD", "--json").data["parts"]["changed"] == ["kits/hooks/Stop"]


@pytest.mark.skipif(os.name == "nt", reason="the files cannot be made there")
@pytest.mark.parametrize(
    "name", ["aux.md", "NUL", "com1.tar.gz", "con/a.md", "a:b.md", "a?.md", "end.", "a /b"]
)
def test_a_name_that_windows_refuses_is_not_written_there(cli, write, monkeypatch, name):
    write({f"kits/b/{name}": "Text.", "kits/b/console.md": "Text."})
    commit()
    assert cli("diff", "HEAD").out == "No changes against HEAD.\n"
    os.remove(f"kits/b/{name}")
    monkeypatch.setattr("skillgraph.files.snapshot._IS_WINDOWS", True)
    data = cli("diff", "HEAD", "--json").data
    assert data["parts"]["details"] == [] and data["warnings"][0].endswith(f"name: kits/b/{name}.")


def test_a_name_that_is_too_long_for_the_disk_is_left_out(cli):
    blob = subprocess.check_output(["git", "rev-parse", "HEAD:docs/guide.md"], text=True).strip()
    git("update-index", "--add", "--cacheinfo", f"100644,{blob},kits/b/{'x' * 300}.md")
    git("commit", "-m", "A change")
    assert "allows no such file name" in cli("diff", "HEAD", "--json").data["warnings"][0]


@pytest.mark.parametrize("line", ["diff HEAD", "rename b bees --apply"])
def test_no_program_in_the_repositorys_own_git_config_is_run(cli, write, tmp_path, line):
    marker = tmp_path / "ran"
    write({".gitattributes": "* filter=x diff=x\n", "kits/b/SKILL.md": skill("b", "More bees.")})
    for key in ("core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.smudge", "diff.x.textconv"):
        git("config", key, f"touch '{marker.as_posix()}' #")
    assert cli(*line.split()).code == 0
    assert not marker.exists()
