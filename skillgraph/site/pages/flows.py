"""Each flow's page, and the list of flows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote

from skillgraph.errors import SkillgraphError
from skillgraph.flows.draw import flow_json
from skillgraph.flows.order import reading_order
from skillgraph.flows.picture import calls_by_step, flow_picture
from skillgraph.flows.plan import plan_flow
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Dependency, Flow, Step
from skillgraph.output.picture.mermaid import draw_mermaid
from skillgraph.output.picture.model import Picture
from skillgraph.output.picture.viewer import view_of
from skillgraph.output.units import duration, moment
from skillgraph.runs.comparison import RunSeries
from skillgraph.runs.gantt.chart import plan_chart
from skillgraph.runs.report.comparison_sheet import record_look
from skillgraph.runs.report.html import gantt_figure
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job, Output, encoded
from skillgraph.site.pages.page import Page, Site, render_page
from skillgraph.site.pages.planner import Menus, Planner
from skillgraph.site.pages.runs import series_part

_LATEST_RUNS = 3

_MOST_SEARCHED_STEPS = 200
_NO_PLAN = {
    "cycle": "There is no plan, as some steps wait for each other in a cycle.",
    "empty_flow": "There are no steps to plan.",
}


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
        for each in planner.content.faults_in(path)
        if (each.code, each.place, each.message) in own
    ]


def _latest_runs(planner: Planner, series: RunSeries) -> list[dict[str, Any]]:
    """A pipeline's last few runs, newest first."""
    return [
        {
            "outcome": str(record_look(record)),
            "tone": record_look(record).tone,
            "when": moment(record.when) if record.when else "undated",
            "url": record.run and quote(planner.addresses.run(record.run) or ""),
        }
        for record in reversed(series.runs[-_LATEST_RUNS:])
    ]


class Row(NamedTuple):
    """A step in the table. `name` is its label, with its `number` if another step has that label too."""

    step: Step
    number: int
    name: str
    anchor: str


def render_flow_page(
    site: Site, page: Page, flow: Flow, findings: Sequence[Finding], context: dict[str, Any]
) -> Output:
    """A flow's diagram, steps and plan, in which a step has one name. The config has graded `findings`."""
    picture = flow_picture(replace(flow, findings=tuple(findings)))
    mermaid = draw_mermaid(picture).text
    faults = grouped(findings, lambda finding: finding.step)
    rows = _rows(flow, faults)
    pages = {step: at.href("", page.address) + url for step, (_, url) in context["named"].items() if url}
    calls = calls_by_step(flow)
    for caller, (box, parts) in calls.items():
        pages[box] = (None if parts[1:] else pages.get(parts[0].id)) or f"#{rows[caller].anchor}"
    onward = [link for link in flow.links if link.kind != "delegates"]
    picture = _linked(picture, rows, pages)
    more = {
        "diagram": view_of(picture, next(iter(flow.entry), None)),
        "box_of": {box.id: index for index, box in enumerate(picture.boxes)},
        "mermaid": mermaid,
        "steps": flow.steps_by_id,
        "rows": rows,
        "faults": faults,
        "step_count": len(flow.own_steps),
        "calls": {caller: parts for caller, (_, parts) in calls.items()},
        "leads_to": grouped((*onward, *flow.broken_links), lambda link: link.source),
        "comes_from": grouped(flow.links, lambda link: link.target),
        "hides_values": flow.hides_values,
        "has_plan_section": not flow.traits.is_conversation,
    }
    labels = tuple(dict.fromkeys(step.label for step in flow.steps[:_MOST_SEARCHED_STEPS]))
    output = render_page(site, page._replace(tags=labels), context | more | _plan(flow, site))
    for name, text in (("flow.json", flow_json(flow)), ("flow.mmd", mermaid)):
        output.files[at.beside(page.address, name)] = encoded(text)
    return output


def _rows(flow: Flow, faults: Mapping[str | None, list[Finding]]) -> dict[str, Row]:
    """One for each step that counts, and for the dot at which a container begins if that is at fault."""
    shown = {*(step.id for step in flow.own_steps), *faults}
    steps = [step for step in reading_order(flow) if step.id in shown]
    uses = Counter(step.label for step in steps)
    return {
        step.id: Row(
            step,
            number,
            step.label + (f" #{number}" if uses[step.label] > 1 else ""),
            at.step_anchor(step.id),
        )
        for number, step in enumerate(steps, 1)
    }


def _linked(picture: Picture, rows: Mapping[str, Row], pages: Mapping[str, str]) -> Picture:
    """Each box leads to the page of the part or pipeline that it names, or else to its row.

    They come in the table's order, which Tab then follows. A box with no row comes after its neighbour.
    """
    places = {box: (row.number, 0) for box, row in rows.items()}
    for arrow in picture.arrows:
        if arrow.source in rows:
            places.setdefault(arrow.target, (rows[arrow.source].number, 1))
    boxes = (
        replace(box, label=row.name, href=pages.get(box.id) or f"#{row.anchor}")
        if (row := rows.get(box.id))
        else replace(box, href=pages.get(box.id))
        for box in sorted(picture.boxes, key=lambda box: places.get(box.id, (0, 0)))
    )
    return replace(picture, boxes=tuple(boxes))


def _plan(flow: Flow, site: Site) -> dict[str, Any]:
    try:
        planned = plan_flow(flow)
    except SkillgraphError as error:
        return {"plan": None, "no_plan": _NO_PLAN[error.code]}
    return {
        "plan": planned,
        "schedule": gantt_figure(plan_chart(planned), overrides=site.templates) if planned.slots else None,
        "planned_time": duration(planned.seconds) if planned.seconds is not None else None,
    }
