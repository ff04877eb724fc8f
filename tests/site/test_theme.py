"""A site's language, logo and own styles, in the browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import contents, link_faults
from tests.site.test_browser import PHONE, serious_violations
from tests.support import skill

CHINESE = "---\nname: a\ndescription: 用于合同审查\n---\n先检查 API 的违约责任条款，再给出修改建议。\n\n"
BLACK = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="10" cy="10" r="9"/></svg>'


def address(name):
    return (build_site(load_catalog()).output / "skills/project" / name).as_uri()


def test_a_chinese_table_scrolls_on_a_phone(write, visit):
    row = "| 风险等级 | 合同条款存在重大缺陷需要立即修改 | 违约责任 | 法务部门 | 处理建议 | 完成期限 |\n"
    write({"skills/a/SKILL.md": CHINESE + row + "|---" * 6 + "|\n" + row})
    page = visit(address("a/index.html"), **PHONE)
    assert page.locator("article td").first.bounding_box()["height"] < 80  # Three lines at most.
    assert page.evaluate("(e => e.scrollWidth > e.clientWidth)(document.querySelector('article .scroll'))")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert serious_violations(page) == []


@pytest.mark.parametrize(
    ("config", "languages"), [("", ["zh", "en", "ja"]), ('[site]\nlanguage = "zh-Hant"', ["zh-Hant"] * 3)]
)
def test_a_page_names_its_language(write, visit, config, languages):
    write(
        {
            "skills/a/SKILL.md": CHINESE + "```\n" + "english code " * 50 + "\n```",
            "skills/b/SKILL.md": skill("b", "It also answers to 审查."),
            "skills/c/SKILL.md": skill("c", "契約書を確認してから、修正案を出してください。"),
            "skillgraph.toml": config,
        }
    )
    found = [visit(address(f"{name}/index.html")).locator("html").get_attribute("lang") for name in "abc"]
    assert found == languages


def test_a_dark_logo_shows_in_dark_mode(write, visit):
    write(
        {"skills/a/SKILL.md": skill("a"), "logo.svg": BLACK, "skillgraph.toml": '[site]\nlogo = "logo.svg"'}
    )
    page = visit(address("a/index.html"), color_scheme="dark")
    expect(page.locator(".brand img")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert serious_violations(page) == []


def test_files_that_extra_css_names_are_copied(write, visit):
    write(
        {
            "skills/a/SKILL.md": skill("a"),
            "theme/main.css": '@import "parts/more.css"; h1 { background: url( img/my%20dot.svg?v=2 ) }',
            "theme/parts/more.css": "@import url('../main.css'); h1 { color: rgb(1, 2, 3) }",
            "theme/img/my dot.svg": BLACK,
            "skillgraph.toml": '[site]\nextra_css = ["theme/main.css"]',
        }
    )
    page = visit(address("a/index.html"))
    expect(page.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    image = page.evaluate("getComputedStyle(document.querySelector('h1')).backgroundImage").split('"')[1]
    page.goto(image)
    expect(page.locator("circle")).to_be_visible()


def test_extra_css_can_copy_nothing_private(write, cli):
    names = ["../outside.png", ".hidden.png", "key.pem", "font.woff2", "gone.png"]
    write(dict.fromkeys((*names[:3], "unused.png"), "SECRET"))
    Path("font.woff2").symlink_to("key.pem")
    css = "".join(f"a {{ background: url({name}) }}\n" for name in names) + "/* url(unused.png) */"
    write({"skills/a/SKILL.md": skill("a"), "a.css": css, "skillgraph.toml": '[site]\nextra_css = ["a.css"]'})
    result = cli("site")
    assert result.code == 0 and b"SECRET" not in b"".join(contents("build/site").values())
    assert all(f"a.css:{line}: '{name}' was not copied" in result.err for line, name in enumerate(names, 1))


def test_an_mdx_file_has_a_page(write, visit):
    mdx = "import Tabs from './tabs'\n\n# Guide\n\n<Tabs>\n\n## Steps\n\n</Tabs>"
    write({"skills/a/SKILL.md": skill("a", "[The guide](guide.mdx#steps)"), "skills/a/guide.mdx": mdx})
    page = visit(address("a/index.html"))
    page.get_by_role("link", name="The guide").click()
    expect(page.locator("h2:target")).to_have_text("Steps")
    expect(page.locator("article")).to_contain_text("<Tabs>")
    assert link_faults("build/site") == [] and serious_violations(page) == []
