"""A flow's page: its diagram, table of steps and plan, in which a step has one name and one anchor."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.flows.order import reading_order
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow, Step
from skillgraph.output.picture.model import Picture
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Output, encoded
from skillgraph.site.pages.page import Page, Site, render_page

_MOST_SEARCHED_STEPS = 200
_NO_PLAN = {
    "cycle": "There is no plan, as some steps wait for each other in a cycle.",
    "empty_flow": "There are no steps to plan.",
}


class Row(NamedTuple):
    """A step in the table. `name` is its label, with its `number` if another step has that label too."""

    step: Step
    number: int
    name: str
    anchor: str


def render_flow_page(
    site: Site,
    page: Page,
    flow: Flow,
    findings: Sequence[Finding],
    context: dict[str, Any],
) -> Output:
    """`findings` are the flow's as the config grades them."""
    from skillgraph.flows.json import flow_json
    from skillgraph.flows.picture import flow_picture
    from skillgraph.output.picture.formats import draw_mermaid
    from skillgraph.output.picture.viewer import view_of

    picture = flow_picture(replace(flow, findings=tuple(findings)))
    mermaid = draw_mermaid(picture).text
    faults = grouped(findings, lambda finding: finding.step)
    rows = _rows(flow, faults)
    pages = {step: at.href("", page.address) + url for step, (_, url) in context["named"].items() if url}
    more = {
        "diagram": view_of(_linked(picture, rows, pages), next(iter(flow.entry), None)),
        "box_of": {box.id: index for index, box in enumerate(picture.boxes)},
        "mermaid": mermaid,
        "steps": flow.steps_by_id,
        "rows": rows,
        "faults": faults,
        "leads_to": grouped((*flow.links, *flow.broken_links), lambda link: link.source),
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
    """The dot at which a container begins is nobody's step, so it has a row only if it is at fault."""
    steps = [step for step in reading_order(flow) if not step.is_inner_start or step.id in faults]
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
    """Each box leads to the page of the agent or pipeline that it names, or else to its row."""
    boxes = (
        replace(box, label=row.name, href=pages.get(box.id) or f"#{row.anchor}")
        if (row := rows.get(box.id))
        else box
        for box in picture.boxes
    )
    return replace(picture, boxes=tuple(boxes))


def _plan(flow: Flow, site: Site) -> dict[str, Any]:
    from skillgraph.flows.plan import plan
    from skillgraph.runs.gantt.build import plan_chart
    from skillgraph.runs.report.html import gantt_figure
    from skillgraph.runs.units import duration

    try:
        planned = plan(flow)
    except SkillgraphError as error:
        return {"plan": None, "no_plan": _NO_PLAN[error.code]}
    return {
        "plan": planned,
        "schedule": gantt_figure(plan_chart(planned), overrides=site.templates) if planned.slots else None,
        "planned_time": duration(planned.seconds) if planned.seconds is not None else None,
    }
