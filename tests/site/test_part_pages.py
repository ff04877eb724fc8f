import re
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import Page, link_faults
from tests.site.test_browser import PHONE, serious_violations
from tests.support import DEMO, skill


@pytest.mark.parametrize("flags", [(), ("--heuristic",), ("--kit", "helpdesk")])
def test_graph_all_json_is_what_the_command_prints(cli, write, flags):
    assert cli("site", "--root", str(DEMO), "-o", "site", *flags).code == 0
    printed = cli("graph", "--root", str(DEMO), "--all", "--json", *flags).out
    assert Path("site/graph.all.json").read_text(encoding="utf-8") == printed


def test_a_plugin_of_commands_alone_has_its_pages(cli, write):
    write({".claude-plugin/plugin.json": '{"name": "git"}', "commands/pr/open.md": "Open it."})
    assert cli("site", "-o", "site").code == 0
    assert "/git:pr:open" in Page("site/commands/git/open/index.html").text
    assert "../../commands/git/open/index.html" in Page("site/kits/git/index.html").values("a", "href")
    assert link_faults("site") == []


def rows(address):
    """The names in each row of a page's connections."""
    found = re.findall(
        r"<dt>([^<]*)</dt><dd[^>]*>(.*?)(?:<details|</dd>)", Page(f"site/{address}/index.html").html, re.S
    )
    return {title: re.findall(r'<a href="[^"]*">([^<]*)</a>', names) for title, names in found}


def test_a_page_says_how_its_part_stands_to_others_in_the_order_of_work(cli, write):
    chains = [["start", "zip", "mail", "archive"], ["start", "mail"], ["start", "archive"]]
    write(
        {
            "skills/start/SKILL.md": skill(
                "start", "For old code, use the `legacy-port` skill instead.", "requires: [helper]"
            ),
            "skills/legacy-port/SKILL.md": skill("legacy-port"),
            "skills/zip/SKILL.md": skill("zip"),
            "skills/mail/SKILL.md": skill("mail"),
            "skills/archive/SKILL.md": skill("archive"),
            "agents/helper.md": skill("helper", fields="skills: [zip]"),
            "commands/go.md": "---\ndescription: Goes.\nskills: [start]\n---\n",
            "skillgraph.toml": f"workflow.chains = {chains}",
        }
    )
    cli("site", "-o", "site")
    assert rows("skills/project/start") == {
        "After it": ["zip", "mail", "archive"],
        "It needs": ["helper"],
        "Needed by": ["go"],
        "Use instead": ["legacy-port"],
    }
    assert rows("skills/project/archive")["Before it"] == ["start", "mail"]
    assert rows("agents/project/helper")["Needed by"] == rows("commands/project/go")["It needs"] == ["start"]
    assert "legacy-port from prose For old code" in Page("site/skills/project/start/index.html").text


@pytest.mark.parametrize("seed", range(4))
def test_a_pages_cost_is_that_of_the_needs_command(cli, write, seed):
    random = Random(seed)
    write({"kits/base/kit.yaml": "name: base", "kits/more/kit.yaml": "name: more\nextends: base"})
    for number in range(8):
        needed = ", ".join(
            f"s{each}" for each in random.sample(range(8), random.randrange(3)) if each != number
        )
        text = skill(f"s{number}", "word " * random.randrange(900), f"requires: [{needed}]")
        write({f"kits/base/skills/s{number}/SKILL.md": text})
        write({f"kits/base/skills/s{number}/more.md": "word " * random.randrange(900)})
    write({"kits/more/skills/top/SKILL.md": skill("top", fields="requires: [s0, base:s0]")})
    cli("site", "-o", "site")
    for part in ["more/top", *(f"base/s{number}" for number in range(8))]:
        needs = cli("needs", part, "--json").data
        title, figures = re.findall(
            '<th scope="row">(.*?)</th>(.*)', Page(f"site/skills/{part}/index.html").html
        )[-1]
        assert re.findall(r">([\d,]+)<", figures) == [
            f"{float(f'{tokens:.2g}'):,.0f}" for tokens in needs["estimatedTokens"].values()
        ]
        assert f"With the {len(needs['parts']) - 1} part" in title or len(needs["parts"]) == 1


def test_a_page_shows_version_compatibility_and_licence(cli, write):
    fields = "license: MIT\ncompatibility: Needs git\nmetadata:\n  version: 1.10"
    write({"skills/a/SKILL.md": skill("a", fields=fields)})
    cli("site", "-o", "site")
    assert (
        "Version 1.10 Licence: MIT Compatibility: Needs git" in Page("site/skills/project/a/index.html").text
    )


