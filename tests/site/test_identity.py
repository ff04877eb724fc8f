"""The site's title and repository, where no manifest or config states them."""

from pathlib import Path

import pytest

from tests.site.reading import Page, contents
from tests.support import git, skill

SITE = Path("build/site")


@pytest.mark.parametrize(
    ("files", "title"),
    [
        ({"README.md": "# Tide **tables** [![ci](a.svg)](b)\nText."}, "Tide tables"),
        ({"README.md": '<p>\n<h1 align="center">Tide &amp; time</h1>\n</p>\n\n# Use'}, "Tide &amp; time"),
        ({"README.md": "Tides\n=====\n"}, "Tides"),
        ({"README.md": "## Use\n```\n<h1>Sample</h1>\n```"}, "project"),
        ({"README.md": "# ![logo](logo.png)"}, "project"),
        ({"README.md": "# Tides", ".claude-plugin/plugin.json": {"name": "ebb"}}, "ebb"),
        ({"README.md": "# Tides", "skillgraph.toml": 'site.title = "Flow"'}, "Flow"),
    ],
)
def test_the_title_is_the_readmes_where_nothing_else_gives_one(cli, write, files, title):
    write({"skills/a/SKILL.md": skill("a"), **files})
    cli("site")
    assert f"<title>{title}</title>" in Page(SITE / "index.html").html


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://ann:SECRET@github.com/acme/tools.git", "acme/tools"),
        ("git@github.com:acme/tools.git", "acme/tools"),
        ("https://SECRET@git.example.org/acme/tools?token=SECRET", "https://git.example.org/acme/tools"),
        ("https://ann:SEC/RET@git.example.org/acme/tools", "https://git.example.org/acme/tools"),
        ("ssh://SECRET@git.example.org/acme/tools", "ssh://git.example.org/acme/tools"),
        ("SECRET@git.example.org:acme/tools", "git@git.example.org:acme/tools"),
        ("SECRET/folder", "OWNER/REPO"),
        ("file:///SECRET/folder", "OWNER/REPO"),
    ],
)
def test_the_repository_is_the_git_remote_without_its_credentials(cli, write, remote, address):
    write({"skills/a/SKILL.md": skill("a")})
    git("init")
    git("remote", "add", "origin", remote)
    git("add", ".")
    cli("site")
    assert f"npx skills add {address} --skill a" in Page(SITE / "skills/project/a/index.html").text
    assert b"SECRET" not in b"".join(contents(SITE).values())


def test_a_folder_that_git_does_not_track_is_not_taken_for_part_of_the_repository(cli, write):
    write({"download/skills/a/SKILL.md": skill("a"), "notes.txt": ""})
    git("init")
    git("remote", "add", "origin", "https://github.com/ann/dotfiles")
    git("add", "notes.txt")
    assert "set site.repository" in cli("site", "--root", "download").err
