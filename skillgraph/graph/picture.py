"""The graph as a picture: the skills in workflow order, or all parts with a shape for each type."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from skillgraph.model.graph import WORKFLOW_KINDS, Edge, Graph
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.reference import CONFIDENCES, Confidence
from skillgraph.output.picture.model import Arrow, Box, Group, Picture, Shape, Stroke, Tone
from skillgraph.wording import count, listing

STROKES: dict[Confidence, Stroke] = {"explicit": "thick", "derived": "solid", "heuristic": "dotted"}
_CONFIDENCE_MEANINGS: dict[Confidence, str] = {
    "explicit": "explicit (frontmatter)",
    "derived": "derived (stated in the text)",
    "heuristic": "heuristic (a mention)",
}
_LABELS = {"delegates_to": "delegates", "uses": "uses"}

_LOOKS: dict[str, tuple[Shape, Tone]] = {
    "skill": ("rectangle", "plain"),
    "agent": ("rounded", "grey"),
    "command": ("stadium", "accent"),
    "hook": ("hexagon", "yellow"),
    "mcp": ("subroutine", "blue"),
    "instructions": ("flag", "green"),
}
# Strongest first. Two parts get one arrow, of the strongest kind between them.
_KIND_MEANINGS: dict[Stroke, str] = {
    "thick": "comes before",
    "solid": "requires",
    "dashed": "for another need, use instead",
    "dotted": "mentions",
}
_KIND_STROKES: dict[str, Stroke] = {
    "typically_follows": "thick",
    "typically_precedes": "thick",
    "requires": "solid",
    "alternative": "dashed",
    "related": "dotted",
}
# Past these, a picture can no longer be followed.
_MOST_ARROWS, _MOST_LOOSE_BOXES = 30, 24
_HUB = 2


def graph_picture(graph: Graph) -> Picture:
    """Skills grouped by kit, with one arrow from each to what comes after it."""
    bundles = bundle_edges(graph.edges)
    names = Counter((node.kit_id, node.name) for node in graph.nodes)
    drawn = {edges[0].confidence for edges in bundles.values()}
    return Picture(
        "Skill graph",
        tuple(_node_box(node, show_id=names[node.kit_id, node.name] > 1) for node in graph.nodes),
        tuple(
            Arrow(*edge.order, _LABELS.get(edge.kind), STROKES[edge.confidence])
            for edge, *_ in bundles.values()
        ),
        tuple(Group(kit, kit) for kit in dict.fromkeys(node.kit_id for node in graph.nodes)),
        direction="right",
        captions=() if graph.nodes else ("No skills.",),
        legend=tuple((STROKES[each], _CONFIDENCE_MEANINGS[each]) for each in CONFIDENCES if each in drawn),
    )


def bundle_edges(edges: Iterable[Edge]) -> dict[tuple[str, str], list[Edge]]:
    """The edges behind each arrow, strongest first.

    Two skills that state the same order share an arrow, and a mention between them adds none.
    """
    ranked = sorted(edges, key=lambda edge: CONFIDENCES.index(edge.confidence))
    ordered = {edge.order for edge in ranked if edge.kind in WORKFLOW_KINDS}
    bundles = defaultdict(list)
    for edge in ranked:
        ends = edge.order
        against_order = edge.kind == "related" and ends not in ordered and ends[::-1] in ordered
        bundles[ends[::-1] if against_order else ends].append(edge)
    return dict(sorted(bundles.items()))


def _node_box(node: Part, *, show_id: bool = False) -> Box:
    details = (node.id.removeprefix(node.kit_id + "/"),) * show_id
    if node.type == "agent":
        return Box(node.id, node.name, "rounded", ("agent", *details), "grey", group=node.kit_id)
    return Box(node.id, node.name, details=details, group=node.kit_id)


def relations_picture(graph: Graph) -> Picture:
    """All parts, with a stroke for each kind of relation. A dense graph is thinned, as a caption says."""
    arrows, captions = _thinned(_arrows(graph.edges))
    linked = {end for arrow in arrows for end in (arrow.source, arrow.target)}
    arrows, written = _without_hubs(arrows)
    if written:
        captions.append("A part that several require is named in their boxes, and has no arrows from them.")
    nodes = graph.nodes
    if arrows and len(nodes) - len(linked) > _MOST_LOOSE_BOXES:
        captions.append(f"Not drawn: {count(len(nodes) - len(linked), 'part')} with no arrow.")
        nodes = tuple(node for node in nodes if node.id in linked)
    if from_prose := sum(edge.confidence == "heuristic" for edge in graph.edges):
        verb = "was" if from_prose == 1 else "were"
        captions.insert(0, f"{from_prose:,} of {count(len(graph.edges), 'relation')} {verb} read from prose.")
    names = Counter((node.kit_id, node.type, node.name) for node in nodes)
    kits = dict.fromkeys(node.kit_id for node in nodes)
    drawn = {arrow.stroke for arrow in arrows}
    name_of = {node.id: node.name for node in nodes}

    def box(node: Part) -> Box:
        plain = part_box(node, names[node.kit_id, node.type, node.name] > 1, len(kits) > 1)
        needed = [name_of[each] for each in written.get(node.id, ())]
        return replace(plain, details=(*plain.details, f"requires {listing(needed, 6)}")) if needed else plain

    return Picture(
        "Skill graph",
        tuple(map(box, nodes)),
        tuple(arrows),
        tuple(Group(kit, kit) for kit in kits if len(kits) > 1),
        direction="right",
        captions=tuple(captions) if nodes else ("No parts.",),
        legend=tuple(each for each in _KIND_MEANINGS.items() if each[0] in drawn),
    )


def part_box(part: Part, show_id: bool = False, in_kit: bool = True) -> Box:
    shape, tone = _LOOKS.get(part.type, ("parallelogram", "plain"))
    details = (PART_TYPES[part.type].noun,) * (part.type != "skill")
    details += (part.id.removeprefix(part.kit_id + "/"),) * show_id
    return Box(part.id, part.name, shape, details, tone, group=part.kit_id if in_kit else None)


def _arrows(edges: Iterable[Edge]) -> list[Arrow]:
    """An order is drawn once, whichever of its two parts states it. Nothing weaker is drawn beside it."""
    between: dict[frozenset[str], list[Edge]] = defaultdict(list)
    for edge in edges:
        between[frozenset(edge.order)].append(edge)
    arrows = []
    for shared in between.values():
        stroke = min((_KIND_STROKES[edge.kind] for edge in shared), key=[*_KIND_MEANINGS].index)
        required = {edge.order for edge in shared if edge.kind == "requires" and stroke == "thick"}
        for ends in dict.fromkeys(edge.order for edge in shared if _KIND_STROKES[edge.kind] == stroke):
            label = "requires" if ends in required else "required by" if ends[::-1] in required else None
            arrows.append(Arrow(*ends, label, stroke))
    return sorted(arrows, key=lambda arrow: (arrow.source, arrow.target))


def _thinned(arrows: list[Arrow]) -> tuple[list[Arrow], list[str]]:
    """First the weaker kinds go, and then the arrows that a longer way already shows."""
    left_out = []
    for stroke, noun in (("dotted", "mention"), ("dashed", "alternative")):
        rest = [arrow for arrow in arrows if arrow.stroke != stroke]
        # They stay where they are most of what there is to see.
        if len(arrows) > _MOST_ARROWS and len(arrows) > len(rest) >= min(len(arrows) // 4, _MOST_ARROWS):
            left_out.append(count(len(arrows) - len(rest), noun))
            arrows = rest
    if len(arrows) > 2 * _MOST_ARROWS and len(rest := _without_shortcuts(arrows)) < len(arrows):
        left_out.append(f"{count(len(arrows) - len(rest), 'arrow')} that a longer way already shows")
        arrows = rest
    advice = "--skill NAME --depth 1 shows all around one part."
    return arrows, [f"Not drawn: {', '.join(left_out)}. {advice}"] if left_out else []


def _without_hubs(arrows: list[Arrow]) -> tuple[list[Arrow], dict[str, list[str]]]:
    """Arrows to a part that several require tangle a large picture. Gives the rest, and those by source."""
    users = Counter(arrow.target for arrow in arrows if arrow.stroke == "solid")
    kept, written = [], defaultdict(list)
    for arrow in arrows:
        if len(arrows) > 4 * _MOST_ARROWS and arrow.stroke == "solid" and users[arrow.target] >= _HUB:
            written[arrow.source].append(arrow.target)
        else:
            kept.append(arrow)
    return kept, written


def _without_shortcuts(arrows: list[Arrow]) -> list[Arrow]:
    """An arrow from A to C goes if others of its kind lead there, or if A requires a step before C."""
    onward: dict[tuple[str, str], set[str]] = defaultdict(set)
    for arrow in arrows:
        onward[arrow.stroke, arrow.source].add(arrow.target)
    kept = []
    for arrow in arrows:
        nearest = onward[arrow.stroke, arrow.source]
        nearest.remove(arrow.target)
        second = set().union(*(onward[kind, each] for each in nearest for kind in (arrow.stroke, "thick")))
        is_shortcut = arrow.target in second or any(
            arrow.target in onward[arrow.stroke, each] for each in second
        )
        if arrow.label or arrow.stroke not in ("thick", "solid") or not is_shortcut:
            nearest.add(arrow.target)
            kept.append(arrow)
    return kept
