"""The pages of flows and of their runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from skillgraph.errors import SkillgraphError
from skillgraph.model.comparison import RunSeries
from skillgraph.model.flow import Dependency, Flow
from skillgraph.model.run import Run
from skillgraph.render.templates import Overrides
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job, Output, encoded
from skillgraph.site.pages.page import Later, Page, Site, fitted, render_page
from skillgraph.site.pages.planner import Menus, Planner


def jobs(planner: Planner) -> Iterator[Job]:
    yield from _flow_jobs(planner)
    yield from _run_jobs(planner)


def runs_table(planner: Planner, runs: Sequence[Run], page: str) -> Later | None:
    """A table of runs for a page, if there are any."""
    return Later(_run_list, (runs, _run_links(planner, runs, page), planner.site.templates)) if runs else None


def _flow_jobs(planner: Planner) -> Iterator[Job]:
    content, section = planner.content, ("Flows", at.FLOWS)
    flows = sorted(content.flows, key=lambda flow: (flow.traits.is_inferred, flow.name.casefold(), flow.id))
    uses = Counter(flow.name for flow in flows)
    names = [flow.name if uses[flow.name] == 1 else f"{flow.name} ({flow.path})" for flow in flows]
    addresses = [quote(planner.addresses.flow(flow)) for flow in flows]
    menus = Menus(section, list(zip(names, addresses, strict=True)), "flow")
    if flows:
        groups = grouped(map(planner.flow_row, flows), lambda row: str(row["format"]))
        yield planner.job(Page(at.FLOWS, "flows", "Flows", menus=menus.around()), groups=dict(groups))

    urls = {node.id: planner.link(node)[1] for node in content.graph.nodes}
    urls |= {flow.path: quote(planner.addresses.flow(flow)) for flow in flows}
    series_of = {series.pipeline_path: series for series in content.series}

    def named(reference: Dependency) -> tuple[str, str | None]:
        return reference.name, urls.get(reference.target or "")

    for flow in flows:
        address = planner.addresses.flow(flow)
        owner = content.nodes.get(flow.skill_id or "")
        series = series_of.get(flow.path)
        # The flow's own findings are as read; the site shows them as the config grades and silences them.
        own = {(each.code, each.path, each.line) for each in flow.findings}
        findings = [
            f
            for path in sorted({path for _, path, _ in own})
            for f in content.findings_in[path]
            if (f.code, f.path, f.line) in own
        ]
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
            "format": flow.traits.title,
            "path": flow.path,
            "owner": planner.link(owner) if owner else planner.kit_links.get(flow.kit_id or ""),
            "named": {step.id: named(step.reference) for step in flow.steps if step.reference},
            "requires": [*map(named, flow.requires)],
            "used_by": [planner.flow_row(other) for other in content.flows_naming[flow.path]],
            "findings": [*map(planner.finding_row, findings)],
            "runs": series and _series(planner, series, address, "Runs", "page.runs"),
        }
        yield Job(address, _render_flow, (planner.site, page, flow, context))


def _render_flow(site: Site, page: Page, flow: Flow, context: dict[str, Any]) -> Output:
    from skillgraph.analysis.flows.plan import plan
    from skillgraph.analysis.runs.units import duration
    from skillgraph.render.flow_picture import flow_picture
    from skillgraph.render.json.flow import flow_json
    from skillgraph.render.picture.formats import draw_mermaid
    from skillgraph.render.picture.svg import inline_svg
    from skillgraph.render.runs.gantt.build import plan_chart
    from skillgraph.render.runs.html import gantt_figure

    picture = flow_picture(flow)
    mermaid = draw_mermaid(picture).text
    links = {step: at.href("", page.address) + url for step, (_, url) in context["named"].items() if url}
    linked = replace(picture, boxes=tuple(replace(box, href=links.get(box.id)) for box in picture.boxes))
    try:
        planned, no_plan = plan(flow), None
    except SkillgraphError as error:
        planned, no_plan = None, str(error)
    leads_to = grouped(flow.links, lambda link: link.source)
    more = {
        "diagram": fitted(inline_svg(linked)),
        "mermaid": mermaid,
        "steps": flow.steps_by_id,
        "leads_to": leads_to,
        "plan": planned,
        "no_plan": no_plan,
        "schedule": gantt_figure(plan_chart(planned), overrides=site.templates)
        if planned and planned.slots
        else None,
        "planned_time": duration(planned.seconds) if planned and planned.seconds is not None else None,
    }
    step_labels = tuple(dict.fromkeys(step.label for step in flow.steps[:200]))
    output = render_page(site, page._replace(tags=step_labels), context | more)
    output.files[at.beside(page.address, "flow.json")] = encoded(flow_json(flow))
    output.files[at.beside(page.address, "flow.mmd")] = encoded(mermaid)
    return output


def _run_jobs(planner: Planner) -> Iterator[Job]:
    content, section = planner.content, ("Runs", at.RUNS)
    if not (content.runs or content.series):
        return
    from skillgraph.analysis.runs.units import moment

    addresses = {run.path: address for run in content.runs if (address := planner.addresses.run(run))}
    titles = {
        run.path: f"{run.name}, {moment(run.created)}" if run.created else run.name for run in content.runs
    }
    menus = Menus(section, [(titles[path], quote(address)) for path, address in addresses.items()], "run")
    pipelines = {flow.path: (flow.name, quote(planner.addresses.flow(flow))) for flow in content.flows}
    # A pipeline's runs are on its page. Those whose pipeline is not under the root have only this one.
    orphans = [series for series in content.series if series.pipeline_path not in pipelines]
    yield planner.job(
        Page(at.RUNS, "runs", "Runs", menus=menus.around()),
        runs=runs_table(planner, content.runs, at.RUNS),
        series=Later(
            _joined,
            tuple(_series(planner, s, at.RUNS, s.name, f"page.runs-{n}") for n, s in enumerate(orphans)),
        ),
    )
    for run in content.runs:
        address = addresses[run.path]
        yield planner.job(
            Page(address, "run", titles[run.path], trail=(section,), menus=menus.around(quote(address))),
            name=run.name,
            pipeline=pipelines.get(run.pipeline_path or ""),
            report=Later(_report, (run, planner.site.templates)),
        )


def _run_links(planner: Planner, runs: Sequence[Run], page: str) -> dict[str, str]:
    return {run.path: at.href(address, page) for run in runs if (address := planner.addresses.run(run))}


def _series(planner: Planner, series: RunSeries, page: str, title: str, anchor: str) -> Later:
    links = _run_links(planner, [record.run for record in series.runs if record.run], page)
    return Later(_series_section, (series, links, title, anchor, planner.site.templates))


def _link_of(links: dict[str, str], run: Run) -> str | None:
    return links.get(run.path)


def _joined(*parts: Later) -> Markup:
    return Markup().join(part.make(*part.arguments) for part in parts)


def _run_list(runs: Sequence[Run], links: dict[str, str], overrides: Overrides | None) -> Markup:
    from skillgraph.render.runs.html import run_list

    return run_list(runs, partial(_link_of, links), overrides=overrides)


def _series_section(
    series: RunSeries, links: dict[str, str], title: str, anchor: str, overrides: Overrides | None
) -> Markup:
    from skillgraph.render.runs.html import series_section

    return series_section(series, partial(_link_of, links), title=title, anchor=anchor, overrides=overrides)


def _report(run: Run, overrides: Overrides | None) -> Markup:
    from skillgraph.render.runs.html import report_body

    return report_body(run, overrides=overrides)
