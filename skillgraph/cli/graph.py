from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.errors import SkillgraphError
from skillgraph.model.part import PART_TYPES
from skillgraph.wording import count

if TYPE_CHECKING:
    from skillgraph.model.catalog import Catalog
    from skillgraph.model.graph import Graph

_MOST_WARNINGS = 12

type_option = click.option(
    "--type",
    "types",
    multiple=True,
    type=click.Choice(PART_TYPES),
    help="Only parts of this type. May be repeated.",
)


@command("text", "json", "mermaid", "dot", "svg", "graphml")
@click.argument("unexpected", nargs=-1, metavar="")
@click.option("--kit", metavar="ID", help="Only this kit's skills, inherited ones included.")
@click.option(
    "--edge-kind",
    "edge_kinds",
    multiple=True,
    metavar="KIND",
    help="Only edges of this kind: typically_follows, typically_precedes or related; with --all, "
    "requires or alternative; with --agents, delegates_to or uses. May be repeated.",
)
@click.option("--all", "all_parts", is_flag=True, help="Every part, and all five kinds of relation.")
@click.option("--heuristic", is_flag=True, help="Read prose too. Without --all, this adds `related` edges.")
@type_option
@click.option("--agents", is_flag=True, help="Add agents, who delegates to them and what they use.")
@click.option("--skill", metavar="NAME", help="Only this part and all that is connected to it.")
@click.option("--depth", type=click.IntRange(min=0), metavar="N", help="With --skill: at most N edges away.")
@click.option("--upstream", is_flag=True, help="With --skill: what comes before, requires or mentions it.")
@click.option("--downstream", is_flag=True, help="With --skill: the reverse.")
def graph(
    invocation: Invocation,
    unexpected: tuple[str, ...],
    kit: str | None,
    edge_kinds: tuple[str, ...],
    all_parts: bool,
    heuristic: bool,
    types: tuple[str, ...],
    agents: bool,
    skill: str | None,
    depth: int | None,
    upstream: bool,
    downstream: bool,
) -> None:
    """Show how the skills connect, or with --all every part.

    \b
    Examples:
      skills graph --all --heuristic
      skills graph --skill plan --downstream -o plan.svg
      skills graph --kit engineer --json
    """
    from skillgraph import build_graph, load_catalog, select_graph
    from skillgraph.graph.api import graph_output
    from skillgraph.graph.parts import from_root
    from skillgraph.graph.select import match_nodes

    if unexpected:
        message = f"graph takes no arguments, but got '{unexpected[0]}'. Use --root DIR or --skill NAME."
        raise SkillgraphError(message, "unexpected_argument")
    if skill is None and (depth is not None or upstream or downstream):
        raise click.UsageError("--depth, --upstream and --downstream narrow --skill: give it too.")

    catalog = load_catalog(invocation.root)
    skill = skill and from_root(catalog, skill)
    whole = build_graph(catalog, heuristic=heuristic, agents=agents, all_parts=all_parts)
    part = select_graph(
        whole,
        kit=kit,
        types=types,
        edge_kinds=edge_kinds,
        skill=skill,
        depth=depth,
        upstream=upstream,
        downstream=downstream,
    )
    text, notes = graph_output(part, invocation.format, colour=invocation.colour, quotes=invocation.verbose)
    invocation.emit(text)

    if invocation.format not in ("text", "json"):
        # Those about the command's own flags come last.
        shown = part.warnings if invocation.verbose else part.warnings[-_MOST_WARNINGS:]
        for warning in shown:
            invocation.hint(f"warning: {warning}")
        if rest := len(part.warnings) - len(shown):
            invocation.hint(f"and {count(rest, 'more warning')} (-V shows all)")
    if invocation.verbose:
        invocation.report(finding for finding in catalog.graph_findings if finding.severity == "info")
    for note in notes:
        invocation.hint(note)
    if skill and not match_nodes(whole.nodes, skill) and (others := match_nodes(catalog.parts, skill)):
        invocation.hint(f"{others[0].id} is no skill. Add --all to see it.")
    if not invocation.quiet:
        for hint in _hints(
            catalog, whole, part, heuristic, agents, {*edge_kinds, *types}, invocation.format == "text"
        ):
            invocation.hint(hint)


def _hints(
    catalog: "Catalog",
    whole: "Graph",
    part: "Graph",
    heuristic: bool,
    agents: bool,
    asked: set[str],
    is_text: bool,
) -> Iterator[str]:
    """What another flag would show."""
    from skillgraph.graph.api import relations_in_reach

    if not catalog.parts:
        yield f"No SKILL.md was found under {catalog.root}. Choose another folder with --root."
    elif not whole.edges and not (heuristic and whole.has_all_parts):
        number, is_exact = relations_in_reach(catalog, estimate=is_text)
        if number:
            amount = "at least " * (not is_exact) + count(number, "relation")
            yield f"No declared edges. --all --heuristic gives {amount}."
        elif is_exact:
            yield "No declared edges, and --all --heuristic finds none either: no part names another."
        else:
            yield "No declared edges. --all --heuristic also reads commands, agents and prose."
    elif not part.edges and not heuristic:
        yield "No declared edges here. Add --heuristic to read the prose too."
    if asked & {"delegates_to", "uses"}:
        if whole.has_all_parts:
            yield "With --all, delegates_to and uses are both the kind requires."
        elif not agents:
            yield "The kinds delegates_to and uses need --agents."
    only_with_all = asked & {"requires", "alternative", *PART_TYPES} - {"skill", "agent" if agents else ""}
    if only_with_all and not whole.has_all_parts:
        yield f"Add --all to see {', '.join(sorted(only_with_all))}."