def test_parts_that_share_a_name_are_told_apart(cli, write):
    write(
        {
            ".claude-plugin/plugin.json": {"name": "git"},
            "skills/review/SKILL.md": skill("review"),
            "commands/review.md": "Review it.",
            "commands/pr/open.md": "Open it.",
            "commands/issue/open.md": "Open it.",
            "agents/deep/review.md": skill("review"),
        }
    )
    cli("site", "-o", "site")
    assert rows("skills/git/review")["Same name"] == ["command", "agent"]
    hidden = Page("site/commands/git/review/index.html").text
    assert "typing it runs that skill" in hidden and "/git:review" not in hidden
    assert "open (commands/issue/open.md) open (commands/pr/open.md)" in hidden
    assert (
        "To start it in Claude Code: @agent-git:deep:review" in Page("site/agents/git/review/index.html").text
    )
    titles = [
        re.search("<title>(.*)</title>", Page(file).html)[1]
        for file in Path("site").glob("*/git/*/index.html")
    ]
    assert len(set(titles)) == len(titles) == 5


def test_a_command_its_flow_and_its_agents_link_to_each_other(cli, write):
    phases = "".join(
        f'## Phase {number}: {name}\nUse the Task tool with subagent_type="dev:{name}".\n'
        for number, name in enumerate(("planner", "tester", "planner"), 1)
    )
    write({".claude-plugin/plugin.json": {"name": "dev"}, "commands/build.md": phases})
    write({f"agents/{name}.md": skill(name) for name in ("planner", "tester")})
    cli("site", "-o", "site")
    pages = ["commands/dev/build", "flows/commands-build", "agents/dev/planner"]
    for page in pages:
        main = Page(f"site/{page}/index.html").html.partition("<main")[2]
        assert [other for other in pages if other != page and f'../{other}/index.html"' not in main] == []


@pytest.mark.parametrize("screen", [{"viewport": {"width": 1280, "height": 800}}, PHONE])
def test_an_agents_examples_are_folded_so_that_its_tools_are_on_the_first_screen(write, visit, screen):
    example = "\\n<example>\\nContext: " + "The user has written some code. " * 20 + "</example>"
    description = f"Reviews code. Examples:{example * 4}"
    write({"agents/a.md": f"---\nname: a\ndescription: '{description}'\ntools: Read, Grep\n---\nReview."})
    page = visit((build_site(load_catalog()).output / "agents/project/a/index.html").as_uri(), **screen)
    expect(page.get_by_text("Grep")).to_be_in_viewport()
    expect(page.locator(".lead:visible")).to_have_text(["Reviews code."])
    page.get_by_text("Examples", exact=True).click()
    expect(page.locator(".lead", has_text="<example>")).to_have_count(4)
    assert "\\n" not in page.locator("main").inner_text() and serious_violations(page) == []


def test_the_reports_have_overlapping_descriptions_and_the_heaviest_parts(cli, write):
    alike = "description: Reviews pull requests for security flaws and leaked credentials"
    write(
        {f"skills/{name}/SKILL.md": f"---\nname: {name}\n{alike} {name}\n---\n" for name in ("audit", "scan")}
    )
    write({"skills/big/SKILL.md": skill("big", "word " * 4000)})
    write({"commands/go.md": "---\ndescription: Goes.\nskills: [big]\n---\nGo."})
    cli("site", "-o", "site")
    text = Page("site/reports/index.html").text
    assert re.search(
        r"Heaviest .* PartTokens go command5,000 Overlapping .* auditReviews .* scanReviews ", text
    )


def test_a_command_that_is_no_markdown_has_a_page(cli, write):
    write(
        {
            "gem/gemini-extension.json": {"name": "gem"},
            "gem/commands/git/commit.toml": 'description = "Commits."\nprompt = """\nWrite a message.\n"""\n',
            "js/.claude-plugin/plugin.json": {"name": "js"},
            "js/workflows/sweep.js": "const SECRET = 1",
        }
    )
    assert cli("site", "-o", "site").code == 0 and link_faults("site") == []
    toml, script = Page("site/commands/gem/commit/index.html"), Page("site/commands/js/sweep/index.html")
    assert "/git:commit" in toml.text and "Write a message." in toml.text
    assert "gemini extensions install ./REPO/gem" in toml.text
    assert "/js:sweep" in script.text and "SECRET" not in script.text
