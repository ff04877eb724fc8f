"""What a newcomer sees first: where to start, the main line of work, the plugins, and the guides."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import LAPTOP, Page, contents, link_faults
from tests.site.test_browser import serious_violations, with_map
from tests.site.test_identity import git
from tests.site.test_map import marketplace, plugin
from tests.support import skill

SITE = Path("build/site")
STEPS = ["sketch-it", "plan-it", "build-it", "ship-it"]
README = """
    # Shipyard

    [![ci](https://example.org/ci.svg)](https://example.org/ci)

    Takes a boat from a sketch to the sea.

    ## Workflow

    1. `/sketch-it`
    2. `/plan-it`
    3. `/build-it`
    4. `/ship-it`

    ## Getting started

    Read [the guide](docs/user-guide.md), [the draft](docs/draft.md) and [the rules](CLAUDE.md).
"""
HOOKS = {each: [{"hooks": [{"type": "command", "command": "true"}]}] for each in ("Stop", "SessionStart")}


@pytest.fixture
def yard(write):
    write({f".claude/skills/{name}/SKILL.md": skill(name) for name in STEPS})
    write({"README.md": README, "docs/user-guide.md": "# The long way round", "docs/draft.md": "SECRET"})
    write({".claude/settings.json": {"hooks": HOOKS}, "CLAUDE.md": "SECRET", "docs/own-guide.md": "SECRET"})
    write({".claude/skills/abandon-it/SKILL.md": skill("abandon-it", "Afterwards, run `/plan-it`.")})


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_first_screen_says_what_it_is_where_to_start_and_what_runs_by_itself(yard, visit, scheme):
    page = with_map(
        visit((build_site(load_catalog()).output / "index.html").as_uri(), color_scheme=scheme, **LAPTOP)
    )
    expect(page.locator(".lead")).to_have_text("Takes a boat from a sketch to the sea.")
    expect(page.locator(".hero .step-name")).to_have_text(STEPS)
    expect(page.locator(".rail li").first).to_contain_text("start here")
    expect(page.locator(".automatic summary")).to_have_text("Runs by itself: 2 hooks")
    for each in (".rail", ".install", ".automatic", ".guides"):
        expect(page.locator(each)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("When a session starts")).to_be_hidden()
    expect(page.locator(".map-tabs [aria-pressed=true]")).to_have_text("Order of work")
    expect(page.locator(".map .arrow.accent.dashed")).to_have_count(3)
    expect(page.locator(".map .arrow.dotted")).to_have_count(1)
    assert serious_violations(page) == []
    page.goto(page.url + "#page.hooks-sessionstart")
    expect(page.get_by_text("When a session starts")).to_be_in_viewport()


def test_with_prose_off_no_line_is_read_from_it_and_the_config_says_where_to_start(cli, yard, write):
    write({"skillgraph.toml": 'site.heuristic = false\nworkflow.start = ["abandon-it"]'})
    cli("site")
    text = Page(SITE / "index.html").text
    assert "Start here abandon-it" in text and "The main line of work" not in text


def test_a_declared_circle_gives_a_line_with_each_step_once(cli, write):
    write({f"skills/{name}/SKILL.md": skill(name) for name in STEPS})
    write({"skillgraph.toml": f"[workflow]\nchains = {[STEPS, STEPS[::-3]]}\nstart = {STEPS[:1]}"})
    cli("site")
    steps = [
        each["href"] for _, each in Page(SITE / "index.html").elements if each.get("class") == "step-name"
    ]
    assert steps == [f"skills/project/{name}/index.html" for name in STEPS]


def test_only_the_guides_that_the_readme_links_and_git_tracks_are_published(cli, yard, write):
    cli("site")
    assert not (SITE / "docs").exists()
    git("init")
    git("add", ".", ":!docs/draft.md")
    cli("site")
    assert "Guides Getting started The long way round" in Page(SITE / "index.html").text
    assert (SITE / "docs/user-guide/index.html").is_file() and link_faults(SITE) == []
    assert b"SECRET" not in b"".join(contents(SITE).values())
    write({"skillgraph.toml": "site.pages = []"})
    cli("site")
    assert not (SITE / "docs").exists()


def test_a_marketplace_shows_how_its_plugins_connect_and_which_run_by_themselves(write, visit):
    write(marketplace("deck", "hull", "sail"))
    write(plugin("deck", {"skills/scrub/SKILL.md": skill("scrub", fields="requires: [hull:caulk]")}))
    write(plugin("hull", {"skills/caulk/SKILL.md": skill("caulk"), "hooks/hooks.json": {"hooks": HOOKS}}))
    write(plugin("sail", {"agents/rigger.md": skill("rigger")}))
    page = visit((build_site(load_catalog()).output / "index.html").as_uri(), **LAPTOP)
    expect(page.locator(".kits-picture .box")).to_have_text(["deck", "hull"])
    expect(page.locator(".card", has_text="Calls on hull")).to_be_in_viewport()
    expect(page.locator(".automatic summary")).to_contain_text("in 1 plugin")
    assert serious_violations(page) == [] and link_faults(SITE) == []


def test_one_catalogue_filters_every_type_also_by_runtime(write, visit):
    write(marketplace("deck", "hull") | plugin("hull", {"skills/caulk/SKILL.md": skill("caulk")}))
    write(
        plugin("deck", {"agents/deck-hand.md": skill("deck-hand"), "commands/hand-over.md": "Do $ARGUMENTS."})
    )
    write(plugin("deck", {"skills/scrub/SKILL.md": skill("scrub")}))
    site = build_site(load_catalog()).output
    for address, for_codex in (("kits/deck", ["scrub"]), ("catalogue", ["caulk", "scrub"])):
        page = visit((site / address / "index.html").as_uri())
        names = page.locator(".catalogue-list a")
        page.get_by_label("Filter the catalogue").fill("hand")
        expect(names).to_have_text(["hand-over", "deck-hand"])
        page.get_by_label("Type").select_option("agent")
        expect(names).to_have_text(["deck-hand"])
        expect(page.locator(".catalogue h3:visible")).to_have_text(["Agents"])
        page.goto(page.url.partition("?")[0] + "?runtime=codex")
        expect(names).to_have_text(for_codex)


def test_a_parts_page_opens_with_its_procedure_and_lists_each_neighbour_once(yard, write, visit):
    body = (
        "## Step 1: Measure\nLook.\n## Step 2: Draw\nInvoke the `build-it` skill.\n## Step 3: Sign\nSign.\n"
        "## Notes\nSee also `sketch-it`."
    )
    write({".claude/skills/plan-it/SKILL.md": skill("plan-it", body)})
    page = visit((build_site(load_catalog()).output / "skills/project/plan-it/index.html").as_uri(), **LAPTOP)
    expect(page.locator(".procedure li")).to_contain_text(["Measure", "Draw build-it", "Sign"])
    expect(page.locator(".procedure")).to_be_in_viewport(ratio=1)
    expect(page.locator(".rows .named a")).to_have_text(["sketch-it", "abandon-it", "build-it"])
    expect(page.locator(".rows .named").last).to_contain_text("needed")
    page.goto((SITE.resolve() / "index.html").as_uri() + "#skill=project/plan-it")
    expect(page.locator(".map-panel li span > button")).to_have_text(["sketch-it", "abandon-it", "build-it"])
