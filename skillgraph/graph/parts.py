"""`skills list`: the parts of a root, as text, Markdown and JSON."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote

from skillgraph.errors import require_format
from skillgraph.graph.budget import listing_in_words, listing_sizes
from skillgraph.graph.json import NODE, node_data
from skillgraph.graph.roles import chosen_roles, left_out, left_out_line, with_roles
from skillgraph.graph.runtime import as_loaded_by
from skillgraph.graph.select import select_graph
from skillgraph.graph.tokens import cost_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Graph
from skillgraph.model.part import PART_TYPES, ROLES, Part
from skillgraph.model.paths import normalised
from skillgraph.output import markdown as markdown_text
from skillgraph.output.json import BOOLEAN, INTEGER, TEXT, array, envelope, present, record
from skillgraph.output.terminal import painter, table
from skillgraph.wording import count, shorten
from skillgraph.workspace import index_of

_INVOKED = {"userInvocable": BOOLEAN, "modelInvocable": BOOLEAN, "invocation": TEXT}
SCHEMA = record(
    {"parts": array(NODE | {"properties": NODE["properties"] | _INVOKED})},
    {
        "leftOut": record({}, dict.fromkeys(ROLES, INTEGER)),
        "listings": array(record({"kit": TEXT, "runtime": TEXT, "characters": INTEGER}, {"budget": INTEGER})),
    },
)


def list_parts(
    catalog: Catalog,
    *,
    kit: str | None = None,
    types: Iterable[str] = (),
    tags: Iterable[str] = (),
    roles: Iterable[str] = (),
    runtime: str | None = None,
) -> Graph:
    """The nodes of the graph of all parts, with no edges: those of one kit, some types and all these tags.

    `roles` chooses them by their role, as `--role` does, and `runtime` keeps what that one loads.
    """
    roles = chosen_roles(roles)
    sizes = listing_sizes(catalog, runtime)
    others, catalog = left_out(catalog, roles), with_roles(catalog, roles)
    wanted = {tag.casefold() for tag in ([tags] if isinstance(tags, str) else tags)}
    tagged = tuple(
        part
        for part in as_loaded_by(runtime, catalog.parts)
        if part.role in roles and wanted <= {tag.casefold() for tag in part.tags}
    )
    chosen = select_graph(Graph(nodes=tagged, kits=catalog.kits), kit=kit, types=types)
    index = index_of(catalog, ())
    costs = {part.id: cost_of(part, index) for part in chosen.nodes}
    kits = sorted(sizes.keys() & {part.kit_id for part in chosen.nodes})
    return replace(chosen, costs=costs, left_out=others, listings={each: sizes[each] for each in kits})


def render_parts(parts: Graph, *, format: str = "text", link_base: str = "") -> str:
    """What `list_parts` gives, as `text`, `markdown` or `json`. Markdown's links start at `link_base`."""
    require_format(format, ("text", "markdown", "json"))
    if format == "markdown":
        return parts_markdown(parts, link_base=link_base)
    return list_json(parts) if format == "json" else parts_text(parts)


def part_counts(parts: Iterable[Part]) -> str:
    """`14 skills, 2 agents and 1 hook`."""
    numbers = Counter(part.type for part in parts)
    *first, last = [
        count(numbers[name], each.noun) for name, each in PART_TYPES.items() if numbers[name]
    ] or ["0 skills"]
    return f"{', '.join(first)} and {last}" if first else last


def how_invoked(part: Part) -> str:
    """What a user types, or else what sets it off."""
    if part.facts:
        return f"on {part.facts.event}" if part.facts.event else part.facts.transport or ""
    if part.type == "instructions":
        return "by itself"
    return part.invocation or ("by the model" if part.model_invocable else "")


def _place(part: Part) -> str:
    """Instruction files share their names, and have no description to tell them apart."""
    return part.source_path if part.type == "instructions" and part.source_path != part.name else ""


def parts_text(graph: Graph, *, colour: bool = False, verbose: bool = False) -> str:
    """A table for each kit. With `verbose`, descriptions are whole."""
    paint, lines = painter(colour), []
    plugins = {kit.id for kit in graph.kits if kit.is_plugin}
    for kit_id, parts in groupby(_in_order(graph), key=lambda part: part.kit_id):
        rows = (
            (
                part.type if part.role == "shipped" else f"{part.type} ({part.role})",
                paint(part.name, "blue"),
                paint(how_invoked(part), ""),
                paint(shorten(part.description or _place(part), 2000 if verbose else 60), "dim"),
            )
            for part in parts
        )
        lines += [paint(kit_id, "bold"), *(f"  {row}" for row in table(rows, widest=44))]
        size = graph.listings.get(kit_id)
        lines += [f"  {paint(listing_in_words(size), 'dim')}", ""] if size and kit_id in plugins else [""]
    kits = count(len({part.kit_id for part in graph.nodes}), "kit")
    total, shipped = f"{part_counts(graph.nodes)} in {kits}", [e for e in graph.nodes if e.role == "shipped"]
    total += f"; it ships {part_counts(shipped)}" if 0 < len(shipped) < len(graph.nodes) else ""
    lines += filter(None, [total, left_out_line(graph.left_out)])
    return "\n".join(lines) + "\n"


def parts_markdown(graph: Graph, *, link_base: str = "") -> str:
    """Each name links to its file. `link_base` is the path to the root from where the table will stand."""
    has_kits = len({part.kit_id for part in graph.nodes}) > 1

    rows = (
        (
            part_link(part, link_base),
            PART_TYPES[part.type].noun,
            *[markdown_text.escape(part.kit_id)] * has_kits,
            markdown_text.code(part.invocation)
            if part.invocation
            else markdown_text.escape(how_invoked(part)),
            markdown_text.escape(shorten(part.description or "", 300)),
        )
        for part in _in_order(graph)
    )
    return markdown_text.table(("Name", "Type", *["Kit"] * has_kits, "Invoked", "Description"), rows) + "\n"


def part_link(part: Part, link_base: str) -> str:
    """A part's name as a Markdown link to its file."""
    address = quote(normalised(link_base, part.source_path), errors="replace")
    return f"[{markdown_text.escape(part.name)}]({address})"


def _in_order(graph: Graph) -> list[Part]:
    return sorted(graph.nodes, key=lambda part: (part.kit_id, [*PART_TYPES].index(part.type), part.id))


def list_json(graph: Graph) -> str:
    parts = [
        node_data(part, (graph.costs or {}).get(part.id))
        | present(
            invocation=part.invocation, userInvocable=part.user_invocable, modelInvocable=part.model_invocable
        )
        for part in graph.nodes
    ]
    listings = [
        present(kit=each.kit_id, runtime=each.runtime, characters=each.characters, budget=each.budget)
        for each in graph.listings.values()
    ]
    return envelope("skills.list", {"parts": parts, "leftOut": graph.left_out, "listings": listings})
