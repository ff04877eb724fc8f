"""`skills serve`, in the browser."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.site.test_browser import serious_violations
from tests.support import skill

SLOW = {"timeout": 60_000}
LONG = "\n\nfiller" * 100


@pytest.fixture
def server(write):
    write(
        {
            "skills/a/SKILL.md": f'---\nname: a\ndescription: "合同审查"\n---\n[Old fault](gone.md){LONG}',
            "skillgraph.toml": '[site]\nbase_url = "https://example.org/my/kit"',
        }
    )
    command = [sys.executable, "-m", "skillgraph", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.url = process.stdout.readline().split()[2]
        yield process
        process.terminate()


def terminal_of(server):
    server.terminate()
    return server.stderr.read()


def test_a_new_fault_is_in_view_and_in_the_terminal_until_it_is_mended(server, visit, write):
    page = visit(server.url + "skills/project/a/index.html")
    page.evaluate("scrollTo(0, 2000)")
    write({"skills/a/SKILL.md": f'---\nname: a\ndescription: "Open\n---\n\n[Old fault](gone.md){LONG}'})
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("skills/a/SKILL.md:", **SLOW)
    expect(alert).to_be_in_viewport()
    expect(alert).not_to_contain_text("gone.md")
    assert page.evaluate("scrollY") > 1000 and serious_violations(page) == []
    fault = alert.locator("pre").text_content().splitlines()[1]
    write({"skills/a/SKILL.md": skill("a", "Mended.")})
    expect(page.locator("article")).to_contain_text("Mended.", **SLOW)
    expect(alert).to_have_count(0)
    page.close()
    assert terminal_of(server).count(fault) == 1


def test_a_renamed_skills_page_is_styled_and_can_search(server, browser, write):
    # Not `visit`, to which the console's line on a 404 is a failure.
    with browser.new_page() as page:
        page.goto(server.url + "skills/project/a/")
        write({"skills/a/SKILL.md": skill("renamed")})
        Path("skills/a").rename("skills/renamed")
        expect(page.locator("h1")).to_have_text("No such page", **SLOW)
        expect(page.locator(".topbar")).to_have_css("position", "sticky")
        assert serious_violations(page) == []
        assert page.goto(server.url + "no/such/thing").status == 404
        page.keyboard.type("/renamed\n")
        expect(page.locator("h1")).to_have_text("renamed")


def test_the_site_is_under_its_base_path_and_text_is_utf8(server, visit):
    assert server.url.endswith("/my/kit/")
    page = visit(server.url.removesuffix("my/kit/") + "skills/project/a")
    assert page.url == server.url + "skills/project/a/"
    page.route("**/favicon.ico", lambda route: route.fulfill(body=""))
    page.get_by_role("link", name="llms.txt").click()
    expect(page.locator("body")).to_contain_text("合同审查")
    page.close()


def test_an_editors_lock_file_starts_no_build_and_gives_no_warning(server, visit, write, cli):
    page = visit(server.url + "skills/project/a/")
    Path("skills/a/.#SKILL.md").symlink_to("someone@host.1234")
    write({"skills/a/#SKILL.md#": "autosave"})
    page.wait_for_timeout(1000)  # Long enough that the next edit is a burst of its own.
    write({"skills/a/SKILL.md": skill("a", "Saved.")})
    expect(page.locator("article")).to_contain_text("Saved.", **SLOW)
    assert page.request.get(server.url + "__skillgraph__/state").json()["builds"] == 1
    page.close()
    result = cli("check", "--strict")
    assert result.code == 0 and ".#" not in result.out


def test_the_open_page_follows_a_renamed_folder_and_a_new_base_url(server, browser, write):
    with browser.new_page() as page:
        page.goto(server.url + "skills/project/a/index.html#page.body")
        Path("skills/a").rename("skills/b")
        expect(page).to_have_url(server.url + "skills/project/b/index.html#page.body", **SLOW)
        expect(page.locator("article")).to_contain_text("filler", **SLOW)
        write({"skillgraph.toml": ""})
        top = server.url.removesuffix("my/kit/")
        expect(page).to_have_url(top + "skills/project/b/index.html#page.body", **SLOW)
        expect(page.locator("article")).to_contain_text("filler", **SLOW)


def test_a_page_reloads_when_the_server_is_started_again(server, browser, write):
    with browser.new_page() as page:
        page.goto(server.url + "skills/project/a/index.html")
        server.terminate()
        server.wait()
        write({"skills/a/SKILL.md": skill("a", "Written meanwhile.")})
        with subprocess.Popen([*server.args[:-1], str(urlsplit(server.url).port)]) as again:
            try:
                expect(page.locator("article")).to_contain_text("Written meanwhile.", **SLOW)
            finally:
                again.terminate()


def test_quick_edits_of_a_template_show_the_last_and_no_error(server, visit, write):
    def save(words):
        footer = f"{{% block footer %}}{words}{{% endblock %}}"
        write({"theme/base.html": '{% extends "default/base.html" %}' + footer})

    page = visit(server.url + "skills/project/a/index.html")
    save("First")
    write({"skillgraph.toml": '[site]\nbase_url = "https://example.org/my/kit"\ntemplates = "theme"'})
    expect(page.locator("footer")).to_have_text("First", **SLOW)
    for number in range(30):
        save(f"Edit {number}")
        page.wait_for_timeout(50)
    expect(page.locator("footer")).to_have_text("Edit 29", **SLOW)
    page.close()
    assert "Build again" not in terminal_of(server)
