"""Authors' HTML, in the browser."""

import base64

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import link_faults
from tests.site.test_browser import PHONE, serious_violations
from tests.support import skill

DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
FAR = "\n\nfiller" * 80 + "\n\n"


@pytest.fixture
def show(write, visit):
    def open_page(body, **options):
        files = {"skills/b/SKILL.md": skill("b", "## Part"), "skills/a/dot.png": DOT}
        write({"skills/a/SKILL.md": skill("a", body), **files})
        site = build_site(load_catalog()).output
        assert link_faults(site) == []
        return visit((site / "skills/project/a/index.html").as_uri(), **options)

    return open_page


README = """
<p align="center">
  <a href="../b/SKILL.md#part"><picture>
    <source media="(prefers-color-scheme: dark)" srcset="https://example.org/dark.png">
    <img src=dot.png height="40" alt="Logo">
  </picture></a>
</p>
<h1 align="center">Big</h1>

<table>
  <tr><th colspan="2">Head
  <tr>
    <td align="right">One</td>
<td>

**Two**, by [b](../b)

</td>
  </tr>
</table>

<details open>
<summary><b>Bold</b> summary</summary>

- item
</details>
<details><summary>Shut</summary>

| a |
|---|
| b |
</details>
---

<pre>
if a:
    b
</pre>

<HARD-GATE>
Put <name> in <summary>.
</HARD-GATE>
"""


@pytest.mark.parametrize("options", [{}, {**PHONE, "color_scheme": "dark"}, {"java_script_enabled": False}])
def test_html_is_rendered_as_on_github(show, options):
    page = show(README, **options)
    article, logo = page.locator("article"), page.get_by_alt_text("Logo")
    expect(logo).to_have_js_property("naturalWidth", 1)
    expect(logo).to_have_css("height", "40px")
    expect(article.get_by_role("heading", name="Big", level=2)).to_be_visible()
    expect(article.locator("th[colspan='2']")).to_have_text("Head")
    expect(article.get_by_role("cell", name="One")).to_have_css("text-align", "right")
    expect(article.locator("td strong")).to_have_text("Two")
    expect(article.locator("> details[open] > summary > b")).to_have_text("Bold")
    expect(article.locator("> details:not([open]) tbody tr")).to_have_count(1)
    expect(article.locator("> hr")).to_have_count(1)
    assert "if a:\n    b" in article.locator("pre").text_content()
    expect(article).to_contain_text("<HARD-GATE> Put <name> in <summary>. </HARD-GATE>")
    assert article.text_content().count("<") == 4
    if "java_script_enabled" not in options:
        assert serious_violations(page) == []
    logo.click()
    assert page.url.endswith("/skills/project/b/index.html#part")


def test_nothing_of_an_authors_loads_runs_or_styles_the_page(show):
    page = show(
        '<script>document.title = "ran"</script> <style>body { display: none }</style>\n\n'
        '<iframe src="https://a.test"></iframe> <link rel=stylesheet href=//a.test>\n\n'
        '<img src="https://example.org/a.png" alt="Remote"> <img src="//example.org/b.png">\n'
        '<img src="dot.png" srcset="https://example.org/c.png" onload="document.title = 1" alt="Dot">\n\n'
        '<div class="topbar" style="position:fixed" id="page.main" hidden '
        "tabindex=1 onclick=x()>Box</div>\n\n"
        '<a href="javascript:document.title=1" target=_top>Run</a>\n'
        '<a href="data:text/html,x">Data</a>\n\n'
        '</div></article></main>\n\n<table background="https://a.test/d.png"><tr><td><b id="fn1">Open\n\n'
        "[main](#page.main) Note[^1]\n\n[^1]: Here"
    )
    names = page.evaluate("[...document.querySelectorAll('article *')].flatMap(e => e.getAttributeNames())")
    assert set(names) <= {"class", "id", "href", "rel", "src", "alt", "loading", "title", "tabindex"}
    assert page.title() == "a · project"
    expect(page.locator("article .topbar, article [href^=javascript], article [href^=data]")).to_have_count(0)
    expect(page.locator("article")).to_contain_text('<script>document.title = "ran"</script>')
    expect(page.locator("main > .footer")).to_be_visible()
    page.get_by_role("link", name="main", exact=True).click()
    expect(page.locator(":target")).to_have_text("Box")


@pytest.mark.parametrize(
    "body",
    [
        f'[Setup](#s){FAR}<a id="s"></a>\nHere',
        "[Setup](#s)" + "\\\nline" * 80 + '\n<a name="S">Here',
        "[Setup](#s)" + "\\\nline" * 80 + '\n<step id="s">Here',
        f'[Setup](#s){FAR}<table><tr><td id="s">Here</table>',
    ],
    ids=["below", "in one paragraph", "unknown tag", "cell"],
)
def test_a_link_jumps_to_an_authors_anchor(show, body):
    page = show(body, **PHONE)
    page.get_by_role("link", name="Setup").click()
    assert page.evaluate("scrollY") > 1000
    assert 0 <= page.evaluate("document.querySelector(':target').getBoundingClientRect().top") < 740
