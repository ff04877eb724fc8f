"""What the map shows, and on what it opens."""

import os
import subprocess
import sys
from itertools import combinations

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import Page, contents, link_faults
from tests.site.test_browser import box, jump, serious_violations, with_map
from tests.support import skill

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
DRAWN = ".map-stage .arrow:not(.filtered)"


def plugin(name, files):
    files = {".claude-plugin/plugin.json": {"name": name}, **files}
    return {f"plugins/{name}/{path}": text for path, text in files.items()}


def marketplace(*names):
    listed = [{"name": name, "source": f"./plugins/{name}"} for name in names]
    return {".claude-plugin/marketplace.json": {"name": "shop", "owner": {"name": "Shop"}, "plugins": listed}}


def chain(names):
    """Skills that each declare that they precede the next."""
    pairs = zip(names, [*names[1:], None], strict=True)
    return {
        f"skills/{name}/SKILL.md": skill(
            name, f"## Workflow Position\nTypically precedes: {then}" * bool(then)
        )
        for name, then in pairs
    }


PROSE = {
    "skills/draft-plan/SKILL.md": skill("draft-plan", "Invoke the `check-plan` skill on the draft."),
    "skills/check-plan/SKILL.md": skill("check-plan"),
}


@pytest.fixture
def open_map(visit, write):
    def build_and_open(files, address="index.html", **options):
        write(files)
        site = build_site(load_catalog(), **options).output
        return with_map(visit(f"{site.as_uri()}/{address}", **LAPTOP))

    return build_and_open


def names(page):
    return sorted(page.locator(".map-stage .box").evaluate_all("all => all.map(box => box.ariaLabel)"))


def test_every_type_of_part_is_drawn_and_says_what_it_is(open_map):
    hook = {"type": "command", "command": "cat ${CLAUDE_PLUGIN_ROOT}/skills/house-rules/SKILL.md"}
    files = {
        "commands/team-start.md": "---\ndescription: Starts.\nagent: team-lead\n---\nGo.",
        "agents/team-lead.md": skill("team-lead", fields="skills: [house-rules]\ntools: mcp__tracker__find"),
        "skills/house-rules/SKILL.md": skill("house-rules"),
        "hooks/hooks.json": {"hooks": {"SessionStart": [{"hooks": [hook]}]}},
        ".mcp.json": {"mcpServers": {"tracker": {"command": "tracker"}}},
        "CLAUDE.md": "Always invoke the `house-rules` skill.",
        ".claude-plugin/plugin.json": {"name": "team"},
    }
    page = open_map(files, "kits/team/index.html#prose=1")
    expect(page.get_by_role("button", name="What needs what")).to_have_attribute("aria-pressed", "true")
    assert sorted(page.locator(".map-stage .box").all_text_contents()) == [
        "CLAUDE.mdinstruction file",
        "SessionStarthook",
        "house-rules",
        "team-leadagent",
        "team-startcommand",
        "trackerMCP server",
    ]
    box(page, "team-lead").click()
    expect(page.locator(".map-panel h4")).to_have_text(["It needs", "Needed by"])
    assert serious_violations(page) == []
    assert link_faults("build/site") == []


def test_with_little_declared_it_opens_on_prose_and_says_so(open_map):
    page = open_map(PROSE)
    expect(page.locator(DRAWN + ".dotted")).to_have_count(1)
    expect(page.get_by_text("Broken arrows were read from prose")).to_be_visible()
    assert b"heuristic" not in contents("build/site")["graph.json"]
    page.get_by_role("switch", name="Read from prose").uncheck()
    expect(page.locator(".map-empty")).to_contain_text("only in prose", use_inner_text=True)
    page.get_by_role("button", name="Show what the prose says").click()
    expect(page.locator(DRAWN)).to_have_count(1)


def test_mentions_alone_make_a_map(open_map):
    page = open_map(PROSE | {"skills/draft-plan/SKILL.md": skill("draft-plan", "See also `check-plan`.")})
    expect(page.locator(".map-tabs [aria-pressed=true]")).to_have_text("See also")
    expect(page.get_by_role("button", name="Order of work")).to_be_disabled()
    assert names(page) == ["check-plan", "draft-plan"]


