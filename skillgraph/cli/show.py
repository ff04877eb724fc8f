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
    from skillgraph.show.profile import part_profile
    from skillgraph.show.render import show_json, show_text

    profile = part_profile(load_catalog(invocation.root), skill)
    if invocation.format == "json":
        invocation.emit(show_json(profile))
    else:
        invocation.emit(show_text(profile, colour=invocation.colour, verbose=invocation.verbose))
        invocation.hint(*(f"warning: {each}" for each in profile.warnings))
