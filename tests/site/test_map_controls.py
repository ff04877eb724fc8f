"""Using the map and the catalogue: by keyboard, on a phone, from a shared link, and when a script fails."""

import shutil

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.test_browser import box, jump, serious_violations, with_map
from tests.support import DEMO, skill

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}


@pytest.fixture(scope="module")
def demo(browser, tmp_path_factory):
    top = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKILLGRAPH_CACHE_DIR", str(top / "cache"))
        return build_site(load_catalog(DEMO), top / "site").output


@pytest.fixture
def home(demo):
    return (demo / "index.html").as_uri()


def expect_choice_in_view(page, name):
    chosen = page.locator(".box.chosen")
    expect(chosen).to_have_attribute("aria-label", name)
    expect(chosen).to_be_in_viewport(ratio=0.99)
    assert chosen.evaluate(
        "box => { const r = box.getBoundingClientRect();"
        " return box.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)) }"
    )


def test_the_demo_opens_whole_with_labels_of_12_px(visit, home):
    page = with_map(visit(home, **LAPTOP))
    assert page.locator(".map-stage svg").evaluate("svg => svg.getScreenCTM().a") * 13 >= 12
    stage, picture = (page.locator(each).bounding_box() for each in (".map-stage", ".map-stage svg"))
    assert picture["width"] <= stage["width"] and picture["height"] <= stage["height"]


def test_the_keyboard_reaches_an_arrows_sentences_and_comes_back(visit, home):
    page = with_map(visit(home))
    box(page, "ak:cook").focus()
    page.keyboard.press("Enter")
    expect(page.locator(".map-panel")).to_be_focused()
    for _ in range(5):
        page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Why ak:plan")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".map-panel")).to_contain_text("follows: [ak-plan]")
    page.keyboard.press("Escape")
    expect(page.locator(".map-side")).to_be_hidden()
    expect(box(page, "ak:cook")).to_be_focused()


def test_tab_stays_in_the_full_window_map(visit, home):
    page = with_map(visit(home))
    page.get_by_role("button", name="Fill the window").click()
    for _ in range(45):
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.matches('body, .map *')")
    page.get_by_role("button", name="Fill the window").click()
    page.locator(".sidebar").get_by_role("link", name="Reports").click()
    expect(page.locator("h1")).to_have_text("Reports")


def test_a_link_made_after_zooming_shows_its_skill_on_a_phone(visit, home):
    page = with_map(visit(home, **LAPTOP))
    box(page, "ak:publish").click()
    page.get_by_role("button", name="Zoom in").click()
    page.wait_for_function("location.hash.includes('centre=')")
    expect_choice_in_view(with_map(visit(page.url, **PHONE)), "ak:publish")


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("skill=engineer/ak-cook&at=-900,-900,1.25", "ak:cook"),
        ("view=kit-engineer.7&hide=typically_follows&skill=marketing/ak-publish", "ak:publish"),
        ("view=kit-marketing&prose=1&skill=marketing/ak-seo", "ak:seo"),
        ("view=nowhere&show=constructor&centre=x,1e99&skill=engineer/ak-fix", "ak:fix"),
    ],
)
def test_a_released_or_mistyped_link_shows_its_skill(visit, home, address, name):
    expect_choice_in_view(with_map(visit(f"{home}#{address}", **LAPTOP)), name)


def test_a_filter_changes_the_arrow_and_leaves_all_the_other_evidence(visit, home):
    page = with_map(visit(home + "#from=engineer/ak-cook&to=engineer/ak-test"))
    expect(page.locator(".arrow.lit.thick")).to_have_count(1)
    expect(page.locator(".map-panel .place")).to_have_count(3)
    page.locator(".map-filters summary").click()
    page.get_by_label("Set in frontmatter").uncheck()
    expect(page.locator(".arrow.lit.solid:not(.thick)")).to_have_count(1)
    expect(page.locator(".map-panel q")).to_contain_text(["Typically precedes", "Typically follows"])
    expect(page.locator(".map-panel .badge")).to_have_text(["Stated in the text"] * 2)


def test_a_double_click_opens_the_page_even_if_the_picture_moves(visit, home):
    page = with_map(visit(home, **LAPTOP))
    box(page, "ak:audience").dblclick(delay=80)
    expect(page.locator("h1")).to_have_text("ak:audience")


