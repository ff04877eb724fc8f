"""A repository's own templates: what they can reach, and that an edit shows at once."""

import os
from pathlib import Path

import pytest

from skillgraph import build_site, load_catalog
from tests.support import DEMO, FIXTURES, skill


@pytest.fixture(autouse=True)
def themed(write):
    write({"skills/a/SKILL.md": skill("a"), "skillgraph.toml": 'site.templates = "."'})


def footer(text):
    return f'{{% extends "default/base.html" %}}\n{{% block footer %}}{text}{{% endblock %}}'


@pytest.mark.parametrize(
    "text",
    [
        "{{ cycler.__init__.__globals__.os.environ.SECRET }}",
        "{{ (cycler | attr('__init__')).__globals__.os.environ.SECRET }}",
        "{{ '{0.__init__.__globals__[os].environ[SECRET]}'.format(cycler) }}",
        "{{ site.templates.joinpath('token.txt').read_text() }}",
        *(f"{{% include '{name}' %}}" for name in (".env", ".git/config", ".private/a.html", "token.txt")),
        "{% include '../away.html' %}",
    ],
)
def test_a_template_runs_no_python_and_reads_nothing_private(cli, write, monkeypatch, text):
    monkeypatch.setenv("SECRET", "CANARY")
    write(dict.fromkeys((".env", ".git/config", ".private/a.html", "token.txt", "../away.html"), "CANARY"))
    write({"base.html": footer(text)})
    result = cli("site")
    assert result.code == 1 and "base.html:2" in result.err
    assert "CANARY" not in result.err and not Path("build/site/index.html").exists()


def test_a_runs_template_is_in_the_sandbox_too(cli, write):
    write({"state.json": (FIXTURES / "runs/evaluate/state.json").read_bytes()})
    write({"run/report.html": "{% macro report(a) %}{{ cycler.__init__.__globals__ }}{% endmacro %}"})
    result = cli("site")
    assert result.code == 1 and "report.html:1" in result.err


def test_our_own_templates_give_the_same_pages_in_the_sandbox(cli, write):
    write({"skillgraph.toml": 'site.templates = "empty"', "empty/notes.txt": ""})
    assert cli("site", "--root", DEMO, "-o", "boxed").code == 0
    write({"skillgraph.toml": ""})
    assert cli("site", "--root", DEMO, "-o", "plain").code == 0
    pages = [page.relative_to("plain") for page in Path("plain").rglob("*.html")]
    assert pages and all(
        Path("boxed", page).read_bytes() == Path("plain", page).read_bytes() for page in pages
    )


def test_each_build_in_one_process_has_the_templates_as_they_are_now(write):
    def home():
        build_site(load_catalog("."), "../site")
        return Path("../site/index.html").read_text(encoding="utf-8")

    assert "(one)" not in home()
    write({"base.html": footer("{% include 'parts/note.svg' %}"), "parts/note.svg": "(one)"})
    assert "(one)" in home()
    before = os.stat("parts/note.svg")
    write({"parts/note.svg": "(two)"})
    os.utime("parts/note.svg", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "(two)" in home()
    assert build_site(load_catalog("."), "../site").rebuilt == 0
    Path("base.html").unlink()
    assert "(two)" not in home()


ENDLESS = [
    "{% set seen = [1] %}{% for each in seen %}{{ seen.append(each) or '' }}{% endfor %}",
    "{% set many = range(99999) %}{% for a in many %}{% for b in many %}{% endfor %}{% endfor %}",
    "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(60) }}",
    "{{ [top] | slice(10 ** 15) | select('none') | list }}",
    "{{ 9 ** (9 ** 99) }}",
]


@pytest.mark.parametrize("text", ENDLESS)
@pytest.mark.slow
def test_a_template_that_never_ends_is_stopped_and_named(cli, write, monkeypatch, text):
    monkeypatch.setattr("skillgraph.output.templates._MOST_SECONDS", 1)
    write({"base.html": footer(text)})
    result = cli("site")
    assert result.code == 1 and "base.html:2: The template " in result.err
