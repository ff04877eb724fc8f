"""The home page, the list of plugins, a plugin's page and the docs."""

from pathlib import Path

import pytest
from markupsafe import Markup
from playwright.sync_api import expect

from skillgraph import build_site, check, load_catalog
from skillgraph.site.pages.page import split_introduction
from tests.site.reading import Page, contents, link_faults
from tests.site.test_browser import PHONE, serious_violations
from tests.support import skill

SITE = Path("build/site")
README = """
    # Acme tools

    Everything that the platform team has taught its agents, in one place for all to use.

    ## Usage

    Read [the setup](docs/guides/Set%20Up.md#keys), [ship](plugins/ship/) and the [licence](LICENSE).
"""
SETUP = "# Setting `up`\n## Keys\nBack to [usage](../../README.md#usage). Zanzibar. Run `/ship:old`."
HOOK = {
    "matcher": "Bash",
    "hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/guard.sh --key SECRET"}],
}
SHIP = {
    "name": "ship",
    "version": "1.10",
    "author": {"name": "Platform"},
    "license": "MIT",
    "keywords": ["deploy"],
}


@pytest.fixture
def shop(write):
    entries = [
        {"name": "ship", "source": "./plugins/ship", "category": "release"},
        {"name": "lint", "source": "./plugins/lint", "category": "quality", "description": "Tidies code."},
        {"name": "far", "source": {"source": "github", "repo": "guest/far"}, "description": "From afar."},
    ]
    write(
        {
            ".claude-plugin/marketplace.json": {
                "name": "acme",
                "owner": {"name": "Acme"},
                "description": "Our plugins.",
                "plugins": entries,
            },
            "skillgraph.toml": '[site]\nrepository = "acme/tools"\npages = ["docs/**/*.md", "*.md"]',
            "README.md": README,
            "LICENSE": "MIT",
            "docs/guides/Set Up.md": SETUP,
            "docs/.drafts/plan.md": "SECRET",
            "plugins/ship/.claude-plugin/plugin.json": SHIP,
            "plugins/ship/README.md": "# ship\nShips with [go](commands/go.md).\n\nRun `/ship:gone` too.",
            "plugins/ship/commands/go.md": "Go.",
            "plugins/ship/guard.sh": "true",
            "plugins/ship/hooks/hooks.json": {"hooks": {"PreToolUse": [HOOK]}},
            "plugins/ship/.mcp.json": {"mcpServers": {"deploys": {"command": "run", "args": ["SECRET"]}}},
            "plugins/lint/skills/tidy/SKILL.md": skill("tidy"),
        }
    )
    Path("plugins/ship/guard.sh").chmod(0o755)


def test_the_home_page_has_the_marketplaces_words_and_the_readme_around_its_catalogue(cli, shop):
    assert cli("site").err == ""
    home = Page(SITE / "index.html")
    order = ["acme Our plugins.", "Acme tools Everything that", "Install", "Tidies code.", "Read the setup"]
    assert sorted(order, key=home.text.index) == order
    assert {
        "docs/guides/set-up/index.html#keys",
        "kits/ship/index.html",
        "https://github.com/acme/tools/blob/HEAD/LICENSE",
    } <= set(home.values("a", "href"))
    assert link_faults(SITE) == [] and b"SECRET" not in b"".join(contents(SITE).values())


def test_a_collection_with_no_connections_leads_with_its_catalogue(cli, shop):
    cli("site")
    assert [page for page in ("", "kits/lint") if 'class="map' in Page(SITE / page / "index.html").html] == []


def test_a_plugins_page_says_what_it_holds_and_what_runs_by_itself(cli, shop):
    cli("site")
    text = Page(SITE / "kits/ship/index.html").text
    order = [
        "1 command Version 1.10 By Platform Licence: MIT",
        "Ships with go.",
        "/plugin install ship@acme",
        "Runs by itself: 1 hook and 1 MCP server",
        "Before a tool is used, it runs a command on your machine. Only for Bash.",
        "hooks/hooks.json · guard.sh",
        "It starts a program on your machine",
    ]
    assert sorted(order, key=text.index) == order
    assert "It has no hooks and no MCP servers" in Page(SITE / "kits/lint/index.html").text


