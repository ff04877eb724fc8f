"""Splitting a picture into parts, and choosing an engine for each."""

import math
from collections import defaultdict

from skillgraph.output.picture.layout.by_graphviz import graphviz_layout
from skillgraph.output.picture.layout.geometry import Layout, Part, Rect, pack
from skillgraph.output.picture.layout.layered import layered_layout, ranks_of
from skillgraph.output.picture.model import Picture
from skillgraph.output.picture.shapes import measure_box

# dot's time follows the number of ranks that arrows cross, not the number of arrows.
_IN_PROCESS_WORK = 500
_GRAPHVIZ_WORK = 4000


def lay_out(picture: Picture, widest_row: float = math.inf) -> Layout:
    """Place every box, group and arrow. Pieces that no arrow joins are packed in rows."""
    linked = {end for arrow in picture.arrows for end in (arrow.source, arrow.target)}
    whole = Part(
        {}, {}, set(), dict(enumerate(picture.arrows)), [*picture.groups], picture.direction == "down"
    )
    loose: dict[str | None, list[Layout]] = defaultdict(list)
    for box in picture.boxes:
        width, height, _, _ = measure_box(box)
        if box.id not in linked:
            loose[box.group].append(Layout(width, height, {box.id: Rect(0, 0, width, height)}))
            continue
        whole.sizes[box.id], whole.group_of[box.id] = (width, height), box.group
        if box.shape == "diamond":
            whole.diamonds.add(box.id)

    # A group's boxes with no arrow go in as one block, or they would form one endless row.
    blocks = {}
    for group, boxes in loose.items():
        key = f"\0loose {group!r}"
        blocks[key] = block = pack(boxes, 12)
        whole.sizes[key], whole.group_of[key] = (block.width, block.height), group

    parts = [_lay_out_part(part) for part in _connected_parts(whole)]
    layout = pack(sorted(parts, key=lambda part: (not part.routes, -part.height)), 28, widest_row)
    for key, block in blocks.items():
        place = layout.boxes.pop(key)
        layout.include(block, place.x, place.y)
    return layout


def _lay_out_part(part: Part) -> Layout:
    if not part.arrows and len(part.groups) < 2:
        return layered_layout(part)
    rank = ranks_of(part.sizes, part.arrows.values())
    work = len(part.sizes) + sum(abs(rank[a.target] - rank[a.source]) for a in part.arrows.values())
    placed = graphviz_layout(part, large=work > _IN_PROCESS_WORK) if work <= _GRAPHVIZ_WORK else None
    return placed or layered_layout(part)


def _connected_parts(whole: Part) -> list[Part]:
    """The sets of nodes that an arrow or a shared group holds together."""
    # Not networkx: importing it takes longer than drawing most pictures.
    neighbours: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    ties = [(("box", arrow.source), ("box", arrow.target)) for arrow in whole.arrows.values()]
    ties += [(("box", node), ("group", group)) for node, group in whole.group_of.items() if group is not None]
    ties += [(("group", each.id), ("group", each.parent)) for each in whole.groups if each.parent is not None]
    for one, other in ties:
        neighbours[one].append(other)
        neighbours[other].append(one)

    parts: list[Part] = []
    part_of: dict[tuple[str, str], Part] = {}
    for node, size in whole.sizes.items():
        if ("box", node) not in part_of:
            parts.append(Part({}, whole.group_of, whole.diamonds, {}, [], whole.down))
            queue = [("box", node)]
            for member in queue:
                if member not in part_of:
                    part_of[member] = parts[-1]
                    queue += neighbours[member]
        part_of["box", node].sizes[node] = size
    for index, arrow in whole.arrows.items():
        part_of["box", arrow.source].arrows[index] = arrow
    for group in whole.groups:
        if ("group", group.id) in part_of:
            part_of["group", group.id].groups.append(group)
    return parts
