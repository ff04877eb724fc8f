import json
import random
import re

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.flow_support import pipeline, task
from tests.run_states import node, state
from tests.site.reading import Page, link_faults
from tests.support import DEMO, skill

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
PHASES = '## Phase 1: Plan\n\nsubagent_type: "critic"\n\n## Phase 2: Build\n\n## Phase 3: Ship\n'
LONG = "plugins/" + "x" * 30 + "/skills/" + "y" * 15


def dify(name, mode, nodes, *edges):
    graph = {
        "nodes": [
            {"id": id, "data": {"type": kind, "title": title, **data}} for id, kind, title, data in nodes
        ],
        "edges": [dict(zip(("source", "target", "sourceHandle"), edge, strict=False)) for edge in edges],
    }
    return {"app": {"name": name, "mode": mode}, "workflow": {"graph": graph}}


def sorter(branches):
    """A chatflow with an answer for each case, saved backwards. The last answer reads a deleted node."""
    test = {"variable_selector": ["s", "type"], "comparison_operator": "contains"}
    cases = [{"case_id": f"c{n}", "conditions": [test | {"value": f"v{n}"}]} for n in range(branches)]
    answers = [(f"a{n}", "answer", "Reply", {}) for n in range(branches)]
    answers[-1][3]["answer"] = "{{#gone.text#}}"
    nodes = [("s", "start", "Begin", {}), ("if", "if-else", "Sort", {"cases": cases}), *answers]
    edges = [("s", "if"), *(("if", f"a{n}", f"c{n}") for n in range(branches))]
    return dify("Sorter", "advanced-chat", nodes[::-1], *edges[::-1])


@pytest.fixture
def built(write, project):
    def build(files):
        write({f"kit/{name}": content for name, content in files.items()})
        site = build_site(load_catalog(project / "kit"), project / "site").output
        assert link_faults(site) == []
        return site

    return build


def test_the_table_is_in_flow_order_with_distinct_names(built):
    page = Page(built({"f.json": sorter(3)}) / "flows/f/index.html")
    assert page.values("tr", "id") == [f"page.step-{id}" for id in ("s", "if", "a0", "a1", "a2")]
    assert "Reply #4 answer After Sort (ELIF type contains … (case 2)) end" in page.text
    assert page.values("a", "href").count("#page.step-a1") == 4  # Its box, its row, Sort's row and the plan.
    assert "values in conditions are hidden" in page.text


def test_a_page_that_shows_values_does_not_say_that_it_hides_them(built):
    site = built({"f.json": sorter(3), "skillgraph.toml": "[site]\ninclude_values = true\n"})
    text = Page(site / "flows/f/index.html").text
    assert ('ELIF type contains "v1"' in text, "hidden" in text) == (True, False)


def test_a_finding_leads_to_its_step_unless_it_is_silenced(built):
    site = built({"f.json": sorter(2)})
    assert "../flows/f/index.html#page.step-a1" in Page(site / "reports/findings.html").values("a", "href")
    assert "⚠ 1 warning" in Page(site / "flows/f/index.html").text
    site = built({"skillgraph.toml": '[check.severity]\ndify-selector = "off"\n'})
    assert "warning" not in Page(site / "flows/f/index.html").text


def test_a_conversation_has_no_plan_and_shows_a_branch_to_a_missing_agent(built, cli):
    def agent(id, name, *targets):
        groups = [
            {"matchStatus": each, "actions": [{"type": "SWITCH_AGENT", "value": each}]} for each in targets
        ]
        return {"id": id, "name": name, "usedPlugins": [{"name": "tool", "toolAfterExecuteActions": groups}]}

    desk = {
        "entryAgentId": "71",
        "agents": [agent("71", "Greeter", "72", "lost"), agent("72", "Booker", "71")],
    }
    page = Page(built({"f.json": desk}) / "flows/f/index.html")
    assert ("is a conversation" in page.text, "71 ->" in page.text) == (True, False)
    assert "lost missing (tool: lost)" in page.text
    assert "box red dashed" in page.values("g", "class")
    assert "Greeter -> Booker -> Greeter" in cli("plan", "kit/f.json").err


