from typing import Any

import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.errors import SkillgraphError
from skillgraph.model.part import PART_TYPES, ROLES
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import count

_MOST_WARNINGS = 12

type_option = click.option(
    "--type",
    "types",
    multiple=True,
    type=click.Choice(PART_TYPES),
    help="Only parts of this type. May be repeated.",
)
role_option = click.option(
    "--role",
    "roles",
    multiple=True,
    type=click.Choice((*ROLES, "all")),
    help="Only parts in this role. May be repeated. Default: shipped, project and installed.",
)
runtime_option = click.option(
    "--runtime", type=click.Choice(RUNTIMES), help="Only what this runtime loads, as its users invoke it."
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
@role_option
@runtime_option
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
    roles: tuple[str, ...],
    runtime: str | None,
    agents: bool,
    skill: str | None,
    **reach: Any,
) -> None:
    """Show how the skills connect, or with --all every part.

    \b
    Examples:
      skills graph --all --heuristic
      skills graph --skill plan --downstream -o plan.svg
      skills graph --kit engineer --json
    """
    from skillgraph import build_graph, load_catalog, select_graph
    from skillgraph.graph.api import flag_hints, graph_output
    from skillgraph.graph.select import from_root, match_nodes

    if unexpected:
        message = f"graph takes no arguments, but got '{unexpected[0]}'. Use --root DIR or --skill NAME."
        raise SkillgraphError(message, "unexpected_argument")
    if skill is None and (reach["depth"] is not None or reach["upstream"] or reach["downstream"]):
        raise click.UsageError("--depth, --upstream and --downstream narrow --skill: give it too.")

    catalog = load_catalog(invocation.root)
    skill = skill and from_root(catalog, skill)
    whole = build_graph(
        catalog, heuristic=heuristic, agents=agents, all_parts=all_parts, roles=roles, runtime=runtime
    )
    part = select_graph(whole, kit=kit, types=types, edge_kinds=edge_kinds, skill=skill, **reach)
    text, notes = graph_output(part, invocation.format, colour=invocation.colour, quotes=invocation.verbose)
    invocation.emit(text)

    if invocation.format not in ("text", "json"):
        # Those about the command's own flags come last.
        shown = part.warnings if invocation.verbose else part.warnings[-_MOST_WARNINGS:]
        invocation.hint(*(f"warning: {warning}" for warning in shown))
        if rest := len(part.warnings) - len(shown):
            invocation.hint(f"and {count(rest, 'more warning')} (-V shows all)")
    if invocation.verbose:
        invocation.report(finding for finding in catalog.graph_findings if finding.severity == "info")
    invocation.hint(*notes)
    if skill and not match_nodes(whole.nodes, skill) and (others := match_nodes(catalog.parts, skill)):
        invocation.hint(f"{others[0].id} is no skill. Add --all to see it.")
    # The hints count what the whole root would give, whatever the role or the runtime.
    if not invocation.quiet and (whole.nodes or not (roles or runtime)):
        asked, is_text = {*edge_kinds, *types}, invocation.format == "text"
        invocation.hint(*flag_hints(catalog, whole, part, heuristic, agents, asked, is_text))
