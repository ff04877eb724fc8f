"""A repository's links and config cannot bring a private file into any output."""

import shutil
import subprocess
from pathlib import Path

import pytest

from skillgraph import check, load_catalog
from tests.site.reading import contents
from tests.support import FIXTURES, skill

CANARY = "canary7"
SECRET = skill(CANARY, f"{CANARY} [x]({CANARY}.md)")
PIPELINE = {"pipeline_name": CANARY, "agents": [{"id": CANARY, "name": "A", "role": "R", "depends_on": []}]}


@pytest.fixture
def link(project):
    def make_link(path, target):
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        try:
            (project / path).symlink_to(target)
        except OSError:
            pytest.skip("symbolic links are not allowed here")

    return make_link


@pytest.fixture
def outputs(cli, write):
    """All that the commands print and publish for a root that has the skill `a`."""
    write({"skills/a/SKILL.md": skill("a", "![](pic.png)")})

    def everything():
        lines = ("graph --agents --json", "check -V", "show a", "site -o ../site")
        printed = [result.out + result.err for result in (cli(*line.split()) for line in lines)]
        files = [file for file in Path("../site").rglob("*") if file.is_file()]
        return "".join([*printed, *(f"{file} {file.read_bytes()}" for file in files)])

    return everything


def findings():
    return [(finding.code, finding.path) for finding in check(load_catalog("."))]


@pytest.mark.parametrize(
    ("path", "target", "secret"),
    [
        ("skills/x/SKILL.md", "../../.git/config", ".git/config"),
        ("skills/x/SKILL.md", "../../.git/SKILL.md", ".git/SKILL.md"),
        ("skills/x/SKILL.md", "../../.env", ".env"),
        ("skills/x/SKILL.md", "../../key.pem", "key.pem"),
        ("skills/x", "../.git", ".git/SKILL.md"),
        ("agents/x.md", "../.env", ".env"),
        ("agents/x.md", "../.notes.md", ".notes.md"),
        ("agents/x.md", "../.private/notes.md", ".private/notes.md"),
        ("skills/a/notes", "../../.private", ".private/notes.md"),
        ("skills/a/notes.md", "../../token.txt", "token.txt"),
        ("skills/a/pic.png", "../../token.txt", "token.txt"),
        ("kit.yaml", "credentials", "credentials"),
    ],
)
def test_a_link_to_something_private_is_refused(outputs, write, link, path, target, secret):
    write({secret: SECRET})
    link(path, target)
    assert CANARY not in outputs()
    assert ("symlink-refused", path) in findings()


def test_a_chain_of_links_is_judged_by_its_end(outputs, write, link):
    write({".env": SECRET})
    link("step.md", ".env")
    link("skills/x/SKILL.md", "../../step.md")
    assert CANARY not in outputs()


@pytest.mark.parametrize("target", ["pipeline.txt", ".pipeline.json", ".git/pipeline.json"])
def test_a_linked_flow_is_refused_under_a_root_and_as_an_argument(cli, outputs, write, link, target):
    write({f"../away/{target}": PIPELINE})
    link("flow.json", f"../away/{target}")
    assert CANARY not in outputs()
    result = cli("diagram", "flow.json")
    assert result.code == 1 and "not followed" in result.err and CANARY not in result.out + result.err


def test_the_usual_links_are_followed(write, link):
    write({".agents/skills/a/SKILL.md": skill("a"), "CLAUDE.md": "Hello.", ".mcp.json": {}, ".env": ""})
    write({".ai/agents/b.md": skill("b"), "LICENSE.txt": "", "../.dotfiles/c/SKILL.md": skill("c")})
    links = {
        ".claude/skills": "../.agents/skills",
        ".claude/agents": "../.ai/agents",
        ".agents/skills/c": "../../../.dotfiles/c",
        "AGENTS.md": "CLAUDE.md",
        ".github/copilot-instructions.md": "../AGENTS.md",
        ".cursorrules": "CLAUDE.md",
        ".cursor/mcp.json": "../.mcp.json",
        "app/LICENSE": "../LICENSE.txt",
        "app/.env": "../.env",
    }
    for path, target in links.items():
        link(path, target)
    catalog = load_catalog(".")
    assert catalog.findings == ()
    assert {".claude/skills/a/SKILL.md", ".claude/agents/b.md", *list(links)[3:-1]} <= set(catalog.files)
    assert [each.name for each in catalog.skills] == ["a", "c"] and "app/.env" not in catalog.files


