"""`skills diagram`: a flow as Mermaid, DOT, SVG or JSON, with the schema of `skills.flow`."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, get_args

from skillgraph.errors import require_format
from skillgraph.flows.focus import focus
from skillgraph.flows.formats.table import FORMATS, with_traits
from skillgraph.flows.picture import flow_picture
from skillgraph.model.flow import Dependency, Flow, Link, LinkKind, Role, Step
from skillgraph.output.json import (
    BOOLEAN,
    FINDING,
    INTEGER,
    LINE,
    NUMBER,
    TEXT,
    array,
    envelope,
    finding_data,
    one_of,
    present,
    record,
)
from skillgraph.output.picture.formats import draw
from skillgraph.output.picture.model import Drawing, Picture

_NOTATIONS = ("mermaid", "dot", "svg", "json")

_REFERENCE = record({"kind": one_of("pipeline", "agent", "skill"), "name": TEXT}, {"target": TEXT})
STEP = record(
    {"id": TEXT, "label": TEXT, "type": TEXT, "role": one_of(*get_args(Role))},
    {
        "parent": TEXT,
        "notes": array(TEXT),
        "description": TEXT,
        "timeout": NUMBER,
        "firstChild": TEXT,
        "reference": _REFERENCE,
        "line": LINE,
        "outcome": TEXT,
    },
)
LINK = record({"source": TEXT, "target": TEXT, "kind": one_of(*get_args(LinkKind))}, {"label": TEXT})
SCHEMA = record(
    {
        "name": TEXT,
        "format": one_of(*(format.name for format in FORMATS)),
        "path": TEXT,
        "entry": array(TEXT),
        "entryInferred": BOOLEAN,
        "steps": array(STEP),
        "links": array(LINK),
        "findings": array(FINDING),
    },
    {
        "description": TEXT,
        "part": INTEGER,
        "captions": array(TEXT),
        "fragments": array(record({"id": TEXT, "path": TEXT})),
        "copies": array(TEXT),
        "requires": array(_REFERENCE),
        "kitId": TEXT,
        "skillId": TEXT,
        "commandId": TEXT,
        "stubs": array(record({"id": TEXT, "label": TEXT, "links": array(LINK)})),
    },
)


def render_flow(flow: Flow, *, format: str = "mermaid", focus: str | None = None, depth: int = 1) -> str:
    """A flow as `mermaid`, `dot`, `svg` or `json`; with `focus`, only `depth` links around a step."""
    return draw_flow(flow, format, focus, depth).text


def draw_flow(
    flow: Flow,
    format: str,
    around: str | None = None,
    depth: int = 1,
    *,
    outcomes: Mapping[str, str] | None = None,
    picture_of: Callable[[Flow], Picture] = flow_picture,
) -> Drawing:
    """What `render_flow` gives, with notes on what the format could not hold. A run passes the last two."""
    require_format(format, _NOTATIONS)
    flow = with_traits(flow) if around is None else focus(with_traits(flow), around, max(depth, 0))
    return Drawing(flow_json(flow, outcomes)) if format == "json" else draw(picture_of(flow), format)


def flow_json(flow: Flow, outcomes: Mapping[str, str] | None = None) -> str:
    """A flow, perhaps with the `outcomes` of a run. Stubs stand apart, so `steps` is the focused part."""
    stubs = {step.id: step for step in flow.steps if step.stub}
    links: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for link in flow.links:
        links[next((end for end in (link.source, link.target) if end in stubs), None)].append(link_data(link))
    data = present(
        name=flow.name,
        format=flow.format,
        path=flow.path,
        part=flow.part if flow.part > 1 else None,
        description=flow.description,
        kitId=flow.kit_id,
        skillId=flow.skill_id,
        commandId=flow.command_id,
        captions=flow.captions or None,
        entry=flow.entry,
        entryInferred=flow.entry_inferred,
        steps=[
            step_data(step) | present(outcome=(outcomes or {}).get(step.id))
            for step in flow.steps
            if not step.stub
        ],
        links=links[None],
        stubs=[{"id": step.id, "label": step.label, "links": links[step.id]} for step in stubs.values()]
        or None,
        fragments=[{"id": each.id, "path": each.path} for each in flow.fragments] or None,
        copies=flow.copies or None,
        requires=[_reference_data(each) for each in flow.requires] or None,
        findings=[finding_data(finding) for finding in flow.findings],
    )
    return envelope("skills.flow", data)


def step_data(step: Step) -> dict[str, Any]:
    """A step as `STEP` describes it."""
    return present(
        id=step.id,
        label=step.label,
        type=step.type,
        role=step.role,
        parent=step.parent,
        notes=step.notes or None,
        description=step.description,
        timeout=step.timeout,
        firstChild=step.first_child,
        reference=step.reference and _reference_data(step.reference),
        line=step.line,
    )


def link_data(link: Link) -> dict[str, Any]:
    """A link as `LINK` describes it."""
    return present(source=link.source, target=link.target, kind=link.kind, label=link.label)


def _reference_data(reference: Dependency) -> dict[str, Any]:
    return present(kind=reference.kind, name=reference.name, target=reference.target)
