"""`skills init` and the Action. The workflows' own steps are run here, with a stand-in for `gh`."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import yaml

import skillgraph
from tests.support import REPOSITORY, files_under, skill

GATE, SITE = ".github/workflows/skills.yml", ".github/workflows/skills-site.yml"
ON_GITHUB, ELSEWHERE = "acme/tool@v1", "git+https://git.example.org/tool.git@v1"
ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text(encoding="utf-8"))
OLD_FAULT = {
    "skills/plan/SKILL.md": skill("plan", "Think."),
    "skills/cook/SKILL.md": skill("cook", "Cook.", "requires: [plan]"),
    "agents/old.md": skill("old", "Work.", "skills: [long-gone]"),
    "README.md": "# Ours\n",
}
GH = """
import json, os, subprocess, sys
from pathlib import Path
store, words = Path(os.environ["GH_STORE"]), sys.argv[1:]
state = json.loads(store.read_text())
after = lambda flag: words[words.index(flag) + 1]
[path] = [each for each in words if each.startswith("repos/")]
assert os.environ["GH_TOKEN"] == "the-token"
if "--jq" in words:
    answer = state[{"repos/us/kit/pages": "pages", "repos/us/kit/issues/7/comments": "comments"}[path]]
    sys.exit(subprocess.run(["jq", "-r", after("--jq")], input=json.dumps(answer), text=True).returncode)
if state["read_only"]:
    sys.exit("HTTP 403")
body, comments = Path(after("--field").removeprefix("body=@")).read_text(), state["comments"]
if "PATCH" in words:
    comments[int(path.removeprefix("repos/us/kit/issues/comments/"))]["body"] = body
else:
    comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}, "body": body})