def test_the_findings_are_those_of_check_and_one_in_a_readme_leads_to_its_place(shop):
    assert build_site(load_catalog()).findings == check(load_catalog())
    links = Page(SITE / "reports/findings.html").values("a", "href")
    assert [each for each in links if each.startswith("../kits/ship/index.html#page.finding-4")]


@pytest.mark.parametrize("screen", [{}, PHONE])
def test_plugins_are_filtered_by_text_category_and_what_they_hold(shop, visit, screen):
    page = visit((build_site(load_catalog()).output / "kits/index.html").as_uri(), **screen)
    names = page.locator(".catalogue-list > li > :first-child")
    expect(names).to_have_text(["lint", "ship", "far ↗"])
    expect(page.get_by_text("Version 1.10")).to_be_visible()
    page.get_by_text("Install", exact=True).click()
    expect(page.get_by_text("/plugin install far@acme")).to_be_visible()
    assert serious_violations(page) == []
    page.get_by_label("What it holds").select_option("hooks")
    expect(names).to_have_text(["ship"])
    page.reload()
    expect(names).to_have_text(["ship"])
    page.get_by_label("Category").select_option("quality")
    expect(page.get_by_role("status")).to_have_text("No plugin matches.")
    page.goto(page.url.partition("?")[0])
    page.get_by_label("Filter plugins").fill("deploy")
    expect(names).to_have_text(["ship"])
    page.get_by_label("Filter plugins").fill("tidy")  # A skill's name.
    expect(names).to_have_text(["lint"])


