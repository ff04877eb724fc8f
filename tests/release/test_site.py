import shutil
import zipfile
from pathlib import Path

import pytest

import skillgraph

# Releases 1be6a5d and 4449c6e built these from kit/ with a `base_url`, the later one also with `installable`.
RELEASED_SITES = [Path(__file__).parent / name for name in ("site.zip", "site-4449c6e.zip")]
# Each template, a page that it makes, and its blocks.
BLOCKS = {
    "base": ("kits/index.html", "lang title head header navigation heading aside footer"),
    "home": ("index.html", "intro map kits flows runs health"),
    "kit": ("kits/shop/index.html", "inherits map catalogue agents flows"),
    "skill": ("skills/shop/plan/index.html", "kind content invocation connections body files"),
    "agent": ("agents/shop/reviewer/index.html", "facts body"),
    "file": ("skills/shop/plan/references-guide.html", "body"),
    "flow": ("flows/shop-flows-pipeline/index.html", "diagram findings steps plan runs"),
}


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def extending(template, blocks):
    filled = "".join(f"{{% block {name} %}}{text}{{% endblock %}}" for name, text in blocks.items())
    return f'{{% extends "default/{template}.html" %}}{filled}'


@pytest.mark.parametrize("archive", RELEASED_SITES, ids=lambda file: file.stem)
def test_every_address_is_still_there(cli, write, archive):
    write({"skillgraph.toml": 'site.base_url = "https://example.org/skills/"\nsite.installable = true'})
    assert cli("site").code == 0
    with zipfile.ZipFile(archive) as released:
        # Only the site's own pages load these, so they may move.
        addresses = {
            name
            for name in released.namelist()
            if not name.startswith(("assets/", "maps/", "search/")) and not name.endswith(".js")
        }
    assert addresses - set(contents("build/site")) == set()


@pytest.mark.parametrize("archive", RELEASED_SITES, ids=lambda file: file.stem)
def test_a_rebuild_over_a_released_site_equals_a_cold_build_and_keeps_the_users_files(cli, write, archive):
    shutil.unpack_archive(archive, "site")
    write({"site/CNAME": "skills.example.org"})
    shutil.rmtree("kits/shop/skills/build")
    assert cli("site", "-o", "site").code == cli("site", "-o", "cold").code == 0
    assert contents("site") == contents("cold") | {"CNAME": b"skills.example.org"}


@pytest.mark.parametrize("template", BLOCKS)
def test_every_block_can_be_overridden(cli, write, template):
    address, names = BLOCKS[template]
    blocks = {name: f"(in-{name}){{{{ super() }}}}" for name in names.split()}
    write({"skillgraph.toml": 'site.templates = "theme"'})
    write({f"theme/{template}.html": extending(template, blocks)})
    assert cli("site", "-o", "site").code == 0
    page = Path("site", address).read_text(encoding="utf-8")
    assert [name for name in blocks if f"(in-{name})" not in page] == []


def test_the_documented_variables_reach_a_template(cli, write):
    values = {
        "site.title": "Shop",
        "site.description": "All of it.",
        "site.base_url": "https://example.org/",
        "page.title": "plan",
        "page.description": "Plans a piece of work.",
        "page.kind": "skill",
        "page.source_url": "https://example.org/src/shop/skills/plan/SKILL.md",
        "top": "../../../",
    }
    config = "".join(f'{key} = "{value}"\n' for key, value in values.items() if key.startswith("site."))
    config += 'site.source_url = "https://example.org/src"\nsite.templates = "theme"'
    blocks = {"aside": "".join(f"({key}={{{{ {key} }}}})" for key in values), "content": "{{ body.html }}"}
    write({"skillgraph.toml": config, "theme/skill.html": extending("skill", blocks)})
    assert cli("site", "-o", "site").code == 0
    page = Path("site/skills/shop/plan/index.html").read_text(encoding="utf-8")
    assert [key for key, value in values.items() if f"({key}={value})" not in page] == []
    assert ">the guide</a>" in page


def test_the_sites_failures_keep_their_error_codes(write):
    def error_code(*arguments, **options):
        with pytest.raises(skillgraph.SkillgraphError) as caught:
            skillgraph.build_site(skillgraph.load_catalog(), *arguments, **options)
        return caught.value.code

    assert error_code(strict=True) == "strict"
    assert error_code("old") == "output_refused"
    write({"skillgraph.toml": 'site.templates = "theme"', "theme/base.html": "{% nonsense %}"})
    assert error_code() == "bad_template"
