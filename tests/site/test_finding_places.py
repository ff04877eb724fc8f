"""From a finding in the reports to its place in a page."""

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import link_faults
from tests.site.test_browser import serious_violations
from tests.support import skill

FAR = "\n\nfiller" * 60 + "\n\n"
BODY = FAR.join(
    [
        "Start",
        "See [first](gone.md).",
        "| a | b |\n|---|---|\n| c | [second](gone.md) |",
        'A [label][l] and <img src="lost.png" alt="picture">.',
        "<details><summary>More</summary>\n\nUse the `project:absent` skill.\n</details>",
        "```sh\necho one\npython ${CLAUDE_SKILL_DIR}/scripts/run.py --fast\n```",
        "[l]: away.md\n\n## Workflow Position\nTypically follows: `no-such-skill`",
        "```\nnever closed",
    ]
)


@pytest.fixture
def built(write):
    write(
        {
            "skills/a/SKILL.md": skill("a", BODY),
            "skills/b/SKILL.md": "---\nname: b\ndescription: Tidy logs. Use when: noisy\n---\nText",
            "skillgraph.toml": '[site]\nsource_url = "https://example.org/blob/main"',
        }
    )
    return build_site(load_catalog())


@pytest.mark.parametrize("scripts", [True, False])
def test_each_finding_leads_to_its_place(built, visit, scripts):
    assert link_faults(built.output) == []
    reports = (built.output / "reports/findings.html").as_uri()
    page, marked = visit(reports, java_script_enabled=scripts), set()
    for number in range(len(built.findings)):
        page.goto(reports)
        page.locator(".findings li").nth(number).get_by_role("link").first.click()
        target = page.locator(":target")
        expect(target).to_be_in_viewport()
        expect(target).to_have_css("outline-style", "solid")
        marked.add(target.text_content().removesuffix("dead link"))
    words = {
        "first",
        "second",
        "label",
        "picture",
        "project:absent",
        "no-such-skill",
        "${CLAUDE_SKILL_DIR}/scripts/run.py",
    }
    assert words < marked
    assert any("skills/b/SKILL.md:3" in text for text in marked)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_pages_own_list_leads_to_the_place_and_to_the_source(built, visit, scheme):
    page = visit((built.output / "skills/project/a/index.html").as_uri(), color_scheme=scheme)
    page.locator(".notice summary").click()
    [line] = (each.line for each in built.findings if each.subject == "no-such-skill")
    row = page.locator(".notice li", has_text="no-such-skill")
    source = f"https://example.org/blob/main/skills/a/SKILL.md?plain=1#L{line}"
    expect(row.get_by_role("link", name="source")).to_have_attribute("href", source)
    row.get_by_role("link").first.click()
    expect(page.locator("mark:target")).to_have_text("no-such-skill")
    assert serious_violations(page) == []


def test_a_note_shows_only_when_a_link_leads_to_it(write, visit):
    write(
        {
            "skills/b/SKILL.md": "---\nname: b\ndescription: Tidy logs. Use when: noisy\n---\nText",
            "skillgraph.toml": '[check.severity]\nfrontmatter-recovered = "info"',
        }
    )
    site = build_site(load_catalog()).output
    page = visit((site / "skills/project/b/index.html").as_uri())
    expect(page.locator(".notice")).to_be_hidden()
    page.goto((site / "reports/findings.html").as_uri())
    page.locator(".findings a").click()
    expect(page.locator(".notice li:target")).to_be_in_viewport()
