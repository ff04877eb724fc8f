"""What a picture shows, apart from any notation. Ids and labels may hold any text: the writers escape."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Shape = Literal[
    "rectangle",
    "rounded",
    "stadium",
    "double",
    "diamond",
    "hexagon",
    "parallelogram",
    "trapezoid",
    "subroutine",
    "flag",
    "dot",
]
Tone = Literal["plain", "accent", "green", "red", "blue", "yellow", "grey"]
Stroke = Literal["solid", "thick", "dashed", "dotted"]


class Colours(NamedTuple):
    """A tone's fill and line colours."""

    fill: str
    line: str


LIGHT: dict[Tone, Colours] = {
    "plain": Colours("#ffffff", "#7a8394"),
    "accent": Colours("#eceafe", "#5145cd"),
    "green": Colours("#dcf5e3", "#1a7f37"),
    "red": Colours("#ffe3e0", "#cf222e"),
    "blue": Colours("#dcecff", "#0969da"),
    "yellow": Colours("#fff3c4", "#9a6700"),
    "grey": Colours("#eef0f3", "#7a8394"),
}
DARK: dict[Tone, Colours] = {
    "plain": Colours("#1d212b", "#7d879b"),
    "accent": Colours("#2b2857", "#a9a2ff"),
    "green": Colours("#14351f", "#4ac26b"),
    "red": Colours("#451b1d", "#ff7b72"),
    "blue": Colours("#132e4f", "#58a6ff"),
    "yellow": Colours("#3d300d", "#e3b341"),
    "grey": Colours("#272b35", "#7d879b"),
}


@dataclass(frozen=True)
class Box:
    """A node. `details` are smaller lines under the label; `href` and `tooltip` reach SVG only."""

    id: str
    label: str
    shape: Shape = "rectangle"
    details: tuple[str, ...] = ()
    tone: Tone = "plain"
    dashed: bool = False
    group: str | None = None
    href: str | None = None
    tooltip: str | None = None


@dataclass(frozen=True)
class Arrow:
    """A link between two boxes. A `back` arrow returns to an earlier box and does not decide the order."""

    source: str
    target: str
    label: str | None = None
    stroke: Stroke = "solid"
    tone: Tone = "plain"
    back: bool = False
    # It leads to a box that only tells of its source, and that stands beside it.
    aside: bool = False


@dataclass(frozen=True)
class Group:
    """A frame around the boxes that name it, perhaps inside another."""

    id: str
    label: str
    parent: str | None = None


@dataclass(frozen=True)
class Picture:
    """A diagram. `captions` and the `legend` of strokes are drawn with it in every notation."""

    title: str
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...] = ()
    groups: tuple[Group, ...] = ()
    direction: Literal["down", "right"] = "down"
    captions: tuple[str, ...] = ()
    legend: tuple[tuple[Stroke, str], ...] = ()

    @cached_property
    def contents(self) -> Mapping[str | None, tuple[list[Box], list[tuple[int, Group]]]]:
        """The boxes and the numbered groups directly in each group. None is the picture itself."""
        contents: dict[str | None, tuple[list[Box], list[tuple[int, Group]]]] = defaultdict(lambda: ([], []))
        for box in self.boxes:
            contents[box.group][0].append(box)
        for index, group in enumerate(self.groups):
            contents[group.parent][1].append((index, group))
        return contents


def legend_text(picture: Picture) -> list[str]:
    """The legend in words, for notations that cannot draw a sample of each stroke."""
    return [f"{stroke.capitalize()} arrow: {meaning}" for stroke, meaning in picture.legend]


class Drawing(NamedTuple):
    """The text of a picture, and what the user should be told about it."""

    text: str
    notes: tuple[str, ...] = ()
