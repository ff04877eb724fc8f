"""Where everything in a picture goes.

Graphviz is handed sizes, never text, so the result does not depend on the machine's fonts. Parts that are
not connected are laid out apart and then packed, and the engine is chosen by size, never by the clock.
"""

import json
import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skillgraph.output.picture.engine import run_graphviz
from skillgraph.output.picture.model import Arrow, Group, Picture
from skillgraph.output.picture.shapes import GROUP_HEADER, group_title, measure_arrow_label, measure_box

Point = tuple[float, float]
Size = tuple[float, float]

# dot's time follows the number of ranks that arrows cross, not the number of arrows.
_IN_PROCESS_WORK = 500
_GRAPHVIZ_WORK = 4000

_POINTS_AN_INCH = 72

_GAP, _RANK_GAP, _MARGIN, _HEAD = 16, 64, 14, 8


class Rect(NamedTuple):
    """A rectangle by its top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


class Route(NamedTuple):
    """An arrow's cubic Bézier points from its source on, the tip of its head, and its label's centre."""

    points: list[Point]
    tip: Point
    label: Point | None = None


class Part(NamedTuple):
    """What an engine lays out: the size and group of each node, and arrows by their index in the picture."""

    sizes: dict[str, Size]
    group_of: dict[str, str | None]
    diamonds: set[str]
    arrows: dict[int, Arrow]
    groups: list[Group]
    down: bool


@dataclass
class Layout:
    """The place of each box and group by id, and of each arrow by index."""

    width: float = 0
    height: float = 0
    boxes: dict[str, Rect] = field(default_factory=dict)
    groups: dict[str, Rect] = field(default_factory=dict)
    routes: dict[int, Route] = field(default_factory=dict)

    def include(self, other: "Layout", x: float, y: float) -> None:
        """Take in another layout, with its corner at (x, y)."""

        def moved(point: Point) -> Point:
            return point[0] + x, point[1] + y

        for mine, theirs in ((self.boxes, other.boxes), (self.groups, other.groups)):
            mine.update({key: rect._replace(x=rect.x + x, y=rect.y + y) for key, rect in theirs.items()})
        for index, route in other.routes.items():
            label = moved(route.label) if route.label else None
            self.routes[index] = Route([*map(moved, route.points)], moved(route.tip), label)
        self.width = max(self.width, x + other.width)
        self.height = max(self.height, y + other.height)


def pack(layouts: list[Layout], gap: float, widest: float = math.inf) -> Layout:
    """Layouts side by side in rows, in a landscape block."""
    area = sum((each.width + gap) * (each.height + gap) for each in layouts)
    row_width = max([min(widest, (area * 2) ** 0.5), *(each.width for each in layouts)])
    packed, x, y = Layout(), 0.0, 0.0
    for each in layouts:
        if x and x + each.width > row_width:
            x, y = 0.0, packed.height + gap
        packed.include(each, x, y)
        x += each.width + gap
    return packed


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


def graphviz_layout(part: Part, *, large: bool) -> Layout | None:
    """A layout by `dot`. None if Graphviz is missing, gives up or leaves something out."""
    output = run_graphviz(_graphviz_source(part, large), "json0", isolated=large)
    try:
        return _read_graphviz(json.loads(output), part) if output else None
    except (KeyError, ValueError, IndexError):
        return None


def _graphviz_source(part: Part, large: bool) -> str:
    """DOT that holds only generated names and numbers, so nothing needs escaping."""
    names = {node: f"n{index}" for index, node in enumerate(part.sizes)}
    contents: dict[str | None, list[str]] = defaultdict(list)
    for node, (width, height) in part.sizes.items():
        # A decision's branches keep their order, though arrows may then cross.
        shape = ",shape=diamond,ordering=out" if node in part.diamonds else ""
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

    edges, asides = [], any(arrow.aside for arrow in part.arrows.values())
    for index, arrow in part.arrows.items():
        attributes = f"id={index}"
        if arrow.aside:
            attributes += ",minlen=0"
        elif asides and not (arrow.back or arrow.label):
            attributes += ",weight=20"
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


def _read_graphviz(result: dict[str, Any], part: Part) -> Layout:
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


def ranks_of(nodes: Collection[str], arrows: Iterable[Arrow]) -> dict[str, int]:
    """Each node's distance from a start along its longest way there, with cycles cut."""
    targets: dict[str, list[str]] = {node: [] for node in nodes}
    for arrow in arrows:
        if not arrow.back:
            targets[arrow.source].append(arrow.target)

    finished: list[str] = []
    seen: set[str] = set()
    for start in nodes:
        stack = [] if start in seen else [(start, iter(targets[start]))]
        seen.add(start)
        while stack:
            following = next((node for node in stack[-1][1] if node not in seen), None)
            if following is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(following)
                stack.append((following, iter(targets[following])))

    position = {node: index for index, node in enumerate(reversed(finished))}
    rank = dict.fromkeys(position, 0)
    for node in position:
        for target in targets[node]:
            if position[target] > position[node]:
                rank[target] = max(rank[target], rank[node] + 1)
    return rank


def layered_layout(part: Part) -> Layout:
    """A plain layout in linear time, for what Graphviz cannot do: nodes in ranks, and a lane a group."""
    rank = ranks_of(part.sizes, part.arrows.values())
    along = 1 if part.down else 0
    depths = [0.0] * (max(rank.values()) + 1)
    lanes: dict[str | None, list[str]] = defaultdict(list)
    for node, size in part.sizes.items():
        depths[rank[node]] = max(depths[rank[node]], size[along])
        lanes[part.group_of[node]].append(node)
    starts = [0.0]
    for depth in depths:
        starts.append(starts[-1] + depth + _RANK_GAP)

    titles = {group.id: group_title(group.label)[1] for group in part.groups}
    side, top = (_MARGIN, _MARGIN + GROUP_HEADER) if titles else (0, 0)
    layout = Layout()
    for group, nodes in lanes.items():
        lane, used = Layout(), defaultdict[int, float](float)
        for node in nodes:
            size, level = part.sizes[node], rank[node]
            x, y = (used[level], starts[level]) if part.down else (starts[level], used[level])
            lane.boxes[node] = Rect(x + side, y + top, *size)
            lane.width = max(lane.width, x + size[0] + 2 * side)
            lane.height = max(lane.height, y + size[1] + top + side)
            used[level] += size[1 - along] + _GAP
        if group is not None:
            lane.width = max(lane.width, titles[group] + 2 * side)
            lane.groups[group] = Rect(0, 0, lane.width, lane.height)
        offset = (layout.width if part.down else layout.height) + (_GAP if layout.boxes else 0)
        layout.include(lane, *((offset, 0) if part.down else (0, offset)))

    for index, arrow in part.arrows.items():
        layout.routes[index] = curve(layout.boxes[arrow.source], layout.boxes[arrow.target], down=part.down)
    return layout


def curve(source: Rect, target: Rect, *, down: bool) -> Route:
    """An S-curve from the far side of one box to the near side of another."""
    dx, dy = (0, 1) if down else (1, 0)

    def ahead(point: Point, distance: float) -> Point:
        return point[0] + dx * distance, point[1] + dy * distance

    start = ahead(source.centre, (source.height if down else source.width) / 2)
    tip = ahead(target.centre, -(target.height if down else target.width) / 2)
    end = ahead(tip, -_HEAD)
    pull = min(max(abs(end[dy] - start[dy]) / 2, 20), 120)
    middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    return Route([start, ahead(start, pull), ahead(end, -pull), end], tip, middle)
