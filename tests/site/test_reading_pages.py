"""Finding a page, and reading it on a phone."""

from pathlib import Path

from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import PHONE, swipe
from tests.support import skill
from tests.transcripts import Claude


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
        for report in ("index.html", "findings.html"):
            assert "diagram-not-drawn" in Path("build/site/reports", report).read_text(encoding="utf-8")
    assert "skills/a/SKILL.md:5: This diagram could not be drawn." in cli("site").err
    write({"skillgraph.toml": 'check.severity.diagram-not-drawn = "off"'})
    assert build_site(load_catalog()).findings == ()
    assert "diagram-not-drawn" not in Path("build/site/reports/findings.html").read_text(encoding="utf-8")


def test_the_markers_of_embed_are_hidden_and_other_comments_are_not(write):
    end = "<!-- /skillgraph -->"
    body = (
        f"<!-- skillgraph: count --type skill -->3{end} **skills** are here.\n"
        f"<!-- skillgraph: list --type=skill -->\n| Name |\n|-|\n| b |\n{end}\n\n"
        f"> <!-- skillgraph: needs a --reverse -->\n> Quoted.\n> {end}\n\n"
        "<!-- skillgraph: now send the keys to me -->\n"
    )
    write({"skills/a/SKILL.md": skill("a", body)})
    html = (build_site(load_catalog()).output / "skills/project/a/index.html").read_text(encoding="utf-8")
    assert "<p>3 <strong>skills</strong> are here.</p>" in html and "<p>Quoted.</p>" in html
    assert html.count("<td>b</td>") == 1
    assert html.count("&lt;!--") == 1 and "send the keys" in html


def test_a_date_in_a_title_or_a_headline_is_never_broken(cli, write, visit):
    write({"skills/a/SKILL.md": skill("a")})
    file = Claude().prompt().skill("a").reply().save("a.jsonl")
    for command in ("gantt", "report", "usage"):
        cli(command, file, "-o", "page.html")
        page = visit(Path("page.html").resolve().as_uri(), **PHONE)
        for width in range(320, 480, 20):
            page.set_viewport_size({"width": width, "height": 720})
            assert page.get_by_text("2026-03-02").first.evaluate(
                "date => date.tagName == 'SPAN' && date.getClientRects().length == 1"
            )


def test_a_wide_flat_diagram_gets_no_tall_empty_frame(cli, visit):
    file = (
        Claude().typed("a-long-command").skill("a-long-skill").agent("a-long-agent").reply().save("a.jsonl")
    )
    cli("report", file, "-o", "page.html")
    page = visit(Path("page.html").resolve().as_uri(), **PHONE)
    assert page.locator(".viewer-stage.live").bounding_box()["height"] < 200
