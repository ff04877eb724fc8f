"""The user's files in a site's folder stay, and the build's own never outlive their sources."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.site.reading import contents
from tests.support import skill

SITE = Path("build/site")
CONFIG = 'site.base_url = "https://example.org/"\nsite.installable = true'
ADDRESSES = ["sitemap.xml", ".nojekyll", "skills/project/b/index.html", ".well-known/agent-skills/b.zip"]


@pytest.fixture(autouse=True)
def first_build(cli, write):
    write({"skills/a/SKILL.md": skill("a")})
    assert cli("site").code == 0


def add_b(write):
    files = {"SKILL.md": skill("b", "CANARY ![it](it.png)"), "it.png": b"old image", "run.sh": "old script"}
    write({"skillgraph.toml": CONFIG} | {f"skills/b/{name}": text for name, text in files.items()})


@pytest.mark.parametrize("is_over_ours", [False, True])
def test_a_users_file_is_neither_replaced_nor_deleted_later(cli, write, is_over_ours):
    add_b(write)
    if is_over_ours:
        cli("site")
    write({f"{SITE}/{name}": "Mine" for name in ADDRESSES})
    for _ in range(2):
        result = cli("site")
        assert result.code == 0 and all(name in result.err for name in ADDRESSES)
    (SITE / "sitemap.xml").unlink()
    cli("site")
    assert "<urlset" in (SITE / "sitemap.xml").read_text()
    write({f"{SITE}/sitemap.xml": "Mine", "skillgraph.toml": ""})
    shutil.rmtree("skills/b")
    assert cli("site").code == 0
    assert {(SITE / name).read_text() for name in ADDRESSES} == {"Mine"}


def test_a_page_that_was_edited_by_hand_is_built_anew_and_not_lost(cli, write):
    add_b(write)
    cli("site")
    edited = {
        name: (SITE / name).read_bytes().replace(b"</body>", b"<p>Mine</p></body>")
        for name in ("index.html", "skills/project/b/index.html")
    }
    write({f"{SITE}/{name}": data for name, data in edited.items()})
    shutil.rmtree("skills/b")
    result = cli("site")
    [copies] = Path(os.environ["XDG_DATA_HOME"], "skillgraph/edited-pages").iterdir()
    assert str(copies) in result.err and contents(copies) == edited
    assert cli("site", "-o", "build/cold").code == 0 and contents(SITE) == contents("build/cold")


def test_files_that_git_or_a_minifier_rewrote_are_still_the_builds(cli, write):
    add_b(write)
    cli("site")
    for name, data in contents(SITE).items():
        (SITE / name).write_bytes(data.replace(b"\n", b" " if name.endswith(".html") else b"\r\n"))
    shutil.rmtree("skills/b")
    assert cli("site").code == cli("site", "-o", "build/cold").code == 0
    assert contents(SITE) == contents("build/cold")


@pytest.mark.parametrize(
    "damage", ["", "<<<<<<< HEAD", "[]", '{"files": "a"}', '{"files": [1]}', '{"files": []}']
)
def test_a_damaged_list_leaves_nothing_of_a_deleted_skill(cli, write, damage):
    add_b(write)
    cli("site")
    write({f"{SITE}/.skillgraph-site.json": damage, f"{SITE}/CNAME": "Mine"})
    shutil.rmtree("skills/b")
    assert cli("site").code == cli("site", "-o", "build/cold").code == 0
    assert contents(SITE) == contents("build/cold") | {"CNAME": b"Mine"}


@pytest.mark.parametrize("has_cache", [False, True])
def test_a_damaged_list_is_refused_where_a_file_could_be_anyones(cli, write, has_cache):
    write({f"{SITE}/.skillgraph-site.json": "{", f"{SITE}/skills/project/gone/index.html": "CANARY"})
    if not has_cache:
        shutil.rmtree(os.environ["SKILLGRAPH_CACHE_DIR"])
    before, result = contents(SITE), cli("site")
    assert result.code == 1 and ".skillgraph-site.json is damaged" in result.err
    assert contents(SITE) == before


def test_an_edit_that_keeps_the_size_and_time_is_published(cli, write):
    add_b(write)
    cli("site")
    for file in (Path("skills/b/it.png"), Path("skills/b/run.sh")):
        before = file.stat()
        file.write_bytes(file.read_bytes().replace(b"old", b"new"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    cli("site")
    assert [file.read_bytes() for file in SITE.rglob("*.png")] == [b"new image"]
    with zipfile.ZipFile(SITE / ".well-known/agent-skills/b.zip") as archive:
        assert archive.read("run.sh") == b"new script"
