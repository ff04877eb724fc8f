import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.support import DEMO, skill

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
PAGES = [
    "index.html",
    "kits/index.html",
    "kits/engineer/index.html",
    "skills/engineer/ak-cook/index.html",
    "skills/engineer/ak-cook/references-commits.html",
    "skills/marketing/ak-publish/index.html",
    "agents/engineer/planner/index.html",
    "kits/helpdesk/index.html",
    "commands/helpdesk/answer/index.html",
    "flows/index.html",
    "flows/marketing-pipelines-launch-post/index.html",
    "runs/index.html",
    "runs/marketing-runs-launch-post-2026-03-17/index.html",
    "reports/index.html",
    "reports/findings.html",
]


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    top = tmp_path_factory.mktemp("served")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLGRAPH_CACHE_DIR", str(top / "cache"))
        return build_site(load_catalog(DEMO), top / "some" / "kit").output


@pytest.fixture(scope="module", params=["disk", "sub-path"])
def site(request, folder):
    if request.param == "disk":
        yield folder.as_uri() + "/"
        return
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some/kit/"
        server.shutdown()


def with_map(page):
    page.wait_for_selector(".map.ready")
    return page


def box(page, name):
    return page.locator(f'.map-stage .box[aria-label="{name}"]').first


def jump(page, name):
    page.get_by_label("Find on the map").fill(name)
    page.keyboard.press("Enter")


def serious_violations(page):
    # Preloading would have axe itself fetch the stylesheet, which a page from disk may not do.
    violations = (
        Axe().run(page, options={"preload": False, "resultTypes": ["violations"]}).response["violations"]
    )
    return [
        (each["id"], each["nodes"][0]["html"])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]


def test_search(visit, site):
    page = visit(site + "skills/engineer/ak-cook/index.html")
    assert page.locator("script[src*=search-index]").count() == 0
    page.keyboard.press("/")
    first = page.locator(".search-results a").first
    for query, expected in [
        ("REVIEW", "ak:code-review"),
        ("代码审", "ak:code-review"),
        ("ban dia hoa", "ak:localize"),
        ("tdd", "ak:cook"),
        ("launch post", "Launch post"),
        ("verdicts", "§ Verdicts"),
    ]:
        page.locator(".search input").fill(query)
        expect(first).to_contain_text(expected)
    assert serious_violations(page) == []
    page.keyboard.press("Enter")
    expect(page).to_have_url(site + "skills/engineer/ak-code-review/index.html#verdicts")
    page.wait_for_load_state()
    page.keyboard.press("Control+k")
    page.keyboard.type("zzzz")
    expect(page.locator(".search-status")).to_contain_text("Nothing matches")


def test_choosing_on_the_map(visit, site):
    page = with_map(visit(site + "index.html"))
    panel = page.locator(".map-panel")
    expect(page.locator(".map-rest")).to_contain_text("ak:journal")
    assert box(page, "ak:journal").count() == 0

    box(page, "ak:cook").click()
    expect(panel).to_contain_text("Carry out a plan")
    lit = page.locator(".box.lit").evaluate_all("all => all.map(box => box.ariaLabel)")
    assert sorted(lit) == ["ak:cook", "ak:plan", "ak:test"]
    with_map(page.reload() and page)
    expect(page.locator(".box.chosen")).to_have_attribute("aria-label", "ak:cook")

    cook, test = box(page, "ak:cook").bounding_box(), box(page, "ak:test").bounding_box()
    middle = [
        (cook[at] + cook[size] / 2 + test[at] + test[size] / 2) / 2
        for at, size in (("x", "width"), ("y", "height"))
    ]
    page.mouse.click(*middle)
    expect(panel).to_contain_text("precedes: [ak-test]engineer/skills/ak-cook/SKILL.md:9")

    jump(page, "publish")
    panel.get_by_role("link", name="Open its page").click()
    expect(page).to_have_url(site + "skills/marketing/ak-publish/index.html")


