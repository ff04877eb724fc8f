"""Layout by Graphviz's `dot`."""

import json
from collections import defaultdict
from typing import Any

from skillgraph.output.picture.engine import run_graphviz
from skillgraph.output.picture.layout.geometry import Layout, Part, Point, Rect, Route
from skillgraph.output.picture.shapes import GROUP_HEADER, group_title, measure_arrow_label

_POINTS_AN_INCH = 72


def graphviz_layout(part: Part, *, large: bool) -> Layout | None:
    """None if Graphviz is missing, gives up or leaves something out."""
    output = run_graphviz(_source(part, large), "json0", isolated=large)
    try:
        return _read(json.loads(output), part) if output else None
    except (KeyError, ValueError, IndexError):
        return None


def _source(part: Part, large: bool) -> str:
    """DOT that holds only generated names and numbers, so nothing needs escaping."""
    names = {node: f"n{index}" for index, node in enumerate(part.sizes)}
    contents: dict[str | None, list[str]] = defaultdict(list)
    for node, (width, height) in part.sizes.items():
        shape = ",shape=diamond" if node in part.diamonds else ""
        size = f"width={width / _POINTS_AN_INCH:.3f},height={height / _POINTS_AN_INCH:.3f}"
        contents[part.group_of[node]].append(f"{names[node]}[{size}{shape}];")
    subgroups = defaultdict(list)
    for index, group in enumerate(part.groups):
        subgroups[group.parent].append((index, group))

    def body(parent: str | None) -> str:
        clusters = (
            f"subgraph cluster_{index}{{label={_spacer(group_title(group.label)[1], GROUP_HEADER - 6)};"
            f"margin=14;{body(group.id)}}}"
            for index, group in subgroups[parent]
        )
        return "".join([*contents[parent], *clusters])

    edges = []
    for index, arrow in part.arrows.items():
        attributes = f"id={index}"
        if arrow.label:
            attributes += f",label={_spacer(*measure_arrow_label(arrow.label)[:2])}"
        tail, head = names[arrow.source], names[arrow.target]
        edges.append(
            f"{head}->{tail}[{attributes},dir=back];" if arrow.back else f"{tail}->{head}[{attributes}];"
        )

    # Labels take a rank of their own, which would otherwise double the gaps.
    labelled = any(arrow.label for arrow in part.arrows.values())
    spacing = "rankdir=TB;nodesep=0.35;" if part.down else "rankdir=LR;nodesep=0.22;"
    spacing += f"ranksep={0.4 if labelled else 0.45 if part.down else 0.6};"
    effort = "nslimit=2;mclimit=0.3;" if large else ""
    if large and len(part.arrows) > 1.5 * len(part.sizes):
        effort += "splines=line;"
    defaults = 'newrank=true;node[shape=box,fixedsize=true,label=""];edge[arrowsize=0.7];'
    return f"digraph{{{spacing}{effort}{defaults}{body(None)}{''.join(edges)}}}"


def _spacer(width: float, height: float) -> str:
    size = f'fixedsize="true" width="{width:.0f}" height="{height:.0f}"'
    return f'<<table border="0" cellpadding="0" cellspacing="0" {size}><tr><td></td></tr></table>>'


def _read(result: dict[str, Any], part: Part) -> Layout:
    left, bottom, right, top = map(float, result["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x) - left, top - float(y)

    layout = Layout(right - left, top - bottom)
    objects = {each["name"]: each for each in result["objects"]}
    for index, (node, (width, height)) in enumerate(part.sizes.items()):
        x, y = point(objects[f"n{index}"]["pos"])
        layout.boxes[node] = Rect(x - width / 2, y - height / 2, width, height)
    for index, group in enumerate(part.groups):
        x0, y0, x1, y1 = map(float, objects[f"cluster_{index}"]["bb"].split(","))
        layout.groups[group.id] = Rect(x0 - left, top - y1, x1 - x0, y1 - y0)
    edges = {int(edge["id"]): edge for edge in result.get("edges", ())}
    for index, arrow in part.arrows.items():
        tip, *points = map(point, edges[index]["pos"].split())
        label = point(edges[index]["lp"]) if arrow.label else None
        layout.routes[index] = Route(points[::-1] if arrow.back else points, tip, label)
    return layout
