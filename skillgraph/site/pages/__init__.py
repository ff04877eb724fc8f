"""What each page shows. These modules gather plain data; templates turn it into HTML."""

from collections.abc import Iterator

from skillgraph.site.jobs import Job
from skillgraph.site.map.scripts import Maps
from skillgraph.site.pages import assets, catalogue, flows, home, kits, parts, runs, usage
from skillgraph.site.pages.planner import Planner


def all_jobs(planner: Planner) -> Iterator[Job]:
    """The jobs that need no other's result, made as they are asked for."""
    # The graphs' JSON takes the most memory to make, so it is made before any worker starts.
    yield from assets.data_jobs(planner)
    yield from assets.theme_jobs(planner)
    yield from overview_jobs(planner)
    yield from parts.jobs(planner)
    yield from planner.well_known.package_jobs()


def overview_jobs(planner: Planner) -> Iterator[Job]:
    """Those that belong to no one part."""
    maps = Maps(planner.content, planner.addresses, planner.targets)
    yield from home.jobs(planner, maps)
    yield from kits.jobs(planner, maps)
    yield from parts.doc_jobs(planner)
    yield from maps.jobs()
    yield from flows.jobs(planner)
    yield from runs.jobs(planner)
    yield from usage.jobs(planner)
    yield from catalogue.jobs(planner)