@pytest.mark.parametrize("config", ["", "site.include_ignored = true\nsite.installable = true"])
@pytest.mark.parametrize("end", ["", "/SKILL.md"])
def test_a_skill_from_outside_the_project_is_listed_but_not_published(cli, write, link, config, end):
    write({"skills/a/SKILL.md": skill("a"), "../away/b/SKILL.md": SECRET, "skillgraph.toml": config})
    write({"README.md": "<!-- skillgraph: list -->\n<!-- /skillgraph -->\n"})
    link(f"skills/b{end}", Path(f"../away/b{end}").resolve())
    assert CANARY in cli("list").out
    built = cli("site", "-o", "../site")
    assert built.code == 0 and "skills/b/SKILL.md: Left out" in built.err and "git ignores" not in built.err
    assert not any(CANARY.encode() in data for data in contents("../site").values())
    assert cli("embed", "README.md").code == 0 and CANARY not in Path("README.md").read_text()


@pytest.mark.parametrize("root", [".claude", ".claude/skills"])
def test_a_link_between_two_runtimes_folders_is_published(cli, write, link, root):
    write({".agents/skills/b/SKILL.md": SECRET})
    link(".claude/skills/b", "../../.agents/skills/b")
    assert cli("site", "--root", root, "-o", "../site").code == 0
    assert any(CANARY.encode() in data for data in contents("../site").values())


def test_of_a_skill_from_outside_only_its_skill_file_is_read(outputs, write, link):
    subprocess.run(["git", "init", "-q", ".."], check=True)
    files = {"SKILL.md": skill("b", "See [the guide](references/guide.md#part), and `flow.json`.")}
    files |= {"references/guide.md": SECRET, "references/t/SKILL.md": SECRET, f"{CANARY}.py": ""}
    files |= {"flow.json": PIPELINE, "agents/x.md": SECRET, "kit.yaml": f"description: {CANARY}"}
    files |= {"nested/SKILL.md": skill("nested")}
    write({f"../away/b/{name}": content for name, content in files.items()})
    write({"skills/a/pic.png": "image"})
    link("skills/b", "../../away/b")
    link(f"../away/b/{CANARY}-link", "nowhere")
    assert CANARY not in outputs()
    assert [each.name for each in load_catalog(".").skills] == ["a", "b", "nested"] and findings() == []
    page = Path("../site/skills/project/b/index.html").read_text(encoding="utf-8")
    assert "the guide" in page and "dead link" not in page


@pytest.mark.parametrize(
    ("setting", "path", "target"),
    [
        ('site.logo = "l.png"', "l.png", "../away/a.png"),
        ('site.logo = "l.png"', "l.png", ".git/config"),
        ('site.logo = "l.png"', "l.png", "token.txt"),
        ('site.logo = "up/a.png"', "up", "../away"),
        ('site.logo = "../away/a.png"', None, None),
        ('site.logo = "~/a.png"', None, None),
        ('site.extra_css = ["l.css"]', "l.css", "../away/a.css"),
        ('site.extra_css = ["../away/a.css"]', None, None),
        ('site.templates = "../away"', None, None),
        ('site.templates = "t"', "t", "../away"),
        ('site.templates = "t"', "t/base.html", "../../away/base.html"),
        ('site.templates = "t"', "t/base.html", "../.git/config"),
        ('root = "../away"', None, None),
        ('root = ".git"', None, None),
        ('root = "up"', "up", "../away"),
        ("", "kits", "../away"),
        (None, "skillgraph.toml", "../away/a.toml"),
        (None, "skillgraph.toml", "token.txt"),
    ],
)
def test_the_config_names_nothing_private(cli, outputs, write, link, monkeypatch, setting, path, target):
    secrets = ("../away/a.png", "../away/a.css", "../away/base.html", ".git/config", "token.txt")
    write(dict.fromkeys((*secrets, "../away/a.toml"), f"{CANARY} = 1"))
    write({"../away/s/SKILL.md": SECRET, ".git/s/SKILL.md": SECRET})
    monkeypatch.setenv("HOME", str(Path("../away").resolve()))
    if setting is not None:
        write({"skillgraph.toml": setting})
    if path:
        link(path, target)
    assert CANARY not in outputs()
    result = cli("site")
    assert result.code == 1 and ("not read: it" in result.err or "not followed: it" in result.err)


def test_the_config_reaches_all_of_its_repository_and_the_user_any_root(cli, write, link, monkeypatch):
    write({".git/HEAD": "", "skills/a/SKILL.md": skill("a"), ".github/logo.png": "LOGO"})
    write({"common.toml": 'root = "../skills"\nsite.logo = "logo.png"', "../away/b/SKILL.md": skill("b")})
    link("docs/skillgraph.toml", "../common.toml")
    link("docs/logo.png", "../.github/logo.png")
    monkeypatch.chdir("docs")
    assert cli("site").code == 0 and Path("build/site/assets/logo.png").read_text() == "LOGO"
    assert "away/b" in cli("graph", "--root", "../../away", "--json").out


