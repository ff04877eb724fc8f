"""A picture as Graphviz DOT, for people who lay it out themselves."""

import graphviz

from skillgraph.output.picture.model import LIGHT, Box, Picture, Shape, legend_text
from skillgraph.output.picture.shapes import wrap

_SHAPES: dict[Shape, dict[str, str]] = {
    "rectangle": {},
    "rounded": {},
    "stadium": {"shape": "oval"},
    "double": {"shape": "oval", "peripheries": "2"},
    "diamond": {"shape": "diamond"},
    "hexagon": {"shape": "hexagon"},
    "parallelogram": {"shape": "parallelogram"},
    "trapezoid": {"shape": "invtrapezium"},
    "subroutine": {"peripheries": "2"},
    "flag": {"shape": "cds"},
    "dot": {"shape": "point", "width": "0.15"},
}


def to_dot(picture: Picture) -> str:
    """The whole picture. Ids are generated, because DOT reads the colon in `ak:plan` as a port."""
    font = {"fontname": "Helvetica", "fontsize": "12"}
    plain = LIGHT["plain"]
    graph = graphviz.Digraph(
        graph_attr={"rankdir": "TB" if picture.direction == "down" else "LR", "newrank": "true", **font},
        node_attr={"shape": "box", "style": "filled", "fillcolor": plain.fill, "color": plain.line, **font},
        edge_attr={"color": plain.line, **font, "fontsize": "10"},
    )
    if notes := [*picture.captions, *legend_text(picture)]:
        graph.attr(label=_label(notes, 600))

    ids = {box.id: f"n{index}" for index, box in enumerate(picture.boxes)}

    def fill(frame: graphviz.Digraph, parent: str | None) -> None:
        boxes, groups = picture.contents[parent]
        for box in boxes:
            frame.node(ids[box.id], _label([box.label, *box.details], 210), **_box_attributes(box))
        for index, group in groups:
            cluster = graphviz.Digraph(f"cluster_{index}")
            cluster.attr(label=_label([group.label], 420), labeljust="l", style="rounded", color=plain.line)
            fill(cluster, group.id)
            frame.subgraph(cluster)

    fill(graph, None)
    for arrow in picture.arrows:
        attributes = {"thick": {"penwidth": "2.4"}, "solid": {}}.get(arrow.stroke, {"style": arrow.stroke})
        if arrow.tone != "plain":
            attributes["color"] = LIGHT[arrow.tone].line
        if arrow.back:
            attributes["constraint"] = "false"
        label = _label([arrow.label], 170) if arrow.label else None
        graph.edge(ids[arrow.source], ids[arrow.target], label, **attributes)
    return str(graph.source)


def _label(paragraphs: list[str], width: float) -> str:
    lines = [line for text in paragraphs for line in wrap(text, width, longest_word=420)]
    text: str = graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines))
    return text


def _box_attributes(box: Box) -> dict[str, str]:
    attributes = dict(_SHAPES[box.shape])
    if styles := ["rounded"] * (box.shape == "rounded") + ["dashed"] * box.dashed:
        attributes["style"] = ",".join(["filled", *styles])
    if box.tone != "plain":
        attributes |= {"fillcolor": LIGHT[box.tone].fill, "color": LIGHT[box.tone].line}
    return attributes
