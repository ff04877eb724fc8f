"""What each page shows. These modules gather plain data; templates turn it into HTML."""

from collections.abc import Iterator

from skillgraph.site.content import Content
from skillgraph.site.jobs import Job
from skillgraph.site.map.files import Maps
from skillgraph.site.pages import assets, flows, overviews, parts, reports, runs
from skillgraph.site.pages.planner import Planner


def all_jobs(content: Content) -> Iterator[Job]:
    """Every job of a site, made as it is asked for."""
    planner = Planner(content)
    yield from assets.jobs(planner)
    maps = Maps(content, planner.addresses, planner.targets)
    yield from overviews.jobs(planner, maps)
    yield from maps.jobs()
    yield from flows.jobs(planner)
    yield from runs.jobs(planner)
    yield from reports.jobs(planner)
    yield from parts.jobs(planner)
