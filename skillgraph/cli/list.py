import click

from skillgraph.cli.graph import role_option, runtime_option, type_option
from skillgraph.cli.invocation import Invocation, command


@command("text", "markdown", "json")
@click.option("--kit", metavar="ID", help="Only this kit's parts, inherited ones included.")
@type_option
@role_option
@runtime_option
@click.option(
    "--tag", "tags", multiple=True, metavar="TAG", help="Only parts with this tag. May be repeated."
)
def list(
    invocation: Invocation,
    kit: str | None,
    types: tuple[str, ...],
    roles: tuple[str, ...],
    runtime: str | None,
    tags: tuple[str, ...],
) -> None:
    """List every part, and how it is invoked.

    \b
    Examples:
      skills list --root .
      skills list --type command --format markdown
    """
    from skillgraph import list_parts, load_catalog, render_parts
    from skillgraph.graph.parts import parts_text
    from skillgraph.runtimes.installers import APM_LOCK, SKILLS_LOCK

    catalog = load_catalog(invocation.root)
    parts = list_parts(catalog, kit=kit, types=types, tags=tags, roles=roles, runtime=runtime)
    if invocation.format == "text":
        invocation.emit(parts_text(parts, colour=invocation.colour, verbose=invocation.verbose))
    else:
        invocation.emit(
            render_parts(parts, format=invocation.format, link_base=invocation.way_to(catalog.root))
        )
    # A lock file that cannot be read makes other people's parts look like the project's.
    invocation.report(each for each in catalog.findings if each.path.endswith((SKILLS_LOCK, APM_LOCK)))
    if not catalog.parts:
        invocation.hint(f"No part was found under {catalog.root}. Choose another folder with --root.")
