"""Search in Chromium, from disk: what a first query loads, how long later ones take, and what they find.

python -m benchmarks.search SITE               the cost, on a built site
python -m benchmarks.search SITES --relevance  the queries of search_queries.tsv, on a folder of built sites
"""

import argparse
import os
import re
import shutil
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Browser, Page, sync_playwright

_QUERIES = Path(__file__).with_name("search_queries.tsv")
# From the keystroke until the results and their passages are laid out.
_ASK = """query => new Promise(resolve => {
  const input = document.querySelector(".search input"), results = document.querySelector(".search-results");
  const started = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  new MutationObserver((_, observer) => {
    if (results.hasAttribute("aria-busy")) return;
    observer.disconnect();
    results.offsetHeight;
    resolve([performance.now() - started, [...results.children].map(link => link.pathname)]);
  }).observe(results, { attributes: true });
})"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--relevance", action="store_true")
    parser.add_argument("--queries", type=Path, default=_QUERIES, help="lines of site, query and skill")
    options = parser.parse_args()
    rows = [line.split("\t") for line in options.queries.read_text(encoding="utf-8").splitlines()]
    program = os.environ.get("SKILLGRAPH_BROWSER") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        if options.relevance:
            _print_relevance(browser, options.folder, rows)
        else:
            _print_cost(browser, options.folder, [query for _, query, _ in rows])


def _print_cost(browser: Browser, site: Path, queries: list[str]) -> None:
    sizes = []
    for query in queries:
        with _searching(browser, site) as (page, loaded):
            page.evaluate(_ASK, query)
            page.wait_for_timeout(100)  # For the passages of the results just below the first.
            sizes.append(sum(file.stat().st_size for file in loaded) / 1e6)
    with _searching(browser, site) as (page, _):
        # On a busy machine, the page's own processor time says more than the clock does.
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        times, worked = [], []
        for query in queries:
            times.append(page.evaluate(_ASK, query)[0])
            metrics = session.send("Performance.getMetrics")["metrics"]
            worked.append(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))
    print("| Search | Median | Most |\n|---|---:|---:|")
    for what, figures, unit in (
        ("A first query loads", sizes, "{:.2f} MB"),
        ("A later query takes", times[1:], "{:.0f} ms"),
        ("The page's processor time in it", [1000 * (b - a) for a, b in pairwise(worked)], "{:.0f} ms"),
    ):
        print(f"| {what} | {unit.format(statistics.median(figures))} | {unit.format(max(figures))} |")


def _print_relevance(browser: Browser, sites: Path, rows: list[list[str]]) -> None:
    places = []
    for site, query, skill in rows:
        with _searching(browser, sites / site) as (page, _):
            found = page.evaluate(_ASK, query)[1]
        ranks = (
            n for n, path in enumerate(found, 1) if re.search(f"/skills/[^/]+/{skill}/index.html$", path)
        )
        places.append(next(ranks, None))
        print(f"{places[-1] or '-':>3}  {site}: {query}")
    near_the_top = sum(place in (1, 2, 3) for place in places)
    print(f"{near_the_top} of {len(rows)} in the first three, {places.count(1)} first")


@contextmanager
def _searching(browser: Browser, site: Path) -> Iterator[tuple[Page, list[Path]]]:
    """A new page with its search open, and the files that it has loaded since."""
    with browser.new_context() as context:
        page, loaded = context.new_page(), []
        page.goto((site.resolve() / "reports/index.html").as_uri())
        page.on("request", lambda request: loaded.append(Path(url2pathname(urlsplit(request.url).path))))
        page.keyboard.press("/")
        yield page, loaded


if __name__ == "__main__":
    main()