@pytest.mark.parametrize(
    ("setting", "flag", "is_on"),
    [("", False, False), ("", True, True), ("true", False, True), ("false", True, False)],
)
def test_the_config_and_then_the_flag_decide_on_prose(open_map, setting, flag, is_on):
    files = chain(["step-a", "step-b", "step-c"]) | {
        "skills/last-word/SKILL.md": skill("last-word", "Run the `step-c` skill first."),
        "skillgraph.toml": f"site.heuristic = {setting}" * bool(setting),
    }
    page = open_map(files, heuristic=flag)
    expect(page.get_by_role("switch")).to_be_checked(checked=is_on)
    assert ("last-word" in names(page)) == is_on


def test_the_config_keeps_prose_out_of_every_picture_until_it_is_asked_for(open_map):
    page = open_map(PROSE | {"skillgraph.toml": "site.heuristic = false"})
    assert names(page) == []
    assert Page("build/site/skills/project/draft-plan/index.html").values("svg", "aria-label") == []
    page.get_by_role("switch").check()
    expect(box(page, "check-plan")).to_be_visible()


def test_with_no_connection_there_is_no_map(cli, write):
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("one", "two")})
    cli("site")
    assert "page.map" not in Page("build/site/index.html").ids
    assert not [name for name in contents("build/site") if name.startswith("maps/")]


def test_every_plugin_can_be_picked_and_has_its_own_message_and_a_way_to_its_page(open_map):
    files = marketplace("busy", "quiet", "still") | plugin("busy", PROSE)
    for name in ("quiet", "still"):
        files |= plugin(name, {f"commands/{name}-run.md": "---\ndescription: Runs.\n---\nGo."})
    page = open_map(files, "kits/busy/index.html")
    for name in ("quiet", "still"):
        page.locator(".map-kit").select_option(label=name)
        expect(page.locator(".map-empty")).to_contain_text(f"No part of {name} names another")
        expect(page.locator(".map-rest li")).to_have_text([f"{name}-run command"])
    page.get_by_role("link", name="Open the page of still").click()
    expect(page.locator("h1")).to_have_text("still")


def test_a_dense_collection_opens_on_its_main_parts_with_few_arrows_and_loses_none(open_map):
    def body(number):
        later = ", ".join(f"s{other}" for other in range(number + 1, number - number % 15 + 15))
        return f"## Workflow Position\nTypically precedes: {later}" * bool(later)

    page = open_map({f"skills/s{n}/SKILL.md": skill(f"s{n}", body(n)) for n in range(60)})
    expect(page.locator(".map-caption")).to_contain_text("the main 15 of 60 connected parts")
    assert page.locator(DRAWN).count() < 30
    boxes = [each.bounding_box() for each in page.locator(".map-stage .box").all()]
    for one, other in combinations(boxes, 2):
        assert abs(one["x"] - other["x"]) > 40 or abs(one["y"] - other["y"]) > 30

    box(page, "s0").click()
    page.get_by_role("button", name="Show all around it").click()
    expect(page.locator(".map-stage .box")).to_have_count(15)
    expect(page.locator(DRAWN + ".lit")).to_have_count(14)
    page.get_by_role("link", name="and 2 more").click()
    expect(page.locator("h1")).to_have_text("s0")


def test_in_a_large_kit_declared_neighbours_stay_and_the_rest_are_counted(open_map):
    files, declared = {}, [f"far-{n}-0" for n in range(10)]
    for group in range(10):
        members = [f"far-{group}-{n}" for n in range(8)]
        for member in members:
            others = ", ".join(other for other in members if other > member)
            body = f"## Workflow Position\nTypically precedes: {others}" * bool(others)
            files[f"skills/{member}/SKILL.md"] = skill(member, body)
    prose = "".join(f"Next, run the `far-{n}-1` skill.\n\n" for n in range(10))
    position = f"## Workflow Position\nTypically follows: {', '.join(declared)}"
    page = open_map(files | {"skills/hub/SKILL.md": skill("hub", prose + position)}, heuristic=True)
    jump(page, "hub")
    expect(page.locator(".box.chosen")).to_contain_text("hub+")
    lit = page.locator(".box.lit").evaluate_all("all => all.map(box => box.ariaLabel)")
    assert set(declared) < set(lit)
    expect(page.locator(".box.chosen")).to_have_text(f"hub+{21 - len(lit)} more")
    expect(page.locator(".map-panel li")).to_have_count(20)