def test_a_pipeline_opens_with_its_last_run(project):
    site = build_site(load_catalog(DEMO), project / "site").output
    html = Page(site / "flows/marketing-pipelines-launch-post/index.html").html
    top = html[: html.index('id="page.diagram"')]
    assert re.search(
        r'Last run.*?succeeded</span> <a href="../../runs/marketing-runs-launch-post-2026-03-31/', top
    )
    assert 'href="#page.runs"' in top


def test_a_commands_phases_are_linked_with_its_agents(built):
    site = built(
        {
            "commands/build.md": PHASES,
            "agents/critic.md": skill("critic"),
            ".claude-plugin/plugin.json": {"name": "kit"},
        }
    )
    page = Page(site / "flows/commands-build/index.html")
    assert "Command in phases" in page.text
    assert "../../agents/kit/critic/index.html" in page.values("a", "href")
    agent = Page(site / "agents/kit/critic/index.html")
    assert "../../../flows/commands-build/index.html" in agent.values("a", "href")


def test_an_address_keeps_its_first_letter(built):
    site = built({f"{LONG}.json": pipeline(task("a"))})
    [folder] = site.glob("flows/*/")
    assert folder.name == LONG.replace("/", "-")
    assert json.loads((folder / "flow.json").read_text())["data"]["name"] == "Sample"


@pytest.mark.parametrize("screen", [{}, PHONE])
def test_a_large_diagram_opens_on_the_start_and_a_finding_shows_its_step(built, visit, screen):
    page = visit((built({"f.json": sorter(24)}) / "flows/f/index.html").as_uri(), **screen)
    expect(page.locator('.box[aria-label="Begin"]')).to_be_in_viewport(ratio=0.99)
    faulty = page.locator('.box[aria-label="Reply #26"]')
    expect(faulty).not_to_be_in_viewport()
    page.locator(".findings a").first.click()
    expect(faulty).to_have_class(re.compile("marked"))
    expect(faulty).to_be_in_viewport(ratio=0.99)
    header = page.locator(".topbar").bounding_box()
    assert page.locator(".marked-step").bounding_box()["y"] >= header["y"] + header["height"] - 1
    expect(page.locator("tr:target")).to_contain_text("Reply #26")
    page.reload()
    expect(faulty).to_have_class(re.compile("marked"))


def test_a_large_diagram_zooms_and_pans(built, visit):
    page = visit((built({"f.json": sorter(60)}) / "flows/f/index.html").as_uri())
    start = page.locator('.box[aria-label="Begin"]')
    before = start.bounding_box()
    page.get_by_label("Zoom in").click()
    zoomed = start.bounding_box()
    assert zoomed["width"] > before["width"] * 1.2
    page.locator(".viewer-stage").press("ArrowDown")
    assert start.bounding_box()["y"] < zoomed["y"] - 30


def test_the_list_sorts_and_filters(built, visit):
    plain = dify("Plain", "workflow", [("s", "start", "Begin", {})])
    site = built({"a.json": sorter(3), "b.json": plain, "c.json": pipeline(task("a"), task("b", "a"))})
    page = visit((site / "flows/index.html").as_uri())
    names = page.locator(".flow-list td:first-child a")
    expect(names).to_have_text(["Plain", "Sample", "Sorter"])
    page.get_by_role("button", name="Steps").click()
    expect(names).to_have_text(["Sorter", "Sample", "Plain"])
    page.get_by_label("Kind").select_option("Dify workflow")
    expect(names).to_have_text(["Plain"])
    page.get_by_label("Kind").select_option("")
    page.get_by_label("Filter the table").fill("chatflow")
    expect(names).to_have_text(["Sorter"])


def test_long_addresses_of_runs_and_files_keep_whole_words(built):
    tail = "-".join(["quarterly"] * 5) + "-report"
    site = built(
        {
            f"runs/nightly-exports/{tail}.json": state({"a": node(0, 1)}),
            "skills/s/SKILL.md": skill("s", f"[It](references/{tail}.md)"),
            f"skills/s/references/{tail}.md": "Text.",
        }
    )
    [home] = site.glob("skills/*/s")
    assert [each.name for each in site.glob("runs/*/")] == [f"exports-{tail}"]
    assert [each.name for each in home.glob("*-report.html")] == [f"references-{tail}.html"]
    assert not link_faults(site)


