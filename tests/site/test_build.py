import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillgraph import build_site, load_catalog
from skillgraph.resolve import scanner
from tests.site.reading import Page, contents, link_faults
from tests.support import DEMO, FIXTURES, skill

SITE = Path("build/site")


@pytest.fixture
def kit(write):
    return write(
        {
            "skills/plan/SKILL.md": skill("plan", "## Steps\nSee [the guide](references/guide.md#use)."),
            "skills/plan/references/guide.md": "# Guide\n## Use\nThen the `cook` skill.",
            "skills/cook/SKILL.md": skill("cook", "## Workflow Position\nTypically follows: `/plan` (first)"),
        }
    )


def test_the_demo_builds_strictly_with_no_dead_link_and_changes_no_source(cli):
    before = contents(DEMO)
    result = cli("site", "--root", DEMO, "--strict")
    assert (result.code, result.out.count("\n")) == (0, 1)
    assert link_faults(SITE) == []
    assert contents(DEMO) == before
    built = contents(SITE)
    assert not [name for name, content in built.items() if str(DEMO).encode() in content]
    assert {"llms.txt", "schemas/skills.graph.json", "flows/engineer-pipelines-release/flow.mmd"} <= set(
        built
    )
    assert json.loads(built["flows/engineer-pipelines-release/flow.json"])["kind"] == "skills.flow"
    assert "Failed at" in Page(SITE / "runs/marketing-runs-launch-post-2026-03-17/index.html").text
    assert (
        "slower than the previous run" in Page(SITE / "flows/marketing-pipelines-launch-post/index.html").text
    )


def test_faulty_flows_and_runs_never_stop_a_build(cli, write, project):
    for name in ("flows", "runs"):
        shutil.copytree(FIXTURES / name, project / "kits" / name)
    write({"kits/runs/cut/state.json": '{"pipeline_id": "x_1", "nodes": {"a": '})
    assert cli("site").code == 0
    assert link_faults(SITE) == []
    assert "runs/cut/state.json" in Page(SITE / "reports/findings.html").text
    assert not [name for name, content in contents(SITE).items() if b"KEEP-OUT-OF-THE-SITE" in content]


@pytest.mark.parametrize("flags", [(), ("--heuristic", "--kit", "marketing")])
def test_graph_json_has_the_bytes_of_the_graph_command(cli, flags):
    cli("site", "--root", DEMO, *flags)
    assert (SITE / "graph.json").read_bytes().decode() == cli("graph", "--json", "--root", DEMO, *flags).out
    assert (
        (SITE / "skills/engineer").exists()
        == (not flags)
        == (SITE / "flows/engineer-pipelines-release").exists()
    )
    assert link_faults(SITE) == []


def test_graph_json_has_those_bytes_however_many_faults_there_are(cli, write):
    body = "The `plan-{0}x` skill.\n## Workflow Position\nTypically follows: `plan-{0}y`"
    write({f"skills/plan-{n}/SKILL.md": skill(f"plan-{n}", body.format(n)) for n in range(110)})
    cli("site")
    assert (SITE / "graph.json").read_bytes().decode() == cli("graph", "--json").out


def test_a_skill_page_shows_its_neighbours_with_evidence(cli, kit):
    cli("site")
    page = Page(SITE / "skills/project/plan/index.html")
    assert "After it cook Evidence cook Typically follows: `/plan` (first) cook/SKILL.md:6" in page.text
    assert {
        "../../../skills/project/cook/index.html",
        "../../../skills/project/plan/references-guide.html#use",
    } <= set(page.values("a", "href"))
    assert '<a href="../../../skills/project/cook/index.html"><code>cook</code></a> skill' in (
        Page(SITE / "skills/project/plan/references-guide.html").html
    )


def test_awkward_names_get_their_own_pages(cli, write):
    names = ["index", "审查", "测试", "con", "a b", "a-b", "a#b", "..."]
    write({f"skills/{name}/SKILL.md": skill(json.dumps(name)) for name in names})
    write(
        {
            "skills/x/Plan/SKILL.md": skill("Plan"),
            "skills/y/plan/SKILL.md": skill("plan"),
            "skills/index/index.md": "# Notes",
        }
    )
    cli("site")
    pages = [
        name.casefold() for name in contents(SITE) if name.startswith("skills/") and name.endswith(".html")
    ]
    assert len(set(pages)) == len(names) + 3
    assert link_faults(SITE) == []


def test_no_navigation_lists_every_skill_and_a_large_map_opens_on_its_main_parts(cli, write):
    body = "## Workflow Position\nTypically follows: s{}, hub"
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}", body.format(n - 1 if n % 15 else n)) for n in range(150)})
    write({"skills/hub/SKILL.md": skill("hub")})
    cli("site")
    assert len(Page(SITE / "skills/project/s77/index.html").values("a", "href")) < 70
    assert 2 <= len(Page(SITE / "index.html").values("a", "data-box")) <= 30
    assert link_faults(SITE) == []


