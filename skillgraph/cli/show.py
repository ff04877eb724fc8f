import click

from skillgraph.cli.invocation import Invocation, command


@command("text", "json")
@click.argument("skill", metavar="PART")
def show(invocation: Invocation, skill: str) -> None:
    """Show one part and all that touches it.

    That is what it requires, what requires it, what comes before and after it, and its flows, files, findings
    and estimated tokens. PART is an id, a name, kit:name or a path. -V quotes every line of evidence.

    \b
    Examples:
      skills show tone-guide
      skills show engineer/ak-plan --json
    """
    from skillgraph import load_catalog
    from skillgraph.show.api import part_profile, profile_text

    profile = part_profile(load_catalog(invocation.root), skill)
    invocation.emit(
        profile_text(profile, invocation.format, colour=invocation.colour, verbose=invocation.verbose)
    )
