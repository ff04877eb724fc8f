"""What must reach no site and no tracked file. Each secret holds the word in CANARY."""

import io
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import skillgraph
from skillgraph.site.preview import LiveSite
from tests.support import files_under, git, skill

CANARY = "zanzibar"
SECRET = skill(CANARY, "Run `/tidy` first. See [it](gone.md).")
TIDY = {"skills/tidy/SKILL.md": skill("tidy")}


def link(path, target):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).symlink_to(target)


@pytest.fixture
def leaks(cli, tmp_path):
    """Build the site, and give those of its files that hold the canary. Downloads are unpacked."""

    def build(*arguments):
        shutil.rmtree(tmp_path / "site", ignore_errors=True)
        build.result = cli("site", "-o", tmp_path / "site", *arguments)
        assert build.result.code == 0, build.result
        files = files_under(tmp_path / "site")
        for path in [path for path in files if path.endswith(".zip")]:
            archive = zipfile.ZipFile(io.BytesIO(files[path]))
            files |= {f"{path}/{name}": archive.read(name) for name in archive.namelist()}
        assert any("tidy" in path for path in files)
        return [path for path, data in files.items() if CANARY.encode() in path.encode() + data.lower()]

    return build


@pytest.mark.parametrize(
    "files",
    [
        {"skills/private/SKILL.md": SECRET},
        {"skills/tidy/notes.local.md": CANARY},
        {"skills/tidy/key.pem": CANARY},
        {"CLAUDE.md": "@private/me.md", "private/me.md": f"Run `/tidy` before the {CANARY} call."},
        {"skills/tidy/SKILL.md": skill("tidy", "[a](zanzibaz.pem)"), f"skills/tidy/{CANARY}.pem": ""},
    ],
)
def test_what_git_ignores_is_published_only_on_request(write, leaks, files):
    config = "[site]\ninstallable = true\n"
    write({**TIDY, **files, ".gitignore": "private/\n*.local.md\n*.pem\n", "skillgraph.toml": config})
    git("init")
    assert leaks() == []
    assert "Left out 1 file that git ignores" in leaks.result.err
    write({"skillgraph.toml": config + "include_ignored = true"})
    assert leaks()


def test_a_tracked_file_is_not_ignored(write, leaks):
    write({**TIDY, "skills/private/SKILL.md": SECRET, ".gitignore": "private/"})
    git("init")
    git("add", "-f", "skills")
    assert leaks()


@pytest.mark.parametrize("root", [".", "skills"])
def test_links_to_ignored_files_are_ignored(write, leaks, root):
    write(
        {
            **TIDY,
            "private/a/SKILL.md": SECRET,
            "skills/b.local.md": CANARY,
            ".gitignore": "private\n*.local.md",
        }
    )
    link("skills/a", "../private/a")
    link("skills/tidy/notes.md", "../b.local.md")
    assert leaks("--root", root)
    git("init")
    assert leaks("--root", root) == []


@pytest.mark.parametrize("how", ["nested", "submodule", "ignored whole"])
@pytest.mark.parametrize("is_linked", [False, True])
def test_an_inner_repository_is_asked_too(write, leaks, how, is_linked):
    write(
        {"skills/sub/skills/open/SKILL.md": skill("open"), "skills/sub/skills/own/SKILL.md": SECRET, **TIDY}
    )
    write({".gitignore": "sub/"} if how == "ignored whole" else {"skills/sub/.gitignore": "own/"})
    git("init")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add"]):
        git("-C", "skills/sub", *arguments)
    if how == "submodule":
        git("add", ".")
    if is_linked:
        link("skills/linked", "sub/skills/own")
    assert leaks() == []
    assert f"for {'1 skill' if how == 'ignored whole' else '2 skills'}" in leaks.result.out