def test_the_config_shapes_the_site(cli, kit, write):
    config = """
        [site]
        title = "Our <skills>"
        description = "All we know."
        base_url = "https://example.org/kit"
        source_url = "https://example.org/blob/main"
        logo = "theme/logo.png"
        extra_css = ["theme/more.css"]
        templates = "theme/templates"
    """
    footer = '{% extends "default/base.html" %}{% block footer %}Ours, on {{ page.title }}{% endblock %}'
    write(
        {
            "skillgraph.toml": config,
            "theme/logo.png": b"png",
            "theme/more.css": "p{}",
            "theme/templates/base.html": footer,
        }
    )
    assert cli("site").code == 0
    home, page = Page(SITE / "index.html"), Page(SITE / "skills/project/plan/index.html")
    assert "Our <skills> All we know." in home.text and "Ours, on plan" in page.text
    assert "assets/extra-1.css" in home.values("link", "href") and "assets/logo.png" in home.values(
        "img", "src"
    )
    assert "https://example.org/blob/main/skills/cook/SKILL.md?plain=1#L6" in page.values("a", "href")
    for name in ("sitemap.xml", "llms.txt"):
        assert "https://example.org/kit/skills/project/plan/index.html" in (SITE / name).read_text()
    assert link_faults(SITE) == []


def test_stale_pages_go_and_the_users_own_files_stay(cli, kit, write):
    cli("site")
    write({"build/site/CNAME": "example.org"})
    shutil.rmtree("skills/plan")
    cli("site")
    assert not (SITE / "skills/project/plan").exists() and (SITE / "CNAME").exists()


def test_a_site_inside_the_root_is_not_read_as_a_source(cli, write):
    write(
        {
            "SKILL.md": skill("solo"),
            "pipeline.json": (DEMO / "marketing/pipelines/launch-post.json").read_bytes(),
        }
    )
    cli("site")
    first = contents(SITE)
    assert "(0 changed)" in cli("site").out and contents(SITE) == first


@pytest.mark.parametrize("output", ["mine", ".", "mine/notes.txt"])
def test_a_folder_that_is_not_ours_is_refused(cli, kit, write, output):
    write({"mine/notes.txt": "keep"})
    before = contents(kit)
    assert cli("site", "-o", output).code == 1
    assert contents(kit) == before


def test_a_marker_cannot_make_a_build_delete_other_files(cli, kit, write):
    write({"build/site/.skillgraph-site.json": {"format": 1, "files": ["../../skills/plan/SKILL.md"]}})
    assert cli("site").code == 0
    assert Path("skills/plan/SKILL.md").exists()


def test_a_root_with_nothing_is_an_error_that_says_where_it_looked(cli, project):
    result = cli("site", "--root", ".")
    assert result.code == 1 and str(project) in result.err and not SITE.exists()


def fail_on_call(monkeypatch, owner, name, number, error):
    real, calls = getattr(owner, name), iter(range(1000))

    def failing(*arguments, **options):
        if next(calls) == number:
            raise error
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize(
    ("owner", "name", "error", "code", "message"),
    [
        (os, "makedirs", OSError(errno.ENOSPC, "No space left on device"), 1, "No space left"),
        (os, "makedirs", KeyboardInterrupt(), 3, "Interrupted"),
        (Path, "replace", OSError(errno.EACCES, "Permission denied"), 1, "Permission denied"),
        (Path, "replace", KeyboardInterrupt(), 3, "Interrupted"),
    ],
)
def test_a_failed_build_leaves_the_last_good_site(
    cli, kit, write, monkeypatch, owner, name, error, code, message
):
    cli("site")
    good = contents("build")
    write({"skills/new/SKILL.md": skill("new")})
    fail_on_call(monkeypatch, owner, name, 7, error)
    result = cli("site")
    assert result.code == code and message in result.err
    assert contents("build") == good


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({"skills/a/SKILL.md": skill("a", "[x](gone.md)")}, ["--strict"], "skills/a/SKILL.md:5"),
        ({"skillgraph.toml": 'site.templates = "t"', "t/skill.html": "\n{% if %}"}, [], "skill.html:2"),
        ({"skillgraph.toml": 'site.templates = "t"', "t/skill.html": "\n{{ nope }}"}, [], "skill.html:2"),
        ({"skillgraph.toml": 'site.templates = "t"', "t/skil.html": ""}, [], "Did you mean 'skill.html'?"),
        ({"skillgraph.toml": 'site.logo = "gone.png"'}, [], "site.logo"),
    ],
)
def test_a_fault_that_stops_the_build_is_named(cli, kit, write, files, flags, message):
    cli("site")
    good = contents("build")
    write(files)
    result = cli("site", *flags)
    assert result.code == 1 and message in result.err
    assert contents("build") == good


