"""What parts need, for a terminal and as a Markdown table."""

from collections import defaultdict
from collections.abc import Iterator

from skillgraph.graph.needs import Need, Needs
from skillgraph.graph.parts_text import part_counts, part_link
from skillgraph.model.graph import Edge
from skillgraph.model.part import PART_TYPES
from skillgraph.output.markdown import escape, table
from skillgraph.output.terminal import Painter, painter
from skillgraph.wording import count, listing, shorten

_MOST_FILES = 20
_DEEPEST_INDENT = 12


def needs_text(needs: Needs, *, colour: bool = False, verbose: bool = False) -> str:
    """A tree with the reason for each part, then the totals. `verbose` lists every file."""
    paint = painter(colour)
    others = [need.part for need in needs.parts if need.via]
    asked = listing([need.part.id for need in needs.parts if not need.via])
    if needs.reverse:
        verdict = f"Required by {part_counts(others)}." if others else f"Nothing requires {asked}."
    else:
        verdict = f"Needs {part_counts(others)}." if others else "Needs no other part."
    lines = [*_tree(needs, paint), "", paint(verdict, "bold")]
    if needs.named_by:
        lines += ["", paint("Without needing it, these name it too", "bold")]
        for edge in needs.named_by:
            lines += [f"  {paint(edge.source, 'blue')}  {edge.kind}", f"    {_evidence(edge, paint)}"]
    if not needs.reverse:
        lines += _totals(needs, paint, verbose)
    return "\n".join(lines) + "\n"


def needs_markdown(needs: Needs, *, link_base: str) -> str:
    """A row for each part, with a link to its file. `link_base` is the path from the table to the root."""
    names = {need.part.id: need.part.name for need in needs.parts}
    has_kits = len({need.part.kit_id for need in needs.parts}) > 1
    rows = (
        (
            part_link(part, link_base),
            PART_TYPES[part.type].noun,
            *[escape(part.kit_id)] * has_kits,
            escape(names[via]) + " (read from prose)" * (edge.confidence == "heuristic")
            if via and edge
            else "",
            escape(shorten(part.description or "", 300)),
        )
        for part, via, edge, *_ in needs.parts
    )
    headers = (
        "Name",
        "Type",
        *["Kit"] * has_kits,
        "Requires" if needs.reverse else "Required by",
        "Description",
    )
    return table(headers, rows) + "\n"


def _tree(needs: Needs, paint: Painter) -> Iterator[str]:
    children: dict[str | None, list[Need]] = defaultdict(list)
    for need in needs.parts:
        children[need.via].append(need)
    pending = [(need, 0) for need in reversed(children[None])]
    while pending:
        need, depth = pending.pop()
        indent, edge = "  " * min(depth, _DEEPEST_INDENT), need.edge
        facts = f"{need.part.type}, {edge.confidence}" if edge else need.part.type
        yield f"{indent}{paint(need.part.id, 'blue' if edge else 'bold')}  {facts}"
        if edge:
            yield f"{indent}  {_evidence(edge, paint)}"
        pending += ((each, depth + 1) for each in reversed(children[need.part.id]))


def _evidence(edge: Edge, paint: Painter) -> str:
    path, line, quote = edge.locations[0]
    return paint(f"{path}:{line}: {shorten(quote, 90)}", "dim")


def _totals(needs: Needs, paint: Painter, verbose: bool) -> Iterator[str]:
    if needs.other_kits:
        yield paint(f"Also install: {', '.join(needs.other_kits)}", "")
    listed, body, files = needs.tokens
    yield f"About {count(listed, 'token')} always listed, {body:,} loaded on use, and {files:,} on demand."
    shown = needs.files if verbose else needs.files[:_MOST_FILES]
    yield from ("", paint(f"{count(len(needs.files), 'file')} to copy", "bold"))
    yield from (f"  {paint(path, '')}" for path in shown)
    if len(shown) < len(needs.files):
        yield "  " + paint(f"and {len(needs.files) - len(shown):,} more (--format paths lists all)", "dim")