def test_a_divided_map_is_the_same_whatever_the_order_of_sets(write):
    def body(n):
        return f"Invoke the `part-{n * 7 % 50}` skill.\n\nInvoke the `part-{(n * 3 + 1) % 50}` skill."

    write({f"skills/part-{n}/SKILL.md": skill(f"part-{n}", body(n)) for n in range(50)})
    for seed in "12":
        command = [sys.executable, "-m", "skillgraph", "site", "-o", f"../site-{seed}"]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert "needs-prose/kit-project.2.js" in contents("../site-1/maps")
    assert contents("../site-1") == contents("../site-2")


def test_unrelated_small_groups_are_not_named_as_one(open_map):
    files = chain([f"long-{n}" for n in range(30)]) | {
        f"skills/alone-{n}/SKILL.md": skill(f"alone-{n}") for n in range(43)
    }
    for pair in range(3):
        files |= chain([f"pair-{pair}-a", f"pair-{pair}-b"])
    page = open_map(files)
    expect(page.locator(".map-group option")).to_have_text(
        ["Main parts", "Around long-1 (30)", "Small groups: pair-0-a, pair-1-a and 1 more (6)"]
    )
    page.get_by_text(f"Not in this view ({79 - len(names(page))})").click()
    listed = page.locator(".map-rest a").all_text_contents()
    assert len({*listed, *names(page)}) == 79


def test_parts_that_share_a_name_are_told_apart(open_map):
    body = "Invoke the `check-plan` skill."
    files = PROSE | {
        "skills/web/lint/SKILL.md": skill("lint", body),
        "skills/ios/lint/SKILL.md": skill("lint", body),
        "commands/lint.md": f"---\ndescription: Lints.\n---\n{body}",
    }
    page = open_map(files)
    box(page, "check-plan").click()
    expect(page.locator(".map-panel li")).to_have_count(4)
    page.locator(".map-jump").focus()
    for texts in (
        page.locator(".map-stage .box").all_text_contents(),
        page.locator(".map-panel li").all_text_contents(),
        page.locator(".map datalist option").evaluate_all("all => all.map(each => each.value)"),
    ):
        assert len({text for text in texts if text.startswith("lint")}) == 3


def test_an_edit_of_words_redraws_no_view(cli, write, project):
    write(PROSE)
    cli("site")
    views = {file: file.stat().st_ino for file in project.glob("build/site/maps/needs*/*.js")}
    write({"skills/draft-plan/SKILL.md": skill("draft-plan", "\nNow invoke the `check-plan` skill.")})
    cli("site")
    assert views and {file: file.stat().st_ino for file in views} == views
    assert b"Now invoke" in contents("build/site")["maps/parts/0.js"]


def test_a_parts_own_diagram_has_every_type_and_all_but_mentions(cli, write):
    body = (
        "Delegate to the `plan-critic` agent.\n\nFor small fixes, use the `quick-fix` skill instead.\n\n"
        "See also `style-guide`.\n\n## Workflow Position\nTypically precedes: build-it"
    )
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("quick-fix", "style-guide", "build-it")})
    write(
        {
            "skills/draft-plan/SKILL.md": skill("draft-plan", body),
            "agents/plan-critic.md": skill("plan-critic"),
        }
    )
    write({"commands/start.md": "---\ndescription: Starts.\n---\nInvoke the `draft-plan` skill."})
    cli("site")
    page = Page("build/site/skills/project/draft-plan/index.html")
    drawn = page.html.partition('<figure class="diagram')[2].partition("</figure>")[0]
    for words in [
        "Needed by",
        "After it",
        "It needs",
        "Use instead",
        "agent",
        "command",
        "prose, less sure",
    ]:
        assert f">{words}<" in drawn
    assert drawn.count("<a ") == 4