def test_flows_of_one_name_are_told_apart_on_a_phone(built):
    site = built({"a.json": sorter(2), "b.json": sorter(2), "c.json": pipeline(task("x"))})
    assert Page(site / "flows/index.html").values("span", "class").count("place tells-apart") == 2


def test_on_a_phone_a_swipe_scrolls_the_page_until_a_tap_has_chosen_the_diagram(built, visit):
    chain = pipeline(*(task(f"s{n}", *[f"s{n - 1}"] * bool(n)) for n in range(30)))
    page = visit((built({"f.json": chain}) / "flows/f/index.html").as_uri(), **PHONE, is_mobile=True)
    touch, stage = page.context.new_cdp_session(page), page.locator(".viewer-stage")
    picture, hint = stage.locator("svg"), page.get_by_text("Tap it, then drag")

    def swipe_up():
        box = stage.bounding_box()
        for step in range(7):
            finger = {"x": box["x"] + 20, "y": box["y"] + 250 - 15 * step}
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    opening = picture.get_attribute("style")
    expect(hint).to_be_visible()
    swipe_up()
    page.wait_for_function("scrollY > 40")
    assert picture.get_attribute("style") == opening
    page.goto("about:blank")  # The page may still be gliding.
    page.go_back()
    page.evaluate("scrollTo(0, 0)")
    picture.tap(position={"x": 3, "y": 100})
    expect(hint).to_be_hidden()
    swipe_up()
    expect(picture).not_to_have_attribute("style", opening)
    assert page.evaluate("scrollY") == 0


def test_tab_follows_the_flow_and_branches_stand_in_their_order(built, visit):
    page = visit((built({"f.json": sorter(5)}) / "flows/f/index.html").as_uri())
    page.locator(".viewer-stage").focus()
    reached = []
    for _ in range(7):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.ariaLabel"))
    assert reached == ["Begin", "Sort", *(f"Reply #{n}" for n in range(3, 8))]
    places = [page.locator(f'.box[aria-label="{name}"]').bounding_box() for name in reached[2:]]
    assert places == sorted(places, key=lambda box: (round(box["x"]), box["y"]))


def test_every_page_gives_one_count_of_steps(built):
    files = {"commands/build.md": PHASES, "agents/critic.md": skill("critic")}
    site = built(files | {".claude-plugin/plugin.json": {"name": "kit"}})
    page = Page(site / "flows/commands-build/index.html")
    assert ("3 steps" in page.text, len(page.values("tr", "id"))) == (True, 3)
    assert "Phase 1: Plan phase Calls critic" in page.text
    assert re.findall(r'<td class="number">(\d+)', Page(site / "flows/index.html").html)[0] == "3"


def test_on_paper_the_whole_diagram_is_under_the_title_and_no_piece_is_empty(built, visit):
    long = [task(f"s{n}", f"s{n - 1}" if n else "w9") for n in range(30)]
    flow = pipeline(task("a"), *(task(f"w{n}", "a") for n in range(20)), *long, task("z", "s29", "w0"))
    page = visit((built({"f.json": flow}) / "flows/f/index.html").as_uri())
    page.emulate_media(media="print")
    whole = page.locator(".viewer-stage > svg").bounding_box()
    assert whole["y"] + whole["height"] < 980
    pieces = page.locator(".viewer-pieces svg").all()
    assert pieces[1:]
    assert all(piece.locator(".box, .note").count() for piece in pieces)


def test_printed_pieces_show_every_step_and_hold_each_arrow_a_few_times_at_most(built):
    choose, size = random.Random(1), 1200
    steps = (task(f"s{n}", *(f"s{m}" for m in choose.sample(range(n), min(n, 3)))) for n in range(size))
    html = (built({"f.json": pipeline(*steps)}) / "flows/f/index.html").read_text(encoding="utf-8")
    on_screen, on_paper = html.split('class="viewer-pieces"')
    arrows = on_screen.count('class="arrow ')
    assert 3000 < arrows <= on_paper.count('class="arrow ') < 6 * arrows
    assert len(set(re.findall(r">[^<>]*\b[sS](\d+)</text>", on_paper.split("</figure>")[0]))) == size
    assert "Long arrows are shown only at their ends" in on_paper