def test_filtering_the_map(visit, site):
    page = with_map(visit(site + "index.html"))
    arrows = ".map-stage .arrow:not(.filtered)"
    expect(page.locator(arrows + ".dotted")).to_have_count(0)
    page.get_by_role("switch", name="Read from prose").check()
    expect(page.locator(arrows + ".dotted")).not_to_have_count(0)
    page.locator(".map-kit").select_option(label="marketing")
    expect(box(page, "ak:cook")).to_have_count(0)
    page.locator(".map-filters summary").click()
    page.get_by_label("Stated in the text").uncheck()
    expect(page.locator(arrows + ":not(.dotted)")).to_have_count(3)

    shared = with_map(visit(page.url))
    expect(shared.locator(arrows + ".thick")).to_have_count(3)
    expect(shared.get_by_role("switch", name="Read from prose")).to_be_checked()
    page.go_back()
    expect(box(page, "ak:cook")).to_have_count(1)


def test_moving_the_map_by_mouse_and_keyboard(visit, site):
    page = with_map(visit(site + "index.html"))
    cook = box(page, "ak:cook")
    cook.scroll_into_view_if_needed()
    start = cook.bounding_box()
    page.mouse.move(start["x"] + 5, start["y"] + 5)
    page.mouse.down()
    page.mouse.move(start["x"] + 105, start["y"] + 5, steps=4)
    page.mouse.up()
    assert cook.bounding_box()["x"] == pytest.approx(start["x"] + 100, abs=1)
    expect(page.locator(".box.chosen")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    assert cook.bounding_box()["x"] == pytest.approx(start["x"] + 40, abs=1)
    page.keyboard.press("+")
    page.mouse.wheel(0, -100)
    page.wait_for_function(
        "w => document.querySelector('[aria-label=\"ak:cook\"]').getBoundingClientRect().width > w",
        arg=start["width"] * 1.4,
    )
    expect(page).to_have_url(re.compile("#centre="))
    page.get_by_role("button", name="Fit").click()
    fitted = cook.bounding_box()
    assert (fitted["x"], fitted["width"]) == pytest.approx((start["x"], start["width"]), abs=2)


def test_a_phone(visit, site):
    page = with_map(visit(site + "index.html", **PHONE))
    page.locator(".map-stage").evaluate("stage => stage.scrollIntoView()")
    cook, stage = box(page, "ak:cook"), page.locator(".map-stage").bounding_box()
    width = cook.bounding_box()["width"]
    touch = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 40), ("touchMove", 60), ("touchEnd", None)):
        fingers = [{"x": 180 + side * apart, "y": stage["y"] + 150} for side in (-1, 1) if apart]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function(
        "w => document.querySelector('[aria-label=\"ak:cook\"]').getBoundingClientRect().width > w",
        arg=width * 1.5,
    )

    expect(page.locator(".sidebar")).to_be_hidden()
    page.get_by_role("button", name="Menu").tap()
    page.locator(".sidebar").get_by_role("link", name="Reports").tap()
    expect(page.locator("h1")).to_have_text("Reports")
    for name in PAGES:
        page.goto(site + name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name


def test_the_theme_follows_the_system_until_it_is_switched(visit, site):
    page = visit(site + "skills/engineer/ak-cook/index.html", color_scheme="dark")

    def expect_theme(background, box_fill):
        expect(page.locator("body")).to_have_css("background-color", background)
        expect(page.locator("a.box .shape").first).to_have_css("fill", box_fill)

    expect_theme("rgb(18, 20, 26)", "rgb(29, 33, 43)")
    page.locator("[data-theme-switch]").click()
    expect_theme("rgb(255, 255, 255)", "rgb(255, 255, 255)")
    page.locator("a.box").first.click()
    expect(page.locator("h1")).to_have_text("ak:plan")
    expect_theme("rgb(255, 255, 255)", "rgb(255, 255, 255)")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_page_has_a_serious_accessibility_fault(visit, folder, scheme):
    page = visit((folder / PAGES[0]).as_uri(), color_scheme=scheme)
    for name in PAGES:
        page.goto((folder / name).as_uri())
        assert serious_violations(page) == [], name


def test_everything_can_be_read_without_scripts(visit, folder):
    page = visit((folder / "index.html").as_uri(), java_script_enabled=False, **PHONE)
    expect(page.locator(".sidebar")).to_be_visible()
    expect(page.locator(".map-tools")).to_be_hidden()
    box(page, "ak:cook").click()
    expect(page.locator("article")).to_contain_text("Take the next unticked step")


def test_the_catalogue_filters_and_sorts(visit, folder):
    page = visit((folder / "kits/engineer/index.html").as_uri())
    names = page.locator(".catalogue-list a")
    page.get_by_label("Category").select_option("development")
    page.get_by_label("Order", exact=True).select_option("tokens")
    expect(names).to_have_text(["ak:cook", "ak:scout", "ak:fix"])
    page.get_by_label("Filter the catalogue").fill("CODEBASE")
    expect(names).to_have_text(["ak:scout"])
    page.get_by_label("Filter the catalogue").fill("")
    page.get_by_label("Tag").select_option("faults")
    expect(names).to_have_text(["ak:fix"])


def test_code_is_copied(visit, folder):
    page = visit(
        (folder / "skills/engineer/ak-cook/index.html").as_uri(),
        permissions=["clipboard-read", "clipboard-write"],
    )
    page.locator(".invoke .copy").first.click()
    expect(page.locator(".invoke .copy").first).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "/ak:cook"


def test_going_back_undoes_a_choice_on_the_map(visit, site):
    page = with_map(visit(site + "index.html"))
    box(page, "ak:cook").click()
    page.locator(".map-panel").get_by_role("button", name="ak:test", exact=True).click()
    expect(page.locator(".box.chosen")).to_have_attribute("aria-label", "ak:test")
    expect(page.locator(".map-panel")).to_be_focused()
    page.go_back()
    expect(page.locator(".box.chosen")).to_have_attribute("aria-label", "ak:cook")
    page.go_back()
    expect(page.locator(".box.chosen")).to_have_count(0)


@pytest.mark.parametrize("screen", [PHONE, {"viewport": {"width": 1280, "height": 720}}])
def test_a_jump_shows_the_skill_and_its_description(visit, folder, screen):
    page = with_map(visit((folder / "index.html").as_uri(), **screen))
    jump(page, "/ak-analytics")
    expect(page.locator(".box.chosen")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".map-panel .name")).to_be_in_viewport()
    page.locator(".box.chosen").click(trial=True)


