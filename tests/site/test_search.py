import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import contents
from tests.site.test_browser import PHONE, serious_violations
from tests.support import skill


def described(name, description, body="", more=""):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n{body}"


FILES = {
    "skills/root-cause/SKILL.md": described(
        "root-cause", "For debugging any failure.", "See [more](waits.md)."
    ),
    "skills/root-cause/waits.md": "# Waiting\n\n## Timing\n\nOther words.\n\nFlaky tests guess at timing.",
    **{f"skills/root-cause/bisect-{n}.md": "# Bisect\n\nBisect, bisect and bisect." for n in range(5)},
    "skills/test-first/SKILL.md": described("test-first", "Begin with a red bar.", "Write it. Run it."),
    "skills/coverage/SKILL.md": described("coverage", "Test the tests.", "## Test\n" + "test " * 50),
    "skills/pdf/SKILL.md": described(
        "pdf", "Fill forms.", "Uses C++ and <b>&lt;img src=x&gt;</b> libraries."
    ),
    "skills/legal/SKILL.md": described("legal", "用于合同审查和测试", "## 步骤\n\n先检查违约责任条款。"),
    "skills/fields/SKILL.md": described(
        "fields",
        "Plain.",
        "# Grand Almanac\n\nCafé Überblick. 코드 검토를 합니다.",
        "title: Walrus\nwhen_to_use: After an eclipse\ncategory: gardening\ntags: [quince]\n",
    ),
    "skills/survey/SKILL.md": described("survey", "An analysis of tides.", "", "when_to_use: Tides turn\n"),
    "skills/tune/SKILL.md": described("tune", "Optimize the horizon."),
    "agents/scribe.md": described("scribe", "Takes notes.", "It files the minutes in a ledger."),
    # Enough pages for several groups and shards.
    **{f"skills/pad/{n}.md": f"Padding item{n}." for n in range(320)},
    "skills/pad/SKILL.md": skill("pad"),
}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    top = tmp_path_factory.mktemp("search")
    for path, text in FILES.items():
        (top / "kit" / path).parent.mkdir(parents=True, exist_ok=True)
        (top / "kit" / path).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLGRAPH_CACHE_DIR", str(top / "cache"))
        return (build_site(load_catalog(top / "kit"), top / "site").output / "reports/index.html").as_uri()


def ask(page, query):
    """The titles of the results."""
    page.keyboard.press("Control+k")
    page.locator(".search input").fill(query)
    expect(page.locator(".search-results[aria-busy]")).to_have_count(0)
    return page.locator(".search-results strong").all_text_contents()


def test_the_right_part_is_first(visit, site):
    page = visit(site)
    expected = {
        "root-cause": ["debug a flaky test", "flaky", "debugged failures", "Root_Cause", "rootcause", "ro"],
        "test-first": ["test", "testing"],
        "pdf": ["pdf?", "how do I fill in a form, xyzzy", "c++", "library"],
        "legal": ["合同，审查", "违约", "款", "帮我审查合同"],
        "fields": ["walrus", "eclipse", "gardening", "quince", "almanac", "cafe uberblick", "검토", "alman"],
        "survey": ["analyze", "analysed", "analyzing"],
        "tune": ["optimisation", "optimizer", "horizons"],
        "scribe": ["ledgers"],
        "7.md": ["7.md"],
    }
    for name, queries in expected.items():
        assert {query: ask(page, query)[:1] for query in queries} == {query: [name] for query in queries}
    assert ask(page, "xyzzy") == ask(page, "?!") == []


def test_a_part_is_above_its_files_which_do_not_crowd_the_list(visit, site):
    assert ask(visit(site), "bisect") == ["root-cause", "Bisect", "Bisect", "Bisect"]


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}])
def test_a_result_shows_its_passage_and_leads_to_it(visit, site, options):
    page = visit(site, **options)
    ask(page, "违约责任")
    expect(page.locator(".search-results mark")).to_have_text(["违约责任"])
    ask(page, "img src")
    expect(page.locator(".search-results p")).to_contain_text("<img src=x>")
    ask(page, "guessing flaky")
    result = page.get_by_role("option").filter(has_text="Waiting")
    expect(result.locator("p")).to_have_text("§ Timing Flaky tests guess at timing.")
    expect(result.locator("mark")).to_have_text(["Flaky", "guess"])
    assert serious_violations(page) == []
    result.click()
    expect(page).to_have_url(re.compile("waits.html#timing$"))


def test_the_description_is_the_passage_unless_another_shows_more_of_the_query(visit, site):
    page = visit(site)
    for query, passage in (("tides", "An analysis of tides."), ("tides turn", "Tides turn")):
        ask(page, query)
        expect(page.locator(".search-results p").first).to_have_text(passage)


def test_enter_opens_the_result_of_the_whole_query(visit, site):
    page = visit(site)
    page.keyboard.type("/walrus\n")
    expect(page).to_have_url(re.compile("/fields/index.html$"))


def test_a_rebuild_rewrites_one_group_and_equals_a_cold_build(write):
    write(FILES)
    build_site(load_catalog(), "../warm")
    stamps = {file: file.stat().st_mtime_ns for file in Path("../warm/assets/search").rglob("*.js")}
    write({"skills/pad/3.md": "Another word."})
    build_site(load_catalog(), "../warm")
    rewritten = {file.parent for file, stamp in stamps.items() if file.stat().st_mtime_ns != stamp}
    assert len(rewritten) == 1 < len({file.parent for file in stamps})

    Path("skills/pad/4.md").unlink()
    Path("../warm/skills/project/pdf/index.search.js").write_text("damaged")
    build_site(load_catalog(), "../warm")
    build_site(load_catalog(), "../cold")
    assert contents("../warm") == contents("../cold")