store.write_text(json.dumps(state))
"""
needs_jq = pytest.mark.skipif(not shutil.which("jq"), reason="The runner's jq is not installed.")


def git(*words):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    return subprocess.check_output(["git", *identity, *words], text=True).strip()


def commit():
    git("add", "-A")
    git("commit", "-qm", "Change", "--allow-empty")
    return git("rev-parse", "HEAD")


def workflow(path=GATE):
    return yaml.safe_load(Path(path).read_text(encoding="utf-8"))


def gate_step():
    return workflow()["jobs"]["skills"]["steps"][-1]


@pytest.fixture(autouse=True)
def repository(write, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    write(OLD_FAULT)
    git("init", "-qb", "trunk")
    git("update-ref", "refs/remotes/origin/trunk", commit())


class Runner:
    """Runs steps as GitHub does, but for those that install: this copy of skillgraph is on the PATH."""

    def __init__(self, folder):
        self.folder, self.log = folder, ""
        folder.mkdir()
        main = f"import sys; sys.path.insert(0, {str(REPOSITORY)!r}); import skillgraph.cli as c; c.main()"
        for name, code in (("gh", GH), ("skillgraph", main)):
            (folder / name).write_text(f"#!{sys.executable}\n{code}")
            (folder / name).chmod(0o755)
        self.keep(comments=[], pages={"build_type": "legacy"}, read_only=False)

    def keep(self, **state):
        file = self.folder / "store"
        file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | state))

    @property
    def comments(self):
        return [each["body"] for each in json.loads((self.folder / "store").read_text())["comments"]]

    def run(self, steps, event=None, inputs=None):
        event = event or {"pull_request": {"number": 7}}
        (self.folder / "event").write_text(json.dumps(event | {"repository": {"default_branch": "trunk"}}))
        files = {"GITHUB_EVENT_PATH": "event", "GITHUB_STEP_SUMMARY": "summary", "GITHUB_OUTPUT": "output"}
        shared = os.environ | {
            **{name: str(self.folder / file) for name, file in (files | {"GH_STORE": "store"}).items()},
            "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.folder),
            "GITHUB_ACTION_PATH": str(REPOSITORY),
            "GITHUB_REPOSITORY": "us/kit",
            "GITHUB_BASE_REF": "trunk" if "pull_request" in event else "",
        }
        known = {f"inputs.{name}": value for name, value in (inputs or {}).items()}
        known |= {"github.token": "the-token", "'${{'": "${{"}
        for step in steps:
            code = 0
            if step.get("uses") == ON_GITHUB:
                defaults = {name: each["default"] for name, each in ACTION["inputs"].items()}
                given = expanded(step.get("with", {}), known)
                assert set(given) <= set(defaults)
                code = self.run(ACTION["runs"]["steps"], event, defaults | given)
            elif "run" in step and step.get("name") != "Install skillgraph":
                assert "${{" not in step["run"]
                environment = shared | expanded(step.get("env", {}), known)
                done = subprocess.run(["bash", "-ec", step["run"]], env=environment, capture_output=True)
                code, self.log = done.returncode, (done.stdout + done.stderr).decode()
            if code:
                return code
        return 0

    def action(self, event=None, **inputs):
        return self.run([{"uses": ON_GITHUB, "with": inputs}], event)


def expanded(values, known):
    return {name: re.sub(r"\${{ (.*?) }}", lambda at: known[at[1]], text) for name, text in values.items()}


@pytest.fixture
def runner(tmp_path):
    return Runner(tmp_path / "runner")


@needs_jq
@pytest.mark.parametrize("source", [ON_GITHUB, ELSEWHERE])
@pytest.mark.slow
def test_the_gate_passes_with_old_faults_and_catches_a_new_one(cli, runner, source):
    assert cli("check").code == 1
    assert cli("init", "--source", source, "--apply").code == 0
    commit()
    steps = workflow()["jobs"]["skills"]["steps"]
    assert (runner.run(steps), runner.comments) == (0, []), runner.log
    git("rm", "-rq", "skills/plan")
    assert runner.run(steps) == 1 and "skills/cook/SKILL.md:4" in runner.log
    assert runner.log.count("::error ") == runner.log.count("::error file=skills/cook/SKILL.md,line=4,") == 1
    assert "skills/cook/SKILL.md" in runner.comments[0] and "long-gone" not in runner.comments[0]
    git("checkout", "HEAD", "--", "skills")
    assert runner.run(steps) == 0
    assert len(runner.comments) == 1 and "No changes" in runner.comments[0]


@needs_jq
@pytest.mark.slow
def test_the_site_is_built_and_published_only_once_pages_is_on(cli, runner):
    cli("init", "--source", ON_GITHUB, "--apply")
    steps = workflow(SITE)["jobs"]["build"]["steps"]
    assert runner.run(steps) == 0 and "Settings > Pages" in runner.log
    assert (runner.folder / "site/index.html").exists() and not (runner.folder / "output").exists()
    runner.keep(pages={"build_type": "workflow"})
    assert runner.run(steps[-2:]) == 0 and (runner.folder / "output").read_text() == "publish=true\n"


@needs_jq
@pytest.mark.slow
def test_a_push_is_compared_with_the_commit_before_it(runner):
    before = git("rev-parse", "HEAD")
    git("rm", "-rq", "skills/plan")
    broken = commit()
    assert runner.action({"before": before}) == 1
    assert runner.action({"before": "0" * 40}) == 1, "A new branch is compared with the default one."
    commit()
    assert runner.action({"before": broken}) == 0 and not runner.comments


@needs_jq
def test_a_shallow_clone_of_a_fork_is_gated_though_it_cannot_comment(runner, project, monkeypatch):
    git("checkout", "-qb", "change")
    git("rm", "-rq", "skills/plan")
    commit()
    git("clone", "-q", "--depth=1", project.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    runner.keep(read_only=True)
    assert runner.action() == 1 and "::notice::No comment" in runner.log
    assert "skills/cook/SKILL.md" in (runner.folder / "summary").read_text()


@needs_jq
@pytest.mark.slow
def test_only_our_own_comment_for_this_root_is_edited(runner, write):
    theirs = "<!-- skillgraph-diff -->\nQuoted."
    runner.keep(comments=[{"id": 0, "user": {"login": "someone"}, "body": theirs}])
    write({"skills/new/SKILL.md": skill("new")})
    assert [runner.action(root=root) for root in ("", "skills", "skills")] == [0, 0, 0]
    assert len(runner.comments) == 3 and runner.comments[0] == theirs


@needs_jq
@pytest.mark.slow
def test_the_inputs_choose_what_fails(runner, write):
    write({"skills/new/SKILL.md": skill("new")})
    assert runner.action(gate="errors", comment="false") == 1 and "::error file=agents/old.md" in runner.log
    assert not runner.comments
    assert runner.action(gate="eror") == 2 and "must be new-errors" in runner.log
    assert runner.action(root="nowhere") == 1 and "does not exist" in runner.log
    write({"a b.md": "<!-- skillgraph: list -->\n<!-- /skillgraph -->\n"})
    assert runner.action(gate="none", embed="README.md\na b.md\n") == 1 and "a b.md:1" in runner.log


@needs_jq
@pytest.mark.parametrize("source", [ON_GITHUB, ELSEWHERE])
@pytest.mark.slow
def test_odd_names_stay_text_and_no_module_of_the_checkout_is_imported(cli, runner, write, source):
    root = '-a $(touch ran) "b" ${{ github.token }} é'
    write({f"{root}/skills/x/SKILL.md": skill("x"), "skillgraph.toml": ""})
    write({f"{name}.py": "open('ran', 'w')" for name in ("click", "skillgraph", "json", "sitecustomize")})
    assert cli("init", f"--root={root}", "--source", source, "--apply").code == 0
    assert runner.run(workflow()["jobs"]["skills"]["steps"]) == 0, runner.log
    assert runner.run(workflow(SITE)["jobs"]["build"]["steps"][:-2]) == 0, runner.log
    assert f"{root}/x" in runner.comments[0] and not Path("ran").exists()


def test_the_patch_is_only_printed_and_git_can_apply_it(cli, project, monkeypatch):
    before = files_under(project)
    monkeypatch.chdir("skills/plan")
    data = cli("init", "--root", "..", "--source", ON_GITHUB, "--json").data
    assert files_under(project) == before
    assert data["files"] == [{"path": each, "status": "added"} for each in (SITE, GATE, "skillgraph.toml")]
    monkeypatch.chdir(project)
    subprocess.run(["git", "apply"], input=data["patch"].encode(), check=True)
    assert skillgraph.load_catalog().root == project / "skills"
    assert workflow()[True]["push"] == {"branches": ["trunk"]}
    again = skillgraph.init(skillgraph.load_catalog(), source=ON_GITHUB)
    assert (again.files, again.unsure) == ((), ())


def test_no_file_and_no_other_site_is_replaced(cli, write, project):
    docs = ".github/workflows/docs.yaml"
    write({GATE: "name: Mine\n", "skillgraph.toml": "# Mine\n", docs: "permissions:\n  pages: write\n"})
    before = files_under(project)
    data = cli("init", "--source", ON_GITHUB, "--apply", "--json").data
    assert files_under(project) == before and [each["path"] for each in data["unsure"]] == [docs, GATE]


def test_nothing_is_written_through_a_link_out_of_the_project(cli, tmp_path):
    (tmp_path / "outside").mkdir()
    Path(".github").symlink_to(tmp_path / "outside")
    assert len(cli("init", "--source", ON_GITHUB, "--apply", "--json").data["unsure"]) == 2
    assert not files_under(tmp_path / "outside")


def test_a_root_that_git_ignores_is_refused(cli, write):
    write({".gitignore": "build\n", "build/skills/x/SKILL.md": skill("x")})
    assert "git ignores 'build'" in cli("init", "--root", "build", "--source", ON_GITHUB).err


def test_a_root_with_nothing_to_check_is_refused(cli, write):
    write({"notes/a.txt": ""})
    assert "Nothing to check" in cli("init", "--root", "notes", "--source", ON_GITHUB).err


def test_only_the_files_whose_regions_are_current_are_checked(cli, write):
    region = "<!-- skillgraph: list -->\n<!-- /skillgraph -->\n"
    write({"docs/good.md": region, "stale.md": region, "bad.md": "<!-- skillgraph: list -->\n"})
    write({"example.md": f"```\n{region}```\n"})
    cli("embed", "docs/good.md")
    data = cli("init", "--source", ON_GITHUB, "--apply", "--json").data
    assert gate_step()["with"]["embed"].split("\n") == ["README.md", "docs/good.md"]
    assert [each["path"] for each in data["unsure"]] == ["bad.md", "stale.md"]
    assert os.getcwd() not in json.dumps(data)


@pytest.fixture
def installed(monkeypatch, tmp_path):
    def record(direct_url):
        folder = tmp_path / "packages/skillgraph_cli-1.dist-info"
        folder.mkdir(parents=True)
        if direct_url:
            (folder / "direct_url.json").write_text(json.dumps(direct_url))
        monkeypatch.setattr(metadata, "distribution", lambda name: metadata.Distribution.at(folder))

    return record


AT_COMMIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}


@pytest.mark.parametrize(
    ("record", "written"),
    [
        ({"url": "https://github.com/acme/tool.git", **AT_COMMIT}, "uses: acme/tool@abc123\n"),
        ({"url": "ssh://git@github.com/acme/tool", **AT_COMMIT}, "uses: acme/tool@abc123\n"),
        ({"url": "https://me:secret@github.com/acme/tool", **AT_COMMIT}, "uses: acme/tool@abc123\n"),
        ({"url": "https://secret@example.org/t", **AT_COMMIT}, '@ git+https://example.org/t@abc123"'),
        (
            {"url": "https://github.com/acme/all", "subdirectory": "tool", **AT_COMMIT},
            '@ git+https://github.com/acme/all@abc123#subdirectory=tool"',
        ),
        ({"url": "https://example.org/t.whl?s=secret", "archive_info": {}}, '@ https://example.org/t.whl"'),
    ],
)
def test_the_source_is_where_this_copy_came_from(cli, installed, record, written):
    installed(record)
    result = cli("init")
    assert written in result.out and "secret" not in result.out + result.err
    assert ("login or query" in result.err) == ("secret" in record["url"])


@pytest.mark.parametrize(
    "record",
    [
        None,
        {"url": "file:///home/me/tool", "dir_info": {"editable": True}},
        {"url": "file:///home/me/tool", **AT_COMMIT},
        {"url": "ssh://git@example.org/tool", **AT_COMMIT},
        {"url": "https://localhost:8000/t.whl", "archive_info": {}},
        {"url": "https://192.168.0.2/t.whl", "archive_info": {}},
    ],
)
def test_a_source_that_ci_cannot_reach_is_asked_for(cli, installed, record):
    installed(record)
    result = cli("init", "--json")
    assert json.loads(result.err)["error_code"] == "no_source" and "--source" in result.err


@pytest.mark.parametrize("source", ["", ".", "/tmp/tool", "tools/tool", "skillgraph", "a/b@v1\nrun: x"])
def test_a_given_source_must_be_an_address(cli, source):
    assert "no address that a CI job can reach" in cli("init", "--source", source).err


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed.")
@pytest.mark.parametrize("source", [ON_GITHUB, ELSEWHERE])
def test_actionlint_accepts_the_workflows(cli, source):
    cli("init", "--source", source, "--apply")
    subprocess.run(["actionlint"], check=True)


def test_the_commands_of_our_own_skill_run(cli):
    text = (REPOSITORY / "integrations/plugin/skills/skillgraph/SKILL.md").read_text(encoding="utf-8")
    lines = re.findall(r"(?m)^ +skillgraph (.*)", text)
    assert {line.split()[0] for line in lines} == {"needs", "rename", "check", "diff"}
    for line in lines:
        words = {"NAME": "plan", "NEW": "design", "PATH": "skills/design"}
        assert cli(*(words.get(each, each) for each in shlex.split(line))).code == 0, line
