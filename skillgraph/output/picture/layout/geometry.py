"""Positions in pixels, with y growing downwards."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from skillgraph.output.picture.model import Arrow, Group

Point = tuple[float, float]
Size = tuple[float, float]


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
