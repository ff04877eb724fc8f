"""The list of runs, each run's report, and the tables of runs on other pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from urllib.parse import quote

from markupsafe import Markup

from skillgraph.output.units import moment
from skillgraph.runs.comparison import RunSeries
from skillgraph.runs.report.comparison_sheet import cautions, headline
from skillgraph.runs.report.html import report_body, run_list, series_section
from skillgraph.runs.run import Run
from skillgraph.site import addresses as at
from skillgraph.site.jobs import Job
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import Menus, Planner


def jobs(planner: Planner) -> Iterator[Job]:
    content, section = planner.content, ("Runs", at.RUNS)
    if not content.has_runs:
        return
    addresses = {run.path: address for run in content.runs if (address := planner.addresses.run(run))}
    titles, later = _titles(content.runs), content.later_saves
    menus = Menus(section, [(titles[path], quote(address)) for path, address in addresses.items()], "run")
    pipelines = {flow.path: (flow.name, quote(planner.addresses.flow(flow))) for flow in content.flows}
    # A pipeline's runs are on its page. Those whose pipeline is not under the root have only this one.
    orphans = [series for series in content.series if series.pipeline_path not in pipelines]
    compared = [series_part(planner, s, at.RUNS, s.name, f"page.runs-{n}") for n, s in enumerate(orphans)]
    comparisons = [
        {
            "name": series.name,
            "newest": series.runs[-1].path,
            "headline": " ".join([headline(series), *cautions(series)]),
            "url": f"{pipelines[series.pipeline_path][1]}#page.runs"
            if series.pipeline_path in pipelines
            else f"{at.RUNS}#page.runs-{orphans.index(series)}",
        }
        for series in content.series
        if len(series.runs) > 1
    ]
    of_newest = {each["newest"]: each for each in comparisons}
    yield planner.job(
        Page(at.RUNS, "runs", "Runs", menus=menus.around()),
        comparisons=comparisons,
        runs=runs_table(planner, content.runs, at.RUNS),
        series=partial(_joined, compared),
    )
    for run in content.runs:
        address = addresses[run.path]
        yield planner.job(
            Page(address, "run", titles[run.path], trail=(section,), menus=menus.around(quote(address))),
            name=run.name,
            comparison=of_newest.get(run.path),
            pipeline=pipelines.get(run.pipeline_path or ""),
            later_save=quote(addresses[later[run.path]]) if run.path in later else None,
            report=partial(report_body, run, overrides=planner.site.templates),
        )


def runs_table(planner: Planner, runs: Sequence[Run], page: str) -> partial[Markup] | None:
    """A table of runs for a page, if there are any. The list of all runs also has the damaged files."""
    content, is_whole = planner.content, page == at.RUNS
    unreadable = content.unreadable_runs if is_whole else ()
    if not (runs or unreadable):
        return None
    earlier = {run.path: None for run in runs if run.path in content.later_saves}  # A set pickles unevenly.
    links = _run_links(planner, runs, page)
    return partial(
        run_list,
        runs,
        links,
        earlier_saves=earlier,
        unreadable=unreadable,
        sortable=is_whole,
        overrides=planner.site.templates,
    )


def series_part(planner: Planner, series: RunSeries, page: str, title: str, anchor: str) -> partial[Markup]:
    """The comparison of a pipeline's runs, for a page."""
    links = _run_links(planner, [record.run for record in series.runs if record.run], page)
    return partial(
        series_section, series, links, title=title, anchor=anchor, overrides=planner.site.templates
    )


def _titles(runs: Sequence[Run]) -> dict[str, str]:
    """Each run's name and start, and its file where those are not enough."""
    titles = {run.path: f"{run.name}, {moment(run.created)}" if run.created else run.name for run in runs}
    uses = Counter(titles.values())
    return {path: title if uses[title] == 1 else f"{title} ({path})" for path, title in titles.items()}


def _link_of(links: dict[str, str], run: Run) -> str | None:
    return links.get(run.path)


def _run_links(planner: Planner, runs: Sequence[Run], page: str) -> partial[str | None]:
    """A function that gives the link from a page to each of these runs."""
    links = {run.path: at.href(address, page) for run in runs if (address := planner.addresses.run(run))}
    return partial(_link_of, links)


def _joined(parts: list[partial[Markup]]) -> Markup:
    return Markup().join(part() for part in parts)
