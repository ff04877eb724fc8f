"""The map's address, history and menus, and its single column on a phone."""

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import LAPTOP, PHONE, swipe
from tests.site.test_browser import box, jump, with_map
from tests.site.test_map import chain, marketplace, plugin
from tests.support import skill

HELPERS = [f"helper-with-a-long-name-{number}" for number in range(12)]


@pytest.fixture
def home(write):
    write(marketplace("deck", "hull", "idle", "keel") | {"AGENTS.md": "Be brief."})
    write(
        {
            "README.md": "# Yard\n\nAll that a boat needs, in four plugins.\n\n[Down](#end)\n"
            + "\nText.\n" * 60
            + "## End"
        }
    )
    write(plugin("deck", chain(["d1", "d2"])) | plugin("hull", chain(["h1", "h2"])))
    write(plugin("idle", {"commands/rest.md": "Rest."}))
    keel = {f"skills/{name}/SKILL.md": skill(name) for name in HELPERS}
    for name, needs in (("lay", HELPERS[:3]), ("weld", [*HELPERS[3:], "lay"])):
        keel[f"skills/{name}/SKILL.md"] = skill(name, fields=f"requires: {needs}")
    write(plugin("keel", keel))
    return (build_site(load_catalog()).output / "index.html").as_uri()


def test_the_address_keeps_the_view_through_a_link_within_the_page_and_the_full_window(visit, home):
    page = with_map(visit(home, **LAPTOP))
    page.locator(".map-kit").select_option(label="hull")
    expect(box(page, "d1")).to_have_count(0)
    page.get_by_role("link", name="Down").click()
    page.wait_for_function("location.hash.includes('view=')")
    with_map(page.reload() and page)
    expect(page.locator(".map-kit")).to_have_value("kit-hull")
    expect(page.get_by_role("heading", name="End")).to_be_in_viewport()
    page.get_by_role("button", name="Fill the window").click()
    page.wait_for_function("location.hash.includes('full=1')")
    expect(with_map(page.reload() and page).locator(".map.expanded")).to_be_visible()


def test_the_plugin_menu_is_near_marks_empty_maps_and_is_one_step_of_the_history(visit, home):
    page = with_map(visit(home, **LAPTOP))
    menu = page.locator(".map-kit")
    expect(menu.locator("option")).to_have_text(["All plugins", "deck", "hull", "keel", "idle"])
    expect(menu.locator("optgroup[label='With no connections'] option")).to_have_text(["idle"])
    for key in ("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(menu).to_be_focused()
    entries = page.evaluate("history.length")
    for name in ("deck", "hull", "keel"):
        page.keyboard.press("ArrowDown")
        page.wait_for_function("name => location.hash.includes(name)", arg=name)
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(menu).to_have_value("all")
    expect(menu).to_be_focused()


def test_a_plugin_is_found_and_a_link_to_a_removed_part_says_so(visit, home):
    page = with_map(visit(home + "#skill=deck/sunk", **LAPTOP))
    expect(page.locator(".map-panel")).to_contain_text("“deck/sunk”, which has been renamed or removed")
    jump(page, "hull")
    expect(page.locator(".map-kit")).to_have_value("kit-hull")


def test_on_a_phone_a_wide_map_is_one_column_that_a_finger_scrolls(visit, home):
    page = with_map(visit(home + "#view=kit-keel", **PHONE))

    def shown():
        places = [each.bounding_box() for each in page.locator(".map-stage .box:visible").all()]
        assert all(each["x"] > 0 and each["x"] + each["width"] < 390 for each in places)
        assert page.locator(".map-stage svg").evaluate("svg => svg.getScreenCTM().a") * 13 >= 12
        return len(places)

    assert shown() == 14
    page.get_by_role("button", name="Fit").tap()
    assert shown() == 14
    start = page.evaluate("scrollY")
    swipe(page, (195, 650), (0, -250))
    page.wait_for_function("start => scrollY > start + 150", arg=start)
    box(page, "lay").tap()
    expect(page.locator(".map-stage .box:visible")).to_have_count(5)
    assert shown() == 5
    sheet = page.locator(".map-side").bounding_box()
    for place in (each.bounding_box() for each in page.locator(".box.lit").all()):
        assert place["y"] > 56 and place["y"] + place["height"] <= sheet["y"]
    why = page.locator(".why").first.bounding_box()
    assert why["width"] >= 44 and why["height"] >= 36
    page.get_by_role("button", name="Close").tap()
    expect(page.locator(".map-stage .box:visible")).to_have_count(14)