def test_the_map_fills_the_window_until_escape(visit, folder):
    page = with_map(visit((folder / "index.html").as_uri()))
    stage = page.locator(".map-stage")
    before = stage.bounding_box()["width"]
    page.get_by_role("button", name="Fill the window").click()
    assert stage.bounding_box()["width"] > before + 200
    page.keyboard.press("Escape")
    assert stage.bounding_box()["width"] == before


def test_search_finds_a_name_however_it_is_joined_and_a_file_by_its_path(visit, folder):
    page = visit((folder / "index.html").as_uri())
    page.keyboard.press("/")
    for query, address in [("ak-code_review", "ak-code-review/index"), ("commits.md", "references-commits")]:
        page.locator(".search input").fill(query)
        expect(page.locator(".search-results a").first).to_have_attribute("href", re.compile(address))


def test_a_phone_has_a_table_of_contents(visit, folder):
    page = visit((folder / "skills/engineer/ak-cook/index.html").as_uri(), **PHONE)
    page.locator("summary", has_text="On this page").tap()
    page.get_by_role("link", name="When to stop").tap()
    expect(page.locator("#when-to-stop")).to_be_in_viewport()


def test_a_tag_leads_to_the_catalogue_whose_filters_are_in_the_address(visit, site):
    page = visit(site + "skills/engineer/ak-fix/index.html")
    page.get_by_role("link", name="development").click()
    names = page.locator(".catalogue-list a")
    expect(names).to_have_text(["ak:cook", "ak:fix", "ak:scout"])
    page.get_by_label("Filter the catalogue").fill("codebase")
    expect(page).to_have_url(re.compile("text=codebase"))
    expect(visit(page.url).locator(".catalogue-list a")).to_have_text(["ak:scout"])


def test_a_wide_diagram_can_be_shrunk_to_fit(visit, write):
    fan = " ".join(f"start -> step_{number};" for number in range(20))
    write({"skills/a/SKILL.md": skill("a", f"```dot\ndigraph {{ {fan} }}\n```")})
    page = visit((build_site(load_catalog()).output / "skills/project/a/index.html").as_uri())
    page.get_by_role("button", name="Show all of it").click()
    assert page.locator(".diagram").evaluate("part => part.scrollWidth === part.clientWidth")
