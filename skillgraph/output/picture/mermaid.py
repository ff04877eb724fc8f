"""A picture as a Mermaid flowchart."""

import re
from collections import defaultdict

from skillgraph.output.picture.labels import wrap
from skillgraph.output.picture.model import LIGHT, Box, Group, Picture, Shape, Stroke, Tone, legend_text
from skillgraph.wording import one_line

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


def escape(text: str) -> str:
    """Text that Mermaid shows as it is, between double quotes."""
    return _UNSAFE.sub(lambda match: f"#{ord(match[0])};", one_line(text))


def to_mermaid(picture: Picture) -> str:
    """The whole picture, whatever its size."""
    # Ids are generated, because `end`, `graph` and many other words break the parser.
    ids = {box.id: f"n{index}" for index, box in enumerate(picture.boxes)}
    lines = [f"flowchart {'TD' if picture.direction == 'down' else 'LR'}"]
    lines += _boxes_in_groups(picture, ids)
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


def _boxes_in_groups(picture: Picture, ids: dict[str, str]) -> list[str]:
    boxes: dict[str | None, list[Box]] = defaultdict(list)
    groups: dict[str | None, list[tuple[int, Group]]] = defaultdict(list)
    for box in picture.boxes:
        boxes[box.group].append(box)
    for index, group in enumerate(picture.groups):
        groups[group.parent].append((index, group))

    def contents(parent: str | None, indent: str) -> list[str]:
        lines = [indent + _box(box, ids[box.id]) for box in boxes[parent]]
        for index, group in groups[parent]:
            lines.append(f"{indent}subgraph g{index}[{_label([group.label], 420)}]")
            # Left alone, a group with no link to the outside turns sideways.
            lines.append(f"{indent}  direction {'TB' if picture.direction == 'down' else 'LR'}")
            lines += [*contents(group.id, indent + "  "), f"{indent}end"]
        return lines

    return contents(None, "  ")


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
