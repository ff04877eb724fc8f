import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.errors import SkillgraphError


@command("text", "json", "mermaid", "dot", "svg", "graphml")
@click.argument("unexpected", nargs=-1, metavar="")
@click.option("--kit", metavar="ID", help="Only this kit's skills, inherited ones included.")
@click.option(
    "--edge-kind",
    "edge_kinds",
    multiple=True,
    metavar="KIND",
    help="Only edges of this kind: typically_follows, typically_precedes, related, delegates_to or uses. "
    "May be repeated.",
)
@click.option("--heuristic", is_flag=True, help="Add `related` edges where one skill mentions another.")
@click.option("--agents", is_flag=True, help="Add agents, who delegates to them and what they use.")
@click.option("--skill", metavar="NAME", help="Only this skill and all that is connected to it.")
@click.option("--depth", type=click.IntRange(min=0), metavar="N", help="With --skill: at most N edges away.")
@click.option("--upstream", is_flag=True, help="With --skill: what comes before it or mentions it.")
@click.option("--downstream", is_flag=True, help="With --skill: what comes after it or is mentioned by it.")
def graph(
    invocation: Invocation,
    unexpected: tuple[str, ...],
    kit: str | None,
    edge_kinds: tuple[str, ...],
    heuristic: bool,
    agents: bool,
    skill: str | None,
    depth: int | None,
    upstream: bool,
    downstream: bool,
) -> None:
    """Show how the skills connect.

    \b
    Examples:
      skills graph --root . --heuristic
      skills graph --skill plan --downstream -o plan.svg
      skills graph --kit engineer --json
    """
    from skillgraph import build_graph, load_catalog, select_graph
    from skillgraph.api.graph import graph_output

    if unexpected:
        message = f"graph takes no arguments, but got '{unexpected[0]}'. Use --root DIR or --skill NAME."
        raise SkillgraphError(message, "unexpected_argument")
    if skill is None and (depth is not None or upstream or downstream):
        raise click.UsageError("--depth, --upstream and --downstream narrow --skill: give it too.")

    catalog = load_catalog(invocation.root)
    whole = build_graph(catalog, heuristic=heuristic, agents=agents)
    part = select_graph(
        whole,
        kit=kit,
        edge_kinds=edge_kinds,
        skill=skill,
        depth=depth,
        upstream=upstream,
        downstream=downstream,
    )
    text, notes = graph_output(part, invocation.format, colour=invocation.colour, quotes=invocation.verbose)
    invocation.emit(text)

    if invocation.format not in ("text", "json"):
        for warning in part.warnings:
            invocation.hint(f"warning: {warning}")
    if invocation.verbose:
        invocation.report(finding for finding in catalog.graph_findings if finding.severity == "info")
    for note in notes:
        invocation.hint(note)
    if not whole.nodes:
        invocation.hint(f"No SKILL.md was found under {catalog.root}. Choose another folder with --root.")
    elif not heuristic and not part.edges:
        invocation.hint("No declared edges. Add --heuristic to see which skills mention each other.")
    if not agents and {"delegates_to", "uses"} & set(edge_kinds):
        invocation.hint("The kinds delegates_to and uses need --agents.")