def test_the_home_page_of_many_plugins_leads_to_the_one_that_is_needed(write, visit):
    for number in range(14):
        manifest = {"name": f"p{number}", "description": f"Handles topic{number}x."}
        write({f"p{number}/.claude-plugin/plugin.json": manifest, f"p{number}/commands/go.md": "Go."})
    page = visit((build_site(load_catalog()).output / "index.html").as_uri())
    page.get_by_placeholder("Filter by a word or two").fill("topic13x")
    page.keyboard.press("Enter")
    expect(page.locator(".catalogue-list a")).to_have_text(["p13"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_docs_are_in_the_menu_and_the_search_and_link_back(shop, visit, scheme):
    page = visit((build_site(load_catalog()).output / "kits/ship/index.html").as_uri(), color_scheme=scheme)
    assert serious_violations(page) == []
    page.get_by_role("link", name="Docs").click()
    page.locator("main").get_by_role("link", name="Setting up").click()
    expect(page.locator(".menu [aria-current]")).to_have_text("Setting up")
    assert serious_violations(page) == []
    page.get_by_role("link", name="usage").click()
    expect(page.locator("h2:target")).to_have_text("Usage")
    assert serious_violations(page) == []
    page.keyboard.press("/")
    page.keyboard.type("zanzibar")
    expect(page.get_by_role("option").first).to_contain_text("Setting up")


def test_docs_whose_paths_would_clash_each_get_a_page_and_an_idle_pattern_is_named(cli, write):
    files = [
        "a.md",
        "docs/a.md",
        "docs/A.markdown",
        "docs/a/index.md",
        "docs/index.md",
        "CLAUDE.md",
        "docs/审查.md",
    ]
    write({path: f"Text of {path}." for path in files})
    write({"skills/s/SKILL.md": skill("s"), "skillgraph.toml": 'site.pages = ["*.md", "docs", "guide/*"]'})
    assert "site.pages: 'guide/*' matches no Markdown file" in cli("site").err
    texts = [Page(file).text for file in (SITE / "docs").rglob("*/index.html")]
    assert [sum(f"Text of {path}." in text for text in texts) for path in files] == [1] * len(files)
    assert len(texts) == len(files) and link_faults(SITE) == []


def test_a_readme_saved_on_windows_gives_the_same_page(cli, shop, write):
    cli("site", "-o", "clean")
    for file in (Path("README.md"), Path("docs/guides/Set Up.md")):
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    cli("site")
    assert contents(SITE) == contents("clean")


def test_one_kits_site_has_its_own_readme_and_no_other_plugin(cli, shop):
    cli("site", "--kit", "ship")
    text = Page(SITE / "index.html").text
    assert "Ships with go" in text and "From afar" not in Page(SITE / "kits/index.html").text
    assert link_faults(SITE) == []


def test_a_marketplace_of_remote_entries_alone_has_a_site(cli, write):
    entry = {"name": "far", "source": {"source": "url", "url": "javascript:alert(1)"}}
    write({".claude-plugin/marketplace.json": {"name": "acme", "plugins": [entry]}})
    assert cli("site").code == 0 and link_faults(SITE) == []
    assert "/plugin install far@acme" in Page(SITE / "kits/index.html").text


def test_a_plugin_in_which_no_part_is_found_is_still_listed(cli, write):
    entries = [{"name": name, "source": f"./{name}"} for name in ("lsp", "dev")]
    write(
        {
            ".claude-plugin/marketplace.json": {"name": "acme", "owner": {"name": "o"}, "plugins": entries},
            "lsp/.lsp.json": {},
        }
    )
    write({"dev/skills/a/SKILL.md": skill("a", fields="requires: [b]"), "dev/skills/b/SKILL.md": skill("b")})
    assert cli("site").code == 0 and link_faults(SITE) == []
    text = Page(SITE / "kits/lsp/index.html").text
    assert "Its folder has no skill" in text and "/plugin install lsp@acme" in text


def test_an_opening_that_repeats_the_description_is_not_put_at_the_top():
    assert split_introduction("<p>Ships &amp; tags.</p>", "Ships & tags") == ("", "<p>Ships &amp; tags.</p>")


WORDS = "word " * 20


@pytest.mark.parametrize(
    ("opening", "rest"),
    [
        (f"<p>{WORDS}</p>", "<h2>B</h2><p>b</p>"),
        (f'<p><a href="x">{WORDS}</a></p><h2>A</h2><p>{WORDS}</p>', "<h2>B</h2>"),
        (f"<details><p>{WORDS}</p><h2>A</h2><p>a<br>b</p></details>", "<h2>B</h2>"),
        (f"<p>{WORDS * 8}as follows:</p><ul><li>a</li></ul>", "<p>b</p>"),
        ("<p>Short.</p>", ""),
    ],
)
def test_a_readme_is_cut_between_blocks(opening, rest):
    assert split_introduction(opening + rest) == (opening, rest)


def test_a_translation_does_not_replace_the_readme(cli, write):
    write({name: f"Written in {name}." for name in ("README-de.md", "README.md", "README_VN.md")})
    write({"skills/go/SKILL.md": skill("go")})
    cli("site")
    assert "Written in README.md." in Page(SITE / "index.html").text


def test_a_long_centred_opening_is_cut():
    start, paragraph = '<div align="center">', f"<p>{'word ' * 80}</p>"
    opening, rest = split_introduction(Markup(f"{start}{paragraph * 5}</div>"))
    assert (opening, rest) == (f"{start}{paragraph * 2}</div>", f"{start}{paragraph * 3}</div>")


def test_the_many_files_behind_a_hooks_script_are_folded(cli, shop, write):
    write({f"plugins/ship/lib/{n}.sh": "" for n in range(9)})
    write({"plugins/ship/guard.sh": "".join(f". ./lib/{n}.sh\n" for n in range(9))})
    cli("site")
    assert "hooks/hooks.json · guard.sh 9 more files" in Page(SITE / "kits/ship/index.html").text