@pytest.mark.parametrize("rule", ["build/", "build/skills/*"])
def test_a_root_that_is_ignored_whole_builds(write, leaks, rule):
    write({"build/skills/tidy/SKILL.md": skill("tidy", CANARY), ".gitignore": rule})
    git("init")
    assert leaks("--root", "build/skills")


def test_a_root_whose_only_skill_is_ignored_does_not(cli, write):
    write({"skills/private/SKILL.md": SECRET, ".gitignore": "private/"})
    git("init")
    result = cli("site", "--root", "skills")
    assert result.code == 1 and "Left out 1 file" in result.err


@pytest.mark.parametrize("fault", ["no git", ".git/index", ".git/HEAD"])
def test_nothing_is_published_if_git_cannot_be_asked(cli, write, monkeypatch, fault):
    write({**TIDY, ".gitignore": "private/"})
    git("init")
    if fault == "no git":
        monkeypatch.setenv("PATH", "")
    else:
        write({fault: "damaged"})
    result = cli("site")
    assert result.code == 1 and "git cannot say which files it ignores" in result.err
    assert not Path("build/site").exists()


def test_the_api_the_preview_embed_and_adopt_leave_it_out(cli, write, tmp_path):
    write(
        {
            "skills/tidy/SKILL.md": skill("tidy", "Run `/private` before this skill."),
            "skills/private/SKILL.md": skill("private"),
            ".gitignore": "private/",
            "README.md": "<!-- skillgraph: list -->\n<!-- /skillgraph -->\n",
        }
    )
    assert "private" in skillgraph.adopt(skillgraph.load_catalog(), config=True).patch
    git("init")
    catalog = skillgraph.load_catalog()
    assert len(catalog.skills) == 2
    assert skillgraph.adopt(catalog, config=True).patch == ""
    assert skillgraph.build_site(catalog, tmp_path / "site").skills == 1
    with closing(LiveSite(None, tmp_path / "preview", None, False)) as preview:
        assert [each.name for each in preview.read().catalog.skills] == ["tidy"]
    skillgraph.embed(catalog, "README.md")
    assert "tidy" in Path("README.md").read_text() and "private" not in Path("README.md").read_text()
    for command in (["embed", "README.md"], ["adopt"]):
        assert "Left out 1 file" in cli(*command).err


@pytest.mark.parametrize("pattern", [".agents/skills/secret", ".claude/skills/secret", ".*/skills/sec*"])
@pytest.mark.parametrize("root", [".", ".agents", ".claude/skills"])
def test_an_exclude_holds_by_either_path_of_a_link(write, leaks, pattern, root):
    write({".agents/skills/tidy/SKILL.md": skill("tidy"), ".agents/skills/secret/SKILL.md": SECRET})
    write({"skillgraph.toml": f'exclude = ["{pattern}"]'})
    link(".claude/skills", "../.agents/skills")
    assert leaks("--root", root) == []
    assert "matches nothing" not in leaks.result.err


@pytest.mark.parametrize("pattern", [".claude", ".claude/skills", ".claude/skills/*", ".claude/skills/**"])
def test_excluding_a_link_keeps_its_target(write, pattern):
    write({".agents/skills/tidy/SKILL.md": skill("tidy"), "skillgraph.toml": f'exclude = ["{pattern}"]'})
    link(".claude/skills", "../.agents/skills")
    assert [each.source_path for each in skillgraph.load_catalog().skills] == [".agents/skills/tidy/SKILL.md"]


