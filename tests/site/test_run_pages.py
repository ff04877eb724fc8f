"""Reports, charts, comparisons and the list of runs in a browser: on a desktop, on a phone and on paper."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.run_states import SLOW_RUNS, chain, node, state
from tests.site.reading import Page, link_faults
from tests.support import DEMO, skill

DEMO_RUNS = DEMO / "marketing/runs"
FAILED = DEMO_RUNS / "launch-post-2026-03-17.json"
WIDE = SLOW_RUNS / "wide/run0.json"
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# What lies within the margins of both A4 and Letter, in pixels.
PAPER = {"width": 703, "height": 965}
COUNTRIES = ["Germany", "France", "Japan", "Brazil", "Spain", "Italy", "Poland", "Korea", "Chile", "Kenya"]


def late_failure(length):
    failed = node(length * 5, None, f"s{length - 1}", status="failed", error="Disk full")
    return state(chain(length) | {"end": failed}, length * 5 + 9)


def long_names(length):
    name = "Translate the whole product catalogue for {}, part {} of the set"
    steps = enumerate(chain(length).items())
    return state(
        {key: step | {"name": name.format(COUNTRIES[n % 10], n // 10)} for n, (key, step) in steps}, 400
    )


@pytest.fixture
def opened(cli, write, visit):
    """The HTML file that a command makes of a path or a state."""

    def open_file(command, subject, **options):
        if isinstance(subject, dict):
            subject = write({"state.json": subject}) / "state.json"
        assert cli(command, subject, "-o", "page.html").code == 0
        return visit(Path("page.html").resolve().as_uri(), **options)

    return open_file


def on_paper(page):
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    return page


def is_within(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    sides = (("x", "width"), ("y", "height"))
    return all(b[at] - 1 <= a[at] and a[at] + a[size] <= b[at] + b[size] + 1 for at, size in sides)


def text_size(text):
    return text.evaluate("text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a")


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("run", [WIDE, late_failure(19)], ids=["wide", "chain"])
def test_a_diagram_opens_on_the_failure(opened, run, screen):
    page = opened("report", run, **screen)
    failed = page.locator(".viewer-stage .box.red")
    assert is_within(failed, page.locator(".viewer-stage"))
    assert text_size(failed.locator("text").first) >= 10


def test_a_diagram_with_no_failure_opens_on_the_start_and_pans_and_zooms(opened):
    page = opened("report", state(chain(20), 100), **PHONE)
    stage, boxes = page.locator(".viewer-stage"), page.locator(".viewer-stage .box")
    assert is_within(boxes.first, stage) and not is_within(boxes.last, stage)
    assert stage.evaluate("stage => getComputedStyle(stage).touchAction") == "pan-y"
    stage.press("ArrowDown")
    assert not is_within(boxes.first, stage)
    page.get_by_role("button", name="Fit").click()
    assert is_within(boxes.first, stage) and is_within(boxes.last, stage)
    before = text_size(boxes.first.locator("text").first)
    page.get_by_role("button", name="Zoom in").click()
    assert text_size(boxes.first.locator("text").first) > before


def test_a_report_in_the_site_has_the_error_on_a_phones_first_screen_and_opens_on_it(visit, write):
    write({"state.json": late_failure(19), "skillgraph.toml": "[site]\ninclude_errors = true"})
    page = visit((build_site(load_catalog(".")).output / "runs/state/index.html").as_uri(), **PHONE)
    expect(page.get_by_text("Disk full").first).to_be_in_viewport(ratio=1)
    assert is_within(page.locator(".viewer-stage .box.red"), page.locator(".viewer-stage"))


@pytest.mark.parametrize("width", [340, 390, 620, 1280])
def test_a_long_charts_names_stay_distinct_and_whole(opened, width):
    page = opened("gantt", long_names(50), viewport={"width": width, "height": 720})
    names = page.locator(".gantt-names .name:visible")
    assert len(set(names.all_text_contents())) == 50
    is_cut = "name => name.getBoundingClientRect().right > name.closest('svg').getBoundingClientRect().right"
    assert not names.evaluate_all(f"names => names.some({is_cut})")


@pytest.mark.parametrize(
    ("command", "subject"),
    [("report", FAILED), ("report", WIDE), ("compare", DEMO_RUNS), ("gantt", long_names(60))],
    ids=["failed", "wide", "comparison", "chart"],
)
def test_paper_holds_all_that_the_screen_shows_in_light_colours(opened, command, subject):
    page = opened(command, subject, color_scheme="dark", **DESKTOP)
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    texts = "th:visible, td:visible, svg .name:visible, svg .word:visible, .tick:visible, .box text:visible"
    on_screen = page.locator(texts).all_text_contents()
    assert on_paper(page).locator(texts).all_text_contents() == on_screen
    cut_off = """parts => parts.filter(part => part.getBoundingClientRect().right > innerWidth + 1
        || (getComputedStyle(part).overflowY != 'visible' && part.scrollHeight > part.clientHeight + 1))"""
    assert page.locator("main :is(div, table, pre, figure, .box):visible").evaluate_all(cut_off) == []
    inks = "parts => parts.map(part => getComputedStyle(part)[part instanceof SVGElement ? 'fill' : 'color'])"
    for ink in set(page.locator("h1, td, .name, .box text").evaluate_all(inks)):
        assert max(map(int, re.findall(r"\d+", ink))) < 128


@pytest.mark.parametrize("steps", [40, 60])
def test_each_printed_part_of_a_chart_fits_a_page_with_its_axis(opened, steps):
    sections = on_paper(opened("gantt", long_names(steps))).locator(".gantt-section").all()
    assert sections
    for section in sections:
        assert section.evaluate("section => getComputedStyle(section).breakInside") == "avoid"
        assert section.bounding_box()["height"] < PAPER["height"] - 60
        assert section.locator(".tick:visible").count() > 1


def test_folded_and_long_errors_are_printed(opened):
    nodes = {f"s{n}": node(0, status="failed", error="line\n" * 40 + f"error {n}") for n in range(8)}
    page = opened("report", state(nodes))
    last = page.locator(".run-problem pre").last
    assert not last.evaluate("error => error.checkVisibility()")
    on_paper(page)
    assert last.evaluate("error => error.checkVisibility() && error.scrollHeight <= error.clientHeight")


@pytest.mark.parametrize(("run", "steps"), [(WIDE, 10), (late_failure(49), 50)], ids=["wide", "chain"])
def test_every_step_of_a_large_diagram_is_printed_whole_and_can_be_read(opened, run, steps):
    page = on_paper(opened("report", run, **PHONE))
    # Where the whole is too small to read, its pieces follow it.
    pictures = page.locator(".viewer-pieces svg:visible").all() or page.locator(".viewer svg:visible").all()
    boxes = [(box, picture) for picture in pictures for box in picture.locator(".box").all()]
    assert len(boxes) == steps and all(is_within(box, picture) for box, picture in boxes)
    assert all(picture.bounding_box()["height"] < PAPER["height"] - 60 for picture in pictures)
    assert text_size(page.locator(".viewer .box.red:visible text").last) >= 8


@pytest.fixture
def site(write):
    def priced(cost):
        return {"a": node(0, 1, cost_data={"cost_rmb": cost})}

    write(
        {
            "runs/quick.json": state(priced(10), 9, 0, "Quick"),
            "runs/slow.json": state(priced(2), 600, 100, "Slow"),
            "runs/midway.json": state({"a": node(200)}, 5, 200, "Twice"),
            "runs/done.json": state({"a": node(200, status="failed")}, 70, 200, "Twice"),
            "runs/cut.json": '{"pipeline_id": "Job_1", "nodes": {"a',
        }
    )
    return build_site(load_catalog(".")).output


def test_two_saves_of_one_run_are_told_apart(site):
    text = Page(site / "runs/index.html").text
    assert "runs/midway.json, an earlier save" in text and "runs/done.json, an" not in text
    assert "Twice, 2026-03-02 09:03:20 (runs/done.json)" in text
    assert "This is an earlier save" in Page(site / "runs/runs-midway/index.html").text
    assert "This is an earlier save" not in Page(site / "runs/runs-done/index.html").text
    assert link_faults(site) == []


def test_a_cut_off_state_is_in_the_list_even_alone(write):
    write({"state.json": '{"pipeline_id": "Job_1", "nodes": {"a', "skills/a/SKILL.md": skill("a")})
    text = Page(build_site(load_catalog(".")).output / "runs/index.html").text
    assert re.search(r"state\.json:1 .*JSON.* unreadable", text)


def test_the_list_of_runs_sorts_and_filters(visit, site):
    page = visit((site / "runs/index.html").as_uri())
    table = page.locator("[data-table-tools]")

    def expect_files(*names):
        expect(table.locator("tbody th")).to_have_text([re.compile(f"runs/{name}.json") for name in names])

    table.get_by_role("button", name="Time").click()
    expect_files("slow", "done", "quick", "midway", "cut")
    table.get_by_role("button", name="Time").click()
    expect_files("midway", "quick", "done", "slow", "cut")
    table.get_by_role("button", name="Cost").click()
    page.get_by_label("Outcome").select_option("succeeded")
    expect_files("quick", "slow")
    page.reload()
    expect_files("quick", "slow")
    page.get_by_label("Filter the table").fill("SLOW")
    expect_files("slow")
    page.get_by_label("Filter the table").fill("nothing")
    expect(page.locator(".table-tools")).to_contain_text("Nothing matches.")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLGRAPH_CACHE_DIR", str(folder / "cache"))
        return build_site(load_catalog(DEMO), folder / "site").output


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_no_table_of_a_run_or_of_usage_is_cut_off(visit, demo, screen):
    for address in (
        "runs",
        "runs/marketing-runs-launch-post-2026-03-31",
        "flows/marketing-pipelines-launch-post",
        "usage",
    ):
        tables = visit((demo / address / "index.html").as_uri(), **screen).locator(".run-table").all()
        assert tables and not any(each.evaluate("t => t.scrollWidth > t.clientWidth") for each in tables), (
            address
        )


def test_the_list_and_the_newest_report_give_the_comparison(demo):
    def has_it(address):
        text = (demo / address / "index.html").read_text(encoding="utf-8")
        return "50.2% slower" in text and 'launch-post/index.html#page.runs"' in text

    assert has_it("runs") and has_it("runs/marketing-runs-launch-post-2026-03-31")
    assert not has_it("runs/marketing-runs-launch-post-2026-03-24")
