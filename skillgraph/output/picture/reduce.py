"""Cutting a picture down until it fits, without making it say anything false."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from skillgraph.output.picture.model import Arrow, Box, Picture
from skillgraph.wording import count


def reduce_to_fit(picture: Picture, fits: Callable[[Picture], bool], reason: str) -> Picture:
    """The most telling part of a picture that `fits`. Its last caption says what is left out, and why."""

    def captioned(smaller: Picture, what: str) -> Picture:
        return replace(smaller, captions=(*picture.captions, f"Reduced {reason}: {what}."))

    for smaller, what in _whole_reductions(picture):
        if fits(candidate := captioned(smaller, what)):
            return candidate

    order = _reading_order(picture)

    def first(number: int) -> Picture:
        part = only(picture, set(order[:number]))
        shown = f"{number:,} of {count(len(order), 'box', 'boxes')} and {len(part.arrows):,}"
        return captioned(part, f"{shown} of {count(len(picture.arrows), 'arrow')} are shown")

    too_many = bisect_left(range(len(order) + 1), True, key=lambda number: not fits(first(number)))
    return first(max(too_many - 1, 0))


def only(picture: Picture, kept: Collection[str]) -> Picture:
    """The boxes in `kept`, with the arrows among them and the groups around them."""
    boxes = tuple(box for box in picture.boxes if box.id in kept)
    parents = {group.id: group.parent for group in picture.groups}
    used: set[str] = set()
    for box in boxes:
        group = box.group
        while group is not None and group not in used:
            used.add(group)
            group = parents.get(group)
    return replace(
        picture,
        boxes=boxes,
        arrows=tuple(arrow for arrow in picture.arrows if arrow.source in kept and arrow.target in kept),
        groups=tuple(group for group in picture.groups if group.id in used),
    )


def _whole_reductions(picture: Picture) -> Iterator[tuple[Picture, str]]:
    """Reductions that still cover the whole picture, mildest first."""
    strong = replace(picture, arrows=tuple(arrow for arrow in picture.arrows if arrow.stroke != "dotted"))
    for candidate in (picture, strong):
        linked = only(candidate, {end for arrow in candidate.arrows for end in (arrow.source, arrow.target)})
        left_out = [
            count(number, *nouns)
            for number, nouns in (
                (len(picture.arrows) - len(linked.arrows), ("dotted arrow", "")),
                (len(picture.boxes) - len(linked.boxes), ("unconnected box", "unconnected boxes")),
            )
            if number
        ]
        if linked.arrows and left_out:
            yield linked, f"{' and '.join(left_out)} left out"
    if len(picture.groups) > 2 and all(box.group for box in picture.boxes):
        overview = _groups_as_boxes(picture)
        if overview.arrows or not picture.arrows:
            yield overview, "each box is a whole group, and each arrow counts the links between two"


def _groups_as_boxes(picture: Picture) -> Picture:
    group_of = {box.id: box.group or "" for box in picture.boxes}
    sizes = Counter(group_of.values())
    links = Counter((group_of[arrow.source], group_of[arrow.target]) for arrow in picture.arrows)
    boxes = tuple(
        Box(group.id, group.label, "subroutine", (f"{sizes[group.id]:,} inside",))
        for group in picture.groups
        if sizes[group.id]
    )
    arrows = tuple(Arrow(*ends, f"{number:,}") for ends, number in links.items() if ends[0] != ends[1])
    return Picture(picture.title, boxes, arrows, direction=picture.direction)


def _reading_order(picture: Picture) -> list[str]:
    """Box ids outwards from the starts, so that any first part hangs together."""
    neighbours = defaultdict(list)
    for arrow in picture.arrows:
        neighbours[arrow.source].append(arrow.target)
        neighbours[arrow.target].append(arrow.source)
    targets = {arrow.target for arrow in picture.arrows if not arrow.back}
    seen: dict[str, None] = {}
    for start in sorted(picture.boxes, key=lambda box: (box.id not in neighbours, box.id in targets)):
        queue = [start.id]
        for current in queue:
            if current not in seen:
                seen[current] = None
                queue += neighbours[current]
    return list(seen)
