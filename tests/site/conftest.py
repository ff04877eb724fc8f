import os
import shutil
from urllib.parse import urlsplit

import pytest

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium. CI sets SKILLGRAPH_REQUIRE_BROWSER, so that its absence cannot pass."""
    path = os.environ.get("SKILLGRAPH_BROWSER") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("SKILLGRAPH_REQUIRE_BROWSER") else pytest.skip
        stop("the browser tests need Chromium: install it, or name it in SKILLGRAPH_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Open a page. The test fails on any console error or remote request."""
    contexts, faults = [], []

    def note_request(route):
        url = urlsplit(route.request.url)
        if url.scheme in ("file", "data") or url.hostname == "127.0.0.1":
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1400, "height": 1100}, **options}))
        page = contexts[-1].new_page()
        page.route("**/*", note_request)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
