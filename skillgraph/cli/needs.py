import click

from skillgraph.cli.invocation import Invocation, command


@command("text", "json", "mermaid", "paths")
@click.argument("parts", nargs=-1, required=True, metavar="PART...")
@click.option("--reverse", is_flag=True, help="All that requires them instead: can they be deleted?")
@click.option("--declared", is_flag=True, help="Leave out what is only read from prose.")
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Go at most N steps.")
def needs(
    invocation: Invocation, parts: tuple[str, ...], reverse: bool, declared: bool, depth: int | None
) -> None:
    """Show all that a part pulls in, and why.

    That is the parts that it requires, through any number of steps, with the files to copy, the other plugins
    to install and the cost in tokens. PART is an id, a name, kit:name or a path.

    \b
    Examples:
      skills needs cook
      skills needs cook --format paths
      skills needs plan --reverse
    """
    import skillgraph

    result = skillgraph.needs(
        skillgraph.load_catalog(invocation.root), parts, reverse=reverse, declared=declared, depth=depth
    )
    invocation.emit(
        skillgraph.render_needs(
            result, format=invocation.format, colour=invocation.colour, verbose=invocation.verbose
        )
    )
    for warning in result.warnings if invocation.format != "json" else ():
        invocation.hint(f"warning: {warning}")
