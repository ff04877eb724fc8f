"""The list of flows, and what each flow's page is given."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Dependency, Flow
from skillgraph.runs.comparison import RunSeries
from skillgraph.site import addresses as at
from skillgraph.site.jobs import Job
from skillgraph.site.pages.flow_page import render_flow_page
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import Menus, Planner
from skillgraph.site.pages.runs import series_part

_LATEST_RUNS = 3


def jobs(planner: Planner) -> Iterator[Job]:
    content, section = planner.content, ("Flows", at.FLOWS)
    flows = sorted(content.flows, key=lambda flow: (flow.traits.is_inferred, flow.name.casefold(), flow.id))
    uses = Counter(flow.name for flow in flows)
    names = [flow.name if uses[flow.name] == 1 else f"{flow.name} ({flow.path})" for flow in flows]
    addresses = [quote(planner.addresses.flow(flow)) for flow in flows]
    menus = Menus(section, list(zip(names, addresses, strict=True)), "flow")
    urls = {part: quote(address) for part, address in planner.addresses.nodes.items()}
    urls |= {flow.path: quote(planner.addresses.flow(flow)) for flow in flows}
    series_of = {series.pipeline_path: series for series in content.series}
    part_names = {part.id: part.name for part in content.catalog.parts}

    def named(reference: Dependency) -> tuple[str, str | None]:
        return reference.name, urls.get(reference.target or "")

    listed = []
    for flow in flows:
        address = planner.addresses.flow(flow)
        owner = flow.skill_id or flow.command_id or ""
        series = series_of.get(flow.path)
        findings, latest = _graded_findings(planner, flow), _latest_runs(planner, series) if series else []
        listed.append(
            planner.flow_row(flow)
            | {
                "findings": len(findings),
                "last_run": next(iter(latest), None),
                "has_namesake": uses[flow.name] > 1,
            }
        )
        page = Page(
            address,
            "flow",
            flow.name,
            flow.description,
            (section,),
            menus.around(quote(address)),
            source_url=planner.targets.source_url(flow.path),
        )
        context = {
            "format": flow.format_title,
            "path": flow.path,
            "owner": (part_names[owner], urls[owner])
            if owner in urls
            else planner.kit_links.get(flow.kit_id or ""),
            "named": {step.id: named(step.reference) for step in flow.steps if step.reference},
            "requires": [*map(named, flow.requires)],
            "used_by": [planner.flow_row(other) for other in content.flows_naming[flow.path]],
            "findings": [planner.finding_row(each) | {"step": each.step} for each in findings],
            "latest_runs": latest,
            "run_count": series and len(series.runs) + series.earlier,
            "runs": series and series_part(planner, series, address, "Runs", "page.runs"),
        }
        yield Job(address, render_flow_page, (planner.site, page, flow, findings, context))
    if flows:
        yield planner.job(Page(at.FLOWS, "flows", "Flows", menus=menus.around()), flows=listed)


def _graded_findings(planner: Planner, flow: Flow) -> list[Finding]:
    """A flow's own findings are as read. The site shows them as the config grades and silences them."""
    own = {(each.code, each.place, each.message) for each in flow.findings}
    return [
        each
        for path in sorted({each.path for each in flow.findings})
        for each in planner.content.findings_in[path]
        if (each.code, each.place, each.message) in own
    ]


def _latest_runs(planner: Planner, series: RunSeries) -> list[dict[str, Any]]:
    """A pipeline's last few runs, newest first."""
    from skillgraph.runs.report.comparison_sheet import record_look
    from skillgraph.runs.units import moment

    return [
        {
            "outcome": str(record_look(record)),
            "tone": record_look(record).tone,
            "when": moment(record.when) if record.when else "undated",
            "url": record.run and quote(planner.addresses.run(record.run) or ""),
        }
        for record in reversed(series.runs[-_LATEST_RUNS:])
    ]
