"""A plain layout in linear time, for what is too large for Graphviz or makes it fail.

Nodes stand in ranks in the order of the arrows, and each group has a lane of its own.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from skillgraph.output.picture.layout.geometry import Layout, Part, Point, Rect, Route
from skillgraph.output.picture.model import Arrow
from skillgraph.output.picture.shapes import GROUP_HEADER, group_title

_GAP, _RANK_GAP, _MARGIN, _HEAD = 16, 64, 14, 8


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
    """Place a part. Never fails."""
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