def test_files_beside_a_run_or_a_flow_stay_in_its_project(cli, project, link):
    shutil.copytree(FIXTURES / "runs/sub-pipeline", "runs")
    shutil.copytree(FIXTURES / "flows/bikes", "bikes")
    lines = ["report runs/state.json --json", "compare runs --json", "diagram bikes --json"]
    for file in (Path("runs/state_invoice_sub.json"), Path("bikes/blocks/order.json")):
        file.write_bytes(file.read_bytes().replace(b"Invoice check", CANARY.encode()))
        file.write_bytes(file.read_bytes().replace(b"Shipped?", CANARY.encode()))
    assert all(CANARY in cli(*line.split()).out for line in lines)
    for path in ("runs/state_invoice_sub.json", "bikes/blocks/order.json"):
        link(path, Path(path).rename(project.parent / Path(path).name))
    assert not any(CANARY in cli(*line.split()).out for line in lines)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_links_in_the_base_of_a_diff_are_refused_alike(cli, write, link, project):
    write({"skills/a/SKILL.md": skill("a"), "key.md.pem": SECRET, "../away/b/SKILL.md": skill("b")})
    write({"../away/b/flow.json": PIPELINE, "../away/b/notes.md": SECRET})
    link("skills/b", "../../away/b")
    for name, target in {"c": "../../.git/config", "d": "../../key.md.pem", "e": project / ".env"}.items():
        link(f"skills/{name}/SKILL.md", target)
    user = ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
    for line in ("init", "add .", "commit -m one"):
        subprocess.run(["git", *user, *line.split()], check=True, capture_output=True)
    write({".env": SECRET})
    assert "symlink" not in cli("diff", "HEAD", "--json").out
    for name in "bcde":
        Path(f"skills/{name}" if name == "b" else f"skills/{name}/SKILL.md").unlink()
    result = cli("diff", "HEAD", "--json")
    assert result.data["skills"]["removed"] == ["project/b"] and CANARY not in result.out


@pytest.mark.parametrize("sign", ["skills/a/pyvenv.cfg", "skills/pyvenv.cfg", "skills/a/conda-meta/history"])
def test_a_python_environment_is_skipped_but_hides_no_skill(write, sign):
    write({"skills/a/SKILL.md": skill("a"), sign: "", "venv/pyvenv.cfg": "", "venv/lib/x/SKILL.md": SECRET})
    if sign.startswith("skills/a"):
        write({"skills/a/lib/x/SKILL.md": SECRET})
    assert [each.name for each in load_catalog(".").skills] == ["a"]


@pytest.mark.parametrize(
    ("pattern", "excluded"),
    [
        ("t[12]", "a/t1/x.md"),
        ("a/[id]", "a/[id]/x.md"),
        ("[my-app]", "[my-app]/x.md"),
        ("a/**.md", "a/[id]/x.md a/t1/x.md"),
        ("./a\\\\t?/", "a/t1/x.md"),
        ("a/*", "a/[id]/x.md a/t1/x.md"),
        ("#b", "#b"),
        ("/", ""),
    ],
)
def test_what_a_pattern_excludes(write, pattern, excluded):
    files = {"a/t1/x.md", "a/[id]/x.md", "[my-app]/x.md", "#b"}
    write(dict.fromkeys(files, "") | {"skillgraph.toml": f'exclude = ["{pattern}"]'})
    assert files - set(load_catalog(".").files) == set(excluded.split())


@pytest.mark.parametrize(
    ("written", "private"),
    [
        ("../../../outside/canary.md", f"../outside/{CANARY}.md"),
        ("../../../canary/notes.md", f"../{CANARY}/notes.md"),
        ("out/canary.md", f"../outside/{CANARY}.md"),
        ("../linked/canary.md", f"../linked/{CANARY}.md"),
        ("../../.git/canary.md", f".git/{CANARY}.md"),
        ("../../.private/canary.md", f".private/{CANARY}.md"),
        (".canary.md", f"skills/b/.{CANARY}.md"),
        ("../../drafts/canary.md", f"drafts/{CANARY}.md"),
    ],
)
def test_a_dead_link_suggests_no_private_name(write, link, outputs, written, private):
    write({"skills/b/SKILL.md": skill("b", f"Read [this]({written})."), private: "Text."})
    write({"skillgraph.toml": 'exclude = ["drafts"]', "../linked/SKILL.md": skill("linked")})
    link("skills/b/out", "../../../outside")
    link("skills/linked", "../../linked")
    assert ("link-dead", "skills/b/SKILL.md") in findings()
    assert CANARY not in outputs()


def test_a_skill_in_a_hidden_folder_still_gets_suggestions(cli, write):
    folder = "skills/.curated/b"
    write({f"{folder}/SKILL.md": skill("b", "Read [this](guid.md)."), f"{folder}/guide.md": "Text."})
    assert "Did you mean 'guide.md'?" in cli("check", "--root", ".").out


def test_a_hidden_link_out_of_the_root_is_no_fault(write, link):
    write({"skills/a/SKILL.md": skill("a"), "../cache/notes.md": "Text."})
    link(".cache", "../cache")
    assert findings() == []
