"""Finding a page, and reading it on a phone."""

from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import PHONE, swipe
from tests.support import skill


def open_skill(write, visit, body):
    write({"skills/a/SKILL.md": skill("a", body)})
    return visit((build_site(load_catalog()).output / "skills/project/a/index.html").as_uri(), **PHONE)


def test_what_a_user_types_finds_that_part_first(write, visit):
    for plugin, name in (
        ("legal", "review-contract"),
        ("sales", "review-contract"),
        ("firm", "legal-review-contracts"),
    ):
        write({f"{plugin}/.claude-plugin/plugin.json": {"name": plugin}})
        write({f"{plugin}/skills/{name}/SKILL.md": skill(name, "Legal review. " * 40 * (plugin != "legal"))})
    page = visit((build_site(load_catalog()).output / "index.html").as_uri())
    page.keyboard.press("/")
    for plugin in ("legal", "sales"):
        page.locator(".search input").fill(f"/{plugin}:review-contract")
        expect(page.locator(".search-results a").first).to_contain_text(f"in {plugin}")


def test_the_end_of_a_code_line_can_be_dragged_clear_of_the_copy_button(write, visit):
    page = open_skill(write, visit, f"```python\nprint({'1 + ' * 14}'end')\n```")
    block = page.locator("article .code")
    block.scroll_into_view_if_needed()
    place = block.bounding_box()
    swipe(page, (280, place["y"] + 25), (-260, 0))
    swipe(page, (280, place["y"] + 25), (-260, 0))
    end, button = block.get_by_text("'end'").bounding_box(), block.locator(".copy").bounding_box()
    assert end["x"] > 0 and end["x"] + end["width"] < button["x"]


def test_a_table_of_sentences_scrolls_rather_than_give_each_word_a_line(write, visit):
    cell = "when the branch has moved since the review began"
    page = open_skill(write, visit, f"| a | b | c |\n|-|-|-|\n| {cell} | {cell} | {cell} |")
    assert page.locator("article td").first.bounding_box()["height"] < 90
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_diagram_that_cannot_be_drawn_is_a_finding_on_every_build(cli, write):
    write({"skills/a/SKILL.md": skill("a", "```dot\ndigraph { a -> }\n```")})
    for _ in range(2):
        [finding] = build_site(load_catalog()).findings
        assert (finding.code, finding.place) == ("diagram-not-drawn", "skills/a/SKILL.md:5")
    assert "skills/a/SKILL.md:5: This diagram could not be drawn." in cli("site").err
    write({"skillgraph.toml": 'check.severity.diagram-not-drawn = "off"'})
    assert build_site(load_catalog()).findings == ()