def test_a_swipe_up_scrolls_the_page_and_a_swipe_across_pans(visit, home):
    page = with_map(visit(home, **PHONE))
    page.evaluate("document.querySelector('.map-stage').scrollIntoView()")
    touch = page.context.new_cdp_session(page)

    def swipe(dx, dy):
        for step in range(7):
            finger = {"x": 250 + dx * step, "y": 400 + dy * step}
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    picture, start = page.locator(".map-stage svg"), page.evaluate("scrollY")
    opening = picture.get_attribute("style")
    swipe(-20, 0)
    expect(picture).not_to_have_attribute("style", opening)
    panned = picture.get_attribute("style")
    swipe(0, -25)
    page.wait_for_function("start => scrollY > start + 80", arg=start)
    assert picture.get_attribute("style") == panned


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_the_neighbours_and_every_answer_are_in_view(visit, home, scheme):
    page = with_map(visit(home, color_scheme=scheme, **PHONE))
    panel = page.locator(".map-panel")
    box(page, "ak:cook").tap()
    expect_choice_in_view(page, "ak:cook")
    for name in ("ak:plan", "ak:test"):
        expect(panel.get_by_role("button", name=name, exact=True).first).to_be_in_viewport()
    assert serious_violations(page) == []
    jump(page, "no such thing")
    expect(panel.get_by_text("Nothing is called")).to_be_in_viewport()


def test_on_a_phone_a_skill_that_is_not_on_the_map_says_so_in_view(visit, write):
    steps = {f"s{n}": f"## Workflow Position\nTypically follows: s{n - 1}" * bool(n) for n in range(14)}
    write({f"skills/{name}/SKILL.md": skill(name, body) for name, body in (steps | {"alone": ""}).items()})
    page = with_map(visit((build_site(load_catalog()).output / "index.html").as_uri(), **PHONE))
    jump(page, "alone")
    expect(page.get_by_text("It is not on the map")).to_be_in_viewport()


@pytest.mark.parametrize("lost", ["assets/map.js", "maps/index.js", "maps/order/all.0.js"])
def test_a_map_that_cannot_start_says_so_and_stays_a_picture_of_links(browser, demo, tmp_path, lost):
    site = shutil.copytree(demo, tmp_path / "site")
    (site / lost).unlink()
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
        expect(page.locator(".map-tools")).to_be_hidden()
        box(page, "ak:cook").click()
        expect(page.locator("h1")).to_have_text("ak:cook")


def test_a_view_that_cannot_be_loaded_says_so_and_puts_the_switch_back(browser, demo, tmp_path):
    site = shutil.copytree(demo, tmp_path / "site")
    shutil.move(site / "maps/order-prose", tmp_path / "aside")
    with browser.new_page() as page:
        page.goto((site / "index.html").as_uri())
        with_map(page).get_by_role("switch").click()
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.get_by_role("switch")).not_to_be_checked()
        shutil.move(tmp_path / "aside", site / "maps/order-prose")
        page.get_by_role("switch").click()
        expect(page.get_by_text("Broken arrows")).to_be_visible()
        expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_a_filtered_catalogue_opens_in_view_and_follows_the_address_back(visit, demo, screen):
    page = with_map(visit((demo / "kits/engineer/index.html").as_uri() + "?text=test&tag=tdd", **screen))
    names = page.locator(".catalogue-list a")
    expect(names).to_have_text(["ak:cook"])
    expect(names).to_be_in_viewport()
    box(page, "ak:plan").click()
    expect(page.locator(".box.chosen")).to_have_count(1)
    page.get_by_label("Filter the catalogue").fill("zzz")
    expect(names).to_have_count(0)
    page.go_back()
    expect(page.get_by_label("Filter the catalogue")).to_have_value("test")
    expect(names).to_have_text(["ak:cook"])


def test_the_tag_menu_has_the_commonest_tags_and_any_that_a_link_names(visit, write):
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}", fields=f"tags: [own-{n}, shared]") for n in range(45)})
    address = (build_site(load_catalog()).output / "kits/project/index.html").as_uri()
    page = visit(address)
    offered = page.locator("[name=tag] option").all_text_contents()
    assert len(offered) == 31 and "shared" in offered and "own-44" not in offered
    page.goto(address + "?tag=own-44")
    expect(page.locator(".catalogue-list a")).to_have_text(["s44"])