@pytest.mark.parametrize(
    ("configs", "folder", "arguments"),
    [
        ({".": 'exclude = ["skills/secret"]'}, ".", ["--root", "skills"]),
        ({".": 'exclude = ["/secret"]'}, ".", ["--root", "skills"]),
        ({".": 'exclude = ["skills/secret"]'}, "skills", []),
        ({".": 'exclude = ["skills/secret"]'}, "docs", []),
        ({".": 'root = "skills"\nexclude = ["/secret"]'}, ".", ["--root", "."]),
        ({".": 'exclude = ["skills/secret"]', "docs": 'name = "x"'}, "docs", ["--root", ".."]),
        ({".": 'exclude = ["skills/secret"]', "skills": 'name = "x"'}, "skills", []),
        ({".": 'name = "x"', "skills": 'exclude = ["/secret"]'}, ".", ["--root", "skills"]),
        ({"skills": 'exclude = ["/secret"]'}, ".", []),
    ],
)
def test_an_exclude_holds_from_any_folder(write, leaks, monkeypatch, configs, folder, arguments):
    write({**TIDY, "skills/secret/SKILL.md": SECRET, "docs/a.txt": ""})
    write({f"{place}/skillgraph.toml": text for place, text in configs.items()})
    monkeypatch.chdir(folder)
    assert leaks(*arguments) == []


def test_patterns_take_in_no_more_than_they_say(write, monkeypatch):
    write({f"kits/{path}/SKILL.md": skill("a") for path in ("old/skills/a", "new/old", "new/skills/a")})
    write({"skillgraph.toml": 'exclude = ["*/old", "kits"]'})
    assert [each.folder for each in skillgraph.load_catalog().skills] == ["new/skills/a", "old/skills/a"]
    monkeypatch.chdir("kits/new")
    assert len(skillgraph.load_catalog().skills) == 1
    git("init")
    assert skillgraph.load_catalog().config.file is None