def test_a_file_that_vanishes_during_the_build_is_reported_and_the_rest_is_built(kit):
    catalog = load_catalog()
    os.remove("skills/plan/references/guide.md")
    built = build_site(catalog)
    assert "file-unreadable" in [finding.code for finding in built.findings]
    assert "cannot be read" in Page(SITE / "skills/project/plan/references-guide.html").text


def test_an_edit_rebuilds_only_what_it_changes(kit, write):
    build_site(load_catalog())
    write({"skills/plan/references/guide.md": "# Guide\n## Use\nLast the `cook` skill."})
    assert build_site(load_catalog()).rebuilt == 1
    write({"skills/cook/SKILL.md": skill("cook", "## Workflow Position\nTypically follows: `/plan` (early)")})
    assert build_site(load_catalog()).rebuilt == 2  # Its own page, and the one that quotes its line.


@pytest.mark.parametrize("damage", ["cache", "page", "missing page"])
def test_damage_to_the_cache_or_the_site_is_mended(cli, kit, damage):
    cli("site")
    good = contents(SITE)
    if damage == "cache":
        for cache in Path(os.environ["SKILLGRAPH_CACHE_DIR"]).iterdir():
            cache.write_bytes(cache.read_bytes().replace(b"guide", b"wrong"))
    elif damage == "page":
        (SITE / "index.html").write_bytes(good["index.html"][:-200])
    else:
        (SITE / "index.html").unlink()
    cli("site")
    assert contents(SITE) == good


EDITS = [
    ("skills/plan/SKILL.md", skill("plan", "## Renamed\n![a](a.png) [b](../cook/SKILL.md#notes)")),
    ("skills/plan/SKILL.md", skill("Plan Well", "", "tags: [x]")),
    ("skills/plan/SKILL.md", None),
    ("skills/plan/a.png", b"one"),
    ("skills/plan/a.png", b"other"),
    ("skills/plan/references/guide.md", "# Guide with no headings"),
    ("skills/plan/references/guide.md", None),
    ("skills/cook/SKILL.md", skill("cook", "## Notes\nThe `taste` skill and the `chef` agent.")),
    ("skills/taste/SKILL.md", skill("taste", "## Workflow Position\nTypically follows: cook")),
    ("agents/chef.md", "---\nname: chef\nskills: cook\n---\n"),
    ("skillgraph.toml", '[site]\ntitle = "New"\nsource_url = "https://example.org"'),
]


@settings(
    max_examples=12, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.sampled_from(EDITS), min_size=1, max_size=4))
def test_a_rebuild_equals_a_cold_build(kit, write, tmp_path_factory, edits):
    for path, content in edits:
        if content is None:
            Path(path).unlink(missing_ok=True)
        else:
            write({path: content})
        build_site(load_catalog())
    cold = build_site(load_catalog(), tmp_path_factory.mktemp("cold")).output
    assert contents(SITE) == contents(cold)


@pytest.mark.slow
def test_spawned_workers_and_another_hash_seed_give_the_same_bytes(cli, monkeypatch):
    monkeypatch.setenv("SKILLGRAPH_JOBS", "1")
    cli("site", "--root", DEMO)
    # A second thread rules out forking, as macOS and Windows always do.
    code = f"""
import multiprocessing, threading, skillgraph
open('runs.txt', 'a').write(__name__ + ' ')
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    skillgraph.build_site(skillgraph.load_catalog({str(DEMO)!r}), "spawned")
"""
    Path("script.py").write_text(code)
    subprocess.run(
        [sys.executable, "script.py"],
        check=True,
        env=os.environ | {"SKILLGRAPH_JOBS": "2", "PYTHONHASHSEED": "7"},
    )
    assert contents("spawned") == contents(SITE)
    assert "__mp_main__" in Path("runs.txt").read_text()


def test_a_rebuild_parses_only_the_file_that_changed(write, monkeypatch):
    write({f"skills/{name}/SKILL.md": skill(name) for name in "abc"})
    write({"commands/go.md": skill("go", "@../notes/steps.md"), "notes/steps.md": "Use the `a` skill."})
    build_site(load_catalog())
    parsed, real_scan = [], scanner.scan
    monkeypatch.setattr(
        scanner,
        "scan",
        lambda file, *more, **named: parsed.append(file.document.path) or real_scan(file, *more, **named),
    )
    write({"skills/b/SKILL.md": skill("b", "New words.")})
    build_site(load_catalog())
    assert parsed == ["skills/b/SKILL.md"]


def test_the_site_counts_faults_as_check_does(cli, write):
    write(
        {f"skills/{name}/SKILL.md": skill(name, "[A](../../gone/a.md) [B](../../gone/b.md)") for name in "ab"}
    )
    assert "1 error in" in cli("check").out and "with 1 error (see" in cli("site").out
    assert "The checks found 1 error and" in Page(SITE / "index.html").text
