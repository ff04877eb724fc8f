"""`skills needs`: what some parts pull in, or what pulls them in, as text, Markdown and JSON."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from skillgraph.errors import require_format
from skillgraph.graph.json import COST, EDGE, edge_data
from skillgraph.graph.mentions import Mention, mentions_of
from skillgraph.graph.parts import part_counts, part_link
from skillgraph.graph.picture import relations_picture
from skillgraph.graph.relations import whole_graph, whole_graph_questions
from skillgraph.graph.select import matching_parts, namesake_warnings
from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Edge, Graph
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.reference import CONFIDENCES, Confidence
from skillgraph.model.tokens import Cost
from skillgraph.output.json import BOOLEAN, LINE, TEXT, array, envelope, nullable, one_of, present, record
from skillgraph.output.markdown import escape, table
from skillgraph.output.terminal import Painter, painter
from skillgraph.resolve.found_paths import FOUND_PATHS, found_paths
from skillgraph.resolve.index import Index
from skillgraph.scan.references.options import ALL_REFERENCES
from skillgraph.wording import count, listing, one_line, shorten
from skillgraph.workspace import index_of

_MOST_FILES = 20
_MOST_USERS = 8
_DEEPEST_INDENT = 12

_NEED = record(
    {
        "id": TEXT,
        "name": TEXT,
        "type": one_of(*PART_TYPES),
        "via": nullable(TEXT),
        "confidence": one_of(*CONFIDENCES),
        "estimatedTokens": COST,
    },
    {"edge": EDGE},
)
SCHEMA = record(
    {
        "reverse": BOOLEAN,
        "parts": array(_NEED),
        **dict.fromkeys(("files", "kits", "otherKits", "warnings"), array(TEXT)),
        "estimatedTokens": COST,
        "namedBy": array(EDGE),
    },
    {"namedIn": array(record({"path": TEXT, "line": LINE, "sure": BOOLEAN}))},
)


class Need(NamedTuple):
    """A part, and the one `via` which it is reached by `edge`. Those that were asked for have neither.

    `confidence` is the lowest on the way to it.
    """

    part: Part
    via: str | None
    edge: Edge | None
    confidence: Confidence
    cost: Cost


@dataclass(frozen=True, kw_only=True)
class Needs:
    """The `parts` that were asked for, then all that they require; with `reverse`, all that requires them.

    `kits` start with those of the parts asked for. `named_by` has, for `reverse`, the other edges that
    would lose their target, and `named_in` each line of any other text file that has their name or path.
    """

    parts: tuple[Need, ...]
    reverse: bool
    files: tuple[str, ...]
    kits: tuple[str, ...]
    tokens: Cost
    edges: tuple[Edge, ...]
    named_by: tuple[Edge, ...] = ()
    warnings: tuple[str, ...] = ()
    named_in: tuple[Mention, ...] = ()

    @property
    def other_kits(self) -> tuple[str, ...]:
        """The kits beside those of the parts that were asked for."""
        own = {need.part.kit_id for need in self.parts if need.via is None}
        return tuple(kit for kit in self.kits if kit not in own)


def _reached_from(graph: Graph, parts: Sequence[Part], reverse: bool, depth: int | None) -> list[Need]:
    """The parts, then all that `requires` edges lead to, each by the surest way and then the shortest."""
    nodes, costs = {node.id: node for node in graph.nodes}, graph.costs or {}
    onward: dict[str, list[tuple[str, Edge]]] = defaultdict(list)
    for edge in graph.edges:
        if edge.kind == "requires":
            here, there = (edge.target, edge.source) if reverse else (edge.source, edge.target)
            onward[here].append((there, edge))
    order = itertools.count()
    queue = [(0, 0, next(order), Need(part, None, None, "explicit", costs[part.id])) for part in parts]
    found: dict[str, Need] = {}
    fewest: dict[str, int] = {}
    while queue:
        doubt, steps, _, need = heapq.heappop(queue)
        # Within a depth, a way that is less sure but shorter reaches further.
        if need.part.id in found and (depth is None or steps >= fewest[need.part.id]):
            continue
        found.setdefault(need.part.id, need)
        fewest[need.part.id] = steps
        for there, edge in onward[need.part.id] if depth is None or steps < depth else ():
            if there not in found or depth is not None:
                weakest = max(doubt, CONFIDENCES.index(edge.confidence))
                further = Need(nodes[there], need.part.id, edge, CONFIDENCES[weakest], costs[there])
                heapq.heappush(queue, (weakest, steps + 1, next(order), further))
    return list(found.values())


def _total_cost(needs: Sequence[Need]) -> Cost:
    """The tokens of them all. A file that several kits inherit counts once."""
    costs = {need.part.source_path: need.cost for need in needs if need.part.document.utf8}
    return Cost(*map(sum, zip(*costs.values(), strict=True)))


def _needs_of(index: Index, graph: Graph, parts: Sequence[Part], reverse: bool, depth: int | None) -> Needs:
    found = _reached_from(graph, parts, reverse, depth)
    asked, reached = {part.id for part in parts}, {need.part.id for need in found}
    kits = list(dict.fromkeys(need.part.kit_id for need in found))
    known = index.catalog.kits_by_id
    # A runtime installs a plugin's dependencies with it. The list grows as it is read.
    for kit_id in () if reverse else kits:
        kits += (each.kit_id for each in known[kit_id].dependencies if each.kit_id not in kits)
    outside = dict.fromkeys(
        name for kit_id in kits for name in known[kit_id].outside_dependencies if not reverse
    )
    return Needs(
        parts=tuple(found),
        reverse=reverse,
        files=tuple(dict.fromkeys(path for need in found for path in _files(index, need.part, reverse))),
        kits=(*kits, *outside),
        tokens=_total_cost(found),
        edges=tuple(e for e in graph.edges if e.kind == "requires" and {e.source, e.target} <= reached),
        named_by=tuple(
            e
            for e in graph.edges
            if reverse and e.target in asked and e.source not in reached and _is_said_by_its_source(index, e)
        ),
    )


def _is_said_by_its_source(index: Index, edge: Edge) -> bool:
    """A guide or a coordinator may order two parts of which neither names the other."""
    files = (index.files.get(path) or index.imported.get(path) for path, _, _ in edge.locations)
    return not edge.support or any(file and edge.source in file.by_owner for file in files)


def _files(index: Index, part: Part, own_only: bool) -> Iterator[str]:
    yield part.source_path
    if not own_only:
        yield from index.catalog.files_of(part)
        yield from files_named_by(index, part)


def files_named_by(index: Index, part: Part) -> Iterator[str]:
    """The files that a part names, and that no part defines."""
    catalog, imported = index.catalog, index.imports_of(part)
    named = [*(each.target for each in part.named_files), *(file.path for file in imported)]
    for file in (*index.files_of(part), *imported) if part.document.utf8 else ():
        named += (
            each.path
            for each in found_paths(index, file)
            # A path in prose may be the user's own `README.md`, which this repository happens to have too.
            if each.is_exact and (each.form in ("link", "variable") or "/" in each.name)
        )
    for path in named:
        if catalog.has_file(path) and (path not in index.files or index.files[path].is_bundled):
            yield path


def needs(
    catalog: Catalog,
    parts: str | Iterable[str],
    *,
    reverse: bool = False,
    declared: bool = False,
    depth: int | None = None,
) -> Needs:
    """All that some parts require, through any number of steps; with `reverse`, all that requires them.

    Each is an id, a name or a path, and stands for every part that it fits. `declared` leaves prose out,
    and `depth` all that is more steps away. Raises SkillgraphError for an unknown part.
    """
    chosen = {name: matching_parts(catalog, name) for name in ([parts] if isinstance(parts, str) else parts)}
    ahead = (*whole_graph_questions(heuristic=not declared), FOUND_PATHS)
    index = index_of(catalog, ALL_REFERENCES, prose=not declared, ahead=ahead, cached=True)
    graph = whole_graph(index, heuristic=not declared)
    asked = [part for matches in chosen.values() for part in matches]
    found = _needs_of(index, graph, asked, reverse, depth)
    if reverse:
        edges = [edge for edge in graph.edges if any(edge.target == part.id for part in asked)]
        found = replace(found, named_in=mentions_of(index, asked, edges, search=not declared))
    warnings = (each for name, matches in chosen.items() for each in namesake_warnings(name, matches))
    return replace(found, warnings=tuple(warnings))


def render_needs(result: Needs, *, format: str = "text", colour: bool = False, verbose: bool = False) -> str:
    """What `needs` gives, as `text`, `json`, `mermaid` or `paths`."""
    require_format(format, ("text", "json", "mermaid", "paths"))
    if format == "paths":
        return "".join(f"{path if path.isprintable() else one_line(path)}\n" for path in result.files)
    if format == "json":
        return needs_json(result)
    if format == "mermaid":
        from skillgraph.output.picture.formats import draw

        graph = Graph(nodes=tuple(need.part for need in result.parts), edges=result.edges)
        return draw(relations_picture(graph), format).text
    return needs_text(result, colour=colour, verbose=verbose)


def needs_text(needs: Needs, *, colour: bool = False, verbose: bool = False) -> str:
    """A tree with the reason for each part, then the totals. `verbose` lists every file."""
    paint = painter(colour)
    if needs.reverse:
        return "\n".join(_users(needs, paint, verbose)) + "\n"
    others = [need.part for need in needs.parts if need.via]
    verdict = f"Needs {part_counts(others)}." if others else "Needs no other part."
    return (
        "\n".join([*_tree(needs, paint), "", paint(verdict, "bold"), *_totals(needs, paint, verbose)]) + "\n"
    )


def _users(needs: Needs, paint: Painter, verbose: bool) -> Iterator[str]:
    """The direct users, the other files that name the parts, and a count; with `verbose`, the whole tree."""
    asked = [need.part.id for need in needs.parts if not need.via]
    direct = {e.source: e for e in needs.edges if e.target in asked and e.source not in asked}
    users = [need.part for need in needs.parts if need.part.id in direct]
    further = [need.part for need in needs.parts if need.via and need.part.id not in direct]
    shown = users if verbose else users[:_MOST_USERS]
    verdict = f"Required by {part_counts(users)}." if users else f"Nothing requires {listing(asked)}."
    if verbose:
        yield from (*_tree(needs, paint), "")
    yield paint(verdict, "bold")
    for part in () if verbose else shown:
        edge = direct[part.id]
        yield f"  {paint(part.id, 'blue')}  {part.type}, {edge.confidence}"
        yield f"    {_evidence(edge, paint)}"
    if rest := [part.id for part in users[len(shown) :]]:
        yield "  " + paint(f"and {listing(rest, _MOST_USERS)}", "")
    own = {path for part in users for path in (part.source_path, direct[part.id].locations[0].path)}
    files: dict[str, list[str]] = defaultdict(list)
    for path, line, sure in needs.named_in:
        if verbose or (sure and path not in own):
            files[path].append(f"{line}{'' if sure else '?'}")
    if files:
        yield from ("", paint(f"Named in {count(len(files), 'file' if verbose else 'other file')}.", "bold"))
    most = len(needs.named_in) if verbose else _MOST_USERS
    yield from (f"  {paint(f'{path}:{listing(lines, most)}', '')}" for path, lines in [*files.items()][:most])
    if len(files) > most:
        yield "  " + paint(f"and {len(files) - most:,} more", "dim")
    doubts = sum(not each.sure for each in needs.named_in)
    counts = [f"Through those users: {count(len(further), 'more part')}."] * bool(further)
    counts += [f"{count(doubts, 'doubtful place')}."] * bool(doubts)
    if not verbose and (counts or rest or len(files) > most):
        counts.append("-V shows all.")
    yield from ("", paint(" ".join(counts), "")) if counts else ()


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
    way = "Requires" if needs.reverse else "Required by"
    return table(("Name", "Type", *["Kit"] * has_kits, way, "Description"), rows) + "\n"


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


def needs_json(needs: Needs) -> str:
    data = {
        "reverse": needs.reverse,
        "parts": [*map(_need_data, needs.parts)],
        "files": needs.files,
        "kits": needs.kits,
        "otherKits": needs.other_kits,
        "estimatedTokens": needs.tokens._asdict(),
        "namedBy": [*map(edge_data, needs.named_by)],
        **present(namedIn=[each._asdict() for each in needs.named_in] if needs.reverse else None),
        "warnings": needs.warnings,
    }
    return envelope("skills.needs", data)


def _need_data(need: Need) -> dict[str, Any]:
    part, via, edge, confidence, cost = need
    known = {"id": part.id, "name": part.name, "type": part.type, "via": via, "confidence": confidence}
    return known | present(estimatedTokens=cost._asdict(), edge=edge and edge_data(edge))
