"""A picture as a Mermaid flowchart, cut down without saying anything false if it is past Mermaid's limits."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from skillgraph.output.picture.model import (
    LIGHT,
    Arrow,
    Box,
    Drawing,
    Picture,
    Shape,
    Stroke,
    Tone,
    legend_text,
)
from skillgraph.output.picture.shapes import wrap
from skillgraph.wording import count, one_line

_BRACKETS: dict[Shape, tuple[str, str]] = {
    "rectangle": ("[", "]"),
    "rounded": ("(", ")"),
    "stadium": ("([", "])"),
    "double": ("(((", ")))"),
    "diamond": ("{", "}"),
    "hexagon": ("{{", "}}"),
    "parallelogram": ("[/", "/]"),
    "trapezoid": ("[\\", "/]"),
    "subroutine": ("[[", "]]"),
    "flag": (">", "]"),
    "dot": ("((", "))"),
}
_ARROWS: dict[Stroke, str] = {"solid": "-->", "thick": "==>", "dashed": "-.->", "dotted": "-.->"}

# Quotes alone do not protect a label, so everything is written as an entity apart from letters, digits
# and the punctuation that the render tests prove harmless where it stands: people read this source.
_UNSAFE = re.compile(
    r"""
    [^\w\s\u0100-\U0010ffff.,?!()/':=+-]
    | (?<![^\W_])[-_] | [-_](?![^\W_])     # lists, rules and emphasis
    | ^[+=] | (?<=\d)[.)](?=\s|$)          # more lists
    | (?<=www)\. | :(?=[/:]|fa-)           # links and icons
    | (?<=direction)[ ]                    # `direction TB` deletes the line
    """,
    re.VERBOSE | re.IGNORECASE,
)

# Past either, Mermaid shows an error box in place of the diagram.
MERMAID_ARROWS = 500
MERMAID_CHARACTERS = 50_000


def escape(text: str) -> str:
    """Text that Mermaid shows as it is, between double quotes."""
    return _UNSAFE.sub(lambda match: f"#{ord(match[0])};", one_line(text))


def to_mermaid(picture: Picture) -> str:
    """The whole picture, whatever its size."""
    # Ids are generated, because `end`, `graph` and many other words break the parser.
    ids = {box.id: f"n{index}" for index, box in enumerate(picture.boxes)}
    lines = [f"flowchart {'TD' if picture.direction == 'down' else 'LR'}"]
    lines += _contents(picture, ids, None, "  ")
    for arrow in picture.arrows:
        label = f"|{_label([arrow.label], 170)}|" if arrow.label else ""
        lines.append(f"  {ids[arrow.source]} {_ARROWS[arrow.stroke]}{label} {ids[arrow.target]}")
    if notes := [*picture.captions, *legend_text(picture)]:
        lines += [f"  caption[{_label(notes, 300)}]", "  style caption fill:none,stroke:none"]
    return "\n".join([*lines, *_box_styles(picture, ids), *_arrow_styles(picture)]) + "\n"


def _label(paragraphs: list[str], width: float) -> str:
    lines = [line for text in paragraphs for line in wrap(text, width, longest_word=420)]
    text = "<br/>".join(map(escape, lines)) or "#160;"
    # Mermaid takes `style ... :#` for CSS wherever it stands, and drops the last semicolon of the line.
    if "style" in text or "classDef" in text:
        text = text.replace(":", "#58;")
    return f'"{text}"'


def _box(box: Box, name: str) -> str:
    opening, closing = _BRACKETS[box.shape]
    width = 140 if box.shape in ("diamond", "double") else 210
    return (
        f"{name}{opening}{_label([''] if box.shape == 'dot' else [box.label, *box.details], width)}{closing}"
    )


def _contents(picture: Picture, ids: dict[str, str], parent: str | None, indent: str) -> Iterator[str]:
    boxes, groups = picture.contents[parent]
    yield from (indent + _box(box, ids[box.id]) for box in boxes)
    for index, group in groups:
        yield f"{indent}subgraph g{index}[{_label([group.label], 420)}]"
        # Left alone, a group with no link to the outside turns sideways.
        yield f"{indent}  direction {'TB' if picture.direction == 'down' else 'LR'}"
        yield from _contents(picture, ids, group.id, indent + "  ")
        yield f"{indent}end"


def _box_styles(picture: Picture, ids: dict[str, str]) -> list[str]:
    toned: dict[Tone, list[str]] = defaultdict(list)
    for box in picture.boxes:
        if box.tone != "plain":
            toned[box.tone].append(ids[box.id])
    lines = []
    for tone, names in toned.items():
        lines.append(f"  classDef {tone} fill:{LIGHT[tone].fill},stroke:{LIGHT[tone].line},color:#1b1f29")
        lines.append(f"  class {','.join(names)} {tone}")
    if dashed := [ids[box.id] for box in picture.boxes if box.dashed]:
        lines += ["  classDef dashed stroke-dasharray:5 4", f"  class {','.join(dashed)} dashed"]
    return lines


def _arrow_styles(picture: Picture) -> list[str]:
    styled: dict[str, list[str]] = defaultdict(list)
    # Mermaid has one broken line, so a picture that needs two draws the dashed one longer.
    both = {"dashed", "dotted"} <= {arrow.stroke for arrow in picture.arrows}
    for index, arrow in enumerate(picture.arrows):
        rules = ["stroke-dasharray:9 5"] if both and arrow.stroke == "dashed" else []
        if arrow.tone != "plain":
            rules.insert(0, f"stroke:{LIGHT[arrow.tone].line}")
        if rules:
            styled[",".join(rules)].append(str(index))
    return [f"  linkStyle {','.join(indexes)} {rules}" for rules, indexes in styled.items()]


def draw_mermaid(picture: Picture, most_characters: int = MERMAID_CHARACTERS) -> Drawing:
    """Mermaid that renders: reduced, and captioned as such, if the whole is past a limit."""

    def text_if_it_fits(candidate: Picture) -> str:
        text = to_mermaid(candidate) if len(candidate.arrows) <= MERMAID_ARROWS else ""
        # JavaScript counts UTF-16 units.
        return text if len(text.encode("utf-16-le")) // 2 <= most_characters else ""

    if whole := text_if_it_fits(picture):
        return Drawing(whole)
    reduced = reduce_to_fit(picture, lambda each: bool(text_if_it_fits(each)), "to fit Mermaid's limits")
    return Drawing(to_mermaid(reduced), (f"{reduced.captions[-1]} The svg and dot formats show everything.",))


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