def test_an_exclude_that_matches_nothing_is_told_but_not_published(cli, write, leaks):
    write({**TIDY, "skills/old/a.md": "", "skillgraph.toml": f'exclude = [\n"old",\n"skills/{CANARY}",\n]'})
    [finding] = cli("check", "--json").data["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == ("exclude-unmatched", "skillgraph.toml", 3)
    assert leaks() == []
    assert "matches nothing" in leaks.result.err


KITS = {"kits/open/skills/tidy/SKILL.md": skill("tidy"), "kits/core/skills/a/SKILL.md": SECRET}


@pytest.mark.parametrize(
    ("kit", "text"),
    [
        ("core", "internal: true\ndescription: a: b: ["),
        ("core", "internal:true"),
        ("core", "name: x\ninteral: true"),
        ("core", "Internal: true"),
        ("core", "internal: ture"),
        ("core", "description: |\n  Ours.\n  internal: true"),
        ("core", "internal: true\ninternal: false"),
        ("core", "- internal: true"),
        ("open", "extends: core\n\tname: ["),
        ("open", "extend: core"),
        ("open", "extends: cor"),
        ("open", "extends: [croe]"),
        ("open", "extends: ../../kits/core"),
    ],
)
def test_a_slip_in_a_kit_file_stops_the_site(cli, write, kit, text):
    write({**KITS, f"kits/{kit}/kit.yaml": text})
    result = cli("site")
    assert result.code == 1 and f"{kit}/kit.yaml:" in result.err
    assert not Path("build/site").exists()


@pytest.mark.parametrize(
    "text", ["", "# None.", "internal: false", "external: true", "a:\n  b:\n    internal: true"]
)
def test_a_sound_kit_file_does_not(write, leaks, text):
    write({**KITS, "kits/core/kit.yaml": text})
    assert leaks()


def test_a_parent_given_by_the_name_that_core_states_stops_the_site(cli, write):
    write({**KITS, "kits/core/kit.yaml": "name: base", "kits/open/kit.yaml": "\nextends: base"})
    result = cli("site")
    assert result.code == 1 and "open/kit.yaml:2" in result.err


def test_a_missing_parent_that_can_publish_nothing_stops_nothing(write, leaks):
    write({**KITS, "kits/open/kit.yaml": "extends: elsewhere"})
    assert leaks()
    write({"kits/open/kit.yaml": "extends: cor", "kits/core/kit.yaml": "internal: true"})
    assert leaks() == []


@pytest.mark.parametrize("line", ["title = ", "exclud = []"])
def test_a_faulty_config_under_the_root_stops_what_publishes(cli, write, line):
    page = "<!-- skillgraph: list -->\n<!-- /skillgraph -->\n"
    write({**TIDY, "skills/secret/SKILL.md": SECRET, "page.md": page, ".gitignore": "*.log", "a.log": ""})
    write({"skills/skillgraph.toml": f'exclude = ["secret"]\n{line}\n'})
    git("init")
    for result in (cli("site"), cli("embed", "page.md")):
        assert result.code == 1 and "skills/skillgraph.toml:2: " in result.err
    assert not Path("build/site").exists() and Path("page.md").read_text() == page
    assert cli("graph").code == 0


@pytest.mark.parametrize("config", ["skillgraph.toml", "skills/skillgraph.toml"])
def test_a_faulty_config_that_is_excluded_stops_nothing(write, leaks, config):
    write({**TIDY, "skills/sample/skillgraph.toml": "[", config: 'exclude = ["sample"]'})
    assert leaks() == []


def test_findings_tell_nothing_of_an_internal_kit(write, leaks):
    write(
        {
            "kits/open/skills/tidy/SKILL.md": skill("tidy", "[a](plans.md) Run `/zanzibaz`."),
            f"kits/{CANARY}/kit.yaml": "internal: true\nexports:\n  skills: [a, gone]",
            f"kits/{CANARY}/skills/a/SKILL.md": SECRET,
            f"kits/{CANARY}/skills/a/plans.md": "",
        }
    )
    assert leaks() == []


@pytest.mark.parametrize(
    "address",
    [
        f"https://bob:{CANARY}@git.example.org/a/b",
        f"https://{CANARY}@github.com/a/b",
        f"https://bob:a/@{CANARY}@git.example.org/a/b",
        f"https://git.example.org/a/b?private_token={CANARY}&ref=main",
    ],
)
def test_no_address_is_published_with_its_credentials(write, leaks, address):
    plugin = {"name": "p", "homepage": address, "repository": {"url": address}}
    market = {"name": "m", "plugins": [{"name": "far", "source": {"source": "url", "url": address}}]}
    write({**TIDY, ".claude-plugin/plugin.json": plugin, ".claude-plugin/marketplace.json": market})
    keys = "".join(f'{key} = "{address}"\n' for key in ("source_url", "base_url", "repository"))
    write({"skillgraph.toml": f"[site]\n{keys}"})
    assert leaks() == []
    assert "/a/b" in skillgraph.load_catalog().config.site.source_url


def test_ignored_snapshots_of_a_run_are_not_read(write, leaks):
    history = [{"pipeline_id": f"p_{day}", "pipeline_name": "p", "status": "completed"} for day in (1, 2)]
    write({**TIDY, ".execution_history.json": history, ".gitignore": ".snapshots/"})
    write({f".snapshots/p_{day}/a.json": {"node_id": CANARY, "execution_time": 60**day} for day in (1, 2)})
    assert leaks()
    git("init")
    assert leaks() == []


@pytest.mark.parametrize("name", ["graph.json", "graph.all.json"])
@pytest.mark.parametrize("has_internal_kit", [False, True])
def test_a_site_of_one_kit_has_only_its_own_and_inherited_warnings(cli, write, name, has_internal_kit):
    for kit in ("open", "base", "other"):
        order = f"## Workflow Position\nTypically follows: `/lost-by-{kit}`"
        write({f"kits/{kit}/skills/{kit}-skill/SKILL.md": skill(f"{kit}-skill", order)})
    write({"kits/open/kit.yaml": "extends: base", "kits/base/kit.yaml": f"internal: {has_internal_kit}"})
    assert "lost-by-other" in cli("graph", "--json").out
    assert cli("site", "--kit", "open").code == 0
    text = Path("build/site", name).read_text()
    assert "lost-by-open" in text and "lost-by-base" in text and "lost-by-other" not in text
