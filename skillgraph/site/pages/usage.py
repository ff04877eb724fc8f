"""The usage report, and what each part's page says of its use."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from skillgraph.model.part import Part
from skillgraph.runs.report.conversation import TOKEN_HEADERS, token_cells
from skillgraph.site import addresses as at
from skillgraph.site.jobs import Job
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import Planner
from skillgraph.usage.html import usage_body
from skillgraph.usage.report import basis, time_text


def jobs(planner: Planner) -> Iterator[Job]:
    if usage := planner.content.usage:
        links = {part: at.href("", at.USAGE) + planner.addresses.urls[part] for part in usage.summary.labels}
        report = partial(usage_body, usage.summary, links, overrides=planner.site.templates)
        yield planner.job(Page(at.USAGE, "usage", "Usage"), report=report)


def part_usage(planner: Planner, part: Part) -> dict[str, Any] | None:
    """The data of `run/part_usage.html`. None if the site shows no usage."""
    usage = planner.content.usage
    if usage is None or part.id not in usage.by_part:
        return None
    use = usage.by_part[part.id]
    agents = [planner.link(planner.content.nodes[each]) for each in usage.preloaded_by.get(part.id, ())]
    facts = {"basis": basis(usage.summary.totals), "url": at.USAGE, "use": use, "agents": agents}
    if use is None:
        return facts
    tokens = zip(TOKEN_HEADERS, token_cells(use.tokens, use.at_least), strict=True)
    return facts | {"time": time_text(use), "tokens": [(header, cell.text) for header, cell in tokens]}
